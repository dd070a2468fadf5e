// Package goal owns goal ledgers: an objective, its acceptance criteria, and the checkpoints
// and blockers on the way. Every verdict is drawn afresh from the checkpoints, so editing a
// status completes nothing.
package goal

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// Area handles the goal commands.
type Area struct{}

// GoalCreate implements op.GoalHandler.
func (Area) GoalCreate(w *env.Writer, args *op.GoalCreateArgs) (*record.GoalChange, error) {
	criteria, err := NumberCriteria("AC", args.Criterion)
	if err != nil {
		return nil, err
	}
	if err := requireRuns(w.Home, args.LinkedRuntimeRun...); err != nil {
		return nil, err
	}
	hash := codec.Digest(args.Objective)
	g := &record.Goal{
		GoalID: cmp.Or(args.GoalID, "goal-"+hash[:12]), Status: vocab.GoalStatusActive, Source: args.Source,
		ObjectiveHash: hash, ObjectiveSummary: cmp.Or(args.Summary, record.Summary.Clean("Done when: "+strings.Join(args.Criterion, "; "))), AcceptanceCriteria: criteria,
		LinkedRuntimeRuns: union(nil, args.LinkedRuntimeRun), CreatedAt: w.Stamp(), UpdatedAt: w.Stamp(),
	}
	if err := Import(w.Store, g); errors.Is(err, store.ErrExists) {
		return nil, fmt.Errorf("%w; take it up with `omh goal continue --goal %s`, or choose another --goal-id", err, g.GoalID)
	} else if err != nil {
		return nil, err
	}
	return answer(&w.Reader, g, false), nil
}

// NumberCriteria makes pending criteria of some lines, with ids such as AC001.
func NumberCriteria(prefix string, lines []string) ([]record.GoalCriterion, error) {
	criteria := make([]record.GoalCriterion, len(lines))
	for i, line := range lines {
		if line == "" {
			return nil, fmt.Errorf("criterion %d is empty; say what must hold at the end", i+1)
		}
		criteria[i] = record.GoalCriterion{
			ID: fmt.Sprintf("%s%03d", prefix, i+1), Summary: line, Required: true, Status: vocab.CriterionStatusPending,
		}
	}
	return criteria, nil
}

// Import stores a whole goal, given with all its checkpoints, oldest first. The count, the
// current checkpoint and the criteria's statuses are derived from them. If the id is in
// use the error is store.ErrExists, and nothing is written.
func Import(w store.Writer, g *record.Goal) error {
	g.CheckpointCount = len(g.Checkpoints)
	if g.CheckpointCount > 0 {
		g.CurrentCheckpoint = g.Checkpoints[g.CheckpointCount-1].CheckpointID
	}
	if err := codec.Scrub(g); err != nil {
		return err
	}
	stored, _, err := registry.Goals.Upsert(w, g.GoalID, store.Guard{}, func(current *record.Goal, exists bool) error {
		if exists {
			return fmt.Errorf("goal %s %w", codec.Quote(g.GoalID), store.ErrExists)
		}
		*current = *g
		return settle(w, current)
	})
	if err == nil {
		*g = *stored
	}
	return err
}

// GoalComplete implements op.GoalHandler.
func (Area) GoalComplete(w *env.Writer, args *op.GoalCompleteArgs) (*record.GoalChange, error) {
	result, err := change(w, args.Goal, func(g *record.Goal) error {
		if g.Status == vocab.GoalStatusComplete {
			return store.Repeated
		}
		s := assess(&w.Reader, g)
		if !s.ready() {
			return store.Unchanged
		}
		g.Status, g.QualityGates = vocab.GoalStatusComplete, []record.QualityGate{{Summary: s.summary(), EvidenceRefs: args.EvidenceRef, CreatedAt: w.Stamp()}}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if result.Applied = result.Completed; !result.Completed {
		result.Note = "it was not completed"
	}
	return result, env.Verdict(result.Completed)
}

// GoalCancel implements op.GoalHandler.
func (Area) GoalCancel(w *env.Writer, args *op.GoalCancelArgs) (*record.GoalChange, error) {
	return end(w, args.Goal, vocab.GoalStatusCancelled, record.GoalEnding{Summary: args.Reason})
}

// GoalFail implements op.GoalHandler.
func (Area) GoalFail(w *env.Writer, args *op.GoalFailArgs) (*record.GoalChange, error) {
	return end(w, args.Goal, vocab.GoalStatusFailed,
		record.GoalEnding{Summary: args.Summary, ReasonCode: args.ReasonCode, EvidenceRefs: args.EvidenceRef})
}

func end(w *env.Writer, id string, status vocab.GoalStatus, ending record.GoalEnding) (*record.GoalChange, error) {
	return change(w, id, func(g *record.Goal) error {
		if g.Status == status && g.Ending != nil && g.Ending.Summary == ending.Summary && g.Ending.ReasonCode == ending.ReasonCode {
			return store.Repeated
		}
		g.Status, g.Ending = status, &ending
		return nil
	})
}

// change applies one mutation under the goal's lock. A goal that has ended takes none, but
// still recognises a retry of one that it took before.
func change(w *env.Writer, id string, decide func(*record.Goal) error) (*record.GoalChange, error) {
	g, replayed, err := registry.Goals.Update(w.Store, id, w.Guard, func(g *record.Goal) error {
		closed := requireOpen(g)
		err := decide(g)
		if closed != nil && !errors.Is(err, store.Repeated) {
			return closed
		}
		if err != nil {
			return err
		}
		g.UpdatedAt = w.Stamp()
		return settle(w.Store, g)
	})
	if err != nil {
		return nil, err
	}
	return answer(&w.Reader, g, replayed), nil
}

func answer(r *env.Reader, g *record.Goal, replayed bool) *record.GoalChange {
	gate := assess(r, g).completionGate()
	return &record.GoalChange{
		Goal: *g, CompletionGate: gate, Applied: true, Replayed: replayed,
		Completed: g.Status == vocab.GoalStatusComplete && gate.Ready,
	}
}

// Ended reports whether a goal in that status takes no more work.
func Ended(status vocab.GoalStatus) bool {
	return status != vocab.GoalStatusActive && status != vocab.GoalStatusBlocked
}

func requireOpen(g *record.Goal) error {
	if Ended(g.Status) {
		return fmt.Errorf("goal %s has ended as %s; start another with `omh goal create`", g.GoalID, g.Status)
	}
	return nil
}

// itemID names a checkpoint or blocker after the mutation that made it, so that the ledger
// can recognise a retry however long ago the store forgot that mutation.
func itemID(mutationID string) string {
	if mutationID == "" || record.ID.Accepts(mutationID) {
		return mutationID
	}
	return codec.Handle(mutationID)
}

func repeated(id string, sameWork bool) error {
	if sameWork {
		return store.Repeated
	}
	return fmt.Errorf("%w: the id %s was used for other work; give new work a new mutation id", store.ErrConflicting, codec.Quote(id))
}

func union(list, more []string) []string {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
