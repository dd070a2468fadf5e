// Package loop handles the loop commands. A loop is a goal with permissions and a rule for the next step.
//
// The goal holds the criteria and says when the work is done. Each step that is sent to an executor passes the
// gate and is a run. The loop's own record holds the rest: what it may do, its queue of steps, and its feedback.
// omh sends nothing itself.
package loop

import (
	"cmp"
	"fmt"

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

// criterionPrefix starts the ids of the criteria that a loop gives its goal.
const criterionPrefix = "LC"

// Area handles the loop commands.
type Area struct{}

// LoopStart implements op.LoopHandler.
func (Area) LoopStart(w *env.Writer, args *op.LoopStartArgs) (*record.LoopChange, error) {
	assessment := assessFramed(args.GoalReframe)
	if assessment.Loopability != vocab.LoopabilityLoopable && !args.AllowUnloopable {
		return nil, fmt.Errorf("going by %s, the goal is %s; change --goal-reframe or pass --allow-unloopable. %s",
			codec.Quote(assessment.Cue), assessment.Loopability, assessment.Reason)
	}
	digest := codec.Digest(args.GoalSummary + "\n" + args.GoalReframe)
	draft := record.Loop{
		LoopID:                cmp.Or(args.LoopID, "loop-"+digest[:12]),
		Source:                args.Source,
		Goal:                  record.LoopGoal{Summary: args.GoalSummary, Reframe: args.GoalReframe},
		LoopabilityAssessment: assessment,
		AuthorityEnvelope:     record.LoopAuthority{PermissionProfile: args.PermissionProfile},
		LinkedGoalID:          args.LinkedGoal,
		WaitReason:            vocab.LoopWaitNone,
		CreatedAt:             w.Stamp(),
	}
	if err := permit(&draft.AuthorityEnvelope, args.LoopPermissions); err != nil {
		return nil, err
	}
	l, _, err := registry.Loops.Upsert(w.Store, draft.LoopID, store.Guard{}, func(l *record.Loop, exists bool) error {
		if exists {
			return fmt.Errorf("loop %s %w; see it with `omh loop status --loop %s`, or choose another --loop-id",
				codec.Quote(l.LoopID), store.ErrExists, l.LoopID)
		}
		*l = draft
		if err := giveGoal(w, l, args.Criterion); err != nil {
			return err
		}
		return prepareToStore(w, withGoal(&w.Reader, l))
	})
	if err != nil {
		return nil, err
	}
	return withGoal(&w.Reader, l).changed(false), nil
}

// giveGoal makes a new loop's goal, or adds its criteria to the goal that it names.
func giveGoal(w *env.Writer, l *record.Loop, criteria []string) error {
	if l.LinkedGoalID != "" {
		return addCriteria(w, l.LinkedGoalID, criteria)
	}
	draft := goal.Draft{
		Title:           l.Goal.Summary,
		Summary:         l.Goal.Reframe,
		Objective:       l.LoopID + "\n" + l.Goal.Reframe,
		Source:          l.Source,
		Criteria:        criteria,
		CriterionPrefix: criterionPrefix,
	}
	if !registry.Goals.Has(w.Home, l.LoopID) {
		draft.ID = l.LoopID
	}
	g, err := goal.Create(w, draft)
	if err != nil {
		return err
	}
	l.LinkedGoalID = g.GoalID
	return nil
}

// addCriteria gives an open goal those of a loop's criteria that it lacks. They are not required, since the
// goal's own say when it is done.
func addCriteria(w *env.Writer, goalID string, criteria []string) error {
	g, err := goal.Get(&w.Reader, goalID)
	if err != nil || goal.Ended(g.Status) {
		return err
	}
	_, _, err = goal.Change(w, goalID, store.Guard{}, func(g *record.Goal) error {
		before := len(g.AcceptanceCriteria)
		if err := goal.AddCriteria(g, criterionPrefix, criteria, false); err != nil {
			return err
		}
		if len(g.AcceptanceCriteria) == before {
			return store.Unchanged
		}
		return nil
	})
	return err
}

// LoopPermit implements op.LoopHandler.
func (Area) LoopPermit(w *env.Writer, args *op.LoopPermitArgs) (*record.LoopChange, error) {
	return change(w, args.Loop, func(l *loop) error { return permit(&l.AuthorityEnvelope, args.LoopPermissions) })
}

// LoopFeedback implements op.LoopHandler.
func (Area) LoopFeedback(w *env.Writer, args *op.LoopFeedbackArgs) (*record.LoopChange, error) {
	feedback := record.LoopFeedback{
		ObservedArtifacts:     args.ObservedArtifact,
		InternalActionableGap: args.InternalGap,
		ExternalWait:          args.ExternalWait,
		WaitReason:            vocab.LoopWaitNone,
		CreatedAt:             w.Stamp(),
	}
	switch {
	case args.BudgetExhausted:
		feedback.WaitReason = vocab.LoopWaitBudgetExhausted
	case args.ContextExhausted:
		feedback.WaitReason = vocab.LoopWaitContextExhausted
	case args.ExternalWait != "":
		feedback.WaitReason = vocab.LoopWaitWaitingExternalObservation
	}
	return change(w, args.Loop, func(l *loop) error {
		l.Cycles = append(l.Cycles, feedback)
		l.WaitReason = feedback.WaitReason
		return nil
	})
}

// LoopStatus implements op.LoopHandler.
func (Area) LoopStatus(r *env.Reader, args *op.LoopStatusArgs) (*record.LoopReport, error) {
	if args.Loop != "" {
		l, err := load(r, args.Loop)
		if err != nil {
			return nil, err
		}
		card := l.card()
		return &record.LoopReport{Loop: l.Loop, StatusCard: &card, Loops: []record.LoopCard{card}}, nil
	}
	loops, faults := registry.Loops.List(r.Home)
	report := &record.LoopReport{InvalidLoops: store.Messages(faults)}
	for _, stored := range loops {
		report.Loops = append(report.Loops, withGoal(r, stored).card())
	}
	return report, env.Verdict(len(faults) == 0)
}

// change applies one change under the loop's lock. apply sees the loop as its goal and runs leave it now.
func change(w *env.Writer, id string, apply func(*loop) error) (*record.LoopChange, error) {
	var l *loop
	stored, replayed, err := registry.Loops.Update(w.Store, id, w.Guard, func(stored *record.Loop) error {
		l = withGoal(&w.Reader, stored)
		if err := apply(l); err != nil {
			return err
		}
		return prepareToStore(w, l)
	})
	if err != nil {
		return nil, err
	}
	if l == nil { // the store recognised a retry without asking
		l = withGoal(&w.Reader, stored)
	}
	return l.changed(replayed), nil
}

func (l *loop) changed(replayed bool) *record.LoopChange {
	l.refresh()
	return &record.LoopChange{Loop: *l.Loop, StatusCard: l.card(), Replayed: replayed}
}

// prepareToStore leaves the criteria to the goal. It also moves old steps and feedback to the archive, so that
// the loop's own record stays small. A step with a dispatch that nobody has accounted for stays.
func prepareToStore(w *env.Writer, l *loop) error {
	l.refresh()
	l.UpdatedAt = w.Stamp()
	if l.goal != nil {
		l.SuccessCriteria = nil
	}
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
	for _, feedback := range l.Cycles[:old] {
		past = append(past, &record.LoopPast{Feedback: &feedback})
	}
	if len(past) == 0 {
		return nil
	}
	l.Runtime.Queue, l.Cycles = queue, l.Cycles[old:]
	return registry.LoopArchives.Append(w.Store, l.LoopID, past...)
}
