package work

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/match"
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

// covered returns the sections that have enough text under a Markdown heading that names them.
// A heading names one section, the longest that fits, and text counts for every heading above it.
func covered(notes string, sections []record.WorkSection) (names []string) {
	const deepest = 6
	wanted := make([]string, len(sections))
	for i, section := range sections {
		wanted[i] = " " + words(section.Name) + " "
	}
	var open [deepest + 1]int // by level, the position of the section that is open, plus one
	written, fenced := make([]int, len(sections)+1), false
	for line := range strings.Lines(strings.ReplaceAll(notes, "\r", "\n")) {
		line = strings.TrimSpace(line)
		fenced = fenced != strings.HasPrefix(line, "```")
		text := " " + words(line) + " "
		level := len(line) - len(strings.TrimLeft(line, "#"))
		if fenced || level == 0 || level > deepest {
			for _, section := range open {
				written[section] += utf8.RuneCountInString(text) - strings.Count(text, " ")
			}
			continue
		}
		clear(open[level:])
		named := -1
		for i, name := range wanted {
			if strings.Contains(text, name) && (named < 0 || len(name) > len(wanted[named])) {
				named = i
			}
		}
		if !slices.Contains(open[:], named+1) {
			open[level] = named + 1
		}
	}
	for i, section := range sections {
		if written[i+1] >= policy.SectionNotes {
			names = append(names, section.Name)
		}
	}
	return names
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
