package loop

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/goal"
	"omh/runtime/core/handoff"
	"omh/runtime/core/runs"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// An itemChange changes one step of a loop.
type itemChange func(*loop, *record.QueueItem) error

func changeItem(w *env.Writer, target record.QueueTarget, apply itemChange) (*record.LoopChange, error) {
	return change(w, target.Loop, func(l *loop) error {
		item, archived, err := l.findItem(w.Home, target.Queue)
		if err != nil {
			return err
		}
		if archived {
			return l.errClosed(item)
		}
		return apply(l, item)
	})
}

func (l *loop) errClosed(item *record.QueueItem) error {
	return fmt.Errorf("%s is already %s; `omh loop status --loop %s` shows what comes next",
		item.QueueID, item.Status, l.LoopID)
}

// LoopQueueDispatch implements op.LoopHandler.
func (Area) LoopQueueDispatch(w *env.Writer, args *op.LoopQueueDispatchArgs) (*record.LoopChange, error) {
	attempt, err := newAttempt(args.DispatchDetails, w.Stamp())
	if err != nil {
		return nil, err
	}
	return changeItem(w, args.QueueTarget, func(l *loop, item *record.QueueItem) error {
		switch {
		case isLatest(item, attempt):
			return store.Repeated
		case !isOpen(item):
			return l.errClosed(item)
		case len(item.DispatchAttempts) > 0:
			return fmt.Errorf("%s was already sent as %s and may be running; observe it, "+
				"or account for it with `omh loop queue recover-dispatch`", item.QueueID, item.ActiveDispatchAttemptID)
		}
		return l.dispatch(w, item, attempt)
	})
}

// LoopQueueRecoverDispatch implements op.LoopHandler.
func (Area) LoopQueueRecoverDispatch(w *env.Writer, args *op.LoopQueueRecoverDispatchArgs) (*record.LoopChange, error) {
	attempt, err := newAttempt(args.DispatchDetails, w.Stamp())
	if err != nil {
		return nil, err
	}
	outcome := record.DeliveryClaim{
		DeliveryOutcome:     vocab.DeliveryOutcomeDeliveryUnknown,
		OutcomeEvidenceRefs: args.OutcomeEvidenceRef,
		OutcomeSummary:      args.OutcomeSummary,
	}
	if args.PriorOutcome == vocab.UnconfirmedDeliveryDeliveryFailed {
		outcome.DeliveryOutcome = vocab.DeliveryOutcomeDeliveryFailed
	}
	isPrior := func(a record.LoopDispatch) bool { return cmp.Or(args.PriorAttemptID, a.AttemptID) == a.AttemptID }
	return changeItem(w, args.QueueTarget, func(l *loop, item *record.QueueItem) error {
		sent, n := item.DispatchAttempts, len(item.DispatchAttempts)
		switch {
		case n == 0:
			return fmt.Errorf("%s has no dispatch to recover; record the first with `omh loop queue dispatch`",
				item.QueueID)
		case n > 1 && isLatest(item, attempt) && isPrior(sent[n-2]) && wasClaimed(sent[n-2], outcome):
			return store.Repeated
		case !isOpen(item):
			return l.errClosed(item)
		case !isPrior(sent[n-1]):
			return fmt.Errorf("%s is not the latest dispatch of %s; that is %s",
				codec.Quote(args.PriorAttemptID), item.QueueID, item.ActiveDispatchAttemptID)
		}
		if err := accountFor(w, &sent[n-1], outcome); err != nil {
			return err
		}
		return l.dispatch(w, item, attempt)
	})
}

// accountFor records what is known of a dispatch that got no answer. One that never arrived ends its run.
func accountFor(w *env.Writer, attempt *record.LoopDispatch, outcome record.DeliveryClaim) error {
	claim(attempt, outcome)
	if isUnresolved(attempt) || attempt.RunID == "" {
		return nil
	}
	_, err := runs.Observe(w, attempt.RunID, &record.Observation{
		Event:        vocab.JournalEventFailed,
		Summary:      strings.TrimSpace("It did not reach the executor. " + outcome.OutcomeSummary),
		EvidenceRefs: outcome.OutcomeEvidenceRefs,
	})
	return err
}

// dispatch passes a step through the gate, which makes it a run, and adds the attempt to the step.
func (l *loop) dispatch(w *env.Writer, item *record.QueueItem, attempt record.LoopDispatch) (err error) {
	if err := l.requireDispatch(item, attempt.Executor); err != nil {
		return err
	}
	work := l.work(item)
	work.Executor = attempt.Executor
	work.Event = dispatchEvent(attempt)
	if attempt.RunID, err = handoff.Dispatch(w, work); err != nil {
		return err
	}
	attempt.AttemptID = attemptID(len(item.DispatchAttempts)+1, attempt)
	item.DispatchAttempts = append(item.DispatchAttempts, attempt)
	return nil
}

