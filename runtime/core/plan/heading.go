package plan

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
)

// longestHeading is in bytes. A longer text is not looked up.
const longestHeading = 120

var knownHeadings = sync.OnceValue(func() map[string]*record.PlanHeadings {
	known := map[string]*record.PlanHeadings{}
	for i, row := range policy.PlanHeadings {
		for _, name := range row.Names {
			known[headingKey(name)] = &policy.PlanHeadings[i]
		}
	}
	return known
})

// lookUp returns what a heading or a label means, or nil. "3. ✅ Acceptance Criteria" is a known heading.
func lookUp(heading string) *record.PlanHeadings {
	if len(heading) > longestHeading {
		return nil
	}
	return knownHeadings()[headingKey(heading)]
}

func headingKey(heading string) string {
	if number, rest, found := strings.Cut(heading, ". "); found && strings.Trim(number, "IVXABCDEFGH") == "" {
		heading = rest
	}
	heading = strings.ToLower(heading)
	separates := func(r rune) bool { return !unicode.IsLetter(r) }
	return strings.Join(strings.FieldsFunc(heading, separates), " ")
}

// lookUpHeading is lookUp for a real heading, which may go on after its name: "Non-goals (for now)", or
// "Non-goals / Out of scope". The rest is returned if it says something of its own.
func lookUpHeading(heading string) (known *record.PlanHeadings, rest string) {
	if whole := lookUp(heading); whole != nil {
		return whole, ""
	}
	for _, separator := range []string{"(", ":", " - ", " – ", " — ", "/", " & ", " and "} {
		name, rest, found := strings.Cut(heading, separator)
		known := lookUp(name)
		if !found || known == nil || isNumberedStep(name) {
			continue
		}
		rest = strings.Trim(rest, " )")
		if other := lookUp(rest); other != nil && other.Section != known.Section {
			return nil, "" // "Goals and non-goals": its subsections say which is which
		} else if other != nil {
			rest = ""
		}
		return known, rest
	}
	return nil, ""
}

// limitWithin finds a heading that speaks of limits in its own words, such as "Things we won't do". Its points
// keep the heading, and get no label that could turn their meaning round.
func limitWithin(heading string) *record.PlanHeadings {
	words := " " + headingKey(heading[:min(len(heading), longestHeading)]) + " "
	if strings.HasPrefix(words, " goals ") { // "Goals and non-goals"
		return nil
	}
	for _, row := range policy.PlanHeadings {
		// One word, such as "later", says too little inside a longer heading.
		holds := func(name string) bool {
			key := headingKey(name)
			return strings.Contains(key, " ") && strings.Contains(words, " "+key+" ")
		}
		if row.Section != vocab.PlanSectionNonGoals || !slices.ContainsFunc(row.Names, holds) {
			continue
		}
		if row.Label == "" {
			return &row
		}
		return lookUp("Constraints")
	}
	return nil
}

// cutLabel splits a line such as "**Done when:** it works" into a known label and the rest.
func cutLabel(line string) (known *record.PlanHeadings, rest string) {
	label, rest, _ := strings.Cut(strings.Replace(line, "：", ":", 1), ":")
	if isNumberedStep(label) {
		return nil, ""
	}
	return lookUp(label), strings.TrimLeft(rest, "*_ ")
}

// startsWithLabel reports whether a line of a text opens a section without being a Markdown heading.
func startsWithLabel(line string) bool {
	first := []rune(strings.TrimPrefix(line[:min(len(line), longestHeading)], "**"))
	if len(first) == 0 || !unicode.IsLetter(first[0]) {
		return false
	}
	known, _ := cutLabel(line)
	isName := strings.ContainsAny(line, ":：") || !unicode.IsLower(first[0]) && !strings.HasSuffix(line, ".")
	return known != nil && isName
}

// headingOf returns the heading that omh writes for a section.
func headingOf(section vocab.PlanSection) string {
	for _, row := range policy.PlanHeadings {
		if row.Section == section {
			return row.Names[0]
		}
	}
	return string(section)
}

// statesLimit reports whether a non-goal carries a label of its own, such as "Must not".
func statesLimit(point string) bool {
	return slices.ContainsFunc(policy.PlanHeadings, func(row record.PlanHeadings) bool {
		return row.Label != "" && strings.HasPrefix(point, row.Label+":")
	})
}

func isNotInWord(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
