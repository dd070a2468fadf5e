package chat

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/host/agentlog"
	"omh/runtime/kit/env"
)

// reportOn runs the steps of a command that reports on an executor. The wrapper has passed the work on
// already, so a dispatch forwards nothing.
func reportOn(
	w *env.Writer, args record.ExecutorReport, refs []string, steps func(t *turn) error,
) (*record.ExecutorSessionResult, error) {
	refs = slices.DeleteFunc(slices.Concat(args.EvidenceRef, refs), func(ref string) bool { return ref == "" })
	t := &turn{w: w, report: record.Observation{Summary: args.Summary, EvidenceRefs: refs}}
	result, err := t.run(args.SessionID, func() error {
		if err := steps(t); err != nil || t.outcome.Reason == "" {
			return err
		}
		return errors.New(t.outcome.Reason)
	})
	if err != nil {
		return nil, err
	}
	if t.phase == vocab.SessionStatusRunning {
		result.Forward = nil
	}
	status := record.ExecutorReportStatus{
		ExecutorState: t.executorState(result.Status.ChatResponse.Actions), SessionReport: result.Status,
	}
	status.ExecutorSessionStatus = nil
	return &record.ExecutorSessionResult{
		ExecutorSession: *t.executorSession(), Status: status, Replayed: t.replayed, Outcome: result.Outcome,
	}, nil
}

// readLog summarises an executor's log, if one was named.
func readLog(w *env.Writer, path string) (agentlog.Summary, error) {
	if path == "" {
		return agentlog.Summary{}, nil
	}
	file, err := w.Open(path)
	if err != nil {
		return agentlog.Summary{}, err
	}
	defer file.Close()
	return agentlog.Read(file, record.StreamPlace{})
}

// ChatSessionOpenExecutor implements op.ChatHandler.
func (Area) ChatSessionOpenExecutor(
	w *env.Writer, args *op.ChatSessionOpenExecutorArgs,
) (*record.ExecutorSessionResult, error) {
	log, err := readLog(w, args.CodexLogJSONL)
	if err != nil {
		return nil, err
	}
	external := cmp.Or(args.ExternalSessionRef, args.CodexSessionRef, args.CodexThreadRef, log.SessionRef)
	refs := []string{args.CodexSessionRef, args.CodexThreadRef, args.CodexLogRef}
	return reportOn(w, args.ExecutorReport, refs, func(t *turn) (err error) {
		send, running := t.sendButton(), t.phase == vocab.SessionStatusRunning
		switch {
		case args.Observed && !running:
			err = t.press(send.Action, "")
		case running || slices.Contains(t.buttons(), send):
			t.note(vocab.SessionEventOpenExecutorSession)
		default:
			err = t.unavailable(string(send.Action))
		}
		t.ExternalSessionRef = cmp.Or(record.Ref.Clean(external), t.ExternalSessionRef)
		return err
	})
}

// ChatSessionAttachExecutor implements op.ChatHandler.
func (Area) ChatSessionAttachExecutor(
	w *env.Writer, args *op.ChatSessionAttachExecutorArgs,
) (*record.ExecutorSessionResult, error) {
	log, err := readLog(w, args.CodexLogJSONL)
	if err != nil {
		return nil, err
	}
	refs := []string{args.CodexSessionRef, args.CodexThreadRef, args.CodexLogRef, record.Ref.Clean(log.SessionRef)}
	return reportOn(w, args.ExecutorReport, refs, func(t *turn) error {
		return t.press(vocab.ChatActionAttachExecutorSession, args.ExternalSessionRef)
	})
}

// ChatSessionRecordExecutor implements op.ChatHandler.
func (Area) ChatSessionRecordExecutor(
	w *env.Writer, args *op.ChatSessionRecordExecutorArgs,
) (*record.ExecutorSessionResult, error) {
	log, err := readLog(w, args.CodexLogJSONL)
	if err != nil {
		return nil, err
	}
	if args.Result != vocab.TerminalResultCompleted {
		args.Summary = cmp.Or(args.Summary, record.Summary.Clean(log.Cause))
	} else if args.CodexLogJSONL != "" && log.Result != args.Result {
		return nil, fmt.Errorf("the log does not show the work completed; record --result %s, or give the whole log",
			cmp.Or(log.Result, vocab.TerminalResultFailed))
	}
	return reportOn(w, args.ExecutorReport, []string{args.CodexLogRef}, func(t *turn) error {
		return t.recordResult(policy.RunEndingsRow(args.Result))
	})
}

func (t *turn) recordResult(ending *record.RunEnding) error {
	last := t.executorSession()
	sameReport := last.Summary == t.report.Summary && slices.Equal(last.EvidenceRefs, t.report.EvidenceRefs)
	if last.Result == ending.Delegation && sameReport {
		return nil // a retry must not undo the checks that have followed
	}
	if last.ResultObserved && !policy.ChatSession.IsFinal(t.phase) {
		t.phase = vocab.SessionStatusRunning // no button corrects a result, but a report may
	}
	return t.press(ending.Button, "")
}

// ChatSessionRequestVerification implements op.ChatHandler.
func (Area) ChatSessionRequestVerification(
	w *env.Writer, args *op.ChatSessionRequestVerificationArgs,
) (*record.ExecutorSessionResult, error) {
	return reportOn(w, args.ExecutorReport, nil, func(t *turn) error {
		return t.press(vocab.ChatActionAskHermesVerify, "")
	})
}
