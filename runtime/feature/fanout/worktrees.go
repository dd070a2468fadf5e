package fanout

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/bindings"
	"omh/runtime/host/git"
	"omh/runtime/kit/disk"
)

// newAttempt names a worktree that no executor has touched, and the commit that it starts from.
// The worktree is on record before it exists, so that none is ever forgotten.
func (t *turn) newAttempt(inputs []string) error {
	start, err := t.startingPoint(inputs)
	if err != nil {
		return err
	}
	name := t.terms.UnitID
	branch := branchOf(t.FanoutContract, name)
	var setAside string
	if t.unit.Attempt > 0 {
		name += fmt.Sprintf("+%d", t.unit.Attempt+1)
		if err := bindings.ReleaseHeldBy(t.w, t.terms.RunRef); err != nil {
			return err
		}
		// The unit's branch is always its latest attempt.
		if setAside, err = t.repo.SetBranchAside(t.w.Context, branch); err != nil {
			return err
		}
	}
	return t.update(func(u *record.UnitState) error {
		if u.Phase != vocab.UnitPhaseWaiting {
			return errWithdrawn
		}
		for i, earlier := range u.Worktrees {
			if earlier.Branch == branch {
				u.Worktrees[i].Branch = cmp.Or(setAside, branch)
			}
		}
		u.Attempt++
		u.Worktree = t.worktreePath(name)
		u.Branch = branch
		u.BaseCommit = start.Commit
		u.BuiltOn = inputs
		u.Onto = start.Onto
		u.Conflicts = start.Conflicts
		u.Worktrees = append(u.Worktrees, record.UnitWorktree{Path: u.Worktree, Branch: branch})
		return nil
	})
}

// startingPoint merges the work that a unit builds on. A goal's executor is asked to resolve the conflicts.
func (t *turn) startingPoint(inputs []string) (start record.MeasuredWork, err error) {
	if t.terms.FollowUp {
		return t.combineAll(inputs)
	}
	commit, conflicts, err := t.repo.Combine(t.w.Context, t.base, inputs...)
	if err == nil && len(conflicts) > 0 && !t.ofGoal() {
		err = &git.ConflictError{Paths: conflicts}
	}
	return record.MeasuredWork{Commit: commit, Conflicts: conflicts}, err
}

// openWorktree makes the unit's worktree, unless it is there from an earlier round.
func (t *turn) openWorktree() (git.Worktree, error) {
	t.findExtrasEarly()
	worktree := t.worktree()
	if worktree.GitDir == "" || !disk.IsDir(worktree.Path) {
		if err := t.repo.ForgetWorktrees(worktree.Path); err != nil { // Its folder may have been deleted.
			return worktree, err
		}
		start := t.unit.BaseCommit
		if worktree.GitDir != "" { // Its branch holds the rounds so far.
			start = cmp.Or(targetTip(t.w.Context, t.repo, worktree.Branch), start)
		}
		var err error
		if worktree, err = t.repo.AddWorktree(t.w.Context, worktree.Path, worktree.Branch, start); err != nil {
			return worktree, err
		}
	}
	extras, err := t.extras()
	if err != nil {
		return worktree, err
	}
	return worktree, extras.copyTo(t.w.Context, worktree.Path, t.stagingDir())
}

// renewPackages gives the unit's worktree the packages that the user has now.
func (t *turn) renewPackages() error {
	extras, err := t.extras()
	if err != nil {
		return err
	}
	dir := t.worktree().Path
	for _, name := range extras.packages {
		// A link that the unit made must not lead to a folder outside.
		if folder := filepath.Join(dir, name); disk.Within(filepath.Dir(folder), dir) {
			err = errors.Join(err, t.discard(folder))
		}
	}
	return errors.Join(err, extras.copyTo(t.w.Context, dir, t.stagingDir()))
}

// worktree returns that of the unit's latest attempt.
func (t *turn) worktree() git.Worktree { return worktreeOf(t.unit.Worktrees[len(t.unit.Worktrees)-1]) }

func worktreeOf(w record.UnitWorktree) git.Worktree {
	return git.Worktree{Path: w.Path, GitDir: w.GitDir, Branch: w.Branch}
}
