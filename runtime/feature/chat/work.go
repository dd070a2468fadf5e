package chat

import (
	"cmp"
	"fmt"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/bindings"
	"omh/runtime/core/gate"
	"omh/runtime/core/handoff"
	"omh/runtime/core/request"
	"omh/runtime/core/runs"
	"omh/runtime/core/runs/claims"
)

// prepare puts the session's task before the gate, and keeps the handoff if there is one.
func (t *turn) prepare() error {
	req := handoff.Request{Task: t.Task, Executor: t.SelectedExecutorProfile, Source: t.Source, Metadata: t.SourceMetadata, InSession: true}
	ids := &req.Metadata.MessageMeta
	ids.SourceEventID, ids.ChannelRef, ids.UserRef = cmp.Or(t.origin.SourceEventID, ids.SourceEventID), cmp.Or(t.origin.ChannelRef, ids.ChannelRef), cmp.Or(t.origin.UserRef, ids.UserRef)
	if t.handoff != nil {
		req.Task = &t.handoff.Delegation // the same task, in the workspace that it may have been moved to
	}
	if t.RecordProvenance.Producer == producerPlugin {
		// The lane is the session's and not the caller's, so a model gains nothing by turning to the command line.
		req.Lane, req.BindsTo = vocab.LanePlugin, t.SessionID
	}
	p, err := handoff.Prepare(t.w, req)
	if err != nil {
		return err
	}
	if t.handoff != nil && p.ActionGate.Denial == nil && t.handoff.SelectedExecutorProfile != p.SelectedExecutorProfile {
		if t.retarget, err = handoff.Retarget(t.handoff, p, handoff.LoadSnapshots(t.w.Home), t.w.Now); err != nil {
			return err
		}
		t.changes[len(t.changes)-1].Retarget = t.retarget
	}
	// What the earlier handoff reserved must not stand in the way of this one.
	if t.CurrentRunID != "" {
		err = t.abandon()
	} else if t.handoff != nil {
		err = bindings.ReleaseHeldBy(t.w, t.SessionID)
	}
	if err != nil {
		return err
	}
	t.WorkOwnerMode, t.DispatchPolicy, t.Denial = p.WorkOwnerMode, p.DispatchPolicy, p.ActionGate.Denial
	t.CurrentRunID, t.ExternalSessionRef, t.VerificationRequested = "", "", false
	verdict, err := t.keep(p)
	if err != nil {
		return err
	}
	return t.move(verdict)
}

// keep stores what the gate gave: a run, a session's handoff, or a question for a person.
func (t *turn) keep(p *record.PreparedCoding) (verdict vocab.SessionEvent, err error) {
	switch {
	case p.ActionGate.Denial != nil:
		return vocab.SessionEventDenied, nil
	case gate.Handoff(p) == nil:
		t.ApprovalCode, err = ask(t.w, t.SessionID, p)
		return vocab.SessionEventWithheld, err
	case p.ExecutorHandoff != nil:
		run, err := handoff.Start(t.w, p)
		if err != nil {
			return "", err
		}
		t.CurrentRunID = run.RunID
		return vocab.SessionEventClearedRun, nil
	}
	if _, err = handoff.Attach(t.w, t.SessionID, p); p.PromptHandoff != nil {
		return vocab.SessionEventClearedPrompt, err
	}
	return vocab.SessionEventClearedRuntime, err
}

// abandon ends work that has no result, which also frees its workspace. It cannot stop an executor.
func (t *turn) abandon() error {
	if t.handoff == nil || claims.Ended(t.evidence) {
		return nil
	}
	_, err := runs.Observe(t.w, targetOf(t.WrapperSession), &record.Observation{Event: vocab.JournalEventCancelled})
	return err
}

// send records the dispatch. When the workspace cannot take it, that is the reply and not a refusal: the button was right to be there.
func (t *turn) send(b *record.ChatButton, externalRef string) error {
	if t.phase != vocab.SessionStatusRunning {
		o := t.report
		o.RuntimeProfile = t.SelectedExecutorProfile
		if _, err := runs.Dispatch(t.w, targetOf(t.WrapperSession), o); err != nil {
			t.outcome.Reason = err.Error()
			return nil //nolint:nilerr // It is reported in the outcome.
		}
		t.ExternalSessionRef, t.VerificationRequested = "", false
	}
	if externalRef != "" {
		t.ExternalSessionRef = record.Ref.Clean(externalRef)
	} else if b.OwnerMode != vocab.WorkOwnerModePromptOnlyHandoff {
		t.forward(t.SelectedExecutorProfile, gate.Handoff(t.handoff).PromptTemplate)
	}
	return t.move(vocab.SessionEvent(b.Action))
}

// observe records a button's report. Its basis is always "reported": a press measures nothing.
func (t *turn) observe(b *record.ChatButton, value string) error {
	if b.Rung == vocab.RungMerge {
		t.report.MergeCommit = record.Ref.Clean(value)
	} else if value != "" {
		t.report.Summary = record.Summary.Clean(value)
	}
	o := t.report
	if claims.Row(b.Rung).Effect != nil {
		o.Actor = cmp.Or(t.by, "chat")
	}
	for _, next := range t.observations(b, o) {
		if _, err := runs.Gate(t.w, targetOf(t.WrapperSession), next); err != nil {
			return err
		}
	}
	return t.move(vocab.SessionEvent(b.Action))
}

func (t *turn) askVerification() {
	t.VerificationRequested = true
	t.forward(vocab.ExecutorHermes, fmt.Sprintf(
		"Check the work that was done in %s for the request below. Use `%s` there, and say what passed and what did not. Change no file.\n\n<request>\n%s\n</request>",
		t.folder(), t.work.NextCommand, request.Placeholder))
}
