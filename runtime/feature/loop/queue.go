package loop

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

func changeItem(w *env.Writer, target record.QueueTarget, decide func(*record.Loop, *record.QueueItem) error) (*record.LoopChange, error) {
	return change(w, target.Loop, func(l *record.Loop) error {
		item, archived, err := findItem(w.Home, l, target.Queue)
		if err != nil {
			return err
		}
		if archived {
			return errClosed(l, item)
		}
		return decide(l, item)
	})
}

func errClosed(l *record.Loop, item *record.QueueItem) error {
	return fmt.Errorf("%s is already %s; `omh loop status --loop %s` shows what comes next", item.QueueID, item.Status, l.LoopID)
}

// newAttempt describes the dispatch that follows n others. Its id depends on nothing else
// than its place and details.
func newAttempt(n int, d record.DispatchDetails, now codec.Time) (record.LoopDispatch, error) {
	attempt := record.LoopDispatch{
		Executor: d.Executor, SessionRef: cmp.Or(d.SessionRef, d.CodexSessionRef), ThreadRef: cmp.Or(d.ThreadRef, d.CodexThreadRef),
		DispatchEvidenceRefs: slices.Compact(slices.Sorted(slices.Values(d.EvidenceRef))), Summary: d.Summary, RecordedAt: now,
		DeliveryClaim: record.DeliveryClaim{DeliveryOutcome: vocab.DeliveryOutcomeDeliveryUnknown},
	}
	if attempt.SessionRef != cmp.Or(d.CodexSessionRef, d.SessionRef) || attempt.ThreadRef != cmp.Or(d.CodexThreadRef, d.ThreadRef) {
		return attempt, errors.New("a --codex-* reference differs from its plain form; give each once")
	}
	details := append([]string{string(d.Executor), attempt.SessionRef, attempt.ThreadRef, d.Summary}, attempt.DispatchEvidenceRefs...)
	attempt.AttemptID = fmt.Sprintf("dispatch-%d-%s", n+1, codec.Digest(strings.Join(details, "\n"))[:16])
	return attempt, nil
}

// claim replaces what is said of a dispatch. The old claim keeps its own evidence, so that
// a timeout is never cited as proof of arrival.
func claim(attempt *record.LoopDispatch, c record.DeliveryClaim) {
	if len(attempt.OutcomeEvidenceRefs) > 0 {
		attempt.OutcomeHistory = append(attempt.OutcomeHistory, attempt.DeliveryClaim)
	}
	attempt.DeliveryClaim = c
}

// LoopQueueDispatch implements op.LoopHandler.
func (Area) LoopQueueDispatch(w *env.Writer, args *op.LoopQueueDispatchArgs) (*record.LoopChange, error) {
	return changeItem(w, args.QueueTarget, func(l *record.Loop, item *record.QueueItem) error {
		attempt, err := newAttempt(max(0, len(item.DispatchAttempts)-1), args.DispatchDetails, w.Stamp())
		switch {
		case err != nil:
			return err
		case attempt.AttemptID == item.ActiveDispatchAttemptID:
			return store.Repeated
		case item.Status != vocab.QueueStatusPreparedNotObserved:
			return errClosed(l, item)
		case len(item.DispatchAttempts) > 0:
			return fmt.Errorf("%s was already sent as %s and may be running; observe it, or account for it with `omh loop queue recover-dispatch`",
				item.QueueID, item.ActiveDispatchAttemptID)
		}
		item.DispatchAttempts = append(item.DispatchAttempts, attempt)
		return requireDispatch(l, item, args.Executor)
	})
}

// LoopQueueRecoverDispatch implements op.LoopHandler.
func (Area) LoopQueueRecoverDispatch(w *env.Writer, args *op.LoopQueueRecoverDispatchArgs) (*record.LoopChange, error) {
	outcome := record.DeliveryClaim{
		DeliveryOutcome: vocab.DeliveryOutcome(args.PriorOutcome), OutcomeEvidenceRefs: args.OutcomeEvidenceRef, OutcomeSummary: args.OutcomeSummary,
	}
	return changeItem(w, args.QueueTarget, func(l *record.Loop, item *record.QueueItem) error {
		n := len(item.DispatchAttempts)
		if n == 0 {
			return fmt.Errorf("%s has no dispatch to recover; record the first with `omh loop queue dispatch`", item.QueueID)
		}
		latest, err := newAttempt(n-1, args.DispatchDetails, w.Stamp())
		if err != nil {
			return err
		}
		names := func(a record.LoopDispatch) bool { return cmp.Or(args.PriorAttemptID, a.AttemptID) == a.AttemptID }
		switch {
		case n > 1 && latest.AttemptID == item.ActiveDispatchAttemptID && names(item.DispatchAttempts[n-2]) && claimed(item.DispatchAttempts[n-2], outcome):
			return store.Repeated
		case item.Status != vocab.QueueStatusPreparedNotObserved:
			return errClosed(l, item)
		case !names(item.DispatchAttempts[n-1]):
			return fmt.Errorf("%s is not the latest dispatch of %s; that is %s", codec.Quote(args.PriorAttemptID), item.QueueID, item.ActiveDispatchAttemptID)
		}
		attempt, err := newAttempt(n, args.DispatchDetails, w.Stamp())
		claim(&item.DispatchAttempts[n-1], outcome)
		item.DispatchAttempts = append(item.DispatchAttempts, attempt)
		return cmp.Or(err, requireDispatch(l, item, args.Executor))
	})
}

