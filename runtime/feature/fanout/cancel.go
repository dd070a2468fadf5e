package fanout

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/env"
	"omh/runtime/kit/proc"
	"omh/runtime/kit/store"
)

// CodingFanoutCancel implements op.FanoutHandler.
func (Area) CodingFanoutCancel(w *env.Writer, args *op.CodingFanoutCancelArgs) (*record.FanoutStatus, error) {
	f, err := open(&w.Reader, args.FanoutID)
	if err != nil {
		return nil, err
	}
	named, err := unitIndexes(f.FanoutContract, args.Unit...)
	if err != nil {
		return nil, err
	}
	// The intent is on disk before any signal. An executor is recorded under the same lock
	// before it is released, so each is either seen here or never starts.
	live := map[int]record.UnitState{}
	err = f.change(w, func(s *record.FanoutState) error {
		for _, i := range f.withDependents(named) {
			// A check is left to finish, unless no dispatch is there to keep its deadline.
			if u := &s.Units[i]; requestCancel(u, w) || u.Process != nil && !f.held() {
				live[i] = *u
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}

	failures := make([]error, len(f.Units))
	var all sync.WaitGroup
	for i, u := range live {
		all.Go(func() { failures[i] = f.stop(w, i, &u) })
	}
	all.Wait()
	status, err := f.status(&w.Reader, f.held())
	if err != nil {
		return nil, err
	}
	for i, failure := range failures {
		if failure != nil {
			status.Notes = append(status.Notes, fmt.Sprintf("%s: Process group %d was not ended: %v.", f.Units[i].UnitID, live[i].Process.PID, failure))
		}
	}
	return status, env.Verdict(errors.Join(failures...) == nil)
}

// withDependents returns the named units and all that need them, or all units if none is named.
func (f *fanout) withDependents(named []int) (reached []int) {
	for i := range f.Units {
		needsOne := slices.ContainsFunc(f.dependencies(i), func(j int) bool { return slices.Contains(reached, j) })
		if len(named) == 0 || needsOne || slices.Contains(named, i) {
			reached = append(reached, i)
		}
	}
	return reached
}

// requestCancel records the intent, and reports whether there is an executor to stop.
func requestCancel(u *record.UnitState, w *env.Writer) (live bool) {
	unstarted := u.StartedAt == "" && u.Result != vocab.TerminalResultCancelled
	if !unstarted && u.Phase == vocab.UnitPhaseEnded {
		return false
	}
	u.CancelRequestedAt = w.Stamp()
	if unstarted {
		conclude(&u.MeasuredWork, vocab.TerminalResultCancelled, vocab.UnitReasonCancelRequested, "It never started.")
		end(u, w.Now)
	}
	return u.Phase == vocab.UnitPhaseRunning || u.Phase == vocab.UnitPhaseDetached
}

// stop ends an executor. The dispatch that watches it records the result, since only it knows
// whether the executor finished first.
func (f *fanout) stop(w *env.Writer, i int, u *record.UnitState) error {
	process := processOf(u)
	wasAlive := process.State() == proc.Running
	ended := process.End(policy.FanoutStopGrace)
	for deadline := time.Now().Add(policy.FanoutSettleWait); f.held() && time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		s, err := f.read(&w.Reader)
		if err != nil {
			return err
		}
		now := &s.Units[i]
		if now.Phase == vocab.UnitPhaseDetached {
			break
		}
		if now.Phase != vocab.UnitPhaseRunning && (now.Phase != vocab.UnitPhaseChecking || now.Reason == "") {
			return nil
		}
	}
	if ended != nil || !wasAlive {
		return ended
	}
	return f.settleDetached(w, i, u.Attempt, vocab.TerminalResultCancelled, vocab.UnitReasonCancelRequested)
}

// settleDetached gives a result to an unwatched executor that the caller has just ended.
// Its work stays uncommitted in its worktree.
func (f *fanout) settleDetached(w *env.Writer, i, attempt int, result vocab.TerminalResult, reason vocab.UnitReason) error {
	var settled *record.UnitAttempt
	err := f.change(w, func(s *record.FanoutState) error {
		u := &s.Units[i]
		if u.Attempt != attempt || u.Result != "" {
			return store.Unchanged
		}
		conclude(&u.MeasuredWork, result, reason, "")
		end(u, w.Now)
		settled = &u.UnitAttempt
		return nil
	})
	if err == nil && settled != nil {
		if err := journalEnd(w, &f.Units[i], settled, nil); err != nil {
			fmt.Fprintln(w.Stderr, "warning:", err)
		}
	}
	return err
}
