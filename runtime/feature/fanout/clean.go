package fanout

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/core/bindings"
	"omh/runtime/core/goal"
	"omh/runtime/host/git"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
)

var errUndecided = errors.New("the unit is undecided")

// CodingFanoutClean implements op.FanoutHandler.
func (Area) CodingFanoutClean(w *env.Writer, args *op.CodingFanoutCleanArgs) (*record.FanoutCleanup, error) {
	f, err := open(&w.Reader, args.FanoutID)
	if err != nil {
		return nil, err
	}
	if g, err := goal.Get(&w.Reader, f.GoalID); f.ofGoal() && err == nil && isUnlanded(g, f) {
		return nil, fmt.Errorf("goal %s is open, and needs these worktrees; land it, or end it with `omh goal cancel`",
			g.GoalID)
	}
	cleanup, err := f.clean(w, policy.FanoutLockWait)
	if err != nil {
		return nil, err
	}
	hadToKeep := func(kept record.KeptWorktree) bool { return kept.Why != errUndecided.Error() }
	return cleanup, env.Verdict(!slices.ContainsFunc(cleanup.Kept, hadToKeep))
}

// clean removes the worktrees that are no longer needed. It waits so long for another command to let the fanout go.
func (f *fanout) clean(w *env.Writer, patience time.Duration) (*record.FanoutCleanup, error) {
	release, err := f.hold(w.Context, patience)
	if err != nil {
		return nil, err
	}
	defer release()
	s, err := f.read(&w.Reader)
	if err != nil || s.Repository == "" {
		return &record.FanoutCleanup{FanoutID: f.FanoutID}, err
	}
	repo, err := git.Discover(s.Repository)
	if err != nil {
		return nil, fmt.Errorf("%w; put the repository back, or delete %s yourself", err, f.dir)
	}
	var undecided []string
	for _, u := range f.assess(&w.Reader, s, false).Units {
		if u.Decision == "" && !f.ofGoal() {
			undecided = append(undecided, u.UnitID)
		}
	}
	return f.removeWorktrees(w, repo, undecided)
}

func keptNotes(cleanup *record.FanoutCleanup) (notes []string) {
	for _, kept := range cleanup.Kept {
		notes = append(notes, fmt.Sprintf("The worktree %s is kept: %s.", kept.Path, kept.Why))
	}
	return notes
}

func isUnlanded(g *record.Goal, f *fanout) bool {
	return !goal.Ended(g.Status) && fanoutIDOf(g) == f.FanoutID
}

// removeWorktrees removes a fanout's checkouts, and each worktree that holds no unsaved work,
// but for those of the undecided units. The branches stay.
func (f *fanout) removeWorktrees(w *env.Writer, repo git.Repo, undecided []string) (*record.FanoutCleanup, error) {
	s, err := f.read(&w.Reader)
	if err != nil {
		return nil, err
	}
	defer f.emptyStaging()
	checkouts, _ := os.ReadDir(f.checkoutsDir()) // There is no such folder before the first check.
	for _, entry := range checkouts {
		if err := f.discard(f.checkoutPath(entry.Name())); err != nil {
			return nil, err
		}
	}
	if err := repo.ForgetWorktrees(f.checkoutsDir()); err != nil {
		return nil, err
	}
	cleanup := &record.FanoutCleanup{FanoutID: f.FanoutID}
	for _, u := range slices.Concat(s.Units, s.DroppedUnits) {
		for _, worktree := range u.Worktrees {
			why := errUndecided
			if !slices.Contains(undecided, u.UnitID) {
				why = f.removeWorktree(w, repo, worktree, runOf(f.FanoutContract, u.UnitID))
			}
			if why == nil {
				cleanup.Removed = append(cleanup.Removed, worktree.Path)
				continue
			}
			kept := record.KeptWorktree{UnitID: u.UnitID, Path: worktree.Path, Why: why.Error()}
			cleanup.Kept = append(cleanup.Kept, kept)
		}
	}
	err = f.change(w, func(s *record.FanoutState) error {
		forgetWorktrees(s.Units, cleanup.Removed)
		forgetWorktrees(s.DroppedUnits, cleanup.Removed)
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("%w; %w, and running it again will finish it", err, env.ErrPartWay)
	}
	return cleanup, nil
}

func forgetWorktrees(units []record.UnitState, removed []string) {
	isRemoved := func(w record.UnitWorktree) bool { return slices.Contains(removed, w.Path) }
	for i := range units {
		u := &units[i]
		u.Worktrees = slices.DeleteFunc(u.Worktrees, isRemoved)
		if slices.Contains(removed, u.Worktree) {
			u.Worktree = ""
		}
	}
}

func (f *fanout) removeWorktree(w *env.Writer, repo git.Repo, stored record.UnitWorktree, run string) (err error) {
	worktree := worktreeOf(stored)
	switch {
	case !disk.Taken(stored.Path):
		err = repo.ForgetWorktrees(stored.Path)
	case stored.GitDir == "": // No executor has been in it, so it can be asked where its git directory is.
		if worktree, err = repo.AddWorktree(w.Context, stored.Path, stored.Branch, stored.Branch); err != nil {
			return err
		}
		fallthrough
	default:
		err = worktree.Remove(w.Context, f.discard)
	}
	if err != nil {
		return err
	}
	return bindings.ReleaseHeldBy(w, run)
}
