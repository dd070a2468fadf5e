package load

import (
	"fmt"

	"cuelang.org/go/cue"
	"go.yaml.in/yaml/v3"

	"omh/gen/ir"
)

// yamlOf returns a concrete CUE value as YAML, with its keys in the order written.
func (l *loader) yamlOf(v cue.Value) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode}
	if literal, err := field(v, ir.YAMLLiteral).String(); err == nil {
		node.Value = literal
		return node
	}
	switch v.Kind() {
	case cue.StructKind, cue.BottomKind: // a value that is not there is an empty map
		node.Kind = yaml.MappingNode
		entries(v, func(key string, value cue.Value) {
			node.Content = append(node.Content, ir.YAMLString(key), l.yamlOf(value))
		})
	case cue.ListKind:
		node.Kind = yaml.SequenceNode
		for items, err := v.List(); err == nil && items.Next(); {
			node.Content = append(node.Content, l.yamlOf(items.Value()))
		}
	case cue.StringKind:
		text, _ := v.String()
		return ir.YAMLString(text)
	case cue.BytesKind:
		l.errs.Add(where(v), "front matter cannot hold bytes; use double quotes for a string")
	default:
		node.Value = fmt.Sprint(v)
	}
	return node
}
