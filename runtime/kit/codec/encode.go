package codec

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"strings"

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

// ErrNewer marks a record that this release cannot know how to read.
var ErrNewer = errors.New("it was written by a newer omh")

// newerVersion explains a failure to decode when the document's schema version is ahead of ours.
func newerVersion(data []byte, r Record) error {
	var theirs struct {
		Version any `json:"schema_version"`
	}
	ours := currentVersion(r)
	if ours.IsValid() && json.Unmarshal(data, &theirs) == nil {
		ourFamily, ourNumber := splitVersion(ours.Interface())
		if family, number := splitVersion(theirs.Version); family == ourFamily && number > ourNumber {
			return fmt.Errorf("%w (format %v; this one reads %v); upgrade omh to open it", ErrNewer, theirs.Version, ours)
		}
	}
	return nil
}

const versionKey = "schema_version"

// currentVersion returns the version that r's type is written with, or the zero Value if it has none.
func currentVersion(r Record) reflect.Value {
	blank := reflect.New(reflect.TypeOf(r).Elem())
	blank.Interface().(Record).Check(&Context{mode: stamping})
	return Lookup(blank, versionKey)
}

// splitVersion takes "goal_ledger/v2" or a bare number apart.
func splitVersion(version any) (family string, number int) {
	family, digits, named := strings.Cut(fmt.Sprint(version), "/v")
	if !named {
		family, digits = "", family
	}
	number, _ = strconv.Atoi(digits)
	return family, number
}
