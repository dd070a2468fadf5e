package loop

import (
	"fmt"
	"slices"
	"strings"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/goal"
	"omh/runtime/kit/env"
)

// A loop is a loop's record together with its goal.
type loop struct {
	*record.Loop
	// goal is nil if it cannot be read. The loop can then go on, but never counts as done.
	goal    *goal.Assessment
	goalErr error
}

func load(r *env.Reader, id string) (*loop, error) {
	stored, err := registry.Loops.Get(r.Home, id)
	if err != nil {
		return nil, err
	}
	return withGoal(r, stored), nil
}

// withGoal brings a record that was just read up to date with its goal and its runs.
func withGoal(r *env.Reader, stored *record.Loop) *loop {
	l := &loop{Loop: stored}
	if g, err := goal.Get(r, l.LinkedGoalID); err != nil {
		l.goalErr = err
	} else {
		l.goal = goal.Assess(r, g)
	}
	for i := range l.Runtime.Queue {
		takeResults(r, &l.Runtime.Queue[i])
	}
	l.refresh()
	return l
}

// refresh fills in the fields that follow from the others, and from the goal.
func (l *loop) refresh() {
	setActions(&l.AuthorityEnvelope, allowedActions(&l.AuthorityEnvelope))
	l.Phase = vocab.LoopPhaseInterview
	for i := range l.Runtime.Queue {
		countAttempts(&l.Runtime.Queue[i])
		l.Phase = l.Runtime.Queue[i].Phase
	}
	if !l.waitsForFeedback() {
		l.WaitReason = vocab.LoopWaitNone
		if l.nextStep() == nil {
			l.WaitReason = vocab.LoopWaitPermissionRequired
		}
	}
	if l.WaitReason != vocab.LoopWaitNone {
		l.Phase = vocab.LoopPhaseWaiting
	}
	if l.hasEnded() {
		l.Phase = vocab.LoopPhaseComplete
	}
	l.CompletionClaimAllowed = l.goal != nil && l.goal.Ready()
	l.NextAction, _ = l.next()
	if l.goal != nil {
		l.SuccessCriteria = slices.Clone(l.goal.Goal.AcceptanceCriteria)
		for i, c := range l.goal.Criteria {
			l.SuccessCriteria[i].Status = c.JourneyStatus
		}
	}
}

func (l *loop) hasEnded() bool { return l.goal != nil && goal.Ended(l.goal.Goal.Status) }

func (l *loop) waitsForFeedback() bool {
	return l.WaitReason != vocab.LoopWaitNone && l.WaitReason != vocab.LoopWaitPermissionRequired
}

// openItem returns the step that is queued and has no result, or nil. A loop has at most one.
func (l *loop) openItem() *record.QueueItem {
	for i := range l.Runtime.Queue {
		if isOpen(&l.Runtime.Queue[i]) {
			return &l.Runtime.Queue[i]
		}
	}
	return nil
}

func isOpen(item *record.QueueItem) bool { return item.Status == vocab.QueueStatusPreparedNotObserved }

// next returns what the loop needs, and the command for that.
func (l *loop) next() (vocab.LoopNextAction, string) {
	switch open := l.openItem(); {
	case l.hasEnded():
		return vocab.LoopNextActionShowLoopStatus, ""
	case open != nil:
		return vocab.LoopNextActionObserveRuntimeQueue,
			fmt.Sprintf("omh loop queue observe --loop %s --queue %s --evidence-ref <ref>", l.LoopID, open.QueueID)
	case l.CompletionClaimAllowed:
		return vocab.LoopNextActionCompleteGoal, l.goal.Steps()[0].Command
	case l.WaitReason == vocab.LoopWaitPermissionRequired:
		return vocab.LoopNextActionRequestPermission, "omh loop permit --loop " + l.LoopID + " --allow-action planning"
	case l.WaitReason != vocab.LoopWaitNone:
		return vocab.LoopNextActionRecordFeedback, "omh loop feedback --loop " + l.LoopID + " --internal-gap <text>"
	}
	return vocab.LoopNextActionContinueLoop, "omh loop tick --loop " + l.LoopID
}

func (l *loop) card() record.LoopCard {
	card := record.LoopCard{
		LoopID:            l.LoopID,
		Goal:              l.Goal.Reframe,
		Phase:             l.Phase,
		WaitReason:        l.WaitReason,
		PermissionProfile: l.AuthorityEnvelope.PermissionProfile,
	}
	card.NextAction, card.NextCommand = l.next()
	if open := l.openItem(); open != nil {
		card.QueueID = open.QueueID
		if n := len(open.DispatchAttempts); n > 0 {
			card.RunID = open.DispatchAttempts[n-1].RunID
		}
	}
	for i := range l.Runtime.Queue {
		if warning := dispatchWarning(&l.Runtime.Queue[i]); warning != "" {
			card.Warnings = append(card.Warnings, warning)
		}
	}
	if l.goalErr != nil {
		card.Warnings = append(card.Warnings, l.goalErr.Error())
	}
	return card
}

// countAttempts sums up an item's dispatches in its own fields.
func countAttempts(item *record.QueueItem) {
	item.DispatchAttemptCount = len(item.DispatchAttempts)
	item.UnresolvedDispatchAttemptIDs = nil
	for _, attempt := range item.DispatchAttempts {
		item.ActiveDispatchAttemptID = attempt.AttemptID
		if isUnresolved(&attempt) {
			item.UnresolvedDispatchAttemptIDs = append(item.UnresolvedDispatchAttemptIDs, attempt.AttemptID)
		}
	}
}

func isUnresolved(attempt *record.LoopDispatch) bool {
	return attempt.DeliveryOutcome == vocab.DeliveryOutcomeDeliveryUnknown
}

// dispatchWarning names the dispatches whose outcome is unknown, except a single one that is still under way.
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
	ids := strings.Join(unresolved, " and ")
	return fmt.Sprintf("%s: the outcome of %s is unknown, so %s", item.QueueID, ids, consequence)
}
