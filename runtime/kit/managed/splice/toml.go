package splice

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// maxTOMLMarks bounds the characters that can begin a key or a level of nesting. It is far below what
// a file has room for, because the library compares each key with all before it.
const maxTOMLMarks = 30_000

type tomlDocument struct {
	text
	top map[string]any
}

func parseTOML(src text) (*tomlDocument, error) {
	marks := 0
	for _, mark := range "=.[{" {
		marks += bytes.Count(src, []byte{byte(mark)})
	}
	if marks > maxTOMLMarks {
		return nil, refuse(0, "the file has too many keys and values: more than %d of the characters = . [ {",
			maxTOMLMarks)
	}
	top := map[string]any{}
	if err := toml.Unmarshal(src, &top); err != nil {
		line := 0
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = located.Position()
		}
		cause, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "toml: "), ":") // the rest can quote a value
		// The library names only a character's first byte.
		if strings.Contains(cause, "U+00C2") {
			cause = "a no-break space, or a sign such as °, stands outside quotes"
		}
		return nil, refuse(line, "not valid TOML: %s", cause)
	}
	tomlLiterals(top)
	return &tomlDocument{src, top}, nil
}

// tomlLiterals turns numbers and dates into Literals, under which nan equals nan.
func tomlLiterals(value any) any {
	switch v := value.(type) {
	case string, bool:
	case []any:
		for i := range v {
			v[i] = tomlLiterals(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = tomlLiterals(v[key])
		}
	default:
		return Literal(fmt.Sprintf("%T %v", v, v))
	}
	return value
}

func (d *tomlDocument) values() map[string]any { return d.top }

// A tomlStatement is a table header or an assignment, with its full key.
type tomlStatement struct {
	path     []string
	header   bool
	from, to int // the whole lines that it occupies
}

func (d *tomlDocument) statements() []tomlStatement {
	var statements []tomlStatement
	var table []string
	var parser unstable.Parser
	for parser.Reset(d.text); parser.NextExpression(); {
		node := parser.Expression()
		s := tomlStatement{header: node.Kind != unstable.KeyValue}
		if !s.header {
			s.path = slices.Clone(table)
		}
		for keys := node.Key(); keys.Next(); {
			s.path = append(s.path, string(keys.Node().Data))
			s.from = d.lineStart(int(keys.Node().Raw.Offset))
		}
		if s.header {
			table, s.to = s.path, d.nextLine(s.from)
		} else {
			s.to = d.nextLine(int(node.Raw.Offset + node.Raw.Length))
		}
		statements = append(statements, s)
	}
	return statements
}

func (d *tomlDocument) line(path []string) int {
	statements := d.statements()
	for n := len(path); n > 0; n-- {
		if i := slices.IndexFunc(statements, func(s tomlStatement) bool { return s.under(path[:n]) }); i >= 0 {
			return d.lineOf(statements[i].from)
		}
	}
	return 1
}

func (s tomlStatement) under(path []string) bool {
	return len(s.path) >= len(path) && slices.Equal(s.path[:len(path)], path)
}

func (d *tomlDocument) propose(e Edit) ([]Patch, error) {
	if e.Op == OpDelete {
		return []Patch{d.deleteTable(e.Path)}, nil
	}
	table, ok := e.Value.(map[string]any)
	if e.Op != OpSet || !ok {
		return nil, refuse(0, "only whole tables can be added to TOML")
	}
	for _, s := range d.statements() {
		if !s.header && len(s.path) <= len(e.Path) && slices.Equal(s.path, e.Path[:len(s.path)]) {
			return nil, refuse(d.lineOf(s.from), "%s is written inline, so no table can be added to it", dotted(s.path))
		}
	}

	spell := style{key: tomlKey, scalar: tomlString, assign: " = "}
	var header, lines []string
	for _, key := range e.Path {
		header = append(header, tomlKey(key))
	}
	if len(d.text) > 0 {
		lines = append(lines, "")
	}
	lines = append(lines, "["+dotted(header)+"]")
	for _, key := range sortedKeys(table) {
		lines = append(lines, spell.member(key, table[key]))
	}
	return []Patch{{d.insertLines(len(d.text), lines)}}, nil
}

// deleteTable removes each statement under path, and the blank line above a header.
func (d *tomlDocument) deleteTable(path []string) Patch {
	var patch Patch
	for _, s := range slices.Backward(d.statements()) {
		if !s.under(path) {
			continue
		}
		if above := d.back(s.from, " \t\r\n"); s.header && above > 0 {
			s.from = d.nextLine(above)
		}
		patch = append(patch, d.replace(s.from, s.to, ""))
	}
	return patch
}

func tomlKey(s string) string {
	if isWord(s) {
		return s
	}
	return tomlString(s)
}

// tomlString relies on TOML's basic strings being JSON's, but for DEL.
func tomlString(s string) string { return strings.ReplaceAll(jsonString(s), "\x7f", `\u007f`) }
