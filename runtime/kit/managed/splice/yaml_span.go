package splice

import (
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// The parser says where a node starts, in lines and characters. This file turns
// that into byte offsets and finds where the node ends.

const (
	yamlBreaks = "\r\n\u0085\u2028\u2029"
	yamlSpace  = " \t" + yamlBreaks
)

// yamlLines returns the offset of each line as the parser counts them.
func yamlLines(t text) []int {
	lines := []int{0}
	for i := t.until(0, yamlBreaks); i < len(t); i = t.until(i, yamlBreaks) {
		_, size := utf8.DecodeRune(t[i:])
		if t[i] == '\r' && t.at(i+1) == '\n' {
			size++
		}
		i += size
		lines = append(lines, i)
	}
	return lines
}

// start is where n begins, its anchor and tag included.
func (d *yamlDocument) start(n *yaml.Node) int {
	if n.Line < 1 || n.Line > len(d.lines) {
		return len(d.text)
	}
	i := d.lines[n.Line-1]
	for range n.Column - 1 {
		_, size := utf8.DecodeRune(d.text[i:])
		i += size
	}
	return i
}

// token advances past white space, comments and the given punctuation.
func (d *yamlDocument) token(i int, punctuation string) int {
	for i = d.skip(i, yamlSpace+punctuation); d.at(i) == '#'; i = d.skip(i, yamlSpace+punctuation) {
		i = d.until(i, yamlBreaks)
	}
	return i
}

// afterProperties is where n's anchor and tag end, or its start if it has none.
func (d *yamlDocument) afterProperties(n *yaml.Node) int {
	i := d.start(n)
	tagged := n.Style&yaml.TaggedStyle != 0 || n.Value != "" && d.at(i) == '!' // a bare ! leaves no mark on the node
	for _, has := range []bool{n.Anchor != "", tagged} {
		if has {
			i = d.until(d.token(i, ""), yamlSpace+",]}")
		}
	}
	return i
}

// content is where n itself begins: its first character, bracket or dash.
func (d *yamlDocument) content(n *yaml.Node) int { return d.token(d.afterProperties(n), "") }

// end is the position just after n's last character.
func (d *yamlDocument) end(n *yaml.Node) int {
	switch {
	case n.Kind == yaml.AliasNode:
		return min(d.start(n)+len("*")+len(n.Value), len(d.text))
	case n.Kind == yaml.ScalarNode:
		return d.scalarEnd(n)
	case !d.bracketed(n):
		return d.innerEnd(n)
	}
	return min(d.token(d.innerEnd(n), ",:")+1, len(d.text))
}

// innerEnd is the end of a collection's last entry, or of its opening bracket.
func (d *yamlDocument) innerEnd(n *yaml.Node) int {
	if len(n.Content) == 0 {
		return min(d.content(n)+1, len(d.text))
	}
	return d.entryEnd(n, len(n.Content)-1)
}

// entryEnd is the end of the entry whose last node is parent.Content[i].
func (d *yamlDocument) entryEnd(parent *yaml.Node, i int) int {
	n := parent.Content[i]
	if parent.Kind != yaml.MappingNode || !omitted(n) {
		return d.end(n)
	}
	// The parser places an omitted value at whatever comes next.
	keyEnd := d.end(parent.Content[i-1])
	if colon := d.token(keyEnd, ""); d.at(colon) == ':' {
		return colon + 1
	}
	return keyEnd
}

// bracketed tells `{a: b}` from the bare pair in `[a: b]`, which is flow too.
func (d *yamlDocument) bracketed(n *yaml.Node) bool {
	return isFlow(n) && (n.Kind == yaml.SequenceNode || d.at(d.content(n)) == '{')
}

func isFlow(n *yaml.Node) bool { return n.Style&yaml.FlowStyle != 0 }

func omitted(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && n.Value == "" && n.Style == 0 && n.Anchor == ""
}

func (d *yamlDocument) scalarEnd(n *yaml.Node) int {
	switch {
	case n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		return d.quotedEnd(d.content(n))
	case n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		return d.matchEnd(d.until(d.content(n), yamlBreaks), n.Value)
	}
	return d.matchEnd(d.valueStart(n), n.Value)
}

func (d *yamlDocument) valueStart(n *yaml.Node) int {
	if n.Value == "" {
		return d.afterProperties(n)
	}
	return d.content(n)
}

// matchEnd finds the end of an unquoted scalar. Folding changes only white
// space, so the source has as many other characters as the value.
func (d *yamlDocument) matchEnd(i int, value string) int {
	for word := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(yamlSpace, r) }) {
		i = min(d.skip(i, yamlSpace)+len(word), len(d.text))
	}
	return i
}

func (d *yamlDocument) quotedEnd(open int) int {
	quote := d.at(open)
	for i := open + 1; i < len(d.text); i++ {
		switch c := d.text[i]; {
		case quote == '"' && c == '\\', quote == '\'' && c == quote && d.at(i+1) == quote:
			i++
		case c == quote:
			return i + 1
		}
	}
	return len(d.text)
}
