// Package loop owns loops: rounds of steps toward a goal, within permissions that the user set.
// It queues steps and records what others say became of them. It runs and sends nothing.
package loop

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/goal"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// Area handles the loop commands.
type Area struct{}

// LoopStart implements op.LoopHandler.
func (Area) LoopStart(w *env.Writer, args *op.LoopStartArgs) (*record.LoopChange, error) {
	criteria, err := goal.NumberCriteria("LC", args.Criterion)
	if err != nil {
		return nil, err
	}
	assessment := assessFramed(args.GoalReframe)
	if assessment.Loopability != vocab.LoopabilityLoopable && !args.AllowUnloopable {
		return nil, fmt.Errorf("going by %s, the goal is %s; change --goal-reframe or pass --allow-unloopable. %s",
			codec.Quote(assessment.Cue), assessment.Loopability, assessment.Reason)
	}
	l := &record.Loop{
		LoopID: cmp.Or(args.LoopID, "loop-"+codec.Digest(args.GoalSummary + "\n" + args.GoalReframe)[:12]), Source: args.Source,
		Goal: record.LoopGoal{Summary: args.GoalSummary, Reframe: args.GoalReframe}, SuccessCriteria: criteria,
		LoopabilityAssessment: assessment, AuthorityEnvelope: authorityOf(args.PermissionProfile), LinkedGoalID: args.LinkedGoal,
		WaitReason: vocab.LoopWaitNone, CreatedAt: w.Stamp(), UpdatedAt: w.Stamp(),
	}
	if err := permit(&l.AuthorityEnvelope, args.LoopPermissions); err != nil {
		return nil, err
	}
	gate, err := linkedGate(&w.Reader, l)
	if err != nil {
		return nil, err
	}
	card := project(l, gate)
	if err := registry.Loops.Create(w.Store, l.LoopID, l); errors.Is(err, store.ErrExists) {
		return nil, fmt.Errorf("%w; see it with `omh loop status --loop %s`, or choose another --loop-id", err, l.LoopID)
	} else if err != nil {
		return nil, err
	}
	return &record.LoopChange{Loop: *l, StatusCard: card}, nil
}

// LoopPermit implements op.LoopHandler.
func (Area) LoopPermit(w *env.Writer, args *op.LoopPermitArgs) (*record.LoopChange, error) {
	if len(args.AllowAction)+len(args.ForbidAction)+len(args.AllowedExecutor) == 0 {
		return nil, errors.New("nothing to change; give --allow-action, --forbid-action or --allowed-executor")
	}
	return change(w, args.Loop, func(l *record.Loop) error { return permit(&l.AuthorityEnvelope, args.LoopPermissions) })
}

// LoopFeedback implements op.LoopHandler.
func (Area) LoopFeedback(w *env.Writer, args *op.LoopFeedbackArgs) (*record.LoopChange, error) {
	feedback := record.LoopFeedback{
		ObservedArtifacts: args.ObservedArtifact, InternalActionableGap: args.InternalGap, ExternalWait: args.ExternalWait,
		WaitReason: vocab.LoopWaitNone, CreatedAt: w.Stamp(),
	}
	switch {
	case args.BudgetExhausted:
		feedback.WaitReason = vocab.LoopWaitBudgetExhausted
	case args.ContextExhausted:
		feedback.WaitReason = vocab.LoopWaitContextExhausted
	case args.ExternalWait != "":
		feedback.WaitReason = vocab.LoopWaitWaitingExternalObservation
	case len(args.ObservedArtifact) == 0 && args.InternalGap == "":
		return nil, errors.New("the feedback is empty; give --observed-artifact, --internal-gap or a reason to wait")
	}
	return change(w, args.Loop, func(l *record.Loop) error {
		l.Cycles, l.WaitReason = append(l.Cycles, feedback), feedback.WaitReason
		return nil
	})
}

// LoopTick implements op.LoopHandler.
func (Area) LoopTick(w *env.Writer, args *op.LoopTickArgs) (*record.LoopChange, error) {
	result, err := tick(w, args.Loop, args.QueueHints)
	if err != nil {
		return nil, err
	}
	return result, env.Verdict(result.Note == "")
}

