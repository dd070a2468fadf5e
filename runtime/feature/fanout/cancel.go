package fanout

import (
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
	named, err := f.indexes(args.Unit...)
	if err != nil {
		return nil, err
	}
	failures, err := f.cancel(w, named)
	if err != nil {
		return nil, err
	}
	status, err := f.status(&w.Reader, f.held())
	if err != nil {
		return nil, err
	}
	status.Notes = append(status.Notes, failures...)
	return status, env.Verdict(len(failures) == 0)
}

// cancel stops the named units, or all if none is named. It returns a line on each executor that it could not end.
func (f *fanout) cancel(w *env.Writer, named []int) (notes []string, err error) {
	// The intent is on disk before any signal. An executor is recorded under the same lock
	// before it is released, so each is either seen here or never starts.
	live := map[int]record.UnitState{}
	err = f.change(w, func(s *record.FanoutState) error {
		for _, i := range f.withDependents(named) {
			u := &s.Units[i]
			requestCancel(u, w)
			// A check is left to finish.
			if u.Phase == vocab.UnitPhaseRunning || u.Phase == vocab.UnitPhaseDetached {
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
	for i, failure := range failures {
		if u := live[i]; failure != nil {
			notes = append(notes, fmt.Sprintf("%s: Process group %d was not ended: %v.",
				u.UnitID, identityOf(u.Process).PID, failure))
		}
	}
	return notes, nil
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

// requestCancel notes the intent, and ends a unit that has not started.
func requestCancel(u *record.UnitState, w *env.Writer) {
	unstarted := u.StartedAt == "" && u.Result != vocab.TerminalResultCancelled
	if !unstarted && u.Phase == vocab.UnitPhaseEnded {
		return
	}
	u.CancelRequestedAt = w.Stamp()
	if unstarted {
		conclude(&u.MeasuredWork, vocab.TerminalResultCancelled, vocab.UnitReasonCancelRequested, "It never started.")
		end(&u.UnitAttempt, w.Now)
	}
}

// stop ends an executor. The dispatch that watches it records the result, since only it knows
// whether the executor finished first.
func (f *fanout) stop(w *env.Writer, i int, u *record.UnitState) error {
	const pause = 20 * time.Millisecond
	process := identityOf(u.Process)
	wasAlive := process.State() == proc.Running
	endErr := process.End(policy.FanoutStopGrace)
	deadline := time.Now().Add(policy.FanoutSettleWait)
	for f.held() && time.Now().Before(deadline) {
		s, err := f.read(&w.Reader)
		if err != nil {
			return err
		}
		phase := s.Units[i].Phase
		if phase == vocab.UnitPhaseDetached {
			break
		}
		if phase != vocab.UnitPhaseRunning {
			return nil
		}
		time.Sleep(pause)
	}
	if endErr != nil || !wasAlive {
		return endErr
	}
	return f.settleDetached(w, i, u, vocab.TerminalResultCancelled, vocab.UnitReasonCancelRequested)
}

// settleDetached gives a result to an unwatched executor that the caller has just ended.
// Its work stays uncommitted in its worktree.
func (f *fanout) settleDetached(
	w *env.Writer, i int, ended *record.UnitState, result vocab.TerminalResult, reason vocab.UnitReason,
) error {
	return f.change(w, func(s *record.FanoutState) error {
		u := s.Units[i].UnitAttempt
		if u.Retries != ended.Retries || u.Result != "" {
			return store.Unchanged
		}
		conclude(&u.MeasuredWork, result, reason, "")
		end(&u, w.Now)
		return recordResult(w, &f.Units[i], &u)
	})
}
