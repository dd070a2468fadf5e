package fanout

import (
	"fmt"
	"slices"
	"time"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/proc"
	"omh/runtime/kit/store"
)

// read returns the state, with each unit's attempt brought up to date from its journal.
func (f *fanout) read(r *env.Reader) (*record.FanoutState, error) {
	s, err := registry.FanoutStates.GetOrDefault(r.Home, f.FanoutID)
	if err != nil {
		return nil, err
	}
	if err := f.align(s); err != nil {
		return nil, err
	}
	_, err = f.applyJournals(r, s)
	return s, err
}

// change is one transaction on the state. What apply sees of the journals is not copied into the state.
func (f *fanout) change(w *env.Writer, apply func(*record.FanoutState) error) error {
	f.writing.Lock()
	defer f.writing.Unlock()
	transaction := func(s *record.FanoutState, _ bool) error {
		if err := f.align(s); err != nil {
			return err
		}
		replaced, err := f.applyJournals(&w.Reader, s)
		if err != nil {
			return err
		}
		if err := apply(s); err != nil {
			return err
		}
		for i, stored := range replaced {
			if u := &s.Units[i]; u.Retries == stored.Retries {
				u.UnitAttempt = withLiveFacts(stored, &u.UnitAttempt)
			}
		}
		return nil
	}
	_, _, err := registry.FanoutStates.Upsert(w.Store, f.FanoutID, store.Guard{}, transaction)
	return err
}

// applyJournals gives each unit whose executor has ended the attempt that its journal holds.
// It returns the stored attempts that it replaced, by the unit's index.
func (f *fanout) applyJournals(r *env.Reader, s *record.FanoutState) (map[int]record.UnitAttempt, error) {
	replaced := map[int]record.UnitAttempt{}
	for i := range s.Units {
		u := &s.Units[i]
		if u.StartedAt == "" {
			continue
		}
		rounds, err := roundsOf(r, &f.Units[i])
		if err != nil {
			return nil, err
		}
		if n := len(rounds); n > 0 && rounds[n-1].Retries == u.Retries {
			replaced[i] = u.UnitAttempt
			u.UnitAttempt = withLiveFacts(rounds[n-1], &u.UnitAttempt)
		}
		if u.Phase == vocab.UnitPhaseEnded {
			u.Process = nil
		}
	}
	return replaced, nil
}

// withLiveFacts copies the two facts about an attempt that can change after its end, and so are the state's.
func withLiveFacts(attempt record.UnitAttempt, live *record.UnitAttempt) record.UnitAttempt {
	attempt.Worktree = live.Worktree
	attempt.CancelRequestedAt = live.CancelRequestedAt
	return attempt
}

// align gives each unit the same index in the state as in the contract. A goal's contract follows its plan,
// so the state of a unit that has left it is set aside.
func (f *fanout) align(s *record.FanoutState) error {
	isStateOf := func(a record.UnitState, b record.FanoutUnit) bool { return a.UnitID == b.UnitID }
	switch {
	case slices.EqualFunc(s.Units, f.Units, isStateOf):
		return nil
	case len(s.Units) > 0 && !f.ofGoal():
		return fmt.Errorf("the state in %s is about other units than its contract; restore the files", f.dir)
	}
	known := slices.Concat(s.Units, s.DroppedUnits)
	s.Units = nil
	for _, terms := range f.Units {
		i := slices.IndexFunc(known, func(u record.UnitState) bool { return isStateOf(u, terms) })
		if i < 0 {
			s.Units = append(s.Units, record.UnitState{UnitAttempt: waiting(terms.UnitID)})
			continue
		}
		s.Units = append(s.Units, known[i])
		known = slices.Delete(known, i, i+1)
	}
	s.DroppedUnits = known
	return nil
}

func waiting(id string) record.UnitAttempt {
	return record.UnitAttempt{UnitID: id, Phase: vocab.UnitPhaseWaiting, MeasuredWork: unmeasured()}
}

func unmeasured() record.MeasuredWork {
	return record.MeasuredWork{Verification: vocab.UnitVerificationUnverified}
}

// reopen makes a unit wait for an executor again, which gets its present worktree or a new one.
func reopen(u *record.UnitState, sameWorktree bool) {
	next := waiting(u.UnitID)
	next.Attempt = u.Attempt
	next.Retries = u.Retries
	if u.StartedAt != "" {
		next.Retries++
	}
	if sameWorktree {
		next.Worktree = u.Worktree
		next.Branch = u.Branch
		next.BaseCommit = u.BaseCommit
		next.BuiltOn = u.BuiltOn
		next.Onto = u.Onto
		next.Conflicts = u.Conflicts
	}
	u.UnitAttempt = next
	u.Process = nil
}

// conclude gives work a result that is not a verified one.
func conclude(work *record.MeasuredWork, result vocab.TerminalResult, reason vocab.UnitReason, detail string) {
	work.Result = result
	setReason(work, reason, detail)
}

func setReason(work *record.MeasuredWork, reason vocab.UnitReason, detail string) {
	work.Reason = reason
	work.Detail = detail
}

func end(u *record.UnitAttempt, now time.Time) {
	u.Phase = vocab.UnitPhaseEnded
	u.FinishedAt = codec.At(now)
}

func identityOf(p *record.StartedProcess) proc.Identity {
	if p == nil {
		return proc.Identity{}
	}
	return proc.Identity{PID: p.PID, Start: p.Start}
}
