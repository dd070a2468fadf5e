// Package bindings reserves a workspace and a branch for one handoff at a time. A binding
// goes stale with age, but only its holder's result or an explicit act releases it.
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
)

// A Request asks for a workspace.
type Request struct {
	Path string
	// Repository is any folder of the repository, for a workspace that does not exist yet.
	Repository string
	// Branch and BaseRevision may be empty.
	Branch, BaseRevision string
	// Handoff is the id of the run, session or unit.
	Handoff, Owner string
}

// Link returns a record's place in the chain of its workspace.
func Link(b *record.WorkspaceBinding) chain.Link {
	return chain.Link{ID: b.RecordID, Subject: b.WorkspaceRef, Supersedes: b.SupersedesBindingRef}
}

// Stale reports whether a binding has been held for long enough to doubt it.
func Stale(b *record.WorkspaceBinding, now time.Time) bool {
	return !b.RecordedAt.Fresh(now, policy.BindingStaleAfter)
}

// Acquire binds a workspace, or says what is in the way: of two that race, one is refused.
// A refusal is a verdict; the error is for a binding that could not be stored.
func Acquire(w *env.Writer, r Request) (*record.BindingVerdict, error) {
	want := &record.WorkspaceBinding{
		RecordID: "binding-" + codec.RandomHex(16), RecordedAt: w.Stamp(), State: vocab.BindingStateHeld,
		BranchRef: r.Branch, BaseRevision: r.BaseRevision, HandoffRef: r.Handoff, Owner: r.Owner,
	}
	if want.WorkspaceRef, want.RepositoryRef = locate(&w.Reader, r.Path); want.RepositoryRef == "" && r.Repository != "" {
		_, want.RepositoryRef = locate(&w.Reader, r.Repository)
	}
	if err := codec.Admit(want); err != nil {
		return nil, fmt.Errorf("cannot bind the workspace: %w", err)
	}
	return change(w, want.WorkspaceRef, func(head *record.WorkspaceBinding, held []entry) *record.BindingVerdict {
		return acquire(head, held, want, w.Now)
	})
}

func acquire(head *record.WorkspaceBinding, held []entry, want *record.WorkspaceBinding, now time.Time) *record.BindingVerdict {
	conflict := func(b *record.WorkspaceBinding, fresh, stale vocab.BindingRefusal) *record.BindingVerdict {
		if Stale(b, now) {
			return refusal(stale, b)
		}
		return refusal(fresh, b)
	}
	switch {
	case head == nil:
	case head.State == vocab.BindingStateReleased:
		want.SupersedesBindingRef = head.RecordID
	case head.HandoffRef != want.HandoffRef:
		return conflict(head, vocab.BindingRefusalWorkspaceAlreadyBound, vocab.BindingRefusalWorkspaceBindingStale)
	case head.Owner != want.Owner || head.BranchRef != want.BranchRef || head.BaseRevision != want.BaseRevision:
		return refusal(vocab.BindingRefusalBindingTermsChanged, head)
	default:
		return &record.BindingVerdict{Outcome: vocab.BindingOutcomeAlreadyHeld, Binding: head}
	}
	for _, b := range held {
		if want.BranchRef != "" && want.RepositoryRef != "" && b.BranchRef == want.BranchRef && b.RepositoryRef == want.RepositoryRef {
			return conflict(b.WorkspaceBinding, vocab.BindingRefusalBranchAlreadyBound, vocab.BindingRefusalBranchBindingStale)
		}
	}
	return &record.BindingVerdict{Outcome: vocab.BindingOutcomeAcquired, Binding: want}
}

// Release frees the workspace that Ref names. For an observed terminal state, the handoff and
// the owner must be those on record; an explicit release takes neither, so no workspace stays locked.
func Release(w *env.Writer, workspaceRef string, condition vocab.ReleaseCondition, handoff, owner string) (*record.BindingVerdict, error) {
	return change(w, workspaceRef, func(head *record.WorkspaceBinding, _ []entry) *record.BindingVerdict {
		switch {
		case head == nil:
			return refusal(vocab.BindingRefusalBindingNotHeld, nil)
		case head.State == vocab.BindingStateReleased:
			return &record.BindingVerdict{Outcome: vocab.BindingOutcomeAlreadyReleased, Binding: head}
		case condition != vocab.ReleaseConditionExplicitSafeRelease && (head.HandoffRef != record.Ref.Clean(handoff) || head.Owner != owner):
			return refusal(vocab.BindingRefusalReleaseConditionUnmet, head)
		}
		released := *head
		released.RecordID, released.SupersedesBindingRef, released.RecordedAt = "binding-"+codec.RandomHex(16), head.RecordID, w.Stamp()
		released.State, released.ReleaseCondition = vocab.BindingStateReleased, condition
		return &record.BindingVerdict{Outcome: vocab.BindingOutcomeReleased, Binding: &released}
	})
}

// ReleaseHeldBy frees every workspace of a handoff whose work was seen to end.
func ReleaseHeldBy(w *env.Writer, handoff string) error {
	active, err := Held(w.Home)
	for _, b := range active {
		if err == nil && b.HandoffRef == record.Ref.Clean(handoff) {
			_, err = Release(w, b.WorkspaceRef, vocab.ReleaseConditionObservedTerminalState, handoff, b.Owner)
		}
	}
	return err
}

// recentRecords is how far back a workspace's last record is looked for before the whole ledger is searched.
const recentRecords = 32

// A decision is made under the ledger's lock, from a workspace's last record and all that is held.
type decision func(head *record.WorkspaceBinding, held []entry) *record.BindingVerdict

func change(w *env.Writer, workspaceRef string, decide decision) (verdict *record.BindingVerdict, err error) {
	err = registry.WorkspaceBindings.ExtendFromRecent(w.Store, "", recentRecords, func(recent []*record.WorkspaceBinding) ([]*record.WorkspaceBinding, error) {
		head, err := latest(w.Home, recent, workspaceRef)
		if err != nil {
			return nil, err
		}
		s, err := readStretch(w.Home)
		if err != nil {
			return nil, err
		}
		held := s.held()
		if verdict = decide(head, held); verdict.Outcome == vocab.BindingOutcomeAcquired || verdict.Outcome == vocab.BindingOutcomeReleased {
			s.shorten(w.Home, held)
			return []*record.WorkspaceBinding{verdict.Binding}, nil
		}
		return nil, nil
	})
	if err != nil {
		return nil, fmt.Errorf("the binding was not stored: %w", chain.Failed(w.Store, registry.WorkspaceBindingMintFailures, w.Now, workspaceRef, err))
	}
	return verdict, nil
}

func refusal(reason vocab.BindingRefusal, holder *record.WorkspaceBinding) *record.BindingVerdict {
	remedy := policy.BindingRemedies[slices.IndexFunc(policy.BindingRemedies, func(r record.BindingRemedy) bool { return r.ReasonCode == reason })]
	verdict := &record.BindingVerdict{Outcome: vocab.BindingOutcomeUnbound, ReasonCode: reason, RecoveryAction: remedy.RecoveryAction, Binding: holder}
	var by string
	if holder != nil {
		verdict.Outcome, by = vocab.BindingOutcomeRefused, fmt.Sprintf(" (%s, since %s)", holder.HandoffRef, holder.RecordedAt)
	}
	verdict.Recovery = fmt.Sprintf("%s%s; %s", reason.Meaning(), by, remedy.RecoveryAction.Meaning())
	return verdict
}
