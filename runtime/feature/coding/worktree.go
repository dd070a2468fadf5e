package coding

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/bindings"
	"omh/runtime/core/gate"
	"omh/runtime/core/handoff"
	"omh/runtime/core/runs"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// WorktreeList implements op.CodingHandler.
func (Area) WorktreeList(r *env.Reader, args *op.WorktreeListArgs) (*record.HeldWorkspaces, error) {
	held, err := bindings.Held(r.Home)
	if err != nil {
		return nil, err
	}
	list := &record.HeldWorkspaces{Omitted: max(0, len(held)-args.Limit)}
	for _, b := range slices.Backward(held[list.Omitted:]) {
		row := record.HeldWorkspace{
			WorkspaceRef: b.WorkspaceRef, BranchRef: b.BranchRef, HandoffRef: b.HandoffRef,
			Owner: b.Owner, RecordedAt: b.RecordedAt, Stale: bindings.Stale(b, r.Now),
		}
		if run, err := registry.Runs.Get(r.Home, b.HandoffRef); err == nil {
			if path := runs.Workspace(r.Home, run); path != "" && bindings.Ref(r, path) == b.WorkspaceRef {
				row.Path = path
			}
		}
		list.Records = append(list.Records, row)
	}
	return list, nil
}

// WorktreeBind implements op.CodingHandler.
func (Area) WorktreeBind(w *env.Writer, args *op.WorktreeBindArgs) (*record.WorkspaceRecipe, error) {
	executor, err := handoff.Named(args.Executor)
	if err != nil {
		return nil, err
	}
	folder, err := handoff.WorkspaceOf(&w.Reader, args.Path)
	if err != nil {
		return nil, err
	}
	recipe := &record.WorkspaceRecipe{Outcome: vocab.BindingOutcomeUnbound, Executor: executor.Profile}
	recipe.Launch = record.WorkspaceLaunch{Cwd: folder, PromptRef: args.PromptRef, ObserveArgv: []string{
		"omh", "runtime", "observe", "--event", string(vocab.RuntimeEventWorktreeCreation),
		"--runtime-profile", string(cmp.Or(args.RuntimeProfile, executor.Profile)),
		"--evidence-ref", bindings.Ref(&w.Reader, folder),
	}}
	if len(executor.Launch) > 0 {
		recipe.Launch.ArgvTemplate = append([]string{executor.Program}, executor.Launch...)
	}
	if args.Run == "" && args.Session == "" {
		return recipe, gate.Vacant(&w.Reader, folder, "")
	}
	runID, err := runs.Resolve(w.Home, args.Run, args.Session)
	if err != nil {
		return nil, err
	}
	reserved, err := moveRun(w, runID, executor.Profile, folder)
	if err != nil {
		return nil, err
	}
	recipe.Outcome, recipe.Binding = reserved.Outcome, reserved.Binding
	return recipe, nil
}

// moveRun makes a folder the workspace of a run, and reserves it.
func moveRun(w *env.Writer, id string, executor vocab.Executor, folder string) (*record.BindingVerdict, error) {
	var reserved *record.BindingVerdict
	reserve := func() (err error) {
		reserved, err = gate.Reserve(w, folder, id, executor)
		return err
	}
	if !registry.RunHandoffs.Has(w.Home, id) {
		_, _, err := registry.Runs.Update(w.Store, id, store.Guard{}, func(run *record.Run) error {
			run.Workspace = folder
			return reserve()
		})
		return reserved, err
	}
	_, _, err := registry.RunHandoffs.Update(w.Store, id, store.Guard{}, func(stored *record.StoredHandoff) error {
		if err := moveHandoff(&stored.PreparedCoding, executor, folder); err != nil {
			return err
		}
		return reserve()
	})
	return reserved, err
}

func moveHandoff(p *record.PreparedCoding, executor vocab.Executor, folder string) error {
	if p.SelectedExecutorProfile != executor {
		return fmt.Errorf("this handoff is for %[1]s; pass --executor %[1]s", p.SelectedExecutorProfile)
	}
	if outside := gate.Outside(folder, p.Delegation.TargetPaths); len(outside) > 0 {
		return fmt.Errorf("a link leads %s out of that workspace; choose another", outside[0])
	}
	p.Delegation.Workspace, p.Delegation.WorkspaceNamed = folder, true
	p.IsolationPlan.WorkspaceBound = true
	if h := gate.Handoff(p); h != nil {
		h.IsolationPlan = p.IsolationPlan
	}
	return nil
}

// WorktreeRelease implements op.CodingHandler.
func (Area) WorktreeRelease(w *env.Writer, args *op.WorktreeReleaseArgs) (*record.BindingVerdict, error) {
	released, err := bindings.Release(w, cmp.Or(args.WorkspaceRef, bindings.Ref(&w.Reader, args.Path)))
	if err == nil && released.Outcome == vocab.BindingOutcomeUnbound {
		return nil, errors.New("nothing holds that workspace; `omh worktree list` shows those that are held")
	}
	return released, err
}
