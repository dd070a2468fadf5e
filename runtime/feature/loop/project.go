package loop

import (
	"fmt"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/goal"
	"omh/runtime/kit/env"
)

// linkedGate returns the verdict on a loop's goal, or nil when it has none.
func linkedGate(r *env.Reader, l *record.Loop) (gate *record.CompletionGate, err error) {
	if l.LinkedGoalID == "" {
		return nil, nil
	}
	g, err := goal.Get(r, l.LinkedGoalID)
	if err != nil {
		return nil, err
	}
	return new(goal.Assess(r, g).CompletionGate()), nil
}

// projector reads a loop's goal once, and returns a function that projects the loop with that verdict.
// A goal that cannot be read allows no claim of completion, but does not lock the loop.
func projector(r *env.Reader, l *record.Loop) func() record.LoopCard {
	gate, err := linkedGate(r, l)
	return func() record.LoopCard {
		card := project(l, gate)
		if err != nil {
			card.Warnings = append(card.Warnings, err.Error())
		}
		return card
	}
}

// current brings a loop that was just read up to date, and returns its card.
func current(r *env.Reader, l *record.Loop) record.LoopCard { return projector(r, l)() }

// project fills in the fields of a loop that follow from the others and from its goal.
func project(l *record.Loop, gate *record.CompletionGate) record.LoopCard {
	card := record.LoopCard{LoopID: l.LoopID, Goal: l.Goal.Reframe, PermissionProfile: l.AuthorityEnvelope.PermissionProfile}
	l.Phase = vocab.LoopPhaseInterview
	for i := range l.Runtime.Queue {
		item := &l.Runtime.Queue[i]
		tally(item)
		if l.Phase = item.Phase; item.Status == vocab.QueueStatusPreparedNotObserved {
			card.QueueID = item.QueueID
		}
		if warning := dispatchWarning(item); warning != "" {
			card.Warnings = append(card.Warnings, warning)
		}
	}
	if l.WaitReason == vocab.LoopWaitNone || l.WaitReason == vocab.LoopWaitPermissionRequired {
		if l.WaitReason = vocab.LoopWaitNone; nextStep(l) == nil {
			l.WaitReason = vocab.LoopWaitPermissionRequired
		}
	}
	if l.WaitReason != vocab.LoopWaitNone {
		l.Phase = vocab.LoopPhaseWaiting
	}
	l.CompletionClaimAllowed = gate != nil && gate.Ready

	target := " --loop " + l.LoopID
	switch {
	case gate != nil && goal.Ended(gate.GoalStatus):
		l.Phase, l.NextAction, card.NextCommand = vocab.LoopPhaseComplete, vocab.LoopNextActionShowLoopStatus, gate.NextCommand
	case card.QueueID != "":
		l.NextAction = vocab.LoopNextActionObserveRuntimeQueue
		card.NextCommand = "omh loop queue observe" + target + " --queue " + card.QueueID + " --evidence-ref <ref>"
	case l.CompletionClaimAllowed:
		l.NextAction, card.NextCommand = vocab.LoopNextActionCompleteGoal, gate.NextCommand
	case l.WaitReason == vocab.LoopWaitPermissionRequired:
		l.NextAction, card.NextCommand = vocab.LoopNextActionRequestPermission, "omh loop permit"+target+" --allow-action planning"
	case l.WaitReason != vocab.LoopWaitNone:
		l.NextAction, card.NextCommand = vocab.LoopNextActionRecordFeedback, "omh loop feedback"+target+" --internal-gap <text>"
	default:
		l.NextAction, card.NextCommand = vocab.LoopNextActionContinueLoop, "omh loop tick"+target
	}
	card.Phase, card.WaitReason, card.NextAction = l.Phase, l.WaitReason, l.NextAction
	return card
}

// tally sums up an item's dispatches in its own fields.
func tally(item *record.QueueItem) {
	item.DispatchAttemptCount, item.UnresolvedDispatchAttemptIDs = len(item.DispatchAttempts), nil
	for _, attempt := range item.DispatchAttempts {
		if item.ActiveDispatchAttemptID = attempt.AttemptID; attempt.DeliveryOutcome == vocab.DeliveryOutcomeDeliveryUnknown {
			item.UnresolvedDispatchAttemptIDs = append(item.UnresolvedDispatchAttemptIDs, attempt.AttemptID)
		}
	}
}

// dispatchWarning speaks up for the dispatches of unknown outcome, except a lone one still in flight.
func dispatchWarning(item *record.QueueItem) string {
	unresolved := item.UnresolvedDispatchAttemptIDs
	var consequence string
	switch {
	case len(unresolved) > 1, len(unresolved) == 1 && item.Status == vocab.QueueStatusObserved:
		consequence = "the work may have run twice"
	case len(unresolved) == 1 && item.Status == vocab.QueueStatusBlocked:
		consequence = "the work may have run"
	default:
		return ""
	}
	return fmt.Sprintf("%s: the outcome of %s is unknown, so %s", item.QueueID, strings.Join(unresolved, " and "), consequence)
}

// nextStep returns the first allowed step after the last one observed, or nil when none is allowed.
func nextStep(l *record.Loop) *record.LoopStep {
	start := 0
	if n := len(l.Runtime.Queue); n > 0 {
		last := l.Runtime.Queue[n-1]
		if start = stepIndex(last.PlannedAction); last.Status == vocab.QueueStatusObserved {
			start++
		}
	}
	for i := range policy.LoopSteps {
		if step := &policy.LoopSteps[(start+i)%len(policy.LoopSteps)]; allows(l, step.Action) {
			return step
		}
	}
	return nil
}

func stepIndex(action vocab.AuthorityAction) int {
	return max(0, slices.IndexFunc(policy.LoopSteps, func(s record.LoopStep) bool { return s.Action == action }))
}
