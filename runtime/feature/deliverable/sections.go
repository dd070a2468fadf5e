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
	"omh/generated/vocab"
	"omh/runtime/kit/markdown"
	"omh/runtime/kit/match"
)

// words returns a heading without its case and punctuation.
func words(text string) string {
	separates := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return strings.Join(strings.FieldsFunc(match.Normalize(text), separates), " ")
}

func sectionAt(card *record.WorkCard, name string) int {
	return slices.IndexFunc(card.Sections, func(s record.WorkSection) bool { return words(s.Name) == words(name) })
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

var sectionNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([0-9.]+|[IVX]+\.|[A-Z]\.[0-9.]*) `)
})

// covered returns the sections that have enough text under a heading that names them. A heading names one
// section, the longest that fits, and text counts for every heading above it.
func covered(notes string, sections []record.WorkSection) (names []string) {
	c := coverage{written: make([]int, len(sections))}
	for _, section := range sections {
		c.wanted = append(c.wanted, spellings(section.Name))
	}
	top := markdown.Outline(markdown.Parse(notes)).Subsections
	for _, s := range top {
		// A title stands above everything and may name a section in passing, so only the very name counts there.
		isTitle := len(top) == 1 && len(s.Subsections) > 0
		c.add(s, nil, isTitle)
	}
	for i, section := range sections {
		if c.written[i] >= policy.SectionNotes {
			names = append(names, section.Name)
		}
	}
	return names
}

// coverage counts the letters and digits that are written on each of a card's sections.
type coverage struct {
	wanted  [][]string // the spellings of each section
	written []int
}

// add counts the text under a heading for the section that it names, and for those that the headings above name.
func (c coverage) add(s *markdown.Section, above []int, isTitle bool) {
	if named := namedBy(s.Title, c.wanted, isTitle); named >= 0 && !slices.Contains(above, named) {
		above = append(slices.Clip(above), named)
	}
	count := letters(s.Blocks)
	for _, section := range above {
		c.written[section] += count
	}
	for _, sub := range s.Subsections {
		c.add(sub, above, false)
	}
}

func letters(blocks []markdown.Block) (n int) {
	for _, b := range blocks {
		text := words(b.Text())
		n += utf8.RuneCountInString(text) - strings.Count(text, " ") + letters(b.Children)
	}
	return n
}

// namedBy returns the position of the section with the longest spelling that a heading holds, or -1.
func namedBy(heading string, wanted [][]string, exactly bool) int {
	own := spellings(heading)
	named, longest := -1, 0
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
		covers := func(f record.WorkFile) bool {
			return changed[f.Path] == "" && slices.Contains(f.Covers, section.Name)
		}
		s := record.SectionStatus{Name: section.Name, Status: vocab.SectionCoverageMissing}
		if slices.ContainsFunc(card.Files, covers) {
			s.Status = vocab.SectionCoverageCovered
		} else if section.Skipped != "" {
			s.Status, s.Reason = vocab.SectionCoverageSkipped, section.Skipped
		}
		sections = append(sections, s)
	}
	return sections
}

// coverageMet holds when nothing is missing, and not everything was skipped.
func coverageMet(sections []record.SectionStatus) (met bool, detail string) {
	if len(sections) == 0 {
		return false, ""
	}
	counts := map[vocab.SectionCoverage]int{}
	for _, section := range sections {
		counts[section.Status]++
	}
	covered, missing := counts[vocab.SectionCoverageCovered], counts[vocab.SectionCoverageMissing]
	detail = fmt.Sprintf("%d covered, %d skipped, %d missing", covered, counts[vocab.SectionCoverageSkipped], missing)
	return missing == 0 && covered > 0, detail
}
