// Package goal handles the commands that make, change and show goals. The rules are in core/goal.
package goal

import (
	"errors"
	"strings"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/goal"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// Area handles the goal commands.
type Area struct{}

// GoalCreate implements op.GoalHandler.
func (Area) GoalCreate(w *env.Writer, args *op.GoalCreateArgs) (*record.GoalChange, error) {
	if args.Objective != "" && strings.TrimSpace(args.Objective) == "" {
		return nil, errors.New("--objective is empty; say what is to be achieved")
	}
	g, err := goal.Create(w, goal.Draft{
		ID:        args.GoalID,
		Title:     args.Title,
		Summary:   args.Summary,
		Objective: args.Objective,
		Source:    args.Source,
		Playbook:  args.Playbook,
		Criteria:  args.Criterion,
		Runs:      args.LinkedRuntimeRun,
	})
	if err != nil {
		return nil, err
	}
	return goal.Changed(&w.Reader, g, false), nil
}

// GoalCheckpoint implements op.GoalHandler.
func (Area) GoalCheckpoint(w *env.Writer, args *op.GoalCheckpointArgs) (*record.GoalChange, error) {
	c := &record.GoalCheckpoint{
		CheckpointID:       itemID(args.MutationID),
		Status:             args.Status,
		Summary:            args.Summary,
		CriteriaRefs:       args.Criterion,
		EvidenceRefs:       args.EvidenceRef,
		NotesSummary:       args.NotesSummary,
		LinkedRuntimeRunID: args.LinkedRuntimeRun,
	}
	result, err := goal.Apply(w, args.Goal, func(g *record.Goal) error { return goal.AddCheckpoint(&w.Reader, g, c) })
	if err != nil {
		return nil, err
	}
	result.ItemID = c.CheckpointID
	if c.Status == vocab.CheckpointStatusDone && len(c.CriteriaRefs) > 0 && len(c.EvidenceRefs) == 0 {
		result.Note = "without --evidence-ref this checkpoint satisfies no criterion"
	}
	return result, nil
}

// GoalComplete implements op.GoalHandler.
func (Area) GoalComplete(w *env.Writer, args *op.GoalCompleteArgs) (*record.GoalChange, error) {
	result, err := goal.Apply(w, args.Goal, func(g *record.Goal) error {
		if g.Status == vocab.GoalStatusComplete {
			return store.Repeated
		}
		if !goal.Complete(&w.Reader, g, args.EvidenceRef) {
			return store.Unchanged
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	result.Applied = result.Completed
	if !result.Completed {
		result.Note = "it was not completed"
	}
	return result, env.Verdict(result.Completed)
}

// itemID names a checkpoint or blocker after the mutation that made it. The goal can then recognise a retry
// however long ago the store forgot that mutation.
func itemID(mutationID string) string {
	if mutationID == "" || record.ID.Accepts(mutationID) {
		return mutationID
	}
	return codec.Handle(mutationID)
}
