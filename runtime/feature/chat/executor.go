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
	"omh/runtime/kit/table"
)

// reportOn runs the steps of a command that reports on an executor. The wrapper has passed the work on already, so a dispatch forwards nothing.
func reportOn(w *env.Writer, args record.ExecutorReport, refs []string, steps func(t *turn) error) (*record.ExecutorSessionResult, error) {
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
	status := record.ExecutorStanding{ExecutorState: t.executorStatus(result.Status.ChatResponse.Actions).ExecutorState, SessionReport: result.Status}
	status.ExecutorSessionStatus = nil
	return &record.ExecutorSessionResult{ExecutorSession: *t.executorSession(), Status: status, Replayed: t.replayed, Outcome: result.Outcome}, nil
}

// readLog summarises an executor's event stream, if one was named.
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

// sender returns the button that dispatches this session's handoff.
func (t *turn) sender() *record.ChatButton {
	return cmp.Or(table.Find(policy.ChatButtons, func(b record.ChatButton) bool { return b.Sends && b.OwnerMode != "" && b.OwnerMode == t.WorkOwnerMode }),
		buttonOf(vocab.ChatActionOpenExecutorSession))
}

// ChatSessionOpenExecutor implements op.ChatHandler.
func (Area) ChatSessionOpenExecutor(w *env.Writer, args *op.ChatSessionOpenExecutorArgs) (*record.ExecutorSessionResult, error) {
	log, err := readLog(w, args.CodexLogJSONL)
	if err != nil {
		return nil, err
	}
	ref := record.Ref.Clean(cmp.Or(args.ExternalSessionRef, args.CodexSessionRef, args.CodexThreadRef, log.SessionRef))
	return reportOn(w, args.ExecutorReport, []string{args.CodexSessionRef, args.CodexThreadRef, args.CodexLogRef}, func(t *turn) (err error) {
		switch running := t.phase == vocab.SessionStatusRunning; {
		case args.Observed && !running:
			err = t.press(t.sender().Action, "")
		case running || slices.Contains(t.buttons(), t.sender()):
			t.note(vocab.SessionEventOpenExecutorSession)
		default:
			err = t.unavailable(t.sender().Action)
		}
		t.ExternalSessionRef = cmp.Or(ref, t.ExternalSessionRef)
		return err
	})
}

// ChatSessionAttachExecutor implements op.ChatHandler.
func (Area) ChatSessionAttachExecutor(w *env.Writer, args *op.ChatSessionAttachExecutorArgs) (*record.ExecutorSessionResult, error) {
	log, err := readLog(w, args.CodexLogJSONL)
	if err != nil {
		return nil, err
	}
	refs := []string{args.CodexSessionRef, args.CodexThreadRef, args.CodexLogRef, record.Ref.Clean(log.SessionRef)}
	return reportOn(w, args.ExecutorReport, refs, func(t *turn) error { return t.press(vocab.ChatActionAttachExecutorSession, args.ExternalSessionRef) })
}

// ChatSessionRecordExecutor implements op.ChatHandler.
func (Area) ChatSessionRecordExecutor(w *env.Writer, args *op.ChatSessionRecordExecutorArgs) (*record.ExecutorSessionResult, error) {
	log, err := readLog(w, args.CodexLogJSONL)
	if err != nil {
		return nil, err
	}
	if args.CodexLogJSONL != "" && args.Result == vocab.TerminalResultCompleted && log.Result != args.Result {
		return nil, fmt.Errorf("the log does not show the work completed; record --result %s, or give the whole log", cmp.Or(log.Result, vocab.TerminalResultFailed))
	}
	if args.Result != vocab.TerminalResultCompleted {
		args.Summary = cmp.Or(args.Summary, record.Summary.Clean(log.Cause))
	}
	return reportOn(w, args.ExecutorReport, []string{args.CodexLogRef}, func(t *turn) error {
		if x := t.executorSession(); x.ResultObserved {
			if x.Status == string(args.Result) && x.Summary == t.report.Summary && slices.Equal(x.EvidenceRefs, t.report.EvidenceRefs) {
				return nil // a retry must not undo the checks that have followed
			}
			if !policy.ChatSession.IsFinal(t.phase) {
				t.phase = vocab.SessionStatusRunning // no button corrects a result, but a report may
			}
		}
		return t.press("record_executor_"+vocab.ChatAction(args.Result), "")
	})
}

// ChatSessionRequestVerification implements op.ChatHandler.
func (Area) ChatSessionRequestVerification(w *env.Writer, args *op.ChatSessionRequestVerificationArgs) (*record.ExecutorSessionResult, error) {
	return reportOn(w, args.ExecutorReport, nil, func(t *turn) error { return t.press(vocab.ChatActionAskHermesVerify, "") })
}
