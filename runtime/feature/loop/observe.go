package loop

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/runs"
	"omh/runtime/core/runs/claims"
	"omh/runtime/host/agentlog"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// A result is how the work on a step ended.
type result struct {
	ending       vocab.TerminalResult
	summary      string
	evidenceRefs []string
}

// LoopQueueObserve implements op.LoopHandler.
func (Area) LoopQueueObserve(w *env.Writer, args *op.LoopQueueObserveArgs) (*record.LoopChange, error) {
	return changeItem(w, args.QueueTarget, func(l *loop, item *record.QueueItem) error {
		attempt, err := observedAttempt(item, args.DispatchAttemptID)
		if err != nil {
			return err
		}
		item.WorktreeEvidenceRefs = append(item.WorktreeEvidenceRefs, args.WorktreeEvidenceRef...)
		item.SubagentEvidenceRefs = append(item.SubagentEvidenceRefs, args.SubagentEvidenceRef...)
		item.ConnectorEvidenceRefs = append(item.ConnectorEvidenceRefs, args.ConnectorEvidenceRef...)
		return l.observe(w, item, attempt, result{vocab.TerminalResultCompleted, args.Summary, args.EvidenceRef})
	})
}

// LoopQueueObserveCodex implements op.LoopHandler.
func (Area) LoopQueueObserveCodex(w *env.Writer, args *op.LoopQueueObserveCodexArgs) (*record.LoopChange, error) {
	log, err := readCodexLog(&w.Reader, args)
	if err != nil {
		return nil, err
	}
	summary := strings.TrimSpace(fmt.Sprintf("%s Codex's log ends as %s. %s", args.Summary, log.Result, log.Cause))
	ended := result{log.Result, summary, args.EvidenceRef}
	if args.CodexLogRef != "" {
		ended.evidenceRefs = append(ended.evidenceRefs, args.CodexLogRef)
	}
	return changeItem(w, args.QueueTarget, func(l *loop, item *record.QueueItem) error {
		attempt, err := observedAttempt(item, args.DispatchAttemptID)
		if err != nil {
			return err
		}
		if attempt != nil && attempt.Executor != vocab.ExecutorCodex {
			return fmt.Errorf("%s went to %s, not Codex; use `omh loop queue observe`",
				attempt.AttemptID, attempt.Executor)
		}
		return l.observe(w, item, attempt, ended)
	})
}

func readCodexLog(r *env.Reader, args *op.LoopQueueObserveCodexArgs) (log agentlog.Summary, err error) {
	source := io.NopCloser(strings.NewReader(args.CodexLogText))
	if args.CodexLogJSONL != "" {
		if source, err = r.Open(args.CodexLogJSONL); err != nil {
			return log, err
		}
	}
	defer source.Close()
	log, err = agentlog.Read(source, record.StreamPlace{})
	switch {
	case errors.Is(err, agentlog.ErrUnknownFormat), err == nil && log.Events == 0:
		return log, errors.New("the log holds no Codex event; give the output of `codex exec --json`")
	case err == nil && log.Result == "":
		return log, errors.New("the log has no final event, so Codex may still be at work; " +
			"observe it when it ends, or use `omh loop queue block`")
	}
	return log, err
}

// observe records a result in a step, and in the run of its attempt if it was dispatched. A step that is closed
// still takes the late result of a dispatch whose outcome was unknown.
func (l *loop) observe(w *env.Writer, item *record.QueueItem, attempt *record.LoopDispatch, ended result) error {
	if !isOpen(item) && (attempt == nil || !isUnresolved(attempt)) {
		return l.errClosed(item)
	}
	if attempt != nil && attempt.RunID != "" {
		refs := slices.Concat(
			ended.evidenceRefs, item.WorktreeEvidenceRefs, item.SubagentEvidenceRefs, item.ConnectorEvidenceRefs)
		event := record.Observation{Summary: ended.summary, EvidenceRefs: refs[:min(len(refs), policy.EvidenceItems)]}
		if _, err := runs.Result(w, attempt.RunID, ended.ending, event); err != nil {
			return err
		}
	}
	closeItem(item, attempt, ended)
	return nil
}

