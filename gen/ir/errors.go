package ir

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

// An Error is one mistake in the spec.
type Error struct {
	Pos   Pos
	Cause string
}

// Errors collects every mistake of a run.
type Errors []Error

// Add records a mistake.
func (es *Errors) Add(pos Pos, format string, args ...any) {
	*es = append(*es, Error{pos, fmt.Sprintf(format, args...)})
}

// Err returns the mistakes in file order, or nil when there are none.
func (es Errors) Err() error {
	if len(es) == 0 {
		return nil
	}
	slices.SortStableFunc(es, func(a, b Error) int { return a.Pos.Compare(b.Pos) })
	return slices.Compact(es)
}

func (es Errors) Error() string {
	lines := make([]string, len(es))
	for i, e := range es {
		lines[i] = e.Pos.String() + ": " + e.Cause
	}
	return strings.Join(lines, "\n")
}

// WithSource returns the mistakes with the line that each is on, and a mark under its column.
func (es Errors) WithSource(repo fs.FS) string {
	const context = 50 // characters shown on each side of the mark
	var out strings.Builder
	for _, e := range es {
		fmt.Fprintf(&out, "%s: %s\n", e.Pos, e.Cause)
		data, _ := fs.ReadFile(repo, e.Pos.File) // without its file, the first line must do
		lines := strings.Split(string(data), "\n")
		if len(data) == 0 || e.Pos.Line < 1 || e.Pos.Line > len(lines) {
			continue
		}
		line := strings.ReplaceAll(strings.TrimRight(lines[e.Pos.Line-1], "\r"), "\t", " ")
		split := min(max(e.Pos.Column-1, 0), len(line))
		before, after := []rune(strings.TrimLeft(line[:split], " ")), []rune(line[split:])
		before, after = before[max(0, len(before)-context):], after[:min(len(after), context)]
		fmt.Fprintf(&out, "    %s%s\n    %*s\n", string(before), string(after), len(before)+1, "^")
	}
	return out.String()
}

// Compare orders positions by file, line and column.
func (p Pos) Compare(q Pos) int {
	return cmp.Or(cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line), cmp.Compare(p.Column, q.Column))
}
