package handoff

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/bindings"
	"omh/runtime/core/gate"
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
			WorkspaceRef: b.WorkspaceRef, BranchRef: b.BranchRef, HandoffRef: b.HandoffRef, Owner: b.Owner, RecordedAt: b.RecordedAt, Stale: bindings.Stale(b, r.Now),
		}
		for _, kind := range vocab.TargetTypeValues {
			if h, err := gate.Handoffs(kind).Get(r.Home, b.HandoffRef); err == nil && bindings.Ref(r, h.Delegation.Workspace) == b.WorkspaceRef {
				row.Path = h.Delegation.Workspace
			}
		}
		list.Records = append(list.Records, row)
	}
	return list, nil
}

// WorktreeBind implements op.CodingHandler.
func (Area) WorktreeBind(w *env.Writer, args *op.WorktreeBindArgs) (*record.WorkspaceRecipe, error) {
	executor, err := chosenExecutor(args.Executor)
	if err != nil {
		return nil, err
	}
	workspace, err := workspaceOf(&w.Reader, args.Path)
	if err != nil {
		return nil, err
	}
	recipe := &record.WorkspaceRecipe{Outcome: vocab.BindingOutcomeUnbound, Executor: executor.Profile, Launch: record.WorkspaceLaunch{Cwd: workspace, PromptRef: args.PromptRef}}
	recipe.Launch.ObserveArgv = []string{
		"omh", "runtime", "observe", "--event", string(vocab.RungWorktreeCreation),
		"--runtime-profile", string(cmp.Or(args.RuntimeProfile, executor.Profile)), "--evidence-ref", bindings.Ref(&w.Reader, workspace),
	}
	if len(executor.Launch) > 0 {
		recipe.Launch.ArgvTemplate = append([]string{executor.Program}, executor.Launch...)
	}
	if args.Run == "" && args.Session == "" {
		return recipe, gate.Vacant(&w.Reader, workspace, "")
	}
	t, err := existing(&w.Reader, args.EvidenceTarget)
	if err != nil {
		return nil, err
	}
	var verdict *record.BindingVerdict
	if handoffs := gate.Handoffs(t.Type); handoffs.Has(w.Home, t.ID) {
		_, _, err = handoffs.Update(w.Store, t.ID, store.Guard{}, func(h *record.StoredHandoff) (err error) {
			if err = move(&h.PreparedCoding, executor.Profile, workspace); err == nil {
				verdict, err = gate.Reserve(w, workspace, t.ID, executor.Profile)
			}
			return err
		})
	} else {
		verdict, err = gate.Reserve(w, workspace, t.ID, executor.Profile)
	}
	if err != nil {
		return nil, err
	}
	recipe.Outcome, recipe.Binding = verdict.Outcome, verdict.Binding
	return recipe, nil
}

// move makes a folder the workspace of prepared work.
func move(p *record.PreparedCoding, executor vocab.Executor, workspace string) error {
	if p.SelectedExecutorProfile != executor {
		return fmt.Errorf("this handoff is for %[1]s; pass --executor %[1]s", p.SelectedExecutorProfile)
	}
	if outside := gate.Outside(workspace, p.Delegation.TargetPaths); len(outside) > 0 {
		return fmt.Errorf("a link leads %s out of that workspace; choose another", outside[0])
	}
	p.Delegation.Workspace, p.Delegation.WorkspaceNamed, p.IsolationPlan.WorkspaceBound = workspace, true, true
	if h := gate.Handoff(p); h != nil {
		h.IsolationPlan = p.IsolationPlan
	}
	return nil
}

// WorktreeRelease implements op.CodingHandler.
func (Area) WorktreeRelease(w *env.Writer, args *op.WorktreeReleaseArgs) (*record.BindingVerdict, error) {
	if (args.Path == "") == (args.WorkspaceRef == "") {
		return nil, errors.New("one workspace is needed; give --path or --workspace-ref, not both")
	}
	verdict, err := bindings.Release(w, cmp.Or(args.WorkspaceRef, bindings.Ref(&w.Reader, args.Path)), vocab.ReleaseConditionExplicitSafeRelease, "", "")
	if err == nil && verdict.Outcome == vocab.BindingOutcomeUnbound {
		return nil, errors.New("nothing holds that workspace; `omh worktree list` shows those that are held")
	}
	return verdict, err
}
