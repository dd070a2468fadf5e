package fanout

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/goal"
	"omh/runtime/host/agentlog"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/view"
)

// goalWork returns what a goal records of its work while that has no verdict.
func (d *dispatch) goalWork() record.GoalWork {
	work := record.GoalWork{Branch: d.Units[0].BranchSuggestion, BaseCommit: d.base, FanoutID: d.FanoutID}
	for _, u := range d.Units {
		work.Runs = append(work.Runs, u.RunRef)
	}
	return work
}

// recordOutcome works out where the goal's work stands, and tells the goal.
func (d *dispatch) recordOutcome() (*record.GoalOutcome, error) {
	outcome, work, err := d.outcome()
	if err != nil || d.goalHasEnded() {
		return outcome, err
	}
	if _, err = goal.RecordWork(d.writer(), d.GoalID, work); err == nil && canLand(outcome) {
		flag := goal.Flag(&d.w.Reader, d.GoalID, goal.ResolveForLanding) // That goes by what is on record.
		outcome.NextAction = "Bring it onto your branch with `omh goal land" + flag + "`."
	}
	return outcome, err
}

func (d *dispatch) outcome() (*record.GoalOutcome, record.GoalWork, error) {
	work := d.goalWork()
	reader := d.w.Reader
	reader.Context = d.uninterrupted()
	s, err := d.read(&reader)
	if err != nil {
		return nil, work, err
	}
	status := d.assess(&reader, s, false)
	o := &record.GoalOutcome{GoalID: d.GoalID, Title: goal.Title(d.goal.Goal), Notes: d.goal.remarks}
	for i := range status.Units {
		if err := d.addUnit(o, i, &status.Units[i]); err != nil {
			return nil, work, err
		}
	}
	if d.hasLanded(s) {
		status.FinalGate = s.FinalGate // The user's branch has moved only by taking this work.
	}
	deciding := d.decidingWork(status)
	if deciding == status.FinalGate {
		o.Accepted = isAccepted(s, deciding)
		work.BaseCommit = cmp.Or(deciding.Onto, d.base)
	}
	o.Branch = deciding.Branch
	o.Commit = deciding.Commit
	o.Findings = deciding.Findings
	o.Verdict = vocab.VerifyStateNone
	if state := verdictOf(deciding, deciding == status.FinalGate); state != "" {
		o.Verdict = state
		work.Verdict = state
		work.Commit = deciding.Commit
	}
	work.Branch = cmp.Or(o.Branch, work.Branch)
	work.Accepted = o.Accepted
	work.Receipt = receiptOf(o, deciding, status)
	work.Obstacle = record.Summary.Clean(obstacleOf(deciding))
	d.word(o, deciding, work.Verdict)
	return o, work, nil
}

// obstacleOf is explain in few words. Some details say all by themselves.
func obstacleOf(work *record.MeasuredWork) string {
	if work.Reason == vocab.UnitReasonCheckFailed || work.Reason == vocab.UnitReasonNeedsPackages {
		return work.Detail
	}
	return explain(work)
}

// hasLanded reports whether the user's branch has the commits that a landing made.
func (d *dispatch) hasLanded(s *record.FanoutState) bool {
	if s.Landing == "" {
		return false
	}
	ctx := d.uninterrupted()
	tip := targetTip(ctx, d.repo, s.TargetBranch)
	return tip != "" && d.repo.Descends(ctx, tip, s.Landing)
}

// decidingWork returns the first unit that holds the goal up, or else all the work together.
func (d *dispatch) decidingWork(status *record.FanoutStatus) *record.MeasuredWork {
	for i := range status.Units {
		if u := &status.Units[i]; !d.canBuildOn(u) {
			return &u.MeasuredWork
		}
	}
	if status.FinalGate == nil {
		status.FinalGate = new(unmeasured())
	}
	return status.FinalGate
}

// verdictOf returns "" for work that is not finished. Only all the work together can be more than failed.
func verdictOf(work *record.MeasuredWork, isAll bool) vocab.VerifyState {
	switch {
	case work.Verification == vocab.UnitVerificationFailed:
		return vocab.VerifyStateFailed
	case !isAll:
		return ""
	case work.Verification == vocab.UnitVerificationPassed:
		return vocab.VerifyStateVerified
	case work.Reason == vocab.UnitReasonNeedsReview:
		return vocab.VerifyStateNeedsReview
	case work.Reason == vocab.UnitReasonNoChecks && len(work.Checks) > 0:
		return vocab.VerifyStatePartial
	case work.Reason == vocab.UnitReasonNoChecks:
		return vocab.VerifyStateNone
	}
	return ""
}

// isAccepted reports whether a person has accepted these very units, with these findings or more.
func isAccepted(s *record.FanoutState, gate *record.MeasuredWork) bool {
	accepted := s.Accepted
	if accepted == nil || !isSettled(gate) || !slices.Equal(accepted.BuiltOn, gate.BuiltOn) {
		return false
	}
	return allAmong(gate.Findings, accepted.Findings) && (gate.Reason == "" || gate.Reason == accepted.Reason)
}

