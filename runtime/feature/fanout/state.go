package fanout

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/proc"
	"omh/runtime/kit/store"
)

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
	path, err := registry.FanoutContracts.Path(r.Home, id)
	if err != nil {
		return nil, err
	}
	for i, u := range c.Units {
		earlier := c.MergePlan.MergeOrder[:min(i, len(c.MergePlan.MergeOrder))]
		if len(c.MergePlan.MergeOrder) != len(c.Units) || c.MergePlan.MergeOrder[i] != u.UnitID ||
			slices.ContainsFunc(u.DependsOn, func(id string) bool { return !slices.Contains(earlier, id) }) {
			return nil, fmt.Errorf("the units in %s are not in their merge order; restore the file", path)
		}
	}
	return &fanout{FanoutContract: c, dir: filepath.Dir(path)}, nil
}

func (f *fanout) read(r *env.Reader) (*record.FanoutState, error) {
	s, err := registry.FanoutStates.GetOrDefault(r.Home, f.FanoutID)
	if err != nil {
		return nil, err
	}
	return s, f.align(s)
}

// change is one transaction on the state.
func (f *fanout) change(w *env.Writer, apply func(*record.FanoutState) error) error {
	f.writing.Lock()
	defer f.writing.Unlock()
	_, _, err := registry.FanoutStates.Upsert(w.Store, f.FanoutID, store.Guard{}, func(s *record.FanoutState, _ bool) error {
		if err := f.align(s); err != nil {
			return err
		}
		return apply(s)
	})
	return err
}

// align makes sure that a unit has the same index in the state as in the contract.
func (f *fanout) align(s *record.FanoutState) error {
	if len(s.Units) == 0 {
		for _, u := range f.Units {
			s.Units = append(s.Units, record.UnitState{UnitAttempt: waiting(u.UnitID, 0)})
		}
	}
	if !slices.EqualFunc(s.Units, f.Units, func(a record.UnitState, b record.FanoutUnit) bool { return a.UnitID == b.UnitID }) {
		return fmt.Errorf("the state in %s is about other units than its contract; restore the files", f.dir)
	}
	return nil
}

func waiting(id string, attempt int) record.UnitAttempt {
	return record.UnitAttempt{UnitID: id, Attempt: attempt, Phase: vocab.UnitPhaseWaiting, MeasuredWork: unmeasured()}
}

func unmeasured() record.MeasuredWork {
	return record.MeasuredWork{Verification: vocab.UnitVerificationUnverified}
}

// conclude gives work a result that is not a verified one.
func conclude(work *record.MeasuredWork, result vocab.TerminalResult, reason vocab.UnitReason, detail string) {
	work.Result, work.Reason, work.Detail = result, reason, detail
}

func end(u *record.UnitState, now time.Time) {
	u.Phase, u.Process, u.FinishedAt = vocab.UnitPhaseEnded, nil, codec.At(now)
}

// dependencies returns the indexes of the units that one depends on directly.
func (f *fanout) dependencies(i int) []int {
	indexes, _ := unitIndexes(f.FanoutContract, f.Units[i].DependsOn...) // open has checked them.
	return indexes
}

func processOf(u *record.UnitState) proc.Identity {
	if u.Process == nil {
		return proc.Identity{}
	}
	return proc.Identity{PID: u.Process.PID, Start: u.Process.Start}
}

func (f *fanout) lockPath() string { return filepath.Join(f.dir, ".dispatch.lock") }

// hold keeps any other dispatch or clean away. The system lets go when its holder dies.
func (f *fanout) hold(ctx context.Context) (release func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, policy.FanoutLockWait)
	defer cancel()
	lock := flock.New(f.lockPath())
	if _, err = lock.TryLockContext(ctx, time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("a dispatch of %[1]s is at work; follow it with `omh coding fanout status %[1]s`, or cancel it", f.FanoutID)
	}
	return func() { _ = lock.Unlock() }, err
}

// held reports whether some process has called hold. It creates nothing.
func (f *fanout) held() bool {
	lock := flock.New(f.lockPath(), flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	_ = lock.Unlock()
	return err == nil && !free
}
