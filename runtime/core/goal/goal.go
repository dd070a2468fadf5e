// Package goal owns goals. A goal is one piece of work: it belongs to a repository, and holds its plan,
// its criteria, its branch, and the checkpoints and blockers on the way.
//
// Whether a goal is done is worked out from its checkpoints each time (see Assess), so editing a status
// in its file completes nothing.
package goal

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// HowToStart ends the advice to start a goal.
const HowToStart = "`omh goal run \"<request>\"`, or with `omh goal create` for work that omh only tracks"

// Get reads a goal.
func Get(r *env.Reader, id string) (*record.Goal, error) { return registry.Goals.Get(r.Home, id) }

// Title returns the line by which a goal is shown.
func Title(g *record.Goal) string { return cmp.Or(g.Title, g.ObjectiveSummary) }

// Ended reports whether a goal in that status takes no more work.
func Ended(status vocab.GoalStatus) bool {
	return status != vocab.GoalStatusActive && status != vocab.GoalStatusBlocked
}

// RequireOpen refuses a goal that has ended.
func RequireOpen(g *record.Goal) error {
	if Ended(g.Status) {
		return fmt.Errorf("goal %s has ended as %s; start another with %s", g.GoalID, g.Status, HowToStart)
	}
	return nil
}

// Change applies one change under the goal's lock. A goal that has ended takes none, but still recognises
// a retry of one that it took before: apply returns store.Repeated for that.
func Change(w *env.Writer, id string, guard store.Guard, apply func(*record.Goal) error) (*record.Goal, bool, error) {
	g, replayed, err := registry.Goals.Update(w.Store, id, guard, func(g *record.Goal) error {
		closed := RequireOpen(g)
		err := apply(g)
		if closed != nil && !errors.Is(err, store.Repeated) {
			return closed
		}
		if err != nil {
			return err
		}
		g.UpdatedAt = w.Stamp()
		return prepareToStore(w.Store, g)
	})
	if err != nil {
		return nil, false, err
	}
	return g, replayed, updateOpenGoals(w.Store, g)
}

// update is Change for omh's own bookkeeping, which a caller's revision and mutation id are not about.
func update(w *env.Writer, id string, apply func(*record.Goal) error) (*record.Goal, error) {
	g, _, err := Change(w, id, store.Guard{}, apply)
	return g, err
}

// Complete marks g complete if all its gates are passed, and reports whether it did. It stores nothing.
func Complete(r *env.Reader, g *record.Goal, evidenceRefs []string) bool {
	a := Assess(r, g)
	if !a.Ready() {
		return false
	}
	g.Status = vocab.GoalStatusComplete
	g.QualityGates = []record.QualityGate{{Summary: a.Summary(), EvidenceRefs: evidenceRefs, CreatedAt: r.Stamp()}}
	return true
}

// wasCompleted tells a goal that passed its gates from one whose status was edited.
func wasCompleted(g *record.Goal) bool {
	return g.Status == vocab.GoalStatusComplete && len(g.QualityGates) > 0
}

// ActiveBlockers lists the blockers that are not resolved.
func ActiveBlockers(g *record.Goal) (items []record.GoalItem) {
	for _, b := range g.Blockers {
		if b.Status == vocab.BlockerStatusActive {
			items = append(items, record.GoalItem{ID: b.BlockerID, Summary: b.Summary})
		}
	}
	return items
}

// Union appends to list the items that it does not hold yet.
func Union(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
