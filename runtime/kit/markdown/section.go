package markdown

import "strings"

// A Section is a heading and all that lies under it.
type Section struct {
	// Title is the heading's text without its emphasis. It is empty for a whole text, whose Level is 0.
	Title string
	Level int
	// Blocks come before the first subsection.
	Blocks      []Block
	Subsections []*Section
}

// Outline nests blocks under their headings, and returns the whole text as one section.
func Outline(blocks []Block) *Section {
	root := &Section{}
	open := []*Section{root}
	for _, b := range blocks {
		if b.Kind != Heading {
			last := open[len(open)-1]
			last.Blocks = append(last.Blocks, b)
			continue
		}
		for open[len(open)-1].Level >= b.Level {
			open = open[:len(open)-1]
		}
		title := strings.NewReplacer("**", "", "__", "").Replace(b.Text())
		section := &Section{Title: strings.Trim(title, " :："), Level: b.Level}
		parent := open[len(open)-1]
		parent.Subsections = append(parent.Subsections, section)
		open = append(open, section)
	}
	return root
}

// Source returns what lies under the heading, as Markdown.
func (s *Section) Source() string {
	var out strings.Builder
	for _, b := range s.Blocks {
		out.WriteString(b.Source)
	}
	for _, sub := range s.Subsections {
		out.WriteString("**" + sub.Title + "**\n" + sub.Source())
	}
	return out.String()
}
