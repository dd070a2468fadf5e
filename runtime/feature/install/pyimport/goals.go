package pyimport

import (
	"errors"
	"path/filepath"

	"omh/generated/record"
	"omh/runtime/core/goal"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// readGoals relies on a goal ledger having kept its keys. Runs are not imported, so the links to them go.
func (old *Old) readGoals() {
	for _, path := range filesIn(old.dir, "goals/*/goal.json") {
		g := &record.Goal{}
		codec.SetDefaults(g)
		err := read(path, g)
		if err == nil {
			err = codec.Scrub(g)
		}
		if err != nil {
			old.leave("the goal %s: %v", filepath.Base(filepath.Dir(path)), err)
			continue
		}
		if len(g.LinkedRuntimeRuns) > 0 {
			old.leave("the links from the goal %s to %d run(s)", g.GoalID, len(g.LinkedRuntimeRuns))
		}
		g.LinkedRuntimeRuns, g.AppliedMutations = nil, nil
		old.goals = append(old.goals, g)
	}
}

func (old *Old) importGoals(w *env.Writer) error {
	for _, g := range old.goals {
		if err := goal.Import(w.Store, g); err != nil && !errors.Is(err, store.ErrExists) {
			return err
		}
	}
	return nil
}
