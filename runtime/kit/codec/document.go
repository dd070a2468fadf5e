package codec

import (
	"bytes"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A Document is a record of any type inside a result. The spec writes it {...}.
type Document struct {
	load func() Record
	raw  jsontext.Value // when it was decoded
}

// Embed returns r as a Document.
func Embed(r Record) Document { return Later(func() Record { return r }) }

// Later returns a Document that is loaded as it is written out, so that a long list of them takes little memory.
func Later(load func() Record) Document { return Document{load: load} }

// IsZero reports whether there is no document.
func (d Document) IsZero() bool { return d.load == nil && d.raw == nil }

// Bytes returns the JSON of a Document that was decoded.
func (d Document) Bytes() []byte { return d.raw }

// MarshalJSONTo implements json.MarshalerTo.
func (d Document) MarshalJSONTo(out *jsontext.Encoder) error {
	if d.load == nil {
		return out.WriteValue(d.raw)
	}
	r := d.load()
	r.Check(&Context{mode: stamping})
	return json.MarshalEncode(out, r)
}

func (d *decoder) document(into *Document) error {
	raw, err := d.in.ReadValue()
	if err == nil && raw.Kind() != '{' {
		return d.refuse("", "must be an object")
	}
	into.raw = bytes.Clone(raw)
	return err
}
