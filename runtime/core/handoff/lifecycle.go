package handoff

import (
	"errors"
	"fmt"
	"strings"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/audit"
	"omh/runtime/core/request"
	"omh/runtime/core/runs"
	"omh/runtime/core/runs/claims"
	"omh/runtime/kit/env"
)

func report(status *record.DelegatedStatus) *record.DelegatedStatus {
	status.StatusCard = claims.Card(status)
	return status
}

// CodingLifecycleStart implements op.CodingHandler.
func (Area) CodingLifecycleStart(w *env.Writer, args *op.CodingLifecycleStartArgs) (*record.CodingLifecycle, error) {
	if !args.Record {
		return nil, errors.New("starting a lifecycle records a run; add --record, or use `omh coding delegate` to record nothing")
	}
	if row := Executor(args.Executor); row == nil || row.WorkOwnerMode != vocab.WorkOwnerModeExternalExecutor {
		return nil, fmt.Errorf("only codex has a run; use `omh coding delegate --executor %s`, and follow that work in a chat session", args.Executor)
	}
	message, err := request.Read(&w.Reader, args.MessageInput, args.Source, args.MessageMeta)
	if err != nil {
		return nil, err
	}
	d, err := delegate(w, Brief{Message: message}, Request{Executor: args.Executor}, args.HandoffOptions)
	if err == nil {
		err = recordRun(w, d)
	}
	if err != nil {
		return nil, err
	}
	step := &record.CodingLifecycle{CodingDelegation: d, Run: d.Runtime.Run}
	if step.Run == nil {
		return step, env.ErrNegative
	}
	d.Runtime = nil
	status, err := runs.Status(&w.Reader, runs.Run(step.Run.RunID))
	if err != nil {
		return nil, err
	}
	step.Status = report(status)
	return step, nil
}

// advance records one step of a run that has a handoff.
func advance(w *env.Writer, id string, step func(runs.Target, *record.PreparedCoding) (*record.DelegatedStatus, error)) (*record.CodingLifecycle, error) {
	p, err := Load(&w.Reader, runs.Run(id))
	if err != nil {
		return nil, err
	}
	status, err := step(runs.Run(id), p)
	if err != nil {
		return nil, err
	}
	return &record.CodingLifecycle{Wrapper: &status.Wrapper, Delegation: audit.Delegation(status), Status: report(status)}, nil
}

// CodingLifecycleDispatch implements op.CodingHandler.
func (Area) CodingLifecycleDispatch(w *env.Writer, args *op.CodingLifecycleDispatchArgs) (*record.CodingLifecycle, error) {
	return advance(w, args.Run, func(t runs.Target, p *record.PreparedCoding) (*record.DelegatedStatus, error) {
		return runs.Dispatch(w, t, record.Observation{RuntimeProfile: p.SelectedExecutorProfile})
	})
}

// CodingLifecycleResult implements op.CodingHandler.
func (Area) CodingLifecycleResult(w *env.Writer, args *op.CodingLifecycleResultArgs) (*record.CodingLifecycle, error) {
	participants := strings.FieldsFunc(args.Participants, func(r rune) bool { return r == ',' })
	return advance(w, args.Run, func(t runs.Target, _ *record.PreparedCoding) (*record.DelegatedStatus, error) {
		return runs.Result(w, t, args.Result, record.Observation{Participants: participants, EvidenceRefs: args.EvidenceRef})
	})
}

// CodingLifecycleVerify implements op.CodingHandler.
func (Area) CodingLifecycleVerify(w *env.Writer, args *op.CodingLifecycleVerifyArgs) (*record.CodingLifecycle, error) {
	verdict := &record.Observation{Event: vocab.JournalEventVerificationResultObserved, Status: claims.Verdict(vocab.TerminalResult(args.CompletionStatus)), EvidenceRefs: args.EvidenceRef}
	open := args.CompletionStatus == vocab.CompletionStatusUnknown || args.CompletionStatus == vocab.CompletionStatusStarted
	if open || len(args.Gap) > 0 && verdict.Status == vocab.ObservationStatusObserved {
		verdict.Status = vocab.ObservationStatusPending
	}
	turn := &record.Observation{
		Event: vocab.JournalEventWrapperReported,
		Turn:  &record.WrapperTurn{HermesResponseObserved: true, CompletionStatus: args.CompletionStatus, UnobservedGaps: args.Gap},
	}
	return advance(w, args.Run, func(t runs.Target, _ *record.PreparedCoding) (*record.DelegatedStatus, error) {
		return runs.Observe(w, t, verdict, turn)
	})
}

// CodingLifecycleReport implements op.CodingHandler.
func (Area) CodingLifecycleReport(r *env.Reader, args *op.CodingLifecycleReportArgs) (*record.DelegatedStatus, error) {
	status, err := runs.Status(r, runs.Run(args.Run))
	if err != nil {
		return nil, err
	}
	return report(status), nil
}
