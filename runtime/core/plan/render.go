package plan

import (
	"fmt"
	"slices"
	"strings"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
)

// openMark starts a point that is a question, and not yet part of the plan.
const openMark = "OPEN:"

// A writtenSection is one that every outline has.
type writtenSection struct {
	kind     vocab.PlanSection
	question string // asked while the section is empty
}

func writtenSections(s *record.PlanScaffold) []writtenSection {
	return []writtenSection{
		{vocab.PlanSectionGoals, s.Goals},
		{vocab.PlanSectionNonGoals, "What must stay as it is?"},
		{vocab.PlanSectionAssumptions, ""},
		{vocab.PlanSectionFiles, ""},
		{vocab.PlanSectionSteps, s.Steps},
		{vocab.PlanSectionRisks, s.Risks},
		{vocab.PlanSectionCriteria, s.AcceptanceCriteria},
		{vocab.PlanSectionVerification, "How will the result be checked?"},
	}
}

// render returns an outline's body. The request is quoted, so that none of it can pose as a section.
func render(d *record.PlanDraft) string {
	var out strings.Builder
	out.WriteString("# Plan\n\n")
	fmt.Fprintf(&out, "Replace each line marked %s with its answer, one list item for each point.\n", openMark)
	fmt.Fprintf(&out, "\n## %s\n\n%s\n", headingOf(vocab.PlanSectionTask), quoted(d.TaskStatement))
	if d.Status == vocab.PlanStatusBlocked {
		heading := headingOf(vocab.PlanSectionBlockingQuestion)
		fmt.Fprintf(&out, "\n## %s\n\n- %s %s\n", heading, openMark, d.DeepInterview.Question)
	}
	for _, section := range writtenSections(scaffoldNamed(d.PlanningMode)) {
		fmt.Fprintf(&out, "\n## %s\n", headingOf(section.kind))
		points := *pointsOf(&d.PlanContent, section.kind)
		if len(points) == 0 && slices.Contains(d.OpenQuestions, section.question) {
			points = []string{openMark + " " + section.question}
		}
		if len(points) > 0 {
			out.WriteString("\n- " + strings.Join(points, "\n- ") + "\n")
		}
	}
	return out.String()
}

// renderContext returns the note that lets a later conversation take a blocked plan up again.
func renderContext(d *record.PlanDraft, planPath string) string {
	const note = "# Context of a blocked plan\n\n## Request\n\n%s\n\n## To ask\n\n%s\n\n" +
		"## Then\n\nWrite the answer under %q in %s, and accept that plan.\n"
	heading := headingOf(vocab.PlanSectionBlockingQuestion)
	return fmt.Sprintf(note, quoted(d.TaskStatement), d.DeepInterview.Question, heading, planPath)
}

func withoutSecrets(text string) string { return codec.Redact(codec.Printable(text)) }

func quoted(text string) string { return "> " + strings.ReplaceAll(text, "\n", "\n> ") }
