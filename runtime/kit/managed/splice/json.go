package splice

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

type jsonDocument struct {
	text
	root *hujson.Value // nil if the file holds nothing but comments
	top  map[string]any
}

func parseJSON(src text) (*jsonDocument, error) {
	d := &jsonDocument{text: src, top: map[string]any{}}
	if d.token(0) == len(src) {
		return d, nil
	}
	if err := d.checkSize(); err != nil {
		return nil, err
	}
	// The parser wants a final line comment ended.
	root, err := hujson.Parse(append(slices.Clip(src), '\n'))
	if err != nil {
		var line, column int
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &line, &column)
		cause := errors.Unwrap(err).Error()
		if strings.HasPrefix(cause, "invalid literal") { // the rest quotes the file
			cause = `a word has no double quotes, or a string has a lone \ or no end`
		}
		return nil, refuse(line, "not valid JSON at column %d: %s", column, cause)
	}
	value := jsonValue(root)
	top, ok := value.(map[string]any)
	if !ok {
		return nil, refuse(src.lineOf(root.StartOffset), "the file must hold a JSON object")
	}
	d.root, d.top = &root, top
	return d, nil
}

// token advances past white space and comments.
func (d *jsonDocument) token(i int) int {
	for {
		i = d.skip(i, " \t\r\n")
		switch rest := d.text[i:]; {
		case bytes.HasPrefix(rest, []byte("//")):
			i = d.until(i, "\n")
		case bytes.HasPrefix(rest, []byte("/*")):
			comment, _, closed := bytes.Cut(rest[len("/*"):], []byte("*/"))
			if !closed {
				return i
			}
			i += len("/**/") + len(comment)
		default:
			return i
		}
	}
}

// checkSize runs before the parser, which has no limit of its own.
func (d *jsonDocument) checkSize() error {
	depth, items := 0, 0
	for i := d.token(0); i < len(d.text); i = d.token(min(i+1, len(d.text))) {
		switch d.text[i] {
		case '/':
			return nil // the parser stops here too
		case '"':
			for i++; i < len(d.text) && d.text[i] != '"'; i++ {
				if d.text[i] == '\\' {
					i++
				}
			}
		case ',':
			items++
		case ']', '}':
			depth--
			items++
		case '[', '{':
			depth++
			if depth > maxDepth {
				return refuse(d.lineOf(i), "values are nested more than %d deep", maxDepth)
			}
		}
		if items > maxJSONItems {
			return refuse(0, "the file holds more than %d values", maxJSONItems)
		}
	}
	return nil
}

func jsonValue(v hujson.Value) any {
	switch node := v.Value.(type) {
	case *hujson.Object:
		members := make(map[string]any, len(node.Members))
		for _, member := range node.Members {
			members[jsonName(member)] = jsonValue(member.Value)
		}
		return members
	case *hujson.Array:
		items := make([]any, len(node.Elements))
		for i, element := range node.Elements {
			items[i] = jsonValue(element)
		}
		return items
	case hujson.Literal:
		switch node.Kind() {
		case '"':
			return node.String()
		case 't', 'f':
			return node.Bool()
		case '0':
			return Literal(node)
		}
	}
	return nil
}

func jsonName(m hujson.ObjectMember) string { return m.Name.Value.(hujson.Literal).String() }

func (d *jsonDocument) values() map[string]any { return d.top }

// walk follows path as far as it exists. It returns the value reached, the
// number of keys followed, and the value's place among its siblings.
func (d *jsonDocument) walk(path []string) (node *hujson.Value, depth int, siblings []hujson.ObjectMember, index int) {
	for node = d.root; node != nil && depth < len(path); depth++ {
		object, ok := node.Value.(*hujson.Object)
		if !ok {
			break
		}
		i := len(object.Members) - 1
		for i >= 0 && jsonName(object.Members[i]) != path[depth] {
			i--
		}
		if i < 0 {
			break
		}
		node = &object.Members[i].Value
		siblings = object.Members
		index = i
	}
	return node, depth, siblings, index
}

func (d *jsonDocument) line(path []string) int {
	if _, depth, siblings, i := d.walk(path); depth > 0 {
		return d.lineOf(siblings[i].Name.StartOffset)
	}
	return 1
}

func (d *jsonDocument) propose(e Edit) ([]Patch, error) {
	if e.Op != OpSet && e.Op != OpDelete {
		return nil, refuse(0, "lists in JSON cannot be edited")
	}
	node, depth, siblings, i := d.walk(e.Path)
	switch {
	case node == nil:
		return []Patch{{d.insertLines(len(d.text), d.block(e.fresh(0)))}}, nil
	case e.Op == OpDelete:
		before := -1
		if i > 0 {
			before = d.comma(siblings[i-1].Value.EndOffset)
		}
		return []Patch{d.cutListed(siblings[i].Name.StartOffset, node.EndOffset, before, d.comma(node.EndOffset))}, nil
	}
	value := e.fresh(depth)
	if object, ok := node.Value.(*hujson.Object); ok && len(object.Members) > 0 {
		return d.addMember(object.Members[len(object.Members)-1], value), nil
	} else if ok && d.skip(node.StartOffset+1, " \t\r\n") < node.EndOffset-1 {
		// An object that holds only comments keeps them.
		return []Patch{{{At: node.StartOffset + 1, New: jsonMembers(value)}}}, nil
	}
	spelled := strings.Join(d.block(value), d.newline()+d.indent(node.StartOffset))
	return []Patch{{d.replace(node.StartOffset, node.EndOffset, spelled)}}, nil
}

// addMember puts the one member of value after last, laid out as last is.
func (d *jsonDocument) addMember(last hujson.ObjectMember, value any) []Patch {
	end := last.Value.EndOffset
	sameLine := Patch{{At: end, New: ", " + jsonMembers(value)}}
	if !d.opensLine(last.Name.StartOffset) {
		return []Patch{sameLine}
	}
	lines := d.block(value)
	lines = lines[1 : len(lines)-1]
	for i, line := range lines {
		lines[i] = d.indent(last.Name.StartOffset) + strings.TrimPrefix(line, d.step())
	}
	if comma := d.comma(end); comma >= 0 {
		lines[len(lines)-1] += ","
		return []Patch{{d.insertLines(d.nextLine(comma), lines)}, sameLine}
	}
	return []Patch{{d.insertLines(d.nextLine(end), lines), {At: end, New: ","}}, sameLine}
}

// comma is the position of the comma that follows i, or -1.
func (d *jsonDocument) comma(i int) int {
	i = d.token(i)
	if d.at(i) == ',' {
		return i
	}
	return -1
}

// step is one level of indentation, as the file's first member has it.
func (d *jsonDocument) step() string {
	if d.root != nil {
		if step := d.indent(d.token(d.root.StartOffset + 1)); step != "" {
			return step
		}
	}
	return "  "
}

// block spells value as indented lines.
func (d *jsonDocument) block(value any) []string {
	return strings.Split(encodeJSON(value, d.step()), "\n")
}

func jsonMembers(object any) string {
	spelled := style{key: jsonString, scalar: jsonString, assign: ": "}.inline(object)
	return spelled[1 : len(spelled)-1]
}

func jsonString(s string) string { return encodeJSON(s, "") }

func encodeJSON(value any, step string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", step)
	_ = encoder.Encode(value) // Apply has checked that the value is writable
	return strings.TrimSuffix(out.String(), "\n")
}
