package gate

import (
	"fmt"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/bindings"
	"omh/runtime/host/git"
	"omh/runtime/kit/env"
)

// Reserve binds a workspace, and the branch checked out in it, to a handoff.
func Reserve(w *env.Writer, workspace, handoff string, owner vocab.Executor) (*record.BindingVerdict, error) {
	request := bindings.Request{Path: workspace, Handoff: handoff, Owner: string(owner)}
	if repo, err := git.Discover(workspace); err == nil {
		head, err := repo.Head(w.Context)
		if err != nil {
			return nil, err
		}
		request.Branch = head.Branch
	}
	verdict, err := bindings.Acquire(w, request)
	switch {
	case err != nil:
		return nil, err
	case verdict.ReasonCode == vocab.BindingRefusalBindingTermsChanged:
		// The holder has switched branch since, as executors do.
		return &record.BindingVerdict{Outcome: vocab.BindingOutcomeAlreadyHeld, Binding: verdict.Binding}, nil
	case verdict.Outcome == vocab.BindingOutcomeRefused:
		return nil, occupied(verdict.Recovery, verdict.Binding)
	}
	return verdict, nil
}

// Vacant refuses a workspace that a handoff other than this one holds.
func Vacant(r *env.Reader, workspace, handoff string) error {
	held, err := bindings.Held(r.Home)
	if err != nil || len(held) == 0 {
		return err
	}
	ref := bindings.Ref(r, workspace)
	for _, b := range held {
		if b.WorkspaceRef == ref && b.HandoffRef != handoff {
			cause := vocab.BindingRefusalWorkspaceAlreadyBound.Meaning()
			remedy := vocab.BindingRecoveryWaitOrUseAnotherWorkspace.Meaning()
			return occupied(fmt.Sprintf("%s (%s); %s", cause, b.HandoffRef, remedy), b)
		}
	}
	return nil
}

func occupied(why string, holder *record.WorkspaceBinding) error {
	return fmt.Errorf("cannot use the workspace. %s. If nothing works there, run "+
		"`omh worktree release --workspace-ref %s`", why, holder.WorkspaceRef)
}
