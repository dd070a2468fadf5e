package goal

import (
	"fmt"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// AddCheckpoint appends c to g, and stores nothing. A checkpoint that comes with an id is recognised when it is
// sent again, however long afterwards: the error is then store.Repeated.
func AddCheckpoint(r *env.Reader, g *record.Goal, c *record.GoalCheckpoint) error {
	ids, err := criterionIDs(g, c.CriteriaRefs)
	if err != nil {
		return err
	}
	c.CriteriaRefs = ids
	if c.CheckpointID == "" {
		c.CheckpointID = fmt.Sprintf("checkpoint-%d-%s", g.CheckpointCount+1, codec.Digest(r.Now.String())[:6])
	} else if err := requireNew(r.Home, g, c); err != nil {
		return err
	}
	if err := linkRun(r.Home, g, c); err != nil {
		return err
	}
	c.CreatedAt = r.Stamp()
	g.Checkpoints = append(g.Checkpoints, *c)
	g.CurrentCheckpoint = c.CheckpointID
	g.CheckpointCount++
	return nil
}

// criterionIDs returns the goal's own spelling of the ids that a caller gave.
func criterionIDs(g *record.Goal, given []string) (ids []string, err error) {
	var known []string
	for _, c := range g.AcceptanceCriteria {
		known = append(known, c.ID)
	}
	for _, id := range given {
		i := slices.IndexFunc(known, func(other string) bool { return strings.EqualFold(other, id) })
		if i < 0 {
			return nil, fmt.Errorf("goal %s has no criterion %s; give one of the ids %s",
				g.GoalID, codec.Quote(id), strings.Join(known, ", "))
		}
		ids = Union(ids, known[i])
	}
	return ids, nil
}

// requireNew looks for an earlier checkpoint with c's id, in the goal and in its archive.
func requireNew(home store.Reader, g *record.Goal, c *record.GoalCheckpoint) error {
	candidates, faults := registry.GoalArchives.Mentioning(home, g.GoalID, c.CheckpointID)
	for i := range g.Checkpoints {
		candidates = append(candidates, &g.Checkpoints[i])
	}
	for _, old := range candidates {
		if old.CheckpointID == c.CheckpointID {
			return Repeated(c.CheckpointID, sameWork(old, c))
		}
	}
	return store.Unreadable(faults)
}

func sameWork(a, b *record.GoalCheckpoint) bool {
	return a.Summary == b.Summary && a.Status == b.Status &&
		a.NotesSummary == b.NotesSummary && a.LinkedRuntimeRunID == b.LinkedRuntimeRunID &&
		slices.Equal(a.CriteriaRefs, b.CriteriaRefs) && slices.Equal(a.EvidenceRefs, b.EvidenceRefs)
}

// Repeated answers an id that is in use: it is a retry if the work is the same, and a conflict if not.
func Repeated(id string, sameWork bool) error {
	if sameWork {
		return store.Repeated
	}
	return fmt.Errorf("%w: the id %s was used for other work; give new work a new mutation id",
		store.ErrConflicting, codec.Quote(id))
}

// linkRun makes a checkpoint's run a gate of the goal. A failed checkpoint takes its run off instead, or one
// bad attempt would hold the goal up for ever.
func linkRun(home store.Reader, g *record.Goal, c *record.GoalCheckpoint) error {
	run := c.LinkedRuntimeRunID
	if run == "" {
		return nil
	}
	if !slices.Contains(g.LinkedRuntimeRuns, run) {
		if err := requireRuns(home, run); err != nil {
			return err
		}
	}
	if c.Status == vocab.CheckpointStatusFailed {
		g.LinkedRuntimeRuns = slices.DeleteFunc(g.LinkedRuntimeRuns, func(id string) bool { return id == run })
	} else {
		g.LinkedRuntimeRuns = Union(g.LinkedRuntimeRuns, run)
	}
	return nil
}

// prepareToStore writes down what the checkpoints say of each criterion. It also moves old checkpoints that
// decide nothing to the archive, so that no command's cost grows with a goal's history. The archive is written
// first: a crash can repeat a line there, but cannot lose one.
func prepareToStore(w store.Writer, g *record.Goal) error {
	deciding := map[*record.GoalCheckpoint]bool{}
	for i := range g.AcceptanceCriteria {
		criterion := &g.AcceptanceCriteria[i]
		e := evidenceFor(g, criterion.ID)
		deciding[e.measured], deciding[e.latest] = true, true
		status, by := e.status(alwaysCurrent)
		criterion.Status, criterion.EvidenceRefs = status, nil
		if by != nil {
			criterion.EvidenceRefs = by.EvidenceRefs
		}
	}
	var kept []record.GoalCheckpoint
	var old []*record.GoalCheckpoint
	for i := range g.Checkpoints {
		c := &g.Checkpoints[i]
		if deciding[c] || i >= len(g.Checkpoints)-policy.GoalCheckpointsShown {
			kept = append(kept, *c)
		} else {
			old = append(old, c)
		}
	}
	if len(old) < policy.GoalCheckpointsShown { // archive in batches, so that most writes touch one file
		return nil
	}
	g.Checkpoints = kept
	return registry.GoalArchives.Append(w, g.GoalID, old...)
}
