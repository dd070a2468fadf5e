package claims

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/steps"
)

// A run that Hermes does itself, such as a review or a piece of research, has no handoff to follow. It
// follows the steps of its harness instead. A run with a handoff may report those steps too, in order,
// but its status is that of the handoff.

// FollowsHarness reports whether its harness's steps give a run its status.
func FollowsHarness(e Evidence) bool { return assess(e).followsHarness() }

func (a *assessment) followsHarness() bool {
	byName := func(step record.ProcedureStep) bool { return step.Event == "" }
	return a.handoff == nil && !a.started() && slices.ContainsFunc(steps.OfHarness(a.Harness), byName)
}

// harnessStep returns where one step of the harness stands. What omh saw of the checks outranks a report.
func (a *assessment) harnessStep(step record.ProcedureStep) *stepState {
	s := &stepState{RunStepRule: &record.RunStepRule{Noun: "the step " + step.Name}, verdict: a.harnessSteps[step.Name]}
	if rule := RuleOf(step.Event); rule != nil {
		if seen := a.at(rule.Step); seen.verdict != nil && (s.verdict == nil || isFirstHand(seen.verdict)) {
			s.verdict, s.freshness = seen.verdict, seen.freshness
		}
	}
	return s
}

func (a *assessment) harnessStepIsDone(step record.ProcedureStep) bool {
	return a.harnessStep(step).holds()
}

func admitHarnessStep(e Evidence, o *record.Observation) error {
	if o.Status == vocab.ObservationStatusNotRequired {
		return fmt.Errorf("the step %s %w: a harness's steps cannot be waived", o.Step, ErrOutOfOrder)
	}
	return steps.OfHarness(e.Harness).Admit(o.Step, assess(e).harnessStepIsDone)
}

// HarnessFaults names the events of a journal that its run's harness does not allow.
func HarnessFaults(e Evidence) (faults []string) {
	list, done := steps.OfHarness(e.Harness), map[string]bool{}
	isDone := func(step record.ProcedureStep) bool { return done[step.Name] || done[string(step.Event)] }
	for _, o := range e.Events {
		if o.Step != "" {
			if err := list.Admit(o.Step, isDone); err != nil {
				fault := fmt.Sprintf("the event %s does not fit the harness %s: %v", o.EventID, e.Harness, err)
				faults = append(faults, fault)
			}
		}
		if isPass(o) {
			done[cmp.Or(o.Step, string(o.Event))] = true
		}
	}
	return faults
}

// concludeByHarness is conclude for a run that follows its harness.
func (a *assessment) concludeByHarness(status *record.DelegatedStatus) {
	list := steps.OfHarness(a.Harness)
	next := list.Next(a.harnessStepIsDone)
	status.Steps, status.OverclaimGuard = nil, nil
	var sentences []string
	reached := true
	for _, step := range list {
		s := a.harnessStep(step)
		label := strings.TrimSuffix(sentence(strings.ReplaceAll(step.Name, "_", " ")), ".")
		shown := record.StatusStep{ID: step.Name, Label: label, State: vocab.StepStatePending, Freshness: s.freshness}
		switch {
		case !reached:
			shown.Detail = "It comes after " + next.Name + "."
		case s.holds():
			shown.State, shown.Basis = vocab.StepStateComplete, s.verdict.Basis
			shown.Detail = sentence(outcome(s))
		default:
			shown.Detail = sentence(a.shortfall(s))
			if s.setback() != nil {
				shown.State, shown.Basis = s.setback().StepState, s.verdict.Basis
			}
		}
		if reached {
			sentences = append(sentences, shown.Detail)
		}
		reached = reached && s.holds()
		status.Steps = append(status.Steps, shown)
	}
	status.SafeSummary = strings.Join(sentences, " ")
	if next == nil {
		status.Claim = vocab.ClaimExecutionObserved
		status.BlockingReason, status.NextCommand = "", ""
		settle(status, vocab.StatusNextActionReportCompletionWithEvidence, nil)
		return
	}
	status.NextStep = next.Name
	status.BlockingReason = sentences[len(sentences)-1]
	status.OverclaimGuard = []string{"Do not say: It is done."}
	status.NextCommand = fmt.Sprintf("omh runtime observe --event %s --summary TEXT --run %s", next.Name, a.RunID)
	if rule := RuleOf(next.Event); rule != nil {
		status.NextCommand = a.command(a.at(rule.Step))
	}
	settle(status, vocab.StatusNextActionRecordHarnessStep, a.harnessStep(*next).setback())
}

// harnessRunStatus returns the status that its harness's steps give a run, or "" if it has reported none.
func harnessRunStatus(e Evidence) vocab.RunStatus {
	if len(replay(e).harnessSteps) == 0 {
		return ""
	}
	a := assess(e)
	next := steps.OfHarness(e.Harness).Next(a.harnessStepIsDone)
	switch {
	case !a.followsHarness():
		return ""
	case next == nil:
		return vocab.RunStatusCompleted
	case a.harnessStep(*next).setback() != nil:
		return a.harnessStep(*next).setback().RunStatus
	}
	return vocab.RunStatusStarted
}