// takeResults closes a step whose run has a result, whichever command recorded that.
func takeResults(r *env.Reader, item *record.QueueItem) {
	for i := range item.DispatchAttempts {
		attempt := &item.DispatchAttempts[i]
		if !isUnresolved(attempt) || attempt.RunID == "" {
			continue
		}
		evidence, _ := runs.Load(r, attempt.RunID) // a run that cannot be read leaves the outcome unknown
		if at := slices.IndexFunc(evidence.Events, claims.IsResult); at >= 0 {
			event := evidence.Events[at]
			refs := append([]string{"run:" + attempt.RunID}, event.EvidenceRefs...)
			closeItem(item, attempt, result{claims.EndingOf(event.Status).Result, event.Summary, refs})
		}
	}
}

// closeItem sets a step aside if its work did not complete, so that it is queued again.
func closeItem(item *record.QueueItem, attempt *record.LoopDispatch, ended result) {
	if attempt != nil {
		claim(attempt, record.DeliveryClaim{
			DeliveryOutcome:     vocab.DeliveryOutcomeDeliveryConfirmed,
			OutcomeEvidenceRefs: ended.evidenceRefs,
			OutcomeSummary:      ended.summary,
		})
	}
	item.Summary = cmp.Or(ended.summary, item.Summary)
	item.ObservedEvidenceRefs = append(item.ObservedEvidenceRefs, ended.evidenceRefs...)
	doneByAnother := item.Status == vocab.QueueStatusObserved
	if ended.ending == vocab.TerminalResultCompleted || doneByAnother {
		item.Status = vocab.QueueStatusObserved
		return
	}
	item.Status = vocab.QueueStatusBlocked
	item.BlockerReason = cmp.Or(ended.summary, "Its run ended as "+string(ended.ending))
}

// observedAttempt returns the dispatch that a result is of. It is nil for a step that was never dispatched.
func observedAttempt(item *record.QueueItem, id string) (*record.LoopDispatch, error) {
	var ids []string
	for _, attempt := range item.DispatchAttempts {
		ids = append(ids, attempt.AttemptID)
	}
	listed := cmp.Or(strings.Join(ids, ", "), "none")
	switch {
	case id == "" && len(ids) == 0:
		return nil, nil
	case id == "" && len(ids) > 1:
		return nil, fmt.Errorf("%s was dispatched more than once; name the one observed with --dispatch-attempt-id: %s",
			item.QueueID, listed)
	case id != "" && !slices.Contains(ids, id):
		return nil, fmt.Errorf("%s has no dispatch %s; its dispatches are: %s", item.QueueID, codec.Quote(id), listed)
	}
	attempt := &item.DispatchAttempts[slices.Index(ids, cmp.Or(id, ids[0]))]
	if attempt.DeliveryOutcome == vocab.DeliveryOutcomeDeliveryFailed {
		return nil, fmt.Errorf("%s is on record as never delivered, which is final; name the dispatch that did arrive",
			attempt.AttemptID)
	}
	return attempt, nil
}

// LoopQueueBlock implements op.LoopHandler.
func (Area) LoopQueueBlock(w *env.Writer, args *op.LoopQueueBlockArgs) (*record.LoopChange, error) {
	return changeItem(w, args.QueueTarget, func(l *loop, item *record.QueueItem) error {
		if !isOpen(item) {
			return l.errClosed(item)
		}
		item.Status, item.BlockerReason = vocab.QueueStatusBlocked, args.Reason
		if len(item.UnresolvedDispatchAttemptIDs) > 0 {
			l.WaitReason = vocab.LoopWaitWaitingExternalObservation
		}
		return nil
	})
}
