package plan

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"omh/generated/policy"
	"omh/generated/vocab"
	"omh/runtime/core/request/paths"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/markdown"
)

// A Step is one part of a plan's work, which an executor can take by itself.
type Step struct {
	// ID is step-1, step-2 and so on.
	ID    string
	Title string
	// Text is all that the plan says of the step, as Markdown.
	Text string
	// Files is what the step may change. It is empty if the step does not say.
	Files []string
	// After holds the ids of the steps that must be done first.
	After []string
}

// A writtenStep is a step as the plan has it.
type writtenStep struct {
	title, text string
	// The plan calls it by this noun and number, as in "task 2". The number is 0 if it has none.
	noun   string
	number int
}

var numberedStep = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^[^\pL\pN]*(step|task|phase|unit)?\s*#?(\d+)(?:[*_]*[.:)]|\s+[-–—]|$)[*_\s]*`)
})

// isNumberedStep reports whether a heading reads like "Step 2: Add the route".
func isNumberedStep(heading string) bool {
	found := numberedStep().FindStringSubmatch(strings.TrimSpace(heading))
	return found != nil && found[1] != ""
}

// stepSection reads a heading as one step. A heading that only groups steps gives those instead.
func (p *parser) stepSection(s scope, section *markdown.Section) {
	isStep := func(sub *markdown.Section) bool { return sub.Level < markdown.BoldLevel && isNumberedStep(sub.Title) }
	if slices.ContainsFunc(section.Subsections, isStep) {
		s.section = vocab.PlanSectionSteps
		for _, sub := range section.Subsections {
			p.section(s.under(section.Title), sub)
		}
		return
	}
	inside := p.addStep(s, section.Title, section.Title+"\n\n"+section.Source(), 0)
	p.content(inside, section)
}

func (p *parser) stepItem(s scope, item markdown.Block, text string) {
	inside := p.addStep(s, text, item.Source, item.Number)
	p.blocks(inside, item.Children)
}

// addStep returns the scope of what the step holds. There, only criteria, checks and limits are read.
func (p *parser) addStep(s scope, title, text string, number int) scope {
	step := writtenStep{title: strings.ReplaceAll(title, "**", ""), text: strings.TrimSpace(text), number: number}
	if found := numberedStep().FindStringSubmatch(title); found != nil {
		step.noun = strings.ToLower(found[1])
		step.number, _ = strconv.Atoi(found[2]) // 0 if it is too large
		step.title = cmp.Or(strings.ReplaceAll(title[len(found[0]):], "**", ""), step.title)
	}
	step.title = codec.OneLine(notSaid().ReplaceAllString(step.title, ""))
	if step.title == "" { // it is struck out
		return scope{section: vocab.PlanSectionUnread}
	}
	p.steps = append(p.steps, step)
	_, details, _ := strings.Cut(step.text, "\n")
	whole := step.title
	if !strings.Contains(title, codec.OneLine(details)) { // or else only the title runs over several lines
		whole = strings.TrimRight(whole, ".:") + ": " + details
	}
	s.section = vocab.PlanSectionSteps
	p.point(s, whole)
	return scope{inStep: true, labels: s.labels}.under(shortTitle(step.title))
}

// Units returns the steps of a plan that is carried out in the folder dir, with the order between them.
//
// A step waits for the steps that it names, as in "after step 1", and for each earlier step that shares a file
// with it. One that names no file could change any, so it runs beside no other.
func (d *Document) Units(dir string) []Step {
	if len(d.steps) > policy.PlanOrderedSteps {
		return d.inSequence()
	}
	units := make([]Step, len(d.steps))
	after := make([][]int, len(d.steps))
	for i, step := range d.steps {
		units[i] = Step{ID: stepID(i), Title: shortTitle(step.title), Text: step.text, Files: stepFiles(step.text, dir)}
		after[i] = d.namedSteps(i)
	}
	for i := range units {
		needed := awaited(after, i)
		for earlier := i - 1; earlier >= 0; earlier-- {
			if !needed[earlier] && mayCollide(units[i].Files, units[earlier].Files) && !awaited(after, earlier)[i] {
				after[i] = append(after[i], earlier)
				needed = awaited(after, i)
			}
		}
		slices.Sort(after[i])
		for _, other := range after[i] {
			units[i].After = append(units[i].After, stepID(other))
		}
	}
	return units
}

