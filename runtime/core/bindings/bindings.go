// Package bindings reserves a workspace and a branch for one run at a time. A binding goes stale with
// age, but only its holder's result or an explicit release ends it.
package bindings

import (
	"fmt"
	"slices"
	"time"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/chain"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// A Request asks for a workspace.
type Request struct {
	Path string
	// Branch may be empty.
	Branch string
	// Handoff is the id of the run, and Owner its executor.
	Handoff, Owner string
}

// A ledger is every binding and release, oldest first.
type ledger = []*record.WorkspaceBinding

// Link returns a record's place in the chain of its workspace.
func Link(b *record.WorkspaceBinding) chain.Link {
	return chain.Link{ID: b.RecordID, Subject: b.WorkspaceRef, Supersedes: b.SupersedesBindingRef}
}

// Stale reports whether a binding has been held for long enough to doubt it.
func Stale(b *record.WorkspaceBinding, now time.Time) bool {
	return !b.RecordedAt.Fresh(now, policy.BindingStaleAfter)
}

// Held returns the bindings that are held, oldest first.
func Held(home store.Reader) ([]*record.WorkspaceBinding, error) {
	all, faults := registry.WorkspaceBindings.All(home, "")
	return heldIn(all), store.Unreadable(faults)
}

func heldIn(all ledger) (held []*record.WorkspaceBinding) {
	superseded := map[string]bool{}
	for _, b := range slices.Backward(all) {
		if !superseded[b.WorkspaceRef] && b.State == vocab.BindingStateHeld {
			held = append(held, b)
		}
		superseded[b.WorkspaceRef] = true
	}
	slices.Reverse(held)
	return held
}

// Acquire binds a workspace, or says what is in the way: of two that race, one is refused.
// A refusal is a verdict; the error is for a binding that could not be stored.
func Acquire(w *env.Writer, r Request) (*record.BindingVerdict, error) {
	want := &record.WorkspaceBinding{
		RecordID: newID(), RecordedAt: w.Stamp(), State: vocab.BindingStateHeld,
		BranchRef: r.Branch, HandoffRef: r.Handoff, Owner: r.Owner,
	}
	want.WorkspaceRef, want.RepositoryRef = locate(&w.Reader, r.Path)
	if err := codec.Admit(want); err != nil {
		return nil, fmt.Errorf("cannot bind the workspace: %w", err)
	}
	return change(w, func(all ledger) *record.BindingVerdict { return acquire(all, want, w.Now) })
}

func acquire(all ledger, want *record.WorkspaceBinding, now time.Time) *record.BindingVerdict {
	last := chain.Head(all, Link, want.WorkspaceRef)
	switch {
	case last == nil:
	case last.State == vocab.BindingStateReleased:
		want.SupersedesBindingRef = last.RecordID
	case last.HandoffRef != want.HandoffRef && Stale(last, now):
		return refusal(vocab.BindingRefusalWorkspaceBindingStale, last)
	case last.HandoffRef != want.HandoffRef:
		return refusal(vocab.BindingRefusalWorkspaceAlreadyBound, last)
	case last.Owner != want.Owner || last.BranchRef != want.BranchRef:
		return refusal(vocab.BindingRefusalBindingTermsChanged, last)
	default:
		return &record.BindingVerdict{Outcome: vocab.BindingOutcomeAlreadyHeld, Binding: last}
	}
	for _, b := range heldIn(all) {
		switch {
		case want.BranchRef == "" || want.RepositoryRef == "":
		case b.BranchRef != want.BranchRef || b.RepositoryRef != want.RepositoryRef:
		case Stale(b, now):
			return refusal(vocab.BindingRefusalBranchBindingStale, b)
		default:
			return refusal(vocab.BindingRefusalBranchAlreadyBound, b)
		}
	}
	return &record.BindingVerdict{Outcome: vocab.BindingOutcomeAcquired, Binding: want}
}

// Release frees the workspace that Ref names, whoever holds it, so that none stays locked for ever.
func Release(w *env.Writer, workspaceRef string) (*record.BindingVerdict, error) {
	return change(w, func(all ledger) *record.BindingVerdict {
		last := chain.Head(all, Link, workspaceRef)
		switch {
		case last == nil:
			return refusal(vocab.BindingRefusalBindingNotHeld, nil)
		case last.State == vocab.BindingStateReleased:
			return &record.BindingVerdict{Outcome: vocab.BindingOutcomeAlreadyReleased, Binding: last}
		}
		released := successor(last)
		release(released, w.Stamp(), vocab.ReleaseConditionExplicitSafeRelease)
		return &record.BindingVerdict{Outcome: vocab.BindingOutcomeReleased, Binding: released}
	})
}

// ReleaseHeldBy frees every workspace of a run whose work was seen to end.
func ReleaseHeldBy(w *env.Writer, run string) error {
	return changeHeldBy(w, run, func(b *record.WorkspaceBinding) {
		release(b, w.Stamp(), vocab.ReleaseConditionObservedTerminalState)
	})
}

// Transfer gives every workspace of one holder to another.
func Transfer(w *env.Writer, from, to string) error {
	return changeHeldBy(w, from, func(b *record.WorkspaceBinding) { b.HandoffRef = to })
}

// changeHeldBy supersedes each binding of a holder with an edited copy.
func changeHeldBy(w *env.Writer, holder string, edit func(*record.WorkspaceBinding)) error {
	holder = record.Ref.Clean(holder)
	// Most runs hold nothing, and this finds that out without the lock and without decoding the ledger.
	if own, faults := registry.WorkspaceBindings.Mentioning(w.Home, "", holder); len(heldIn(own)) == 0 {
		return store.Unreadable(faults)
	}
	return registry.WorkspaceBindings.Extend(w.Store, "", func(all ledger) (added ledger, err error) {
		for _, b := range heldIn(all) {
			if b.HandoffRef == holder {
				next := successor(b)
				edit(next)
				added = append(added, next)
			}
		}
		return added, nil
	})
}

func newID() string { return "binding-" + codec.RandomHex(16) }

func successor(b *record.WorkspaceBinding) *record.WorkspaceBinding {
	next := *b
	next.RecordID = newID()
	next.SupersedesBindingRef = b.RecordID
	return &next
}

func release(b *record.WorkspaceBinding, now codec.Time, why vocab.ReleaseCondition) {
	b.RecordedAt = now
	b.State = vocab.BindingStateReleased
	b.ReleaseCondition = why
}

// change decides under the ledger's lock, and stores the binding if the verdict made or ended one.
func change(w *env.Writer, decide func(ledger) *record.BindingVerdict) (verdict *record.BindingVerdict, err error) {
	err = registry.WorkspaceBindings.Extend(w.Store, "", func(all ledger) (ledger, error) {
		verdict = decide(all)
		if verdict.Outcome == vocab.BindingOutcomeAcquired || verdict.Outcome == vocab.BindingOutcomeReleased {
			return ledger{verdict.Binding}, nil
		}
		return nil, nil
	})
	if err != nil {
		return nil, fmt.Errorf("the binding was not stored: %w", err)
	}
	return verdict, nil
}

func refusal(reason vocab.BindingRefusal, holder *record.WorkspaceBinding) *record.BindingVerdict {
	remedy := policy.BindingRemediesRow(reason).RecoveryAction
	verdict := &record.BindingVerdict{
		Outcome: vocab.BindingOutcomeUnbound, ReasonCode: reason, RecoveryAction: remedy, Binding: holder,
	}
	cause := reason.Meaning()
	if holder != nil {
		verdict.Outcome = vocab.BindingOutcomeRefused
		cause += fmt.Sprintf(" (%s, since %s)", holder.HandoffRef, holder.RecordedAt)
	}
	verdict.Recovery = cause + "; " + remedy.Meaning()
	return verdict
}