func dispatchEvent(attempt record.LoopDispatch) record.Observation {
	refs := slices.Concat(attempt.DispatchEvidenceRefs, []string{attempt.SessionRef, attempt.ThreadRef})
	return record.Observation{
		RuntimeProfile: attempt.Executor,
		Summary:        attempt.Summary,
		EvidenceRefs:   slices.DeleteFunc(refs, func(ref string) bool { return ref == "" }),
	}
}

// work describes a step to the gate. A step that changes no file is given no action that changes anything.
func (l *loop) work(item *record.QueueItem) handoff.Work {
	work := handoff.Work{
		Trigger:  l.LoopID,
		Request:  l.handoffText(item),
		ReadOnly: !stepOf(item).Edits || !l.allows(vocab.AuthorityActionRepoEdit),
		Profile:  l.AuthorityEnvelope.PermissionProfile,
	}
	if l.goal != nil {
		work.Workspace = goal.Workspace(l.goal.Goal)
	}
	for _, c := range l.SuccessCriteria {
		work.Criteria = append(work.Criteria, c.Summary)
	}
	for _, action := range vocab.AuthorityActionValues {
		mutation := policy.MutatingActionsRow(action)
		switch {
		case action == vocab.AuthorityActionExecutorDispatch && !l.allows(action): // Hermes takes the step itself
			work.Profile = vocab.PermissionProfileCustom
		case !l.allows(action) || mutation != nil && !stepOf(item).Edits:
			work.Forbid = append(work.Forbid, action)
			continue
		}
		work.Allow = append(work.Allow, action)
		if mutation != nil && len(mutation.Destinations) > 0 {
			work.Destinations = addDestinations(work.Destinations, mutation.Destinations)
		}
	}
	return work
}

// addDestinations declares every kind of place that an action can reach, since a loop names none.
func addDestinations(declared []record.RemoteTarget, kinds []vocab.RemoteKind) []record.RemoteTarget {
	for _, kind := range kinds {
		if target := (record.RemoteTarget{Kind: kind, Ref: "any"}); !slices.Contains(declared, target) {
			declared = append(declared, target)
		}
	}
	return declared
}

// newAttempt describes a dispatch, but for its id and its run.
func newAttempt(d record.DispatchDetails, now codec.Time) (record.LoopDispatch, error) {
	attempt := record.LoopDispatch{
		Executor:             d.Executor,
		SessionRef:           cmp.Or(d.SessionRef, d.CodexSessionRef),
		ThreadRef:            cmp.Or(d.ThreadRef, d.CodexThreadRef),
		DispatchEvidenceRefs: slices.Compact(slices.Sorted(slices.Values(d.EvidenceRef))),
		Summary:              d.Summary,
		DeliveryClaim:        record.DeliveryClaim{DeliveryOutcome: vocab.DeliveryOutcomeDeliveryUnknown},
		RecordedAt:           now,
	}
	sameSession := attempt.SessionRef == cmp.Or(d.CodexSessionRef, d.SessionRef)
	sameThread := attempt.ThreadRef == cmp.Or(d.CodexThreadRef, d.ThreadRef)
	if !sameSession || !sameThread {
		return attempt, errors.New("a --codex-* reference differs from its plain form; give each once")
	}
	return attempt, nil
}

// attemptID depends only on a dispatch's number and details, so that a retry names the same attempt.
func attemptID(number int, a record.LoopDispatch) string {
	details := append([]string{string(a.Executor), a.SessionRef, a.ThreadRef, a.Summary}, a.DispatchEvidenceRefs...)
	return fmt.Sprintf("dispatch-%d-%s", number, codec.Digest(strings.Join(details, "\n"))[:16])
}

// isLatest reports whether an attempt has the details of a step's latest dispatch.
func isLatest(item *record.QueueItem, attempt record.LoopDispatch) bool {
	return attemptID(len(item.DispatchAttempts), attempt) == item.ActiveDispatchAttemptID
}

// claim replaces what is said of a dispatch. The earlier claim keeps its own evidence, so that a timeout is never
// cited as proof of arrival.
func claim(attempt *record.LoopDispatch, c record.DeliveryClaim) {
	if len(attempt.OutcomeEvidenceRefs) > 0 {
		attempt.OutcomeHistory = append(attempt.OutcomeHistory, attempt.DeliveryClaim)
	}
	attempt.DeliveryClaim = c
}

// wasClaimed reports whether c was ever said of a dispatch.
func wasClaimed(attempt record.LoopDispatch, c record.DeliveryClaim) bool {
	same := func(old record.DeliveryClaim) bool {
		return old.DeliveryOutcome == c.DeliveryOutcome && slices.Equal(old.OutcomeEvidenceRefs, c.OutcomeEvidenceRefs)
	}
	return same(attempt.DeliveryClaim) || slices.ContainsFunc(attempt.OutcomeHistory, same)
}
