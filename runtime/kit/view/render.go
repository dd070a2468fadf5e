package view

import (
	"slices"
	"strings"

	"golang.org/x/text/width"

	"omh/runtime/kit/codec"
)

// A Screen says what the output can do.
type Screen struct {
	Width  int // in columns; 0 never wraps
	Colour bool
}

const (
	gap = "  "
	// narrowest is the least room worth wrapping a last column into.
	narrowest = 16
)

// Render returns the view as text that ends in a line break.
func (v View) Render(s Screen) string {
	if v.Text != "" {
		return asItStands(v.Text)
	}
	var head string
	if v.Title != "" {
		head = s.bold(s.wrap("", v.Title))
	}
	facts := make([][]string, len(v.Facts))
	for i, f := range v.Facts {
		facts[i] = []string{f.Label + ":", f.Value}
	}
	blocks := []string{head + strings.Join(s.align(facts), "")}
	for _, table := range v.Tables {
		blocks = append(blocks, s.table(table))
	}
	if v.Empty != "" {
		blocks = append(blocks, s.wrap("", v.Empty))
	}
	if v.Quote != "" {
		blocks = append(blocks, asItStands(v.Quote))
	}
	if v.Next != "" {
		blocks = append(blocks, s.wrap("Next: ", v.Next))
	}
	if blocks = slices.DeleteFunc(blocks, func(b string) bool { return b == "" }); len(blocks) == 0 {
		return "Nothing to show.\n"
	}
	return strings.Join(blocks, "\n")
}

func asItStands(text string) string { return strings.TrimSuffix(codec.Printable(text), "\n") + "\n" }

func (s Screen) table(t Table) string {
	if t.Header == nil {
		lines := []string{s.bold(t.Label + ":\n")}
		for _, row := range t.Rows {
			lines = append(lines, s.wrap("- ", row[0]))
		}
		return strings.Join(lines, "")
	}
	header := make([]string, len(t.Header))
	for i, name := range t.Header {
		header[i] = strings.ToUpper(name)
	}
	rows := append([][]string{header}, t.Rows...)
	if !s.fits(rows) {
		return s.stack(t)
	}
	lines := s.align(rows)
	lines[0] = s.bold(lines[0])
	return strings.Join(lines, "")
}

// fits reports whether the other columns leave the last one room to stand or to wrap in.
func (s Screen) fits(rows [][]string) bool {
	widths := widest(rows)
	last, room := len(widths)-1, s.Width
	for _, taken := range widths[:last] {
		room -= taken + len(gap)
	}
	if s.Width == 0 || widths[last] <= room {
		return true
	}
	// A word such as a long path may overflow either way, and is then no reason to give up the columns.
	widestLabel := slices.MaxFunc(rows[0], func(a, b string) int { return columns(a) - columns(b) })
	stacked := s.Width - columns(widestLabel+":"+gap)
	return room >= narrowest && !slices.ContainsFunc(rows, func(row []string) bool {
		return slices.ContainsFunc(words(row[last]), func(word string) bool {
			return columns(word) > room && columns(word) <= stacked
		})
	})
}

// stack shows a table that is too wide as a block of facts for each row.
func (s Screen) stack(t Table) string {
	blocks := make([]string, len(t.Rows))
	for n, row := range t.Rows {
		var facts [][]string
		for i, text := range row {
			if text != "" {
				facts = append(facts, []string{t.Header[i] + ":", text})
			}
		}
		blocks[n] = strings.Join(s.align(facts), "")
	}
	return strings.Join(blocks, "\n")
}

func widest(rows [][]string) (widths []int) {
	for _, row := range rows {
		widths = append(widths, make([]int, len(row)-len(widths))...)
		for i, text := range row {
			widths[i] = max(widths[i], columns(text))
		}
	}
	return widths
}

// align pads each column to its widest cell, and wraps the last one into the room that is left.
func (s Screen) align(rows [][]string) []string {
	widths := widest(rows)
	lines := make([]string, len(rows))
	for n, row := range rows {
		var lead strings.Builder
		last := len(row) - 1
		for i, text := range row[:last] {
			lead.WriteString(text + strings.Repeat(" ", widths[i]-columns(text)) + gap)
		}
		lines[n] = s.wrap(lead.String(), row[last])
	}
	return lines
}

// wrap breaks text between words, and indents its further lines to where the first began.
func (s Screen) wrap(lead, text string) string {
	indent := columns(lead)
	if s.Width == 0 || indent+columns(text) <= s.Width {
		return strings.TrimRight(lead+text, " ") + "\n"
	}
	var out strings.Builder
	if s.Width-indent < narrowest {
		indent = 2 * len(gap)
		lead = strings.TrimRight(lead, " ") + "\n" + strings.Repeat(" ", indent)
	}
	out.WriteString(lead)
	used := indent
	for _, word := range words(text) {
		if used > indent && used+1+columns(word) > s.Width {
			out.WriteString("\n" + strings.Repeat(" ", indent))
			used = indent
		} else if used > indent {
			out.WriteString(" ")
			used++
		}
		out.WriteString(word)
		used += columns(word)
	}
	return out.String() + "\n"
}

// words cuts text where a line may break, which is never inside a command: it must survive being copied.
// A command is all of a text that starts with omh or git and has a flag, or whatever stands in backticks.
func words(text string) []string {
	if (strings.HasPrefix(text, "omh ") || strings.HasPrefix(text, "git ")) && strings.Contains(text, " --") &&
		!strings.Contains(text, "`") {
		return []string{text}
	}
	var all, held []string
	quoted := false
	for word := range strings.FieldsSeq(text) {
		held = append(held, word)
		if quoted = quoted != (strings.Count(word, "`")%2 == 1); !quoted {
			all, held = append(all, strings.Join(held, " ")), nil
		}
	}
	return append(all, held...)
}

func (s Screen) bold(line string) string {
	if !s.Colour {
		return line
	}
	return "\x1b[1m" + strings.TrimSuffix(line, "\n") + "\x1b[0m\n"
}

// columns returns how many terminal cells text takes.
func columns(text string) (n int) {
	for _, r := range text {
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			n++
		}
		n++
	}
	return n
}

// List returns rows of cells, indented and aligned.
func (s Screen) List(rows [][]string) string {
	indented := make([][]string, len(rows))
	for i, row := range rows {
		indented[i] = append([]string{""}, row...)
	}
	return strings.Join(s.align(indented), "")
}
