package learning

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/check"
	"omh/runtime/env"
	"omh/runtime/match"
	"omh/runtime/route"
	"omh/runtime/skills"
	"omh/runtime/store"
)

// LearningProposal implements op.LearningHandler.
func (Area) LearningProposal(w *env.Writer, args *op.LearningProposalArgs) (*record.SkillProposal, error) {
	c, err := registry.ImprovementCandidates.Get(w.Home, args.CandidateID)
	if err != nil {
		return nil, err
	}
	if c.Status != vocab.ImprovementStateApproved {
		return nil, fmt.Errorf("%s is %s; approve it first with `omh learning review-candidate %[1]s --decision approve`", c.CandidateID, c.Status)
	}
	trace, err := registry.LearningTraces.GetOrDefault(w.Home, c.TraceID)
	if err != nil {
		return nil, err
	}
	draft := record.SkillDraft{DraftID: newID("draft"), CandidateID: c.CandidateID, ProposedSkillName: skillName(c), CreatedAt: w.Stamp()}
	path, err := registry.SkillDrafts.Path(w.Home, draft.DraftID)
	if err != nil {
		return nil, err
	}
	draft.Path = filepath.Join(filepath.Dir(path), "SKILL.md")
	result := &record.SkillProposal{
		Written: !args.DryRun, Draft: draft, Markdown: skillText(draft.ProposedSkillName, c, trace.FeedbackSummary),
		NextAction: "finish the draft, then copy it to " + filepath.Join(w.HermesHome, "skills", draft.ProposedSkillName, "SKILL.md"),
	}
	if args.DryRun {
		return result, nil
	}
	if err := registry.SkillDrafts.Create(w.Store, draft.DraftID, &draft); err != nil {
		return nil, err
	}
	return result, store.WriteFile(draft.Path, []byte(result.Markdown), 0o600)
}

// skillName makes a name from a candidate's title. The prefix keeps it apart from installed skills, since Hermes loads neither of two with one name.
func skillName(c *record.ImprovementCandidate) string {
	const mostWords, mostBytes = 5, 50
	words := strings.FieldsFunc(match.Normalize(c.Title), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	name := strings.Join(words[:min(mostWords, len(words))], "-")
	return "learned-" + cmp.Or(strings.TrimSuffix(name[:min(mostBytes, len(name))], "-"), c.CandidateID)
}

// skillText writes down what the candidate knows, and marks what only its reviewer can add.
func skillText(name string, c *record.ImprovementCandidate, feedback string) string {
	var text strings.Builder
	paragraph := func(format, value string) {
		if value != "" {
			fmt.Fprintf(&text, "\n"+format+"\n", value)
		}
	}
	description := check.Clip(cmp.Or(c.FixtureMessage, c.Title), policy.SkillDescription)
	fmt.Fprintf(&text, "---\nname: %s\ndescription: %s\n---\n# %s\n", name, strconv.Quote(description), c.Title)
	paragraph("Use this for a request such as: %s", c.FixtureMessage)
	text.WriteString("\n## Method\n")
	if skill := skills.Lookup(cmp.Or(c.Expected.Workflow, c.Selected.Workflow)); skill != nil && skill.Name != route.HomeSkill {
		paragraph("Load `%s` and follow it, with this correction.", skill.Display)
	}
	paragraph("%s", cmp.Or(c.ReviewNote, "To be written: the step that would have prevented this, and how to check that it was done."))
	var failures []string
	for _, failed := range c.FailedChecks {
		failures = append(failures, "- "+failed.Meaning())
	}
	if feedback != "" || failures != nil {
		text.WriteString("\n## Why this exists\n")
	}
	paragraph("The user's feedback: %s", feedback)
	paragraph("In that attempt these did not hold:\n\n%s", strings.Join(failures, "\n"))
	return text.String()
}
