package deliverable

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/kit/match"
)

// The ways in which a section can stand.
const sectionCovered, sectionSkipped, sectionMissing = "covered", "skipped", "missing"

// words returns a heading without its case and punctuation.
func words(text string) string {
	return strings.Join(strings.FieldsFunc(match.Normalize(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ")
}

func sectionAt(card *record.WorkCard, name string) int {
	return slices.IndexFunc(card.Sections, func(s record.WorkSection) bool { return words(s.Name) == words(name) })
}

// A part of some notes is a heading and the text up to the next one.
type part struct {
	heading string
	level   int
	letters int
}

// boldLevel is that of a line in bold, which often stands for a heading.
const boldLevel = 7

// headingOf returns the level of a Markdown heading, given the line after it, or 0.
func headingOf(line, next string) int {
	underlined := func(mark string) bool { return line != "" && len(next) >= 3 && strings.Trim(next, mark) == "" }
	switch marks := len(line) - len(strings.TrimLeft(line, "#")); {
	case marks > 0 && marks < boldLevel:
		return marks
	case utf8.RuneCountInString(words(line)) >= policy.SectionNotes: // a paragraph above a rule, or in bold
		return 0
	case underlined("="):
		return 1
	case underlined("-"):
		return 2
	case strings.HasPrefix(line, "**") && strings.HasSuffix(strings.TrimSuffix(line, ":"), "**"):
		return boldLevel
	}
	return 0
}

// partsOf splits notes at their headings.
func partsOf(notes string) (parts []part) {
	lines, fenced := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(notes)+"\n", "\n"), false
	for i, line := range lines[:len(lines)-1] {
		line = strings.TrimSpace(line)
		fenced = fenced != (strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~"))
		if level := headingOf(line, strings.TrimSpace(lines[i+1])); level > 0 && !fenced {
			parts = append(parts, part{heading: line, level: level})
		} else if len(parts) > 0 {
			text := words(line)
			parts[len(parts)-1].letters += utf8.RuneCountInString(text) - strings.Count(text, " ")
		}
	}
	return parts
}

// terms spells a heading so that one holds another whatever their case, punctuation and inflection.
func terms(heading string) string {
	if found := match.Terms(heading); len(found) > 0 {
		return " " + strings.Join(found, " ") + " "
	}
	return " " + words(heading) + " "
}

// spellings returns the ways in which a heading may name a section: with its number, and without.
func spellings(name string) []string {
	names := []string{terms(name)}
	if bare := sectionNumber().ReplaceAllString(name, ""); words(bare) != "" {
		names = append(names, terms(bare))
	}
	return names
}

var sectionNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([0-9.]+|[IVX]+\.|[A-Z]\.[0-9.]*) `) })

// covered returns the sections that have enough text under a heading that names them. A heading names
// one section, the longest that fits, and text counts for every heading above it.
func covered(notes string, sections []record.WorkSection) (names []string) {
	wanted := make([][]string, len(sections))
	for i, section := range sections {
		wanted[i] = spellings(section.Name)
	}
	var open [boldLevel + 1]int // by level, the position of the section that is open, plus one
	written, parts := make([]int, len(sections)+1), partsOf(notes)
	for n, p := range parts {
		// A title stands above everything and may name a section in passing, so only the very name counts there.
		isTitle := n == 0 && len(parts) > 1 && !slices.ContainsFunc(parts[1:], func(later part) bool { return later.level <= p.level })
		clear(open[p.level:])
		if named := namedBy(p.heading, wanted, isTitle); !slices.Contains(open[:], named+1) {
			open[p.level] = named + 1
		}
		for _, section := range open {
			written[section] += p.letters
		}
	}
	for i, section := range sections {
		if written[i+1] >= policy.SectionNotes {
			names = append(names, section.Name)
		}
	}
	return names
}

// namedBy returns the position of the section with the longest spelling that a heading holds, or -1.
func namedBy(heading string, wanted [][]string, exactly bool) int {
	own, named, longest := spellings(strings.Trim(heading, "#*: ")), -1, 0
	for i, names := range wanted {
		for _, name := range names {
			if len(name) > longest && (slices.Contains(own, name) || !exactly && strings.Contains(own[0], name)) {
				named, longest = i, len(name)
			}
		}
	}
	return named
}

func sectionsOf(card *record.WorkCard, changed map[string]string) (sections []record.SectionStatus) {
	for _, section := range card.Sections {
		s := record.SectionStatus{Name: section.Name, Status: sectionMissing}
		if slices.ContainsFunc(card.Files, func(f record.WorkFile) bool { return changed[f.Path] == "" && slices.Contains(f.Covers, section.Name) }) {
			s.Status = sectionCovered
		} else if section.Skipped != "" {
			s.Status, s.Reason = sectionSkipped, section.Skipped
		}
		sections = append(sections, s)
	}
	return sections
}

// coverageMet holds when nothing is missing, and not everything was skipped.
func coverageMet(sections []record.SectionStatus) (met bool, detail string) {
	counts := map[string]int{}
	for _, section := range sections {
		counts[section.Status]++
	}
	if detail = fmt.Sprintf("%d covered, %d skipped, %d missing", counts[sectionCovered], counts[sectionSkipped], counts[sectionMissing]); len(sections) == 0 {
		return false, ""
	}
	return counts[sectionMissing] == 0 && counts[sectionCovered] > 0, detail
}
