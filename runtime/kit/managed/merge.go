package managed

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// A hunk replaces the lines of the original from start up to end.
type hunk struct {
	start, end int
	lines      []string
}

func (h hunk) isInsertion() bool { return h.start == h.end }

// merge applies to the original both the user's changes and ours. It reports false if the two
// change a line differently, or if one inserts text inside a passage that the other replaces.
func merge(original, users, ours string) (merged string, clean bool) {
	base := splitLines(original)
	all := slices.Concat(hunks(base, splitLines(ours)), hunks(base, splitLines(users)))
	slices.SortStableFunc(all, func(a, b hunk) int {
		if a.start != b.start {
			return a.start - b.start
		}
		return a.end - b.end
	})

	var out []string
	previous := hunk{start: -1}
	for _, next := range all {
		sameLines := next.start == previous.start && next.end == previous.end
		switch {
		case sameLines && slices.Equal(next.lines, previous.lines):
			continue
		case next.start < previous.end, sameLines && next.isInsertion():
			return "", false
		}
		out = slices.Concat(out, base[previous.end:next.start], next.lines)
		previous = next
	}
	return strings.Join(append(out, base[previous.end:]...), "\n") + "\n", true
}

func hunks(base, changed []string) (found []hunk) {
	for _, diff := range lcs.DiffLines(base, changed) {
		found = append(found, hunk{diff.Start, diff.End, changed[diff.ReplStart:diff.ReplEnd]})
	}
	return found
}

// splitLines ignores the kind of line end, and whether the last line has one. Editors change both.
func splitLines(text string) []string {
	return strings.Split(strings.TrimSuffix(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), "\n")
}
