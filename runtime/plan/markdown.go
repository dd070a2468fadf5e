package plan

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/check"
)

const (
	openMark        = "OPEN:"
	taskHeading     = "Task"
	blockingHeading = "Blocking question"
)

// A section is one list of a plan.
type section struct {
	headings []string // omh writes the first
	items    *[]string
	question string // asked while the list is empty
}

func sections(c *record.PlanContent, s *record.PlanScaffold) []section {
	return []section{
		{[]string{"Goals", "Goal", "Outcome"}, &c.Goals, s.Goals},
		{[]string{"Non-goals", "Non goals", "Out of scope"}, &c.NonGoals, "What must stay as it is?"},
		{[]string{"Assumptions", "Clarified assumptions"}, &c.ClarifiedAssumptions, ""},
		{[]string{"Files"}, &c.Files, ""},
		{[]string{"Steps"}, &c.Steps, s.Steps},
		{[]string{"Risks"}, &c.Risks, s.Risks},
		{[]string{"Acceptance criteria", "Done when", "Accepted when"}, &c.AcceptanceCriteria, s.AcceptanceCriteria},
		{[]string{"Verification", "Verification plan"}, &c.VerificationPlan, "How will the result be checked?"},
	}
}

// render returns a scaffold's body. The request is quoted, so that none of it can pose as a section.
func render(d *record.PlanDraft) string {
	var out strings.Builder
	out.WriteString("# Plan\n\nReplace each line marked " + openMark + " with its answer, one list item for each point.\n")
	out.WriteString("\n## " + taskHeading + "\n\n> " + strings.ReplaceAll(d.TaskStatement, "\n", "\n> ") + "\n")
	if d.Status == vocab.PlanStatusBlocked {
		out.WriteString("\n## " + blockingHeading + "\n\n- " + openMark + " " + d.DeepInterview.Question + "\n")
	}
	for _, s := range sections(&d.PlanContent, scaffoldNamed(d.PlanningMode)) {
		out.WriteString("\n## " + s.headings[0] + "\n")
		items := *s.items
		if len(items) == 0 && slices.Contains(d.OpenQuestions, s.question) {
			items = []string{openMark + " " + s.question}
		}
		if len(items) > 0 {
			out.WriteString("\n- " + strings.Join(items, "\n- ") + "\n")
		}
	}
	return out.String()
}

var listMarker = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[-*+•]|\d+[.)])(?:\s+|$)(?:\[[ xX]\]\s*)?`)
})

// A reading is what the text of a plan says.
type reading struct {
	content record.PlanContent
	answers []string // to the blocking question
	// unanswered is true while the blocking question has a section with no answer in it.
	unanswered bool
}

// readSections takes each list item, paragraph or line of code under a known heading as one
// point. A heading is a Markdown one, or a label such as "Done when:" at the start of a line.
func readSections(text string) *reading {
	var r reading
	var task []string
	known := append(sections(&r.content, &record.PlanScaffold{}),
		section{headings: []string{blockingHeading}, items: &r.answers}, section{headings: []string{taskHeading, "Task statement"}, items: &task})
	var current, continued *[]string // the open section, and the list whose last item a plain line would continue
	var level int
	var fenced bool
	for raw := range strings.Lines(text) {
		line := strings.TrimSpace(raw)
		title := strings.TrimLeft(line, "#")
		depth := len(line) - len(title)
		label, rest, labelled := strings.Cut(line, ":")
		switch {
		case strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~"):
			fenced, continued = !fenced, nil
			continue
		case fenced:
			continued = nil
		case depth > 0 && strings.TrimLeft(title, " \t") != title:
			if named := lookup(known, title); named != nil || depth <= level { // a deeper heading only groups points
				current, level = named, depth
			}
			r.unanswered = r.unanswered || current == &r.answers
			continued = nil
			continue
		case labelled && level == 0 && lookup(known, label) != nil:
			current, continued, line = lookup(known, label), nil, strings.Trim(rest, "* ")
		}
		marker := listMarker().FindString(line)
		point := check.OneLine(check.Redact(line[len(marker):]))
		switch {
		case current == &task:
			task = append(task, strings.TrimPrefix(strings.TrimPrefix(strings.TrimRight(raw, "\n"), ">"), " "))
		case point == "" || strings.Trim(point, "-=") == "" || strings.HasPrefix(point, "<!--"):
			continued = nil
		case strings.HasPrefix(strings.ToUpper(point), openMark):
			r.content.OpenQuestions, continued = append(r.content.OpenQuestions, strings.TrimSpace(point[len(openMark):])), nil
		case marker == "" && continued != nil && len((*continued)[len(*continued)-1]) < record.Summary.Max:
			(*continued)[len(*continued)-1] += " " + point
		case current != nil:
			*current, continued = append(*current, point), current
		}
	}
	r.content.TaskStatement = record.Note.Clean(strings.TrimSpace(strings.Join(append(task, r.answers...), "\n")))
	r.unanswered = r.unanswered && len(r.answers) == 0
	return &r
}

func lookup(known []section, title string) *[]string {
	title = strings.Trim(title, " \t*_:#")
	for _, s := range known {
		if slices.ContainsFunc(s.headings, func(h string) bool { return strings.EqualFold(h, title) }) {
			return s.items
		}
	}
	return nil
}
