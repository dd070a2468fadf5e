package splice

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Literal is a number, date or other scalar that is compared but never
// interpreted.
type Literal string

// Lookup follows path through nested mappings. It returns the value at the end,
// or nil, and how many keys of the path exist.
func Lookup(values map[string]any, path ...string) (value any, depth int) {
	value = values
	for depth, key := range path {
		parent, _ := value.(map[string]any)
		child, ok := parent[key]
		if !ok {
			return nil, depth
		}
		value = child
	}
	return value, len(path)
}

func dotted(path []string) string { return strings.Join(path, ".") }

func kindOf(value any) string {
	switch value.(type) {
	case string:
		return "text"
	case bool:
		return "a yes or no"
	case []any:
		return "a list"
	case map[string]any:
		return "a mapping"
	}
	return "a number or a date"
}

func lastIndex(items []any, item any) int {
	for i, candidate := range slices.Backward(items) {
		if reflect.DeepEqual(candidate, item) {
			return i
		}
	}
	return -1
}

func isEmpty(value any) bool {
	switch v := value.(type) {
	case []any:
		return len(v) == 0
	case map[string]any:
		return len(v) == 0
	}
	return false
}

// withoutEmpty drops the empty mappings that lie on path.
func withoutEmpty(values map[string]any, path []string) map[string]any {
	if len(path) == 0 {
		return values
	}
	child, ok := values[path[0]].(map[string]any)
	if !ok {
		return values
	}
	out := maps.Clone(values)
	if out[path[0]] = withoutEmpty(child, path[1:]); isEmpty(out[path[0]]) {
		delete(out, path[0])
	}
	return out
}

// writable reports whether every format can spell value.
func writable(value any) bool {
	switch v := value.(type) {
	case string:
		return utf8.ValidString(v)
	case bool:
		return true
	case []string:
		return !slices.ContainsFunc(v, func(s string) bool { return !writable(s) })
	case []any:
		return !slices.ContainsFunc(v, func(item any) bool { return !writable(item) })
	case map[string]any:
		return writable(sortedKeys(v)) && writable(slices.Collect(maps.Values(v)))
	}
	return false
}

func sortedKeys(m map[string]any) []string { return slices.Sorted(maps.Keys(m)) }

// A style spells values on one line. The formats differ only in these parts.
type style struct {
	key, scalar func(string) string
	assign      string
}

func (s style) inline(value any) string {
	var parts []string
	switch v := value.(type) {
	case string:
		return s.scalar(v)
	case []any:
		for _, item := range v {
			parts = append(parts, s.inline(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case map[string]any:
		for _, key := range sortedKeys(v) {
			parts = append(parts, s.member(key, v[key]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	if value == true {
		return "true"
	}
	return "false"
}

func (s style) member(key string, value any) string {
	return s.key(key) + s.assign + s.inline(value)
}
