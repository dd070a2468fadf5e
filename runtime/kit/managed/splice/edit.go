package splice

import (
	"maps"
	"reflect"
	"slices"
	"strings"
)

// An Op is a kind of edit.
type Op string

// The kinds of edit. Lists can be edited in YAML only, and TOML takes only tables.
const (
	OpAppend Op = "append"
	OpSet    Op = "set"
	OpRemove Op = "remove"
	OpDelete Op = "delete"
)

// An Edit is one change to the values of a config. Values are built from
// string, bool, []any and map[string]any, so an Edit survives a trip through JSON.
type Edit struct {
	Op    Op       `json:"op"`
	Path  []string `json:"path"`
	Value any      `json:"value,omitempty"`
	// Shorthand lets a Set pass through a string that stands for a mapping, and
	// names the key that the string moves to: with "default", `model: m` becomes
	// `model: {default: m}`. It applies to the first key of Path, in YAML.
	Shorthand string `json:"shorthand,omitempty"`
}

// Append makes item a member of the list at path. A missing or null list is
// created. A lone string stays as an item, unless it is blank or spells a list,
// as in '[]', which is what command-line setters leave behind.
func Append(path []string, item string) Edit { return Edit{Op: OpAppend, Path: path, Value: item} }

// Set gives the key at path a value. It refuses to replace a different one, and
// takes a mapping with further keys as it is.
func Set(path []string, value any) Edit { return Edit{Op: OpSet, Path: path, Value: value} }

// Remove takes the last occurrence of item out of the list at path.
func Remove(path []string, item any) Edit { return Edit{Op: OpRemove, Path: path, Value: item} }

// Delete removes the key at path if it holds value, or whatever it holds if
// value is nil.
func Delete(path []string, value any) Edit { return Edit{Op: OpDelete, Path: path, Value: value} }

// Undo is the edit that takes the value of an Append or Set out again.
func (e Edit) Undo() Edit {
	if e.Op == OpSet {
		return Delete(e.Path, e.Value)
	}
	return Remove(e.Path, e.Value)
}

// Key is the path as people write it.
func (e Edit) Key() string { return dotted(e.Path) }

// Equal reports whether the two edits ask for the same value at the same place.
func (e Edit) Equal(other Edit) bool {
	return e.Op == other.Op && slices.Equal(e.Path, other.Path) && reflect.DeepEqual(e.Value, other.Value)
}

// Holds reports whether values already are as e would leave them.
func (e Edit) Holds(values map[string]any) bool {
	want, conflict := e.outcome(values, 0)
	return conflict == nil && reflect.DeepEqual(want, values)
}

// On returns values as e leaves them, and does not change its argument. It is for an edit that Apply has taken.
func (e Edit) On(values map[string]any) map[string]any {
	after, _ := e.outcome(values, 0)
	return after
}

func (e Edit) adds() bool { return e.Op == OpAppend || e.Op == OpSet }

// fresh is the value to write when only the first depth keys of the path exist.
// In a list, the earlier items come before ours.
func (e Edit) fresh(depth int, earlier ...any) any {
	value := e.Value
	if e.Op == OpAppend {
		value = with(earlier, value)
	}
	for _, key := range slices.Backward(e.Path[depth:]) {
		value = map[string]any{key: value}
	}
	return value
}

// A conflict is an existing value that stands in an edit's way.
type conflict struct {
	path  []string
	cause string
}

// outcome defines what each edit means, apart from any syntax. It returns
// parent, the mapping at Path[:depth], as the edit leaves it, and copies what
// it changes: YAML aliases share their values.
func (e Edit) outcome(parent map[string]any, depth int) (map[string]any, *conflict) {
	key, here := e.Path[depth], e.Path[:depth+1]
	value, present := parent[key]
	last := len(here) == len(e.Path)
	out := maps.Clone(parent)

	switch {
	case e.adds() && (value == nil || value == "" || isEmpty(value)):
		out[key] = e.fresh(depth + 1)
	case !last:
		if short, ok := value.(string); ok && e.Op == OpSet && depth == 0 && e.Shorthand != "" {
			value = map[string]any{e.Shorthand: short}
		}
		if child, ok := value.(map[string]any); ok {
			changed, conflict := e.outcome(child, depth+1)
			out[key] = changed
			return out, conflict
		}
		if e.adds() {
			return nil, &conflict{here, "is " + kindOf(value) + ", but must be a mapping of keys to values"}
		}
	case e.Op == OpAppend:
		items, ok := asList(value)
		if !ok {
			return nil, &conflict{here, "is " + kindOf(value) + ", but must be a list"}
		}
		out[key] = with(items, e.Value)
	case e.Op == OpSet && !covers(value, e.Value):
		return nil, &conflict{here, "already has another value"}
	case e.Op == OpRemove:
		items, _ := value.([]any)
		if i := lastIndex(items, e.Value); i >= 0 {
			out[key] = slices.Delete(slices.Clone(items), i, i+1)
		}
	case e.Op == OpDelete && present && (e.Value == nil || covers(value, e.Value)):
		delete(out, key)
	}
	return out, nil
}

// with returns a list that holds item.
func with(items []any, item any) []any {
	if lastIndex(items, item) >= 0 {
		return items
	}
	return append(slices.Clip(items), item)
}

// covers reports whether have is want, or a mapping with keys added to want's. Programs
// add their own to an entry: a default, or a tool that the user has approved.
func covers(have, want any) bool {
	haveKeys, _ := have.(map[string]any)
	wantKeys, _ := want.(map[string]any)
	for key, value := range wantKeys {
		if !reflect.DeepEqual(haveKeys[key], value) {
			return false
		}
	}
	return len(wantKeys) > 0 || reflect.DeepEqual(have, want)
}

// asList reads a value that stands where a list belongs.
func asList(value any) ([]any, bool) {
	if lone, ok := value.(string); ok {
		if items, ok := spelledList(lone); ok {
			return items, true
		}
		return []any{lone}, true
	}
	items, ok := value.([]any)
	return items, ok
}

// spelledList reads a string such as `["a", "b"]` as the list it was meant to be.
func spelledList(s string) ([]any, bool) {
	s = strings.TrimSpace(s)
	if s == "" {
		return []any{}, true
	}
	if s[0] != '[' {
		return nil, false
	}
	values, _ := YAML.Decode([]byte("list: " + s))
	items, ok := values["list"].([]any)
	return items, ok && len(values) == 1 && writable(items)
}
