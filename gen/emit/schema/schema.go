// Package schema emits JSON Schemas: a full one for each record with a format name,
// and a short one for each tool that a model can call.
package schema

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"omh/gen/ir"
	"omh/gen/output"
)

type object = map[string]any

// Emit returns a checked schema for every record that has a format name.
func Emit(spec *ir.Spec) (output.Files, error) {
	files := output.Files{}
	var errs ir.Errors
	for _, r := range spec.Records {
		if r.SchemaID() == "" {
			continue
		}
		name := "generated/schema/" + strings.ReplaceAll(r.SchemaID(), "/", ".") + ".json"
		if files[name] != nil {
			errs.Add(r.Pos, "another record already has the format %q; give this one its own", r.SchemaID())
		}
		files[name] = Record(r)
		if _, err := Compile(files[name]); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return files, errs.Err()
}

// Compile checks a schema against the JSON Schema specification.
func Compile(schema []byte) (*jsonschema.Schema, error) {
	return jsonschema.CompileString("schema.json", string(schema))
}

// Record returns the self-contained schema of a record.
func Record(r *ir.Record) []byte {
	defs := object{}
	root := record(r, defs)
	root["$schema"], root["title"] = "https://json-schema.org/draft/2020-12/schema", r.Name
	if len(defs) > 0 {
		root["$defs"] = defs
	}
	return Marshal(root, "  ")
}

// Marshal returns JSON with sorted keys, on one line when indent is "".
func Marshal(value any, indent string) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		panic(err) // only maps, lists and scalars are passed
	}
	return out.Bytes()
}

func record(r *ir.Record, defs object) object {
	s := fields(r.Fields(), func(t *ir.Type) object { return full(t, defs) })
	s["description"], s["additionalProperties"] = r.Doc, false
	if conditions := rules(r, r); len(conditions) > 0 {
		s["allOf"] = conditions
	}
	return s
}

func fields(list []*ir.Field, describe func(*ir.Type) object) object {
	properties := object{}
	var required []string
	for _, f := range list {
		property := describe(f.Type)
		if f.Doc != "" {
			property["description"] = f.Doc
		}
		if f.Default != nil && f.Default != "" && f.Default != false {
			property["default"] = f.Default
		}
		if f.Presence == ir.Required {
			required = append(required, f.Name)
		}
		properties[f.Name] = property
	}
	s := object{"type": "object", "properties": properties}
	if len(required) > 0 {
		s["required"] = required
	}
	return s
}

// full describes a type exactly. Classes, vocabularies and records go to defs once.
func full(t *ir.Type, defs object) object {
	var name string
	switch {
	case t.Class != nil:
		name = t.Class.Name
		defs[name] = class(t.Class)
	case t.Vocab != nil:
		name = "enum." + t.Vocab.Name
		defs[name] = object{"description": t.Vocab.Doc, "enum": ir.Names(t.Vocab.Members)}
	case t.Record != nil:
		if name = t.Record.Name; defs[name] == nil {
			defs[name] = record(t.Record, defs)
		}
	default:
		return plain(t, func(t *ir.Type) object { return full(t, defs) })
	}
	reference := object{"$ref": "#/$defs/" + name}
	if t.OrEmpty {
		return object{"anyOf": []object{reference, {"const": ""}}}
	}
	return reference
}

func class(c *ir.Class) object {
	s := object{"description": c.Doc, "type": "string", "maxLength": c.Max, "pattern": c.Pattern}
	if c.Forbid != "" {
		s["not"] = object{"pattern": regexp.QuoteMeta(c.Forbid)}
	}
	return s
}

func plain(t *ir.Type, element func(*ir.Type) object) object {
	s, least, most := object{"type": t.Kind}, "minimum", "maximum"
	switch {
	case t.Const != nil:
		return object{"const": t.Const}
	case t.Kind == ir.List:
		s["items"], least, most = element(t.Elem), "minItems", "maxItems"
	case t.Kind == ir.Map:
		s["type"], s["additionalProperties"] = "object", element(t.Elem)
	}
	if t.Min != nil {
		s[least] = *t.Min
	}
	if t.Max != nil {
		s[most] = *t.Max
	}
	return s
}

// rules returns the conditions of r and of the groups that it embeds.
func rules(outer, r *ir.Record) (conditions []object) {
	for _, m := range r.Members {
		if m.Embedded {
			conditions = append(conditions, rules(outer, m.Type.Record)...)
		}
	}
	find := func(key string) *ir.Field { return ir.Find(outer.Fields(), key) }
	unset := func(key string) object { return holds(find(key), "", false, []any{}, object{}) }
	for _, rule := range r.Rules {
		var then []object
		for _, key := range rule.Requires {
			then = append(then, object{"not": unset(key)})
		}
		for _, key := range rule.Forbids {
			then = append(then, unset(key))
		}
		for _, key := range slices.Sorted(maps.Keys(rule.Equals)) {
			then = append(then, holds(find(key), rule.Equals[key]))
		}
		conditions = append(conditions, object{"if": holds(find(rule.When), rule.Is...), "then": object{"allOf": then}})
	}
	return conditions
}

// holds matches a document in which the field has one of the values, counting what an absent key reads as.
func holds(f *ir.Field, values ...any) object {
	absent := f.Default
	if absent == nil && f.Type.Kind == ir.Bool {
		absent = false
	} else if absent == nil {
		absent = ""
	}
	if f.Type.Kind == ir.Object { // a record that is present is set, even if it is empty
		values = []any{""}
	}
	s := object{"properties": object{f.Name: object{"enum": values}}}
	if !slices.Contains(values, absent) {
		s["required"] = []string{f.Name}
	}
	return s
}

// Tool returns the schema of a tool's arguments. It is sent with every request to the
// model, so it leaves out the patterns and lengths that omh checks anyway.
func Tool(o *ir.Op) json.RawMessage {
	offered := slices.DeleteFunc(o.Args.Fields(), func(f *ir.Field) bool { return f.CLI.Only })
	return bytes.TrimSpace(Marshal(fields(offered, brief), ""))
}

func brief(t *ir.Type) object {
	switch {
	case t.Vocab != nil:
		return object{"type": "string", "enum": ir.Names(t.Vocab.Members)}
	case t.Record != nil:
		return fields(t.Record.Fields(), brief)
	}
	return plain(t, brief)
}