// LoopRunOnce implements op.LoopHandler.
func (Area) LoopRunOnce(w *env.Writer, args *op.LoopRunOnceArgs) (*record.LoopChange, error) {
	return tick(w, args.Loop, record.QueueHints{Trigger: vocab.LoopTriggerAutomation, WorkflowPattern: vocab.WorkflowPatternSingleStep})
}

// tick queues the next step. A loop has one open step at most, which is why no timer can
// repeat a dispatch whose outcome is unknown.
func tick(w *env.Writer, id string, hints record.QueueHints) (*record.LoopChange, error) {
	var note string
	result, err := change(w, id, func(l *record.Loop) error {
		if l.NextAction != vocab.LoopNextActionContinueLoop {
			note = "Nothing was queued. " + l.NextAction.Meaning()
			return store.Unchanged
		}
		step := nextStep(l)
		l.Runtime.HeartbeatCount++
		l.Runtime.Queue = append(l.Runtime.Queue, record.QueueItem{
			QueueID: fmt.Sprintf("queue-%d", l.Runtime.HeartbeatCount), Status: vocab.QueueStatusPreparedNotObserved,
			PlannedAction: step.Action, Phase: step.Phase, QueueHints: hints, CreatedAt: w.Stamp(),
		})
		return nil
	})
	if err == nil {
		result.Note = note
	}
	return result, err
}

// LoopStatus implements op.LoopHandler.
func (Area) LoopStatus(r *env.Reader, args *op.LoopStatusArgs) (*record.LoopReport, error) {
	if args.Loop != "" {
		l, err := registry.Loops.Get(r.Home, args.Loop)
		if err != nil {
			return nil, err
		}
		card := current(r, l)
		return &record.LoopReport{Loop: l, StatusCard: &card, Loops: []record.LoopCard{card}}, nil
	}
	loops, faults := registry.Loops.List(r.Home)
	report := &record.LoopReport{InvalidLoops: store.Messages(faults)}
	for _, l := range loops {
		report.Loops = append(report.Loops, current(r, l))
	}
	return report, env.Verdict(len(faults) == 0)
}

// change applies one mutation under the loop's lock. Decide sees the loop as it stands now.
func change(w *env.Writer, id string, decide func(*record.Loop) error) (*record.LoopChange, error) {
	var refresh func() record.LoopCard
	l, replayed, err := registry.Loops.Update(w.Store, id, w.Guard, func(l *record.Loop) error {
		refresh = projector(&w.Reader, l)
		refresh()
		if err := decide(l); err != nil {
			return err
		}
		refresh()
		l.UpdatedAt = w.Stamp()
		return archive(w.Store, l)
	})
	if err != nil {
		return nil, err
	}
	if refresh == nil { // the store replayed it without asking
		refresh = projector(&w.Reader, l)
	}
	card := refresh()
	return &record.LoopChange{Loop: *l, StatusCard: card, Replayed: replayed}, nil
}

// archive moves what is old and settled out of the loop's own record, which therefore stays small.
func archive(w store.Writer, l *record.Loop) error {
	var past []*record.LoopPast
	var queue []record.QueueItem
	for i, item := range l.Runtime.Queue {
		if i >= len(l.Runtime.Queue)-policy.LoopHistoryKept || len(item.UnresolvedDispatchAttemptIDs) > 0 {
			queue = append(queue, item)
		} else {
			past = append(past, &record.LoopPast{QueueItem: &item})
		}
	}
	old := max(0, len(l.Cycles)-policy.LoopHistoryKept)
	for feedback := range slices.Values(l.Cycles[:old]) {
		past = append(past, &record.LoopPast{Feedback: &feedback})
	}
	if len(past) == 0 {
		return nil
	}
	l.Runtime.Queue, l.Cycles = queue, l.Cycles[old:]
	return registry.LoopArchives.Append(w, l.LoopID, past...)
}
