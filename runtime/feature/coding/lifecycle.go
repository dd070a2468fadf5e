package coding

import (
	"cmp"
	"errors"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/handoff"
	"omh/runtime/core/request"
	"omh/runtime/core/runs"
	"omh/runtime/core/runs/claims"
	"omh/runtime/kit/env"
)

func withCard(status *record.DelegatedStatus) *record.DelegatedStatus {
	status.StatusCard = claims.Card(status)
	return status
}

// CodingLifecycleStart implements op.CodingHandler.
func (Area) CodingLifecycleStart(w *env.Writer, args *op.CodingLifecycleStartArgs) (*record.CodingLifecycle, error) {
	if !args.Record {
		return nil, errors.New("starting a lifecycle records a run; " +
			"add --record, or use `omh coding delegate` to record nothing")
	}
	if _, err := handoff.Named(args.Executor); err != nil {
		return nil, err
	}
	message, err := request.Read(&w.Reader, args.MessageInput, args.Source, args.MessageMeta)
	if err != nil {
		return nil, err
	}
	req := handoff.Request{Executor: args.Executor, AsRun: true}
	d, err := delegate(w, handoff.Brief{Message: message}, req, args.HandoffOptions)
	if err != nil {
		return nil, err
	}
	step := &record.CodingLifecycle{CodingDelegation: d, Run: d.Runtime.Run}
	if step.Run == nil {
		return step, env.ErrNegative
	}
	d.Runtime = nil
	status, err := runs.Status(&w.Reader, step.Run.RunID)
	if err != nil {
		return nil, err
	}
	step.Status = withCard(status)
	return step, nil
}

// stepTaken is the answer of a command that has recorded one step.
func stepTaken(status *record.DelegatedStatus, err error) (*record.CodingLifecycle, error) {
	if err != nil {
		return nil, err
	}
	step := &record.CodingLifecycle{Wrapper: &status.Wrapper, Delegation: claims.Delegation(status)}
	step.Status = withCard(status)
	return step, nil
}

// CodingLifecycleDispatch implements op.CodingHandler.
func (Area) CodingLifecycleDispatch(
	w *env.Writer, args *op.CodingLifecycleDispatchArgs,
) (*record.CodingLifecycle, error) {
	p, err := handoff.Load(&w.Reader, args.Run)
	if err != nil {
		return nil, err
	}
	return stepTaken(runs.Dispatch(w, args.Run, record.Observation{RuntimeProfile: p.SelectedExecutorProfile}))
}

// CodingLifecycleResult implements op.CodingHandler.
func (Area) CodingLifecycleResult(w *env.Writer, args *op.CodingLifecycleResultArgs) (*record.CodingLifecycle, error) {
	p, err := handoff.Load(&w.Reader, args.Run)
	if err != nil {
		return nil, err
	}
	participants := runs.Names(cmp.Or(args.Participants, string(p.SelectedExecutorProfile)))
	details := record.Observation{Participants: participants, EvidenceRefs: args.EvidenceRef}
	return stepTaken(runs.Result(w, args.Run, args.Result, details))
}

// CodingLifecycleVerify implements op.CodingHandler.
func (Area) CodingLifecycleVerify(w *env.Writer, args *op.CodingLifecycleVerifyArgs) (*record.CodingLifecycle, error) {
	if _, err := handoff.Load(&w.Reader, args.Run); err != nil {
		return nil, err
	}
	checks := &record.Observation{
		Event:        vocab.JournalEventVerificationResultObserved,
		Status:       vocab.ObservationStatusPending,
		EvidenceRefs: args.EvidenceRef,
	}
	ending := claims.FindEnding(func(e *record.RunEnding) bool { return e.Completion == args.CompletionStatus })
	if ending != nil && (ending.Result != vocab.TerminalResultCompleted || len(args.Gap) == 0) {
		checks.Status = ending.Status
	}
	turn := &record.Observation{Event: vocab.JournalEventWrapperReported, Turn: &record.WrapperTurn{
		HermesResponseObserved: true, CompletionStatus: args.CompletionStatus, UnobservedGaps: args.Gap,
	}}
	return stepTaken(runs.Observe(w, args.Run, checks, turn))
}

// CodingLifecycleReport implements op.CodingHandler.
func (Area) CodingLifecycleReport(r *env.Reader, args *op.CodingLifecycleReportArgs) (*record.DelegatedStatus, error) {
	status, err := runs.Status(r, args.Run)
	if err != nil {
		return nil, err
	}
	return withCard(status), nil
}
