package runs

import (
	"omh/generated/policy"
	"omh/generated/vocab"
	"omh/runtime/core/capabilities"
	"omh/runtime/core/runs/claims"
	"omh/runtime/host/git"
	"omh/runtime/kit/env"
)

// noteCapabilities adds what a run showed of its executor to that executor's snapshot. A run counts
// only once its work is complete and omh or the host has seen its checks pass.
func noteCapabilities(w *env.Writer, e claims.Evidence) error {
	status := claims.Status(e)
	executor := policy.ExecutorsRow(vocab.Executor(status.Prepared.ExecutorTarget))
	if executor == nil || !status.Verification.Satisfied || !claims.IsVerified(status) {
		return nil
	}
	seen := capabilities.Sighting{Executor: executor.Profile, Ref: "run:" + e.RunID, Capabilities: shownBy(e)}
	if executor.WorkOwnerMode == vocab.WorkOwnerModeRuntimeHandoff {
		seen.Skills = []string{status.Prepared.Workflow}
	}
	return capabilities.Note(w, seen)
}

// shownBy lists the capabilities that a journal shows in use.
func shownBy(e claims.Evidence) (shown []vocab.ExecutorCapability) {
	working := map[string]bool{}
	for _, o := range e.Events {
		switch {
		case claims.IsResult(o) && o.WorkerRef == "":
			clear(working)
		case claims.IsResult(o):
			delete(working, o.WorkerRef)
		case o.Event == vocab.JournalEventExecutorDispatchObserved && o.WorkerRef != "":
			working[o.WorkerRef] = true
		case o.Event == vocab.JournalEventExecutorDispatchObserved && o.Basis == vocab.BasisMeasured:
			shown = append(shown, vocab.ExecutorCapabilityBackgroundWork) // omh started it, with nobody attached
		case o.Tree != nil && !e.IsForeign(o) && isLinkedWorktree(o.Tree.Root):
			shown = append(shown, vocab.ExecutorCapabilityWorktreeIsolation)
		}
		if len(working) > 1 {
			shown = append(shown, vocab.ExecutorCapabilityParallelAgents)
		}
	}
	return shown
}

func isLinkedWorktree(root string) bool {
	repo, err := git.Discover(root)
	return err == nil && repo.GitDir != repo.CommonDir
}
