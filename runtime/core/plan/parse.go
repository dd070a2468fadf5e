package plan

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/markdown"
)

// A Document is what the text of a plan says. It holds no secrets.
//
// Each list item, paragraph or line of code is one point. A point starts with the headings and list items that it
// lies under, as in "Errors: a bad token gets a 401", so that it means the same when it stands alone. Whatever the
// plan forbids is among the NonGoals, wherever it was written.
type Document struct {
	// Title is the first heading, or else the first line of the task.
	Title string
	// Introduction is the first paragraph that is in no section.
	Introduction string
	record.PlanContent

	steps []writtenStep
	// unanswered is true while the blocking question has a section with no answer in it.
	unanswered bool
}

// Parse reads a plan, or a request that is written like one. Front matter is passed over.
func Parse(text string) *Document {
	_, body := splitFrontMatter(text)
	return parseBody(body)
}

func parseBody(body string) *Document {
	p := &parser{}
	root := markdown.Outline(markdown.Parse(withoutSecrets(body), startsWithLabel))
	p.Introduction = firstParagraph(root)
	p.blocks(scope{}, root.Blocks)
	for i, section := range root.Subsections {
		if i == 0 && isTitle(section) {
			p.Title = section.Title
			p.Introduction = cmp.Or(p.Introduction, firstParagraph(section))
			p.content(scope{}, section)
		} else {
			p.section(scope{}, section)
		}
	}
	p.TaskStatement = strings.TrimSpace(strings.Join(append(p.task, p.answers...), "\n"))
	p.unanswered = p.unanswered && len(p.answers) == 0
	if p.Title == "" || lookUp(p.Title) != nil {
		p.Title, _, _ = strings.Cut(p.TaskStatement, "\n")
	}
	p.Title = codec.Clip(codec.OneLine(p.Title), policy.GoalTitleChars)
	return &p.Document
}

func firstParagraph(s *markdown.Section) string {
	for _, b := range s.Blocks {
		if b.Kind == markdown.Paragraph && len(b.Lines) > 0 && !startsWithLabel(b.Lines[0]) {
			return b.Text()
		}
	}
	return ""
}

// isTitle tells the heading of a whole plan from that of its first section.
func isTitle(s *markdown.Section) bool {
	known := lookUp(s.Title)
	if known == nil {
		return s.Level == 1 && !isNumberedStep(s.Title)
	}
	isSection := func(sub *markdown.Section) bool { return lookUp(sub.Title) != nil }
	return known.Section == vocab.PlanSectionSteps && slices.ContainsFunc(s.Subsections, isSection)
}

type parser struct {
	Document
	task    []string
	answers []string // to the blocking question
}

// A scope says where in a plan a point stands.
type scope struct {
	section vocab.PlanSection // empty where omh reads nothing
	labels  []string          // of the headings and list items above it
	inStep  bool
}

func (s scope) under(label string) scope {
	label = strings.Trim(label, "*_ :：")
	if label != "" {
		s.labels = append(slices.Clip(s.labels), codec.Clip(label, policy.GoalTitleChars))
	}
	return s
}

// enter returns the scope below a known heading or label.
func (s scope) enter(known *record.PlanHeadings, name string) scope {
	checks := known.Section == vocab.PlanSectionCriteria || known.Section == vocab.PlanSectionVerification
	limits := known.Section == vocab.PlanSectionNonGoals
	switch {
	case s.section == vocab.PlanSectionUnread:
		return s
	case s.section == vocab.PlanSectionNonGoals && !limits && !checks: // "Files" under "Out of scope" stay out
		return s.under(name)
	case s.inStep && !limits && !checks: // a step's own goal or files are part of that step
		s.section = ""
		return s
	}
	s.section = known.Section
	if known.Label != "" && !slices.Contains(s.labels, known.Label) {
		s.labels = slices.Concat([]string{known.Label}, s.labels)
	} else if checks && len(s.labels) > 0 && statesLimit(s.labels[0]+":") {
		s.labels = s.labels[1:]
	}
	return s
}

func (p *parser) section(s scope, section *markdown.Section) {
	known, rest := lookUpHeading(section.Title)
	limit := limitWithin(section.Title)
	isEmpty := len(section.Blocks)+len(section.Subsections) == 0
	switch {
	case isNumberedStep(section.Title) && s.section == "" && !s.inStep,
		s.section == vocab.PlanSectionSteps && (known == nil || isNumberedStep(section.Title)):
		p.stepSection(s, section)
	case known != nil && isEmpty:
		p.point(s.enter(known, section.Title), rest)
	case known != nil:
		p.content(s.enter(known, section.Title).under(rest), section)
	case isEmpty: // a point that is written as a heading
		p.point(s, section.Title)
	case limit != nil:
		p.content(s.enter(limit, "").under(section.Title), section)
	default:
		p.content(s.under(section.Title), section)
	}
}

func (p *parser) content(s scope, section *markdown.Section) {
	p.unanswered = p.unanswered || s.section == vocab.PlanSectionBlockingQuestion
	if s.section == vocab.PlanSectionTask {
		p.taskSection(section)
		return
	}
	p.blocks(s, section.Blocks)
	for _, sub := range section.Subsections {
		p.section(s, sub)
	}
}

