package chat

import (
	"cmp"
	"fmt"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/capabilities"
	"omh/runtime/core/gate"
	"omh/runtime/core/handoff"
	"omh/runtime/core/request"
	"omh/runtime/core/runs"
	"omh/runtime/core/runs/claims"
)

// prepare puts the session's task before the gate. Work that is cleared gets a new run.
func (t *turn) prepare() error {
	p, err := handoff.Prepare(&t.w.Reader, t.handoffRequest())
	if err != nil {
		return err
	}
	moved := t.handoff != nil && t.handoff.SelectedExecutorProfile != p.SelectedExecutorProfile
	if moved && p.ActionGate.Denial == nil {
		t.retarget, err = handoff.Retarget(t.handoff, p.PreparedCoding, capabilities.Load(t.w.Home), t.w.Now)
		if err != nil {
			return err
		}
		t.changes[len(t.changes)-1].Retarget = t.retarget
	}
	// What the earlier run reserved must not stand in the way of this one.
	if err := t.abandon(); err != nil {
		return err
	}
	t.WorkOwnerMode, t.DispatchPolicy = p.WorkOwnerMode, p.DispatchPolicy
	t.Denial = p.ActionGate.Denial
	t.CurrentRunID = ""
	t.forgetExecutorSession()
	verdict, err := t.keep(p)
	if err != nil {
		return err
	}
	return t.move(verdict)
}

func (t *turn) handoffRequest() handoff.Request {
	req := handoff.Request{
		Task: t.Task, Executor: t.SelectedExecutorProfile, Source: t.Source, Metadata: t.SourceMetadata,
		Session: t.SessionID, AsRun: true,
	}
	ids := &req.Metadata.MessageMeta
	ids.SourceEventID = cmp.Or(t.origin.SourceEventID, ids.SourceEventID)
	ids.ChannelRef = cmp.Or(t.origin.ChannelRef, ids.ChannelRef)
	ids.UserRef = cmp.Or(t.origin.UserRef, ids.UserRef)
	if t.handoff != nil {
		req.Task = &t.handoff.Delegation // the same task, in the workspace that it may have been moved to
	}
	if t.inHermes() {
		// The lane is the session's and not the caller's, so a model gains nothing by turning to the command line.
		req.Lane, req.NeedsApproval = vocab.LanePlugin, true
	}
	return req
}

func (t *turn) forgetExecutorSession() {
	t.ExternalSessionRef = ""
	t.VerificationRequested = false
}

// keep stores what the gate gave: a run, or a question for a person.
func (t *turn) keep(p *handoff.Prepared) (vocab.SessionEvent, error) {
	run, err := p.Record(t.w)
	switch {
	case err != nil:
		return "", err
	case p.ActionGate.Denial != nil:
		return vocab.SessionEventDenied, nil
	case run == nil:
		t.ApprovalCode, err = askApproval(t.w, t.SessionID, p.PreparedCoding)
		return vocab.SessionEventWithheld, err
	}
	t.CurrentRunID = run.RunID
	switch {
	case p.ExecutorHandoff != nil:
		return vocab.SessionEventClearedRun, nil
	case p.PromptHandoff != nil:
		return vocab.SessionEventClearedPrompt, nil
	}
	return vocab.SessionEventClearedRuntime, nil
}

// abandon cancels a run that has no result, which also frees its workspace. It cannot stop an executor.
func (t *turn) abandon() error {
	if t.handoff == nil || claims.Ended(t.evidence) {
		return nil
	}
	_, err := runs.Observe(t.w, t.CurrentRunID, &record.Observation{Event: vocab.JournalEventCancelled})
	return err
}

// send records the dispatch. When the workspace cannot take the work, that is the reply and not a
// refusal: the button was right to be there.
func (t *turn) send(b *record.ChatButton, externalRef string) error {
	if t.phase != vocab.SessionStatusRunning {
		o := t.report
		o.RuntimeProfile = t.SelectedExecutorProfile
		if _, err := runs.Dispatch(t.w, t.CurrentRunID, o); err != nil {
			t.outcome.Reason = err.Error()
			return nil //nolint:nilerr // It is reported in the outcome.
		}
		t.forgetExecutorSession()
	}
	if externalRef != "" {
		t.ExternalSessionRef = record.Ref.Clean(externalRef)
	} else if b.OwnerMode != vocab.WorkOwnerModePromptOnlyHandoff {
		t.forward(t.SelectedExecutorProfile, gate.Handoff(t.handoff).PromptTemplate)
	}
	return t.move(b.Event)
}

// observe records what a button reports. A press measures nothing, so it is only a report.
func (t *turn) observe(b *record.ChatButton, value string) error {
	if b.Step == vocab.RunStepMerge {
		t.report.MergeCommit = record.Ref.Clean(value)
	} else if value != "" {
		t.report.Summary = record.Summary.Clean(value)
	}
	o := t.report
	if policy.RunStepsRow(b.Step).Effect != nil {
		o.Actor = cmp.Or(t.by, "chat")
	}
	for _, next := range t.observations(b, o) {
		if _, err := runs.WithReceipt(t.w, t.CurrentRunID, next); err != nil {
			return err
		}
	}
	return t.move(b.Event)
}

func (t *turn) askVerification() {
	const prompt = "Check the work that was done in %s for the request below. Use `%s` there, " +
		"and say what passed and what did not. Change no file.\n\n<request>\n%s\n</request>"
	t.VerificationRequested = true
	t.forward(vocab.ExecutorHermes, fmt.Sprintf(prompt, t.folder(), t.work.NextCommand, request.Placeholder))
}
