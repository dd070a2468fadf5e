package plan

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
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
	out.WriteString("\n## " + taskHeading + "\n\n" + quoted(d.TaskStatement) + "\n")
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

// renderContext returns the note that lets a later conversation take a blocked plan up again.
func renderContext(d *record.PlanDraft, planPath string) string {
	return "# Context of a blocked plan\n\n## Request\n\n" + quoted(d.TaskStatement) + "\n\n## To ask\n\n" + d.DeepInterview.Question +
		"\n\n## Then\n\nWrite the answer under \"" + blockingHeading + "\" in " + planPath + ", and accept that plan.\n"
}

func withoutSecrets(text string) string { return codec.Redact(codec.Printable(text)) }

func quoted(text string) string { return "> " + strings.ReplaceAll(text, "\n", "\n> ") }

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

// readSections takes each list item, paragraph or line of code under a known heading as one point.
func readSections(text string) *reading {
	p := &sectionParser{}
	p.known = append(sections(&p.content, &record.PlanScaffold{}),
		section{headings: []string{blockingHeading}, items: &p.answers}, section{headings: []string{taskHeading, "Task statement"}, items: &p.task})
	for line := range strings.Lines(strings.ReplaceAll(text, "\u00a0", " ")) {
		p.line(strings.TrimSuffix(line, "\n"))
	}
	p.content.TaskStatement = withoutSecrets(strings.TrimSpace(strings.Join(append(p.task, p.answers...), "\n")))
	p.unanswered = p.unanswered && len(p.answers) == 0
	return &p.reading
}

type sectionParser struct {
	reading
	known             []section
	task              []string
	current           *[]string // the open section, or nil in one that omh does not read
	continued         *[]string // the list whose last item a plain line would continue
	level             int       // of the last Markdown heading that opened a section
	fenced, commented bool
}

// line reads one line. A heading is a Markdown one, a section's name alone on its line, or, in
// text without Markdown headings, a label such as "Done when:".
func (p *sectionParser) line(raw string) {
	line := strings.TrimSpace(raw)
	title := strings.TrimLeft(line, "#")
	label, rest, _ := strings.Cut(line, ":")
	switch depth := len(line) - len(title); {
	case strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~"):
		p.fenced, p.continued = !p.fenced, nil
	case p.fenced:
		p.continued = nil
		p.point(line)
	case p.commented || strings.HasPrefix(line, "<!--"):
		p.commented = !strings.Contains(line, "-->")
	case depth > 0 && strings.TrimLeft(title, " \t") != title:
		if p.continued = nil; lookup(p.known, title) != nil || depth <= p.level || p.level == 0 { // a deeper heading only groups points
			p.open(title)
			p.level = depth
		}
	case listMarker().FindString(line) == "" && lookup(p.known, line) != nil && line == strings.TrimRight(raw, " \t"):
		p.open(line)
	case p.level == 0 && lookup(p.known, label) != nil:
		p.open(label)
		p.point(strings.Trim(rest, "* "))
	default:
		p.point(strings.TrimRight(raw, " \t"))
	}
}

func (p *sectionParser) open(title string) {
	p.current, p.continued = lookup(p.known, title), nil
	p.unanswered = p.unanswered || p.current == &p.answers
}

func (p *sectionParser) point(line string) {
	if p.current == &p.task {
		p.task = append(p.task, strings.TrimPrefix(strings.TrimPrefix(line, ">"), " "))
		return
	}
	line = strings.TrimSpace(line)
	marker := listMarker().FindString(line)
	point := codec.OneLine(codec.Redact(line[len(marker):]))
	label, question, _ := strings.Cut(point, ":")
	switch {
	case strings.Trim(point, "-=") == "":
		p.continued = nil
	case strings.EqualFold(strings.Trim(label, "*_")+":", openMark) && question != "":
		p.add(&p.content.OpenQuestions, strings.Trim(question, "*_ "))
		if strings.HasSuffix(point, "?") || strings.HasSuffix(point, "？") { // so the next line is its answer
			p.continued = nil
		}
	case marker == "" && p.continued != nil && len((*p.continued)[len(*p.continued)-1]) < record.Summary.Max:
		(*p.continued)[len(*p.continued)-1] += " " + point
	case p.current == nil:
	case marker == "" && p.level == 0 && !p.fenced && len(*p.current) > 0: // a label does not reach the next paragraph
		p.current = nil
	default:
		p.add(p.current, point)
	}
}

func (p *sectionParser) add(list *[]string, point string) {
	*list, p.continued = append(*list, point), list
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
