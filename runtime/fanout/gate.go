package fanout

import (
	"context"
	"errors"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/disk"
	"omh/runtime/git"
)

// runGate merges the wanted work on a scratch branch, and runs the base commit's checks on it.
func (d *dispatch) runGate() error {
	status, err := d.status(&d.w.Reader, true)
	if err != nil {
		return err
	}
	gate := unmeasured()
	if err := d.checkMerged(&gate, status); err != nil {
		b := blockageOf(err)
		conclude(&gate, vocab.TerminalResultBlocked, b.reason, b.detail)
	}
	return d.change(d.w, func(s *record.FanoutState) error {
		s.FinalGate = &gate
		return nil
	})
}

func (d *dispatch) checkMerged(gate *record.MeasuredWork, status *record.FanoutStatus) (err error) {
	var lacking string
	if gate.BuiltOn, lacking = wantedWork(status); lacking != "" {
		return &blockage{vocab.UnitReasonDependencyNotVerified, "It needs " + lacking + "."}
	}
	checks, err := projectChecks(d.w.Context, d.repo, d.base)
	if err != nil {
		return err
	}
	merged := branchOf(d.FanoutContract, "+all")
	if gate.Commit, err = d.repo.Merge(d.w.Context, merged, d.base, gate.BuiltOn...); err != nil {
		return err
	}
	gate.Result, gate.Branch = vocab.TerminalResultCompleted, merged

	// A fresh checkout, so that no ignored file of a unit helps a check to pass.
	if err := d.dropGate(d.w.Context, d.repo); err != nil {
		return err
	}
	worktree, err := d.addWorktree(d.worktreePath(gateName), branchOf(d.FanoutContract, gateName), gate.Commit)
	if err != nil {
		return err
	}
	defer func() { d.warn(d.dropGate(d.uninterrupted(), d.repo)) }()
	if err := d.runChecks("final gate", gate, worktree.Path, checks, nil); err != nil {
		return &blockage{vocab.UnitReasonNotMeasured, err.Error()}
	}
	return nil
}

// gateName names the throw-away worktree and branch in which the final gate runs.
const gateName = "+gate"

// dropGate removes the gate's worktree. Nothing in it is work: only checks have run there.
func (f *fanout) dropGate(ctx context.Context, repo git.Repo) error {
	path, branch := f.worktreePath(gateName), branchOf(f.FanoutContract, gateName)
	if disk.Exists(path) {
		worktree, err := repo.AddWorktree(ctx, path, branch, branch)
		if err != nil {
			return err
		}
		_, err = repo.CommitWorktree(ctx, worktree, "What the checks left")
		if err := errors.Join(err, repo.RemoveWorktree(ctx, worktree)); err != nil {
			return err
		}
	}
	if tip, err := repo.BranchTip(ctx, branch); tip == "" {
		return err
	}
	return repo.DeleteBranch(ctx, branch)
}
