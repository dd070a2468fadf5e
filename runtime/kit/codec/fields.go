package codec

import (
	"reflect"
	"strings"
	"sync"
)

// A Field is one key of a record, as its struct tags describe it.
type Field struct {
	Name     string
	index    []int
	required bool // the key must be present
	nonEmpty bool // an absent key reads as "", which a present one may not be
}

var fieldsByType sync.Map

// Fields lists the keys of a record type in order, with embedded groups flattened.
func Fields(t reflect.Type) []Field {
	if known, ok := fieldsByType.Load(t); ok {
		return known.([]Field)
	}
	var fields []Field
	for _, f := range reflect.VisibleFields(t) {
		if f.Anonymous || !f.IsExported() {
			continue
		}
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		note := f.Tag.Get("check")
		fields = append(fields, Field{name, f.Index, options == "" && note != "default", note == "nonempty"})
	}
	fieldsByType.Store(t, fields)
	return fields
}

// Of returns the field's value in a struct.
func (f Field) Of(record reflect.Value) reflect.Value { return record.FieldByIndex(f.index) }

// Lookup follows a dotted path of keys from a record. The result is the zero Value
// when the path does not exist or passes through an absent record.
func Lookup(record reflect.Value, path string) reflect.Value {
	for name := range strings.SplitSeq(path, ".") {
		parent := reflect.Indirect(record)
		if parent.Kind() != reflect.Struct {
			return reflect.Value{}
		}
		record = reflect.Value{}
		for _, f := range Fields(parent.Type()) {
			if f.Name == name {
				record = f.Of(parent)
			}
		}
	}
	return record
}
