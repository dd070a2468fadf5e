// Package scenario plays scenario.txtar, which uses every operation of omh, in a throw-away home.
// The benchmark times its lines, and the tests of the examples start from the states that it reaches.
package scenario

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/txtar"

	"omh/generated/op"
	"omh/runtime/kit/env"
	"omh/tests/harness"
)

//go:embed scenario.txtar
var source []byte

var archive = sync.OnceValue(func() *txtar.Archive { return txtar.Parse(source) })

// History is the section that fills a home with a heavy user's data. It is not among the Sections.
const History = "history"

// A Section is a run of lines that needs nothing from the other sections.
type Section struct {
	Name  string
	Lines []*Line
}

// A Line is one step. The top of scenario.txtar explains its verbs and marks.
type Line struct {
	Number     int
	Verb, Rest string
	Marks      []string
	Op         *op.Spec // nil when it runs no operation of omh
}

// Has reports whether the line has a mark.
func (l *Line) Has(mark string) bool { return slices.Contains(l.Marks, mark) }

// Timed reports whether the line is a row of the benchmark.
func (l *Line) Timed() bool { return l.Op != nil && !l.Has("aside") }

// Surface returns the way in which the line reaches omh, or 0.
func (l *Line) Surface() env.Surface {
	return map[string]env.Surface{"omh": env.CLI, "tool": env.Plugin, "hook": env.Hook, "slash": env.Slash,
		"mcp": env.MCP}[l.Verb]
}

// Name returns what the benchmark calls a timed line.
func (l *Line) Name() string {
	name := l.Op.Name
	if l.Verb == "tool" || l.Verb == "mcp" {
		name = l.Verb + " " + l.Op.Tool
	}
	for _, mark := range l.Marks {
		if label, ok := strings.CutPrefix(mark, "+"); ok {
			name += " " + label
		}
	}
	return name
}

func (l *Line) String() string {
	return fmt.Sprintf("scenario.txtar:%d: %s %.100s", l.Number, l.Verb, l.Rest)
}

// Sections returns the sections that are timed, in order, and the History section.
func Sections() (timed []*Section, history *Section) {
	var section *Section
	for i, text := range strings.Split(string(archive().Comment), "\n") {
		name, isHeading := strings.CutPrefix(text, "## ")
		switch {
		case isHeading && name == History:
			section = &Section{Name: name}
			history = section
		case isHeading:
			section = &Section{Name: name}
			timed = append(timed, section)
		case text != "" && text[0] != '#':
			section.Lines = append(section.Lines, parseLine(i+1, text))
		}
	}
	return timed, history
}

func parseLine(number int, text string) *Line {
	l := &Line{Number: number}
	if marked, ok := strings.CutPrefix(text, "["); ok {
		marks, rest, _ := strings.Cut(marked, "] ")
		l.Marks, text = strings.Fields(marks), rest
	}
	l.Verb, l.Rest, _ = strings.Cut(text, " ")
	words := strings.Fields(l.Rest)
	switch l.Verb {
	case "omh":
		l.Op = harness.OperationOf(words)
	case "tool", "mcp":
		l.Op = harness.OperationOf([]string{"call", words[0]})
	case "hook":
		l.Op = harness.OperationOf([]string{"hook", strings.ReplaceAll(words[0], "_", "-")})
	case "slash":
		l.Op = harness.OperationOf(append([]string{"slash", "omh"}, words...))
	}
	return l
}
