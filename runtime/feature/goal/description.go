package goal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/goal"
	"omh/runtime/core/plan"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/markdown"
)

// describe returns a goal as the description of a pull request. What users and executors wrote stays text in
// it: none of that can add a link, an image, a mention or a ticked box.
func describe(r *env.Reader, a *goal.Assessment) (string, error) {
	text, err := goal.PlanText(r, a.Goal)
	if err != nil {
		return "", err
	}
	planned := plan.Parse(text)
	title := goal.Title(a.Goal)

	var page description
	fmt.Fprintf(&page, "# %s\n", markdown.Escape(title))
	request := codec.OneLine(cmp.Or(planned.TaskStatement, planned.Introduction))
	if request != "" && request != title {
		fmt.Fprintf(&page, "\n%s\n", markdown.Escape(codec.Clip(request, policy.GoalRequestChars)))
	}
	var steps []string
	for _, step := range planned.Units(r.Dir) {
		steps = append(steps, step.Title)
	}
	page.list("Goals", planned.Goals)
	page.list("Steps", steps)
	page.list("Left out", planned.Limits())
	page.criteria(a)
	var blockers []string
	for _, b := range goal.ActiveBlockers(a.Goal) {
		blockers = append(blockers, b.Summary)
	}
	page.list("Still in the way", blockers)
	page.verdict(a)
	return page.String(), nil
}

type description struct{ strings.Builder }

func (d *description) list(heading string, points []string) {
	if len(points) > 0 {
		fmt.Fprintf(d, "\n## %s\n\n", heading)
	}
	for _, point := range points {
		fmt.Fprintf(d, "- %s\n", markdown.Escape(point))
	}
}

func (d *description) criteria(a *goal.Assessment) {
	d.WriteString("\n## Acceptance criteria\n\n")
	for _, c := range a.Criteria {
		if c.JourneyStatus == vocab.CriterionStatusSatisfied {
			fmt.Fprintf(d, "- [x] %s (%s)\n", markdown.Escape(c.Summary), basisOf(a.Goal, c))
		} else {
			fmt.Fprintf(d, "- [ ] %s (%s)\n", markdown.Escape(c.Summary), c.JourneyStatus)
		}
	}
}

// basisOf does not tell a reviewer that a plan's criterion was measured, when only the project's checks ran.
func basisOf(g *record.Goal, c record.CriterionVerdict) string {
	isBranchVerdict := func(point record.GoalCheckpoint) bool {
		return point.CheckpointID == c.CheckpointID && point.Measurement != nil && point.Measurement.Commit != ""
	}
	if c.Basis == vocab.BasisMeasured && c.Summary != goal.DefaultCriterion &&
		slices.ContainsFunc(g.Checkpoints, isBranchVerdict) {
		return "the project's checks pass; it has no check of its own"
	}
	return string(c.Basis)
}

// verdict adds the receipt: that of the goal's branch, or else the checks that decide its criteria.
func (d *description) verdict(a *goal.Assessment) {
	d.WriteString("\n## Verdict\n\n")
	work := a.Goal.Work
	if verdict := a.WorkVerdict(); verdict != "" {
		fmt.Fprintf(d, "`%s` at %.12s", verdict, cmp.Or(work.LandedCommit, work.Commit))
		if work.Accepted {
			d.WriteString(", and accepted by a person")
		}
		d.WriteString(".\n")
		if work.Receipt != "" && verdict != vocab.VerifyStateStale {
			d.WriteString("\n" + markdown.Fence(work.Receipt))
		}
		return
	}
	d.WriteString(markdown.Escape(a.Summary()) + ".\n")
	if checks := decidingChecks(a.Goal, a.Criteria); len(checks) > 0 {
		d.WriteString("\n" + markdown.Fence(strings.Join(checks, "\n")))
	}
}

func decidingChecks(g *record.Goal, criteria []record.CriterionVerdict) (lines []string) {
	for _, criterion := range criteria {
		for _, c := range g.Checkpoints {
			if c.CheckpointID == criterion.CheckpointID && c.Measurement != nil {
				lines = append(lines, fmt.Sprintf("%s %s: %s", criterion.ID, criterion.JourneyStatus, c.Summary))
			}
		}
	}
	return lines
}
