package splice

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
)

// maxMerged bounds the entries that merge keys may copy, which could otherwise
// be quadratic in the size of the file.
const maxMerged = 1 << 20

type yamlDocument struct {
	text
	lines []int      // offset of each line
	root  *yaml.Node // nil if the file holds no document
	top   map[string]any

	anchored map[*yaml.Node]any // decoded once, however many aliases use them
	anchors  map[string]bool
	aliased  map[*yaml.Node]bool
	merged   int
	repeated error // the first key that a mapping has twice
}

func parseYAML(src text) (*yamlDocument, error) {
	d := &yamlDocument{
		text: src, lines: yamlLines(src), top: map[string]any{},
		anchored: map[*yaml.Node]any{}, anchors: map[string]bool{}, aliased: map[*yaml.Node]bool{},
	}
	if i := bytes.Index(slices.Concat([]byte("\n"), src), []byte("\n"+bom)); i >= 0 {
		return nil, refuse(d.lineOf(i), "the line starts with an invisible byte order mark")
	}
	documents, err := yamlDocuments(src)
	switch {
	case err != nil:
		return nil, d.syntaxError()
	case len(documents) == 0:
		return d, d.checkGap(0, len(src))
	case len(documents) > 1:
		return nil, refuse(documents[1].Line, "a second YAML document starts here, and only one is allowed")
	}
	d.root = documents[0].Content[0]
	value, err := d.decode(d.root, 0)
	if err == nil {
		err = d.checkSpelling()
	}
	if err != nil {
		return nil, err
	}
	if top, ok := value.(map[string]any); ok {
		d.top = top
	} else if value != nil {
		return nil, refuse(d.root.Line, "the file holds %s, but must be a mapping of keys to values", kindOf(value))
	}
	return d, nil
}

// DecodeYAML is Decode that also returns a *Refusal as repeated if a mapping has a key twice.
// PyYAML allows that; stricter readers reject the whole file.
func DecodeYAML(src []byte) (values map[string]any, repeated, err error) {
	doc, err := YAML.parse(src)
	if err != nil {
		return nil, nil, err
	}
	return doc.values(), doc.(*yamlDocument).repeated, nil
}

func (d *yamlDocument) values() map[string]any { return d.top }

// yamlDocuments parses up to two documents.
func yamlDocuments(src []byte) ([]*yaml.Node, error) {
	var documents []*yaml.Node
	src = bytes.Replace(src, []byte("%YAML 1.2"), []byte("%YAML 1.1"), 1) // PyYAML reads both as 1.1
	for decoder := yaml.NewDecoder(bytes.NewReader(src)); len(documents) < 2; {
		node := new(yaml.Node)
		if err := decoder.Decode(node); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		documents = append(documents, node)
	}
	return documents, nil
}

func (d *yamlDocument) decode(n *yaml.Node, depth int) (value any, err error) {
	if depth > maxDepth {
		return nil, refuse(n.Line, "values are nested more than %d deep", maxDepth)
	}
	if n.Style&yaml.TaggedStyle != 0 && !standardTag(n.Tag) {
		return nil, refuse(n.Line, "a value has a custom !tag, which safe YAML readers reject")
	}
	if n.Anchor != "" {
		if d.anchors[n.Anchor] {
			return nil, refuse(n.Line, "the anchor &%s is defined twice", n.Anchor)
		}
		d.anchors[n.Anchor] = true
		defer func() { d.anchored[n] = value }()
	}
	switch n.Kind {
	case yaml.AliasNode:
		shared, done := d.anchored[n.Alias]
		if !done {
			return nil, refuse(n.Line, "the alias *%s is inside the value that it names", n.Value)
		}
		d.aliased[n.Alias] = true
		return shared, nil
	case yaml.MappingNode:
		return d.decodeMapping(n, depth)
	case yaml.SequenceNode:
		items := make([]any, len(n.Content))
		for i, item := range n.Content {
			if items[i], err = d.decode(item, depth+1); err != nil {
				return nil, err
			}
		}
		return items, nil
	}
	return yamlScalar(n), nil
}