// claimed reports whether c was ever said of a dispatch.
func claimed(attempt record.LoopDispatch, c record.DeliveryClaim) bool {
	return slices.ContainsFunc(append([]record.DeliveryClaim{attempt.DeliveryClaim}, attempt.OutcomeHistory...), func(old record.DeliveryClaim) bool {
		return old.DeliveryOutcome == c.DeliveryOutcome && slices.Equal(old.OutcomeEvidenceRefs, c.OutcomeEvidenceRefs)
	})
}

// LoopQueueObserve implements op.LoopHandler.
func (Area) LoopQueueObserve(w *env.Writer, args *op.LoopQueueObserveArgs) (*record.LoopChange, error) {
	return changeItem(w, args.QueueTarget, func(l *record.Loop, item *record.QueueItem) error {
		if err := observe(l, item, args.QueueObservation); err != nil {
			return err
		}
		item.WorktreeEvidenceRefs = append(item.WorktreeEvidenceRefs, args.WorktreeEvidenceRef...)
		item.SubagentEvidenceRefs = append(item.SubagentEvidenceRefs, args.SubagentEvidenceRef...)
		item.ConnectorEvidenceRefs = append(item.ConnectorEvidenceRefs, args.ConnectorEvidenceRef...)
		return nil
	})
}

// observe closes an item with its result. One that is closed still takes the late result of
// a dispatch whose outcome was unknown.
func observe(l *record.Loop, item *record.QueueItem, o record.QueueObservation) error {
	attempt, err := confirmable(item, o.DispatchAttemptID)
	if err != nil {
		return err
	}
	late := attempt != nil && attempt.DeliveryOutcome == vocab.DeliveryOutcomeDeliveryUnknown
	if item.Status != vocab.QueueStatusPreparedNotObserved && !late {
		return errClosed(l, item)
	}
	if attempt != nil {
		claim(attempt, record.DeliveryClaim{
			DeliveryOutcome: vocab.DeliveryOutcomeDeliveryConfirmed, OutcomeEvidenceRefs: o.EvidenceRef, OutcomeSummary: o.Summary,
		})
	}
	item.Status, item.Summary = vocab.QueueStatusObserved, cmp.Or(o.Summary, item.Summary)
	item.ObservedEvidenceRefs = append(item.ObservedEvidenceRefs, o.EvidenceRef...)
	return nil
}

// confirmable returns the dispatch that an observation is of: nil when there was none.
func confirmable(item *record.QueueItem, id string) (attempt *record.LoopDispatch, err error) {
	var ids []string
	for i, a := range item.DispatchAttempts {
		if ids = append(ids, a.AttemptID); a.AttemptID == id || id == "" {
			attempt = &item.DispatchAttempts[i]
		}
	}
	switch {
	case id == "" && len(ids) > 1:
		err = fmt.Errorf("%s was dispatched more than once; name the one observed with --dispatch-attempt-id: %s", item.QueueID, strings.Join(ids, ", "))
	case id != "" && attempt == nil:
		err = fmt.Errorf("%s has no dispatch %s; its dispatches are: %s", item.QueueID, codec.Quote(id), cmp.Or(strings.Join(ids, ", "), "none"))
	case attempt != nil && attempt.DeliveryOutcome == vocab.DeliveryOutcomeDeliveryFailed:
		err = fmt.Errorf("%s is on record as never delivered, which is final; name the dispatch that did arrive", attempt.AttemptID)
	}
	return attempt, err
}

// LoopQueueBlock implements op.LoopHandler.
func (Area) LoopQueueBlock(w *env.Writer, args *op.LoopQueueBlockArgs) (*record.LoopChange, error) {
	return changeItem(w, args.QueueTarget, func(l *record.Loop, item *record.QueueItem) error {
		if item.Status != vocab.QueueStatusPreparedNotObserved {
			return errClosed(l, item)
		}
		item.Status, item.BlockerReason = vocab.QueueStatusBlocked, args.Reason
		if len(item.UnresolvedDispatchAttemptIDs) > 0 {
			l.WaitReason = vocab.LoopWaitWaitingExternalObservation
		}
		return nil
	})
}
