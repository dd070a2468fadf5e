package fanout

import (
	"fmt"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/runs"
	"omh/runtime/core/runs/claims"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// roundsOf returns the last word of a unit's journal on each time that an executor worked on it, oldest first.
func roundsOf(r *env.Reader, terms *record.FanoutUnit) (rounds []record.UnitAttempt, err error) {
	events, faults := registry.RunEvents.All(r.Home, terms.RunRef)
	for _, event := range events {
		switch n := len(rounds); {
		case event.Unit == nil:
		case n > 0 && rounds[n-1].Retries == event.Unit.Retries:
			rounds[n-1] = *event.Unit
		default:
			rounds = append(rounds, *event.Unit)
		}
	}
	return rounds, store.Unreadable(faults)
}

// recordResult writes how a unit's executor ended, which also frees its workspace.
func recordResult(w *env.Writer, terms *record.FanoutUnit, u *record.UnitAttempt) error {
	return appendEvents(w, terms, func(claims.Evidence) []*record.Observation {
		return []*record.Observation{resultEvent(terms, u)}
	})
}

// recordVerification writes what the checks showed. The tree is the unit's worktree, as it was committed.
func recordVerification(w *env.Writer, terms *record.FanoutUnit, u *record.UnitAttempt, tree *record.TreeMark) error {
	event := unitEvent(terms, u, vocab.JournalEventVerificationResultObserved)
	event.Tree = tree
	event.NeedsReview = u.Verification == vocab.UnitVerificationNeedsReview
	switch u.Verification {
	case vocab.UnitVerificationPassed:
		event.Status = vocab.ObservationStatusObserved
	case vocab.UnitVerificationFailed:
		event.Status = vocab.ObservationStatusFailed
	case vocab.UnitVerificationNeedsReview, vocab.UnitVerificationUnverified:
		event.Status = vocab.ObservationStatusPending
	}
	return appendEvents(w, terms, func(e claims.Evidence) []*record.Observation {
		if claims.Ended(e) {
			return []*record.Observation{event}
		}
		return []*record.Observation{resultEvent(terms, u), event}
	})
}

func resultEvent(terms *record.FanoutUnit, u *record.UnitAttempt) *record.Observation {
	event := unitEvent(terms, u, vocab.JournalEventExecutorResultObserved)
	event.Status = claims.Verdict(u.Result)
	return event
}

func unitEvent(terms *record.FanoutUnit, u *record.UnitAttempt, kind vocab.JournalEvent) *record.Observation {
	return &record.Observation{
		Event:          kind,
		Basis:          vocab.BasisMeasured,
		RuntimeProfile: terms.Owner,
		Summary:        explain(&u.MeasuredWork),
		Unit:           new(*u),
	}
}

func appendEvents(w *env.Writer, terms *record.FanoutUnit, decide func(claims.Evidence) []*record.Observation) error {
	always := func(e claims.Evidence) ([]*record.Observation, error) { return decide(e), nil }
	if _, err := runs.Append(w, terms.RunRef, always); err != nil {
		return fmt.Errorf("the journal of run %s cannot be written: %w", terms.RunRef, err)
	}
	return nil
}

// recordNotStarted closes a dispatch that passed the gate, and whose executor then did not start.
func recordNotStarted(w *env.Writer, terms *record.FanoutUnit, cause error) error {
	details := record.Observation{Basis: vocab.BasisMeasured, RuntimeProfile: terms.Owner, Summary: cause.Error()}
	_, err := runs.Result(w, terms.RunRef, vocab.TerminalResultBlocked, details)
	return err
}
