package ir

import (
	"cmp"
	"fmt"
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

// Compare orders positions by file, line and column.
func (p Pos) Compare(q Pos) int {
	return cmp.Or(cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line), cmp.Compare(p.Column, q.Column))
}
