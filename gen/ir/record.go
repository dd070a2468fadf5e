package ir

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Record is a closed struct.
type Record struct {
	Decl
	// Members are its own fields and its embedded groups, as written.
	Members []*Field
	Rules   []Rule
	// Migrations lead from each earlier format to this one, oldest first.
	Migrations []Migration
	// GoPackage names the mechanism that declares the Go type by hand, if one does.
	GoPackage string
}

// Fields lists every key of the record, with embedded groups flattened.
func (r *Record) Fields() []*Field {
	var fields []*Field
	for _, m := range r.Members {
		if m.Embedded {
			fields = append(fields, m.Type.Record.Fields()...)
		} else {
			fields = append(fields, m)
		}
	}
	return fields
}

// Format returns the record's schema_version, such as "goal_ledger/v1" or "1", or "" when it has none.
func (r *Record) Format() string {
	if f := Find(r.Fields(), "schema_version"); f != nil && f.Type.Const != nil {
		return fmt.Sprint(f.Type.Const)
	}
	return ""
}

// SchemaID returns the record's format if that is a name rather than a bare number.
func (r *Record) SchemaID() string {
	if format := r.Format(); strings.Contains(format, "/") {
		return format
	}
	return ""
}

// A Migration turns one earlier format of a stored record into the next.
type Migration struct {
	From   any
	Rename map[string]string
	Remove []string
	Add    map[string]any
}

// Format returns the format that the migration starts from.
func (m Migration) Format() string { return fmt.Sprint(m.From) }

// A Presence says what it means for a key to be absent.
type Presence string

// The three ways to declare a field.
const (
	Required  Presence = "required"  // name!: T
	Optional  Presence = "optional"  // name?: T
	Defaulted Presence = "defaulted" // name: T | *value, or name: [...T]
)

// A Field is one key of a record, or an embedded group of them.
type Field struct {
	Decl
	Embedded bool
	Presence Presence
	Type     *Type
	Default  any // a string, int, float64 or bool; nil for a list or a map
	CLI      CLI
}

// CLI says how an argument is given, from its @cli attribute.
type CLI struct {
	Position string // "", "arg" (one word), "words" (the rest, joined) or "rest" (the rest, as a list)
	Flag     string // the flag's name, without dashes
	Only     bool   // never taken from a model
	Hidden   bool   // never taken from the command line
}

// A Kind is the shape of a value.
type Kind string

// The kinds, named as JSON Schema names them where it does.
const (
	String Kind = "string"
	Int    Kind = "integer"
	Float  Kind = "number"
	Bool   Kind = "boolean"
	List   Kind = "array"
	Map    Kind = "map"
	Object Kind = "object"
	// Document is a record of any type. Only a result can hold one.
	Document Kind = "document"
)

// A Type is what a field may hold.
type Type struct {
	Kind     Kind
	Const    any     // the one value allowed, or nil
	Class    *Class  // of a String
	Vocab    *Vocab  // of a String
	OrEmpty  bool    // "" is allowed beside the class or vocabulary
	Record   *Record // of an Object
	Elem     *Type   // of a List or Map
	Min, Max *int    // a number's value, or a list's length
}

// Leaf returns the type inside any lists and maps.
func (t *Type) Leaf() *Type {
	for t.Elem != nil {
		t = t.Elem
	}
	return t
}

// A Rule ties fields together: when one has one of some values, others must be set, unset or fixed.
type Rule struct {
	When              string
	Is                []any
	Requires, Forbids []string
	Equals            map[string]any
}

// RefusesEmpty reports whether the type is a string that cannot be "".
func (t *Type) RefusesEmpty() bool {
	return !t.OrEmpty && (t.Vocab != nil || t.Class != nil && t.Class.RefusesEmpty)
}

// Spelling returns an argument as the command line spells it.
func (f *Field) Spelling() string {
	if f.CLI.Position != "" {
		return "<" + f.CLI.Flag + ">"
	}
	return "--" + f.CLI.Flag
}

// Condition says in words when the rule applies.
func (r Rule) Condition() string {
	values := make([]string, len(r.Is))
	for i, value := range r.Is {
		values[i] = fmt.Sprint(value)
	}
	return r.When + " is " + strings.Join(values, " or ")
}

func (r Rule) String() string {
	var demands []string
	for _, key := range r.Requires {
		demands = append(demands, key+" is required")
	}
	for _, key := range r.Forbids {
		demands = append(demands, key+" is not allowed")
	}
	for _, key := range slices.Sorted(maps.Keys(r.Equals)) {
		demands = append(demands, fmt.Sprint(key, " must be ", r.Equals[key]))
	}
	return "When " + r.Condition() + ", " + strings.Join(demands, " and ") + "."
}
