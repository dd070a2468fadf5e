package goal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
	"omh/runtime/kit/table"
)

// GoalCheckpoint implements op.GoalHandler.
func (Area) GoalCheckpoint(w *env.Writer, args *op.GoalCheckpointArgs) (*record.GoalChange, error) {
	result, err := addCheckpoint(w, args.Goal, record.GoalCheckpoint{
		CheckpointID: itemID(args.MutationID), Status: args.Status, Summary: args.Summary, CriteriaRefs: args.Criterion,
		EvidenceRefs: args.EvidenceRef, NotesSummary: args.NotesSummary, LinkedRuntimeRunID: args.LinkedRuntimeRun,
	})
	if err == nil && args.Status == vocab.CheckpointStatusDone && len(args.Criterion) > 0 && len(args.EvidenceRef) == 0 {
		result.Note = "without --evidence-ref this checkpoint satisfies no criterion"
	}
	return result, err
}

func addCheckpoint(w *env.Writer, goalID string, c record.GoalCheckpoint) (*record.GoalChange, error) {
	result, err := change(w, goalID, func(g *record.Goal) (err error) {
		if c.CriteriaRefs, err = criterionIDs(g, c.CriteriaRefs); err != nil {
			return err
		}
		if c.CheckpointID == "" {
			c.CheckpointID = fmt.Sprintf("checkpoint-%d-%s", g.CheckpointCount+1, codec.Digest(w.Now.String())[:6])
		} else if err := requireNew(w.Home, g, c); err != nil {
			return err
		}
		if err := link(w.Home, g, c); err != nil {
			return err
		}
		c.CreatedAt = w.Stamp()
		g.Checkpoints, g.CurrentCheckpoint = append(g.Checkpoints, c), c.CheckpointID
		g.CheckpointCount++
		return nil
	})
	if err == nil {
		result.ItemID = c.CheckpointID
	}
	return result, err
}

// criterionIDs returns the ledger's own spelling of the ids that a caller gave.
func criterionIDs(g *record.Goal, given []string) (ids []string, err error) {
	for _, id := range given {
		criterion, known := table.Named(g.AcceptanceCriteria, id, func(c record.GoalCriterion) string { return c.ID })
		if criterion == nil {
			return nil, fmt.Errorf("goal %s has no criterion %s; give one of the ids %s", g.GoalID, codec.Quote(id), strings.Join(known, ", "))
		}
		ids = union(ids, []string{criterion.ID})
	}
	return ids, nil
}

// requireNew looks for an earlier checkpoint with c's id, in the ledger and in its archive.
func requireNew(home store.Reader, g *record.Goal, c record.GoalCheckpoint) error {
	candidates, faults := registry.GoalArchives.Mentioning(home, g.GoalID, c.CheckpointID)
	for i := range g.Checkpoints {
		candidates = append(candidates, &g.Checkpoints[i])
	}
	for _, old := range candidates {
		if old.CheckpointID == c.CheckpointID {
			return repeated(c.CheckpointID, old.Summary == c.Summary && old.Status == c.Status &&
				old.NotesSummary == c.NotesSummary && old.LinkedRuntimeRunID == c.LinkedRuntimeRunID &&
				slices.Equal(old.CriteriaRefs, c.CriteriaRefs) && slices.Equal(old.EvidenceRefs, c.EvidenceRefs))
		}
	}
	return store.Unreadable(faults)
}

// link makes a checkpoint's run a gate of the goal. A failed checkpoint writes its run off,
// or one bad attempt would bar the goal for ever.
func link(home store.Reader, g *record.Goal, c record.GoalCheckpoint) error {
	run := c.LinkedRuntimeRunID
	at := slices.Index(g.LinkedRuntimeRuns, run)
	switch failed := c.Status == vocab.CheckpointStatusFailed; {
	case at >= 0 && failed:
		g.LinkedRuntimeRuns = slices.Delete(g.LinkedRuntimeRuns, at, at+1)
	case at < 0 && run != "":
		if !failed {
			g.LinkedRuntimeRuns = append(g.LinkedRuntimeRuns, run)
		}
		return requireRuns(home, run)
	}
	return nil
}

// settle readies a goal for storing. It writes down what the checkpoints say of each criterion,
// and moves the old ones that decide nothing to the archive, so that no command's cost grows
// with a goal's history. The archive is written first: a crash can repeat a line there, but
// cannot lose one.
func settle(w store.Writer, g *record.Goal) error {
	deciding := map[*record.GoalCheckpoint]bool{}
	for i := range g.AcceptanceCriteria {
		criterion := &g.AcceptanceCriteria[i]
		e := evidenceFor(g, criterion.ID)
		deciding[e.measured], deciding[e.latest] = true, true
		status, by := e.verdict(func(*record.GoalMeasurement) bool { return true })
		criterion.Status, criterion.EvidenceRefs = status, cmp.Or(by, &record.GoalCheckpoint{}).EvidenceRefs
	}
	var kept []record.GoalCheckpoint
	var old []*record.GoalCheckpoint
	for i := range g.Checkpoints {
		if c := &g.Checkpoints[i]; deciding[c] || i >= len(g.Checkpoints)-policy.GoalCheckpointsShown {
			kept = append(kept, *c)
		} else {
			old = append(old, c)
		}
	}
	if len(old) < policy.GoalCheckpointsShown { // in batches, so that most writes touch one file
		return nil
	}
	g.Checkpoints = kept
	return registry.GoalArchives.Append(w, g.GoalID, old...)
}