func (d *dispatch) addUnit(o *record.GoalOutcome, i int, u *record.UnitStatus) error {
	terms := &d.Units[i]
	rounds, err := roundsOf(&d.w.Reader, terms)
	if err != nil {
		return err
	}
	unit := record.GoalUnitOutcome{
		UnitID:       u.UnitID,
		Title:        firstLine(terms.Title),
		Executor:     terms.Owner,
		RunID:        terms.RunRef,
		Rounds:       u.Retries,
		Verification: u.Verification,
		Reason:       u.Reason,
		Branch:       u.Branch,
		Worktree:     u.Worktree,
	}
	if u.StartedAt != "" {
		unit.Rounds++
	}
	for _, round := range rounds {
		unit.Cost = addCost(unit.Cost, round.Usage)
		unit.LastMessage = round.LastMessage
	}
	o.Cost = addCost(o.Cost, unit.Cost)
	o.Units = append(o.Units, unit)
	if !d.canBuildOn(u) && u.Reason != "" {
		o.Notes = append(o.Notes, about(u.UnitID, explain(&u.MeasuredWork)))
	}
	return nil
}

func addCost(total, more *record.ExecutorUsage) *record.ExecutorUsage {
	if total == nil || more == nil {
		return cmp.Or(total, more)
	}
	return new(agentlog.Add(*total, *more))
}

// word fills in the summary, and the next step for work that cannot land.
func (d *dispatch) word(o *record.GoalOutcome, deciding *record.MeasuredWork, state vocab.VerifyState) {
	flag := d.goalFlag()
	headline := "Not verified"
	switch {
	case d.goalHasEnded():
		headline = "Given up"
	case state == vocab.VerifyStateVerified || o.Accepted:
		headline = "Verified"
		if state != vocab.VerifyStateVerified {
			headline = "Accepted, not verified"
		}
		o.Notes = append(o.Notes, checkLines(deciding)...)
	case state == vocab.VerifyStateNeedsReview, state == vocab.VerifyStatePartial, state == vocab.VerifyStateNone:
		if state == vocab.VerifyStateNeedsReview {
			headline = "Needs review"
		}
		o.Notes = append(o.Notes, explain(deciding))
		o.NextAction = fmt.Sprintf("Read `git diff %.12s %s`. If it is right, a person accepts it with "+
			"`omh verify accept --goal %s`. If not, run `omh goal run%s --note '...'`.",
			deciding.Onto, o.Branch, d.GoalID, flag)
	case deciding.Reason == vocab.UnitReasonNeedsPackages:
		headline = "Needs packages that are not installed"
		o.Notes = slices.DeleteFunc(o.Notes, mentions(deciding))
		o.NextAction = deciding.Detail + " Then `omh goal run" + flag + "` checks the work again."
	default:
		if deciding.Reason != "" && deciding.Onto != "" && !slices.ContainsFunc(o.Notes, mentions(deciding)) {
			o.Notes = append(o.Notes, "all units: "+explain(deciding))
		}
		o.NextAction = "Carry on from here with `omh goal run" + flag + "`; add --note to steer it."
	}
	o.Summary = headline + ": " + o.Title + " (" + effortOf(o) + ")"
}

func mentions(work *record.MeasuredWork) func(note string) bool {
	return func(note string) bool { return strings.HasSuffix(note, explain(work)) }
}

// goalFlag is empty where --goal would be this goal by default.
func (d *dispatch) goalFlag() string { return goal.Flag(&d.w.Reader, d.GoalID, goal.Resolve) }

// effortOf says what the work took, as in "3 rounds, 1200 tokens, $0.25".
func effortOf(o *record.GoalOutcome) string {
	rounds := 0
	for _, u := range o.Units {
		rounds += u.Rounds
	}
	parts := []string{view.Count(rounds, "round")}
	if cost := o.Cost; cost != nil {
		if cost.InputTokens != nil && cost.OutputTokens != nil {
			parts = append(parts, view.Count(*cost.InputTokens+*cost.OutputTokens, "token"))
		}
		if cost.CostUSD != nil {
			parts = append(parts, fmt.Sprintf("$%.2f", *cost.CostUSD))
		}
	}
	return strings.Join(parts, ", ")
}

func checkLines(work *record.MeasuredWork) (lines []string) {
	for _, result := range work.Checks {
		line := fmt.Sprintf("`%s` %s", result.Command, strings.ReplaceAll(string(result.Outcome), "_", " "))
		switch tests := result.Tests; {
		case tests == nil:
		case tests.Failed+tests.Skipped == 0:
			line += " (" + view.Count(tests.Passed, "test") + ")"
		default:
			line += fmt.Sprintf(" (%d passed, %d failed, %d skipped)", tests.Passed, tests.Failed, tests.Skipped)
		}
		lines = append(lines, line+".")
	}
	return lines
}

// receiptOf says what the verdict rests on, one fact on each line.
func receiptOf(o *record.GoalOutcome, deciding *record.MeasuredWork, status *record.FanoutStatus) string {
	lines := checkLines(deciding)
	for _, finding := range deciding.Findings {
		lines = append(lines, "For review: "+finding.Summary+".")
	}
	if deciding.Reason != "" && len(deciding.Findings) == 0 {
		lines = append(lines, explain(deciding))
	}
	text := strings.ReplaceAll(strings.Join(lines, "\n"), "`", "") // It is shown as a block of code.
	for i, u := range o.Units {
		text += "\n\n"
		if len(o.Units) > 1 {
			text += u.Title + ": "
		}
		text += fmt.Sprintf("%s by %s.", view.Count(u.Rounds, "round"), u.Executor)
		if changed := status.Units[i].ChangedFiles; len(changed) > 0 {
			text += " Changed: " + listed(changed) + "."
		}
		if u.LastMessage != "" {
			text += "\nIts own account: " + codec.Clip(u.LastMessage, policy.GoalMessageChars/len(o.Units))
		}
	}
	return strings.TrimSpace(text)
}
