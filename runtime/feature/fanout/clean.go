package fanout

import (
	"errors"
	"fmt"
	"slices"

	"omh/generated/op"
	"omh/generated/record"
	"omh/runtime/core/bindings"
	"omh/runtime/host/git"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
)

// CodingFanoutClean implements op.FanoutHandler.
func (Area) CodingFanoutClean(w *env.Writer, args *op.CodingFanoutCleanArgs) (*record.FanoutCleanup, error) {
	f, err := open(&w.Reader, args.FanoutID)
	if err != nil {
		return nil, err
	}
	release, err := f.hold(w.Context)
	if err != nil {
		return nil, err
	}
	defer release()
	cleanup, allRemoved := &record.FanoutCleanup{FanoutID: f.FanoutID}, true
	s, err := f.read(&w.Reader)
	if err != nil || s.Repository == "" {
		return cleanup, err
	}
	repo, err := git.Discover(s.Repository)
	if err != nil {
		return nil, fmt.Errorf("%w; put the repository back, or delete %s yourself", err, f.dir)
	}
	for _, subject := range append(slices.Clone(f.MergePlan.MergeOrder), gateName) { // A crash may have left one.
		if err := repo.DiscardCheckout(w.Context, f.checkoutPath(subject)); err != nil {
			return nil, err
		}
	}
	for i, u := range f.project(&w.Reader, s, false).Units {
		for _, worktree := range s.Units[i].Worktrees {
			why := errors.New("the unit is undecided")
			if u.Decision != "" {
				why = remove(w, repo, worktree, u.RunRef)
				allRemoved = allRemoved && why == nil
			}
			if why == nil {
				cleanup.Removed = append(cleanup.Removed, worktree.Path)
			} else {
				cleanup.Kept = append(cleanup.Kept, record.KeptWorktree{UnitID: u.UnitID, Path: worktree.Path, Why: why.Error()})
			}
		}
	}
	err = f.change(w, func(s *record.FanoutState) error {
		for i := range s.Units {
			u := &s.Units[i]
			u.Worktrees = slices.DeleteFunc(u.Worktrees, func(w record.UnitWorktree) bool { return slices.Contains(cleanup.Removed, w.Path) })
			if slices.Contains(cleanup.Removed, u.Worktree) {
				u.Worktree = ""
			}
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("%w; %w, and running it again will finish it", err, env.ErrPartWay)
	}
	return cleanup, env.Verdict(allRemoved)
}

func remove(w *env.Writer, repo git.Repo, stored record.UnitWorktree, run string) (err error) {
	worktree := worktreeOf(stored)
	if stored.GitDir == "" && disk.Exists(stored.Path) {
		// No executor has been in it, so it can be asked where its git directory is.
		if worktree, err = repo.AddWorktree(w.Context, stored.Path, stored.Branch, stored.Branch); err != nil {
			return err
		}
	}
	if err := repo.RemoveWorktree(w.Context, worktree); err != nil {
		return err
	}
	return bindings.ReleaseHeldBy(w, run)
}
