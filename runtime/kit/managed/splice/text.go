package splice

import (
	"bytes"
	"strings"
)

// text is a file's content after any BOM, with the questions about lines that
// every format asks. Positions are byte offsets.
type text []byte

// at returns the byte at i, or 0 outside the text.
func (t text) at(i int) byte {
	if i < 0 || i >= len(t) {
		return 0
	}
	return t[i]
}

func (t text) lineOf(i int) int { return 1 + bytes.Count(t[:i], []byte("\n")) }

func (t text) lineStart(i int) int { return bytes.LastIndexAny(t[:i], "\r\n") + 1 }

// lineEnd is the position of the next line break, or the end of the text.
func (t text) lineEnd(i int) int { return t.until(i, "\r\n") }

func (t text) nextLine(i int) int {
	i = t.lineEnd(i)
	if t.at(i) == '\r' && t.at(i+1) == '\n' {
		i++
	}
	return min(i+1, len(t))
}

// until advances to the first byte that is in set.
func (t text) until(i int, set string) int {
	if n := bytes.IndexAny(t[i:], set); n >= 0 {
		return i + n
	}
	return len(t)
}

// skip advances past the bytes that are in set.
func (t text) skip(i int, set string) int { return len(t) - len(bytes.TrimLeft(t[i:], set)) }

// back retreats past the bytes that are in set.
func (t text) back(i int, set string) int { return len(bytes.TrimRight(t[:i], set)) }

// indent is the white space that opens the line holding i.
func (t text) indent(i int) string {
	start := t.lineStart(i)
	return string(t[start:t.skip(start, " \t")])
}

func (t text) opensLine(i int) bool { return t.back(i, " \t") == t.lineStart(i) }

// newline is the line break that the file uses.
func (t text) newline() string {
	if end := t.lineEnd(0); end < len(t) {
		return string(t[end:t.nextLine(end)])
	}
	return "\n"
}

func (t text) replace(from, to int, with string) Splice {
	return Splice{At: from, Old: string(t[from:to]), New: with}
}

// insertLines puts whole lines at i, which opens a line or ends the text. A
// file without a final line break stays without one.
func (t text) insertLines(i int, lines []string) Splice {
	joined := strings.Join(lines, t.newline())
	if t.lineStart(i) != i {
		return Splice{At: i, New: t.newline() + joined}
	}
	return Splice{At: i, New: joined + t.newline()}
}

// cut deletes from..to, and the whole line if nothing else is on it.
func (t text) cut(from, to int) Splice {
	to = t.skip(to, " \t")
	switch {
	case !t.opensLine(from) || to != t.lineEnd(to):
		return t.replace(from, to, "")
	case to == len(t):
		return t.replace(t.back(from, " \t\r\n"), to, "")
	}
	return t.replace(t.lineStart(from), t.nextLine(to), "")
}

// cutListed deletes the entry from..to of a bracketed list, along with the
// comma after it or, if it has none, the one before. A missing comma is -1.
func (t text) cutListed(from, to, commaBefore, commaAfter int) Patch {
	switch {
	case commaAfter == to:
		return Patch{t.cut(from, to+1)}
	case commaAfter >= 0:
		return Patch{t.replace(commaAfter, commaAfter+1, ""), t.cut(from, to)}
	case commaBefore < 0:
		return Patch{t.cut(from, to)}
	case t.skip(commaBefore+1, " \t\r\n") == from:
		return Patch{t.replace(commaBefore, to, "")}
	}
	return Patch{t.cut(from, to), t.replace(commaBefore, commaBefore+1, "")}
}

func indented(prefix string, lines []string) []string {
	out := make([]string, len(lines))
	for i, line := range lines {
		out[i] = prefix + line
	}
	return out
}
