// Package schema prints the generated JSON Schemas, for the authors of wrappers.
package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/schema"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// Area handles the schema command.
type Area struct{}

// Schema implements op.SchemaHandler.
func (Area) Schema(_ *env.Reader, args *op.SchemaArgs) (*record.SchemaDocument, error) {
	files, err := schema.Files.ReadDir(".")
	if err != nil {
		return nil, err
	}
	formats := make([]string, len(files))
	for i, file := range files {
		formats[i] = strings.Replace(strings.TrimSuffix(file.Name(), ".json"), ".", "/", 1)
	}
	if args.Format == "" {
		return &record.SchemaDocument{Formats: formats}, nil
	}
	i := slices.Index(formats, args.Format)
	if i < 0 {
		hint := cmp.Or(codec.DidYouMean(args.Format, formats), "; `omh schema` lists them")
		return nil, fmt.Errorf("there is no format %s%s", codec.Quote(args.Format), hint)
	}
	text, err := schema.Files.ReadFile(files[i].Name())
	return &record.SchemaDocument{Schema: string(text)}, err
}
