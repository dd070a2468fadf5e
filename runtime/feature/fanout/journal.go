package fanout

import (
	"errors"
	"fmt"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/bindings"
	"omh/runtime/core/runs"
	"omh/runtime/core/runs/claims"
	"omh/runtime/kit/env"
)

// Each unit that starts is also a run, so the claim ladder, reviews and reports apply to it.
// The fanout's state decides what runs; a journal that cannot be written is only a warning.

func observation(u *record.FanoutUnit, event vocab.JournalEvent) *record.Observation {
	return &record.Observation{Event: event, Basis: vocab.BasisMeasured, RuntimeProfile: u.Owner}
}

func journalStart(w *env.Writer, c *record.FanoutContract, u *record.FanoutUnit) error {
	const skill, harness = "ultrawork", "goal-execution"
	target := u.RunRef
	var err error
	if runs.Check(w.Home, target) != nil {
		err = runs.Create(w, &record.Run{RunID: u.RunRef, Skill: skill, Harness: harness, Trigger: c.FanoutID},
			&record.PreparedWork{Source: c.Source, Workflow: skill, ExecutorTarget: u.Owner})
	}
	if err == nil {
		_, err = runs.Dispatch(w, target, *observation(u, ""))
	}
	return unjournaled(u, err)
}

// journalEnd records a unit's result and verification once, and releases its workspace.
// If checks ran, committed is the unit's worktree as it was committed.
func journalEnd(w *env.Writer, u *record.FanoutUnit, found *record.UnitAttempt, committed *record.TreeMark) error {
	result := observation(u, vocab.JournalEventExecutorResultObserved)
	result.Status, result.Summary = claims.Verdict(found.Result), explain(&found.MeasuredWork)
	observations := []*record.Observation{result}
	if len(found.Checks) > 0 {
		verdict := observation(u, vocab.JournalEventVerificationResultObserved)
		verdict.Summary, verdict.Tree = found.Verification.Meaning(), committed
		if found.Verification != vocab.UnitVerificationPassed {
			verdict.Status = vocab.ObservationStatusFailed
		}
		observations = append(observations, verdict)
	}
	_, err := runs.Record(w, u.RunRef, func(e claims.Evidence) []*record.Observation {
		if claims.Ended(e) {
			return nil
		}
		return append(runs.Dispatching(e, *observation(u, "")), observations...)
	})
	if err != nil {
		err = errors.Join(err, bindings.ReleaseHeldBy(w, u.RunRef))
	}
	return unjournaled(u, err)
}

func unjournaled(u *record.FanoutUnit, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the journal of run %s is incomplete: %w", u.RunRef, err)
}
