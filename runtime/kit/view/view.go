// Package view shows any result as text. A layout from the spec picks what to show, and
// one renderer prints it, so no command has a printer of its own.
package view

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"omh/runtime/kit/codec"
)

// A Layout names parts of a result by dotted paths of keys. A path may end in " as " and its label.
type Layout struct {
	Text   string // printed as it stands, in place of the rest
	Title  string // may hold {path} placeholders, and "(s)" after one that is a count
	Facts  []string
	Tables []TableLayout
	Empty  string // said when no table has a row
	Quote  string // printed as it stands, after the tables
	Next   string
}

// A TableLayout shows a list, or the values of a map. Without columns it shows each item whole.
// A column that is blank in every row is left out.
type TableLayout struct {
	Rows    string
	Columns []string
}

// A View is what a person sees of one result.
type View struct {
	Text   string
	Title  string
	Facts  []Fact
	Tables []Table
	Empty  string
	Quote  string
	Next   string
}

// A Fact is a labelled value.
type Fact struct{ Label, Value string }

// A Table has a header, or else it is a list under a label with one cell in each row.
type Table struct {
	Label  string
	Header []string
	Rows   [][]string
}

// Of builds the view of a result. With no layout, it shows every key that has a value.
func Of(result codec.Record, layout *Layout) View {
	root := reflect.ValueOf(result)
	var v View
	if layout == nil {
		v.add("", root)
		return v
	}
	if layout.Text != "" {
		if v.Text = codec.Lookup(root, layout.Text).String(); v.Text != "" {
			return v
		}
	}
	v.Title = fill(layout.Title, root)
	for _, path := range layout.Facts {
		v.add(label(path), lookup(root, path))
	}
	before := len(v.Tables)
	for _, table := range layout.Tables {
		v.addTable(label(table.Rows), lookup(root, table.Rows), table.Columns)
	}
	if len(v.Tables) == before {
		v.Empty = layout.Empty
	}
	if layout.Quote != "" {
		if quote := codec.Lookup(root, layout.Quote); quote.IsValid() {
			v.Quote = quote.String()
		}
	}
	if layout.Next != "" {
		v.Next = cell(codec.Lookup(root, layout.Next))
	}
	return v
}

func fill(template string, root reflect.Value) string {
	before, rest, found := strings.Cut(template, "{")
	if !found {
		return template
	}
	path, after, _ := strings.Cut(rest, "}")
	value, ending := cell(codec.Lookup(root, path)), "s"
	if value == "1" {
		ending = ""
	}
	if counted, _, _ := strings.Cut(after, "{"); strings.Contains(counted, "(s)") {
		after = strings.Replace(after, "(s)", ending, 1)
	}
	return before + value + fill(after, root)
}

func lookup(root reflect.Value, path string) reflect.Value {
	key, _, _ := strings.Cut(path, " as ")
	value := codec.Lookup(root, key)
	if label(path) == "command" && value.IsValid() {
		if argv, ok := value.Interface().([]string); ok {
			return reflect.ValueOf(commandLine(argv))
		}
	}
	return value
}

// commandLine shows a list that is labelled "command" as it would be typed.
func commandLine(argv []string) string {
	words := slices.Clone(argv)
	for i, word := range words {
		if strings.ContainsAny(word, " '\"") {
			words[i] = strconv.Quote(word)
		}
	}
	return strings.Join(words, " ")
}

func label(path string) string {
	if _, given, ok := strings.Cut(path, " as "); ok {
		return given
	}
	return strings.ReplaceAll(path[strings.LastIndex(path, ".")+1:], "_", " ")
}

// add shows a value in the way that its shape suggests.
func (v *View) add(name string, value reflect.Value) {
	switch value = reflect.Indirect(value); {
	case value.Kind() == reflect.Struct:
		for _, f := range codec.Fields(value.Type()) {
			if f.Name != "schema_version" {
				v.add(strings.TrimSpace(name+" "+label(f.Name)), f.Of(value))
			}
		}
	case value.Kind() == reflect.Slice && (value.Type().Elem().Kind() == reflect.Struct || len(cell(value)) > 60):
		v.addTable(name, value, nil)
	case cell(value) != "":
		v.Facts = append(v.Facts, Fact{name, cell(value)})
	}
}

func (v *View) addTable(name string, list reflect.Value, columns []string) {
	if !list.IsValid() || list.Len() == 0 {
		return
	}
	table, all := Table{Label: name}, items(list)
	columns = slices.DeleteFunc(slices.Clone(columns), func(column string) bool {
		return !slices.ContainsFunc(all, func(item reflect.Value) bool { return cell(lookup(item, column)) != "" })
	})
	for _, column := range columns {
		table.Header = append(table.Header, label(column))
	}
	for _, item := range all {
		var row []string
		for _, column := range columns {
			row = append(row, cell(lookup(item, column)))
		}
		if row == nil {
			row = []string{cell(item)}
		}
		table.Rows = append(table.Rows, row)
	}
	v.Tables = append(v.Tables, table)
}

// items returns the elements of a list, or the values of a map in the order of their keys.
func items(list reflect.Value) (all []reflect.Value) {
	if list.Kind() != reflect.Map {
		for i := range list.Len() {
			all = append(all, list.Index(i))
		}
		return all
	}
	keys := list.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	for _, key := range keys {
		all = append(all, list.MapIndex(key))
	}
	return all
}

// cell returns a value on one line, with nothing in it that a terminal would act on.
func cell(value reflect.Value) string {
	var parts []string
	switch value = reflect.Indirect(value); value.Kind() {
	case reflect.Invalid, reflect.Map:
	case reflect.Bool:
		return map[bool]string{true: "yes", false: "no"}[value.Bool()]
	case reflect.Slice:
		for i := range value.Len() {
			parts = append(parts, cell(value.Index(i)))
		}
	case reflect.Struct:
		for _, f := range codec.Fields(value.Type()) {
			if text := cell(f.Of(value)); text != "" && f.Name != "schema_version" {
				parts = append(parts, label(f.Name)+": "+text)
			}
		}
	default:
		return codec.OneLine(fmt.Sprint(value))
	}
	return strings.Join(parts, ", ")
}
