package codec

import (
	"bytes"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Encode returns r as one line of JSON, with its constants filled in. Equal records give equal bytes.
func Encode(r Record, options ...json.Options) ([]byte, error) {
	var data bytes.Buffer
	err := Write(&data, r, options...)
	return data.Bytes(), err
}

// Write is Encode to a stream, which never holds the whole of a long result.
func Write(out io.Writer, r Record, options ...json.Options) error {
	r.Check(&Context{mode: stamping})
	err := json.MarshalWrite(out, r, append(options, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))...)
	if err == nil {
		_, err = io.WriteString(out, "\n")
	}
	return err
}