// inSequence makes each step wait for the one before it. It takes linear time, however long the plan is.
func (d *Document) inSequence() []Step {
	units := make([]Step, len(d.steps))
	for i, step := range d.steps {
		units[i] = Step{ID: stepID(i), Title: shortTitle(step.title), Text: step.text}
		if i > 0 {
			units[i].After = []string{stepID(i - 1)}
		}
	}
	return units
}

func stepID(index int) string { return fmt.Sprintf("step-%d", index+1) }

// stepLabel matches the start of what a step says of its files or its order.
var stepLabel = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)[\s(;.,—–-]*\b(files?|after|depends on|needs)[*_]*:`)
})

func shortTitle(title string) string {
	if at := stepLabel().FindStringIndex(title); at != nil && at[0] > 0 {
		title = title[:at[0]]
	}
	return codec.Clip(title, policy.GoalTitleChars)
}

var fileList = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\bfiles?[*_]*:[*_]*[ \t]*([^\n;)]*)`)
})

// stepFiles returns the paths that a step names. After "Files:" a bare name such as Makefile is one too.
func stepFiles(text, dir string) []string {
	var wanted []string
	for line := range strings.Lines(text) {
		known, _ := cutLabel(strings.TrimLeft(line, " \t-*+"))
		if known == nil || known.Section != vocab.PlanSectionNonGoals {
			wanted = append(wanted, strings.TrimSpace(line))
		}
	}
	text = strings.Join(wanted, "\n")
	files := paths.Targets(text, dir)
	for _, list := range fileList().FindAllStringSubmatch(text, -1) {
		for name := range strings.SplitSeq(list[1], ",") {
			name = strings.Trim(strings.TrimRight(name, ". "), "` ")
			isName := name != "" && !strings.ContainsAny(name, " `") && !strings.EqualFold(name, "none")
			isKnown := slices.ContainsFunc(files, func(file string) bool {
				return strings.HasSuffix("/"+path.Clean(file), "/"+path.Clean(name))
			})
			if isName && !isKnown {
				files = append(files, name)
			}
		}
	}
	return files
}

// stepMention matches "step 2", "after 1 and 2" and "Depends on: tasks 1, 3".
var stepMention = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(?:(after|depends on|needs|before)[*_:\s]+)?(?:(step|task|phase|unit)s?[\s-]*)?` +
		`(#?\d+(?:\s*(?:,|and|&)\s*(?:\pL+[\s-])?#?\d+)*)\b([ \t]*\pL)?`)
})

// namedSteps returns the places of the steps that one step says it needs.
func (d *Document) namedSteps(index int) (named []int) {
	step := d.steps[index]
	for _, found := range stepMention().FindAllStringSubmatch(step.text, -1) {
		relation, noun := strings.ToLower(found[1]), strings.ToLower(found[2])
		isCount := noun == "" && (relation == "" || found[4] != "") // as in "after 30 minutes"
		isSubstep := relation == "" && noun != cmp.Or(step.noun, "step")
		if isCount || isSubstep || relation == "before" {
			continue
		}
		for digits := range strings.FieldsFuncSeq(found[3], func(r rune) bool { return r < '0' || r > '9' }) {
			number, _ := strconv.Atoi(digits)
			other := d.placeOf(number, index)
			// A later step that is only mentioned is not one to wait for.
			if other >= 0 && other != index && (other < index || relation != "") && !slices.Contains(named, other) {
				named = append(named, other)
			}
		}
	}
	return named
}

// placeOf finds the step with a number. Where numbering starts again, the nearest before from is meant.
func (d *Document) placeOf(number, from int) int {
	place := -1
	for i, step := range d.steps {
		if cmp.Or(step.number, i+1) == number && (place < 0 || i <= from) {
			place = i
		}
	}
	return place
}

// awaited marks the steps that one step waits for, directly or through others.
func awaited(after [][]int, step int) []bool {
	marked := make([]bool, len(after))
	for queue := slices.Clone(after[step]); len(queue) > 0; queue = queue[1:] {
		if next := queue[0]; !marked[next] {
			marked[next] = true
			queue = append(queue, after[next]...)
		}
	}
	return marked
}

func mayCollide(a, b []string) bool {
	for _, one := range a {
		for _, other := range b {
			one, other := path.Clean(one)+"/", path.Clean(other)+"/"
			if strings.HasPrefix(one, other) || strings.HasPrefix(other, one) {
				return true
			}
		}
	}
	return len(a) == 0 || len(b) == 0
}
