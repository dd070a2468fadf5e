// Package fanout is the one place where omh starts executors. It runs the units of a goal, each confined in a
// worktree of its own, and measures what each did instead of believing it.
//
// Two sets of commands use the same engine. `omh coding fanout` takes a list of units and leaves every decision
// to its caller. `omh goal run` and `omh goal land` (the files named goal_*) make the units from a plan, give
// failures back to the executor, and bring the result onto the user's branch.
//
// A fanout has a contract (its units), a state (their worktrees, processes and decisions), and for each unit a
// run, whose journal holds the results.
package fanout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/runtime/core/goal"
	"omh/runtime/host/git"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// Area handles the fanout commands, `omh goal run` and `omh goal land`.
type Area struct{}

// A fanout is a recorded contract and the folder that holds all else about it.
type fanout struct {
	*record.FanoutContract
	dir string
	// writing queues this process's changes, which would otherwise poll for the file's lock.
	writing sync.Mutex
}

func open(r *env.Reader, id string) (*fanout, error) {
	c, err := registry.FanoutContracts.Get(r.Home, id)
	if err != nil {
		return nil, err
	}
	f := newFanout(r, c)
	if !inMergeOrder(c) {
		return nil, fmt.Errorf("the units of the contract in %s are not in their merge order; restore the file", f.dir)
	}
	return f, nil
}

func newFanout(r *env.Reader, c *record.FanoutContract) *fanout {
	return &fanout{FanoutContract: c, dir: filepath.Join(registry.FanoutContracts.Dir(r.Home), c.FanoutID)}
}

func inMergeOrder(c *record.FanoutContract) bool {
	var earlier []string
	for _, u := range c.Units {
		if slices.ContainsFunc(u.DependsOn, func(id string) bool { return !slices.Contains(earlier, id) }) {
			return false
		}
		earlier = append(earlier, u.UnitID)
	}
	return slices.Equal(earlier, c.MergePlan.MergeOrder)
}

// ofGoal reports whether `omh goal run` made the fanout.
func (f *fanout) ofGoal() bool { return f.GoalID != "" }

// refuseGoal keeps a command that steers units by hand away from those of a goal.
func (f *fanout) refuseGoal() error {
	if f.ofGoal() {
		return fmt.Errorf("these units belong to a goal; carry on with `omh goal run --goal %s`", f.GoalID)
	}
	return nil
}

// indexes returns where the named units are in the contract.
func (f *fanout) indexes(ids ...string) (indexes []int, err error) {
	for _, id := range ids {
		i := slices.Index(f.MergePlan.MergeOrder, id)
		if i < 0 {
			listing := "; `omh coding fanout status " + f.FanoutID + "` lists them"
			advice := cmp.Or(codec.DidYouMean(id, f.MergePlan.MergeOrder), listing)
			return nil, fmt.Errorf("%s has no unit %s%s", f.FanoutID, id, advice)
		}
		indexes = append(indexes, i)
	}
	return indexes, nil
}

// dependencies returns the indexes of the units that one depends on directly.
func (f *fanout) dependencies(i int) []int {
	indexes, _ := f.indexes(f.Units[i].DependsOn...) // open has checked them.
	return indexes
}

// combinedName names the branch and the checkout that hold all the work. No unit's id has a +.
const combinedName = "+all"

// branchOf names a scratch branch of a fanout.
func branchOf(c *record.FanoutContract, name string) string {
	return git.ScratchPrefix + c.FanoutID + "/" + name
}

func (f *fanout) combinedBranch() string          { return branchOf(f.FanoutContract, combinedName) }
func (f *fanout) worktreePath(name string) string { return filepath.Join(f.dir, "worktrees", name) }
func (f *fanout) checkoutsDir() string            { return filepath.Join(f.dir, "checkouts") }
func (f *fanout) checkoutPath(name string) string { return filepath.Join(f.checkoutsDir(), name) }
func (f *fanout) lockPath() string                { return goal.FanoutLock(f.dir) }

// hold keeps every other dispatch, clean or landing away. The system lets go when its holder dies.
func (f *fanout) hold(ctx context.Context, patience time.Duration) (release func(), err error) {
	if err := os.MkdirAll(f.dir, 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	lock := flock.New(f.lockPath())
	_, err = lock.TryLockContext(ctx, time.Millisecond)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = fmt.Errorf("another omh has landed or removed %s meanwhile", f.FanoutID)
	case errors.Is(err, context.DeadlineExceeded) && f.ofGoal():
		err = fmt.Errorf("another omh is at work on goal %s; wait for it, or stop it with Ctrl-C", f.GoalID)
	case errors.Is(err, context.DeadlineExceeded):
		err = fmt.Errorf("another omh is at work on %[1]s; follow it with `omh coding fanout status %[1]s`, "+
			"or stop it with `omh coding fanout cancel %[1]s`", f.FanoutID)
	}
	return func() { _ = lock.Unlock() }, err
}

// held reports whether some process has called hold. It creates nothing.
func (f *fanout) held() bool { return goal.FanoutIsHeld(f.dir) }