func (d *yamlDocument) decodeMapping(n *yaml.Node, depth int) (any, error) {
	values := make(map[string]any, len(n.Content)/2)
	own := make(map[string]bool, len(n.Content)/2)
	for i := 0; i < len(n.Content); i += 2 {
		key := n.Content[i]
		if _, err := d.decode(key, depth+1); err != nil {
			return nil, err
		}
		name, ok := yamlKey(key)
		if !ok {
			return nil, refuse(key.Line, "a key is itself a list or a mapping; a value such as {{ name }} needs quotes")
		}
		value, err := d.decode(n.Content[i+1], depth+1)
		if err != nil {
			return nil, err
		}
		if key.Tag == "!!merge" {
			if err := d.merge(values, own, value, key.Line); err != nil {
				return nil, err
			}
			continue
		}
		if own[name] && d.repeated == nil {
			d.repeated = refuse(key.Line, "the key %q appears twice in one mapping", key.Value)
		}
		values[name] = value
		own[name] = true
	}
	return values, nil
}

// merge gives into the entries of a `<<` value, but for its own keys. As in PyYAML,
// the first of a list wins, and so does the last `<<`.
func (d *yamlDocument) merge(into map[string]any, own map[string]bool, value any, line int) error {
	sources, ok := value.([]any)
	if !ok {
		sources = []any{value}
	}
	for _, source := range slices.Backward(sources) {
		entries, ok := source.(map[string]any)
		if !ok {
			return refuse(line, "a merge key (<<) names something other than a mapping")
		}
		d.merged += 1 + len(entries)
		if d.merged > maxMerged {
			return refuse(line, "merge keys (<<) copy more than %d entries", maxMerged)
		}
		for key, entry := range entries {
			if !own[key] {
				into[key] = entry
			}
		}
	}
	return nil
}

// yamlKey names a scalar key. A key that is not a string is marked, so that
// `on` and `'on'` stay apart.
func yamlKey(n *yaml.Node) (string, bool) {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	if _, isString := yamlScalar(n).(string); !isString {
		return "!" + n.Value, n.Kind == yaml.ScalarNode
	}
	return n.Value, n.Kind == yaml.ScalarNode
}

func standardTag(tag string) bool {
	switch strings.TrimPrefix(tag, "!!") {
	case "str", "null", "bool", "int", "float", "timestamp", "binary", "seq", "map", "set", "omap", "pairs", "merge":
		return strings.HasPrefix(tag, "!!")
	}
	return false
}

func yamlScalar(n *yaml.Node) any {
	tagged := n.Style&yaml.TaggedStyle != 0
	switch {
	case tagged && n.Tag == "!!str", !tagged && n.Style != 0:
		return n.Value
	case tagged && n.Tag != "!!null" && n.Tag != "!!bool":
		return Literal(n.Tag + " " + n.Value)
	}
	return resolvePlain(n.Value)
}

// resolvePlain reads an unquoted scalar by the rules of YAML 1.1. The library
// follows 1.2, in which `off` and `1:30` are strings.
func resolvePlain(s string) any {
	switch s {
	case "", "~", "null", "Null", "NULL":
		return nil
	case "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON":
		return true
	case "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF":
		return false
	}
	if strings.IndexByte("+-.0123456789", s[0]) >= 0 && numberOrDate().MatchString(s) {
		return Literal(s)
	}
	return s
}

var numberOrDate = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[-+]?(?:0b[01_]+|0x[\da-fA-F_]+|0[0-7_]*|[1-9][\d_]*(?::[0-5]?\d)*)` +
		`|(?:[-+]?\d[\d_]*(?::[0-5]?\d)*\.[\d_]*|\.\d[\d_]*)(?:[eE][-+]\d+)?` +
		`|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)` +
		`|\d{4}-\d\d-\d\d|\d{4}-\d\d?-\d\d?(?:[Tt]|[ \t]+)\d\d?:\d\d:\d\d[-+.:\dZ \t]*)$`)
})