// taskSection keeps the request as it was written. What it quotes opens no section.
func (p *parser) taskSection(section *markdown.Section) {
	own := &markdown.Section{Blocks: section.Blocks}
	isQuoted := func(b markdown.Block) bool { return b.Kind == markdown.Quote }
	p.blocks(scope{}, slices.DeleteFunc(slices.Clone(section.Blocks), isQuoted))
	for _, sub := range section.Subsections {
		if known, _ := lookUpHeading(sub.Title); known != nil {
			p.section(scope{}, sub)
		} else {
			own.Subsections = append(own.Subsections, sub)
		}
	}
	for line := range strings.SplitSeq(strings.TrimSpace(own.Source()), "\n") {
		p.task = append(p.task, strings.TrimPrefix(strings.TrimPrefix(line, ">"), " "))
	}
}

// blocks reads paragraphs and lists. A label such as "Done when:" reaches over the rest of its paragraph and the
// list that follows, and no further.
func (p *parser) blocks(outer scope, blocks []markdown.Block) {
	s := outer
	awaitsText := false
	for i, b := range blocks {
		switch b.Kind {
		case markdown.Item:
			p.item(s, b)
		case markdown.Quote:
			p.blocks(s, b.Children)
		case markdown.Code:
			for _, line := range b.Lines {
				p.point(s, strings.TrimPrefix(line, "- "))
			}
		default:
			if !awaitsText {
				s = outer
			}
			listFollows := i+1 < len(blocks) && blocks[i+1].Kind == markdown.Item
			s, awaitsText = p.paragraph(s, b, listFollows)
			continue
		}
		awaitsText = false
	}
}

// paragraph returns the scope of the list that follows it, and whether it was a label and no more.
func (p *parser) paragraph(s scope, b markdown.Block, listFollows bool) (next scope, onlyLabel bool) {
	if len(b.Lines) == 0 {
		return s, false
	}
	text := b.Text()
	if startsWithLabel(b.Lines[0]) {
		known, rest := cutLabel(b.Lines[0])
		s = s.enter(known, strings.TrimSuffix(b.Lines[0], rest))
		text = strings.TrimSpace(rest + " " + strings.Join(b.Lines[1:], " "))
	}
	if listFollows && endsInColon(text) {
		return s.under(text), false
	}
	p.point(s, text)
	return s, text == ""
}

func (p *parser) item(s scope, b markdown.Block) {
	lines := b.Lines
	if len(lines) > 0 && isQuestion(lines[0]) {
		// The question ends at its question mark. A line after that is its answer.
		asked := slices.IndexFunc(lines, func(line string) bool { return strings.TrimRight(line, "?？") != line })
		if asked >= 0 {
			p.point(s, strings.Join(lines[:asked+1], " "))
			lines = lines[asked+1:]
		}
	}
	text := checkbox().ReplaceAllString(strings.Join(lines, " "), "")
	known, rest := cutLabel(text)
	opensList := len(b.Children) > 0 && rest == ""
	forbids := known != nil && known.Section == vocab.PlanSectionNonGoals && rest != ""
	switch {
	case known != nil && (opensList || forbids):
		s = s.enter(known, strings.TrimSuffix(text, rest))
		p.point(s, rest)
		p.blocks(s.under(rest), b.Children)
	case s.section == vocab.PlanSectionSteps && text != "" && !isQuestion(text):
		p.stepItem(s, b, text)
	case isQuestion(text):
		p.point(s, text)
		p.blocks(s, b.Children)
	default:
		if len(b.Children) == 0 || !endsInColon(text) {
			p.point(s, text)
		}
		p.blocks(s.under(text), b.Children)
	}
}

func endsInColon(text string) bool {
	text = strings.TrimRight(text, "*_ ")
	return strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
}

var checkbox = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\[[ xX]\]\s*`) })

// notSaid matches a comment, and words that are struck out.
var notSaid = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<!--.*?-->|~~[^~]+~~`) })

func isQuestion(text string) bool {
	label, question, _ := strings.Cut(text, ":")
	return question != "" && strings.EqualFold(strings.Trim(label, "*_")+":", openMark)
}

func (p *parser) point(s scope, text string) {
	text = codec.OneLine(notSaid().ReplaceAllString(text, ""))
	if isQuestion(text) {
		_, question, _ := strings.Cut(text, ":")
		p.OpenQuestions = append(p.OpenQuestions, strings.Trim(question, "*_ "))
		return
	}
	if strings.Trim(text, "-=") == "" {
		return
	}
	point := strings.Join(append(slices.Clip(s.labels), text), ": ")
	switch points := pointsOf(&p.PlanContent, s.section); {
	case s.section == vocab.PlanSectionBlockingQuestion:
		p.answers = append(p.answers, point)
	case s.section == vocab.PlanSectionTask:
		p.task = append(p.task, text)
	case points != nil:
		*points = append(*points, point)
	}
}

// pointsOf returns the list that holds a section's points, or nil for a section that has no list.
func pointsOf(c *record.PlanContent, section vocab.PlanSection) *[]string {
	switch section {
	case vocab.PlanSectionGoals:
		return &c.Goals
	case vocab.PlanSectionNonGoals:
		return &c.NonGoals
	case vocab.PlanSectionAssumptions:
		return &c.ClarifiedAssumptions
	case vocab.PlanSectionFiles:
		return &c.Files
	case vocab.PlanSectionSteps:
		return &c.Steps
	case vocab.PlanSectionRisks:
		return &c.Risks
	case vocab.PlanSectionCriteria:
		return &c.AcceptanceCriteria
	case vocab.PlanSectionVerification:
		return &c.VerificationPlan
	default:
		return nil
	}
}
