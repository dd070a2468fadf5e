package chat

import (
	"cmp"
	"fmt"
	"maps"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/chat/card"
	"omh/runtime/env"
	"omh/runtime/evidence/ladder"
	"omh/runtime/store"
)

// result is what every command that changes a session answers.
func (t *turn) result() (*record.SessionResult, error) {
	return &record.SessionResult{
		Session: shown(t.WrapperSession), Status: t.status(), Replayed: t.replayed, Outcome: t.outcome, Retarget: t.retarget,
	}, env.Verdict(t.outcome.Reason == "")
}

// shown returns a session with only its latest mutation id, so that a reply does not grow with its history.
func shown(s *record.WrapperSession) record.WrapperSession {
	brief := *s
	brief.AppliedMutations = maps.Clone(s.AppliedMutations)
	maps.DeleteFunc(brief.AppliedMutations, func(_ string, m store.AppliedMutation) bool { return m.RecordRevision != s.RecordRevision })
	return brief
}

func (t *turn) status() record.SessionReport {
	report := record.SessionReport{
		SessionID: t.SessionID, ThreadKey: t.ThreadKey, SessionStatus: t.Status, RecordRevision: t.RecordRevision, CurrentRunID: t.CurrentRunID,
		NextAction: t.nextAction(), SelectedExecutorProfile: t.SelectedExecutorProfile, WorkOwnerMode: t.WorkOwnerMode, ChatResponse: t.response(),
	}
	if t.handoff == nil {
		return report
	}
	report.StatusCard, report.RuntimeObservation, report.Recovery = ladder.Card(t.work), &t.work.RuntimeObservation, t.work.Recovery
	report.ExecutorSessionStatus, report.CodingBriefing = t.executorStatus(), t.briefing(report.ChatResponse.PlainHeadline)
	if isPrepared(t.phase) {
		report.ExecutorHandoff, report.PromptHandoff, report.RuntimeHandoff = t.handoff.ExecutorHandoff, t.handoff.PromptHandoff, t.handoff.RuntimeHandoff
	}
	return report
}

func (st *standing) executorSession() *record.ExecutorSession {
	x := &record.ExecutorSession{
		SessionID: st.SessionID, Status: "not_started", Result: vocab.DelegationResultNotObserved, Verification: "not_requested",
		Attached: st.ExternalSessionRef != "", ExternalSessionRef: st.ExternalSessionRef, VerificationRequested: st.VerificationRequested,
		SelectedExecutorProfile: st.SelectedExecutorProfile, RecordRevision: st.RecordRevision,
	}
	if st.work == nil {
		return x
	}
	if x.Status = "prepared"; cardOf(st.phase).NextAction != "" {
		return x
	}
	execution := st.work.Execution
	x.Status, x.DispatchObserved = "running", st.work.Wrapper.PromptDispatched
	if execution.Observed {
		x.Status, x.Result, x.ResultObserved = string(execution.Status), execution.Status, true
		x.EvidenceRefs, x.Summary = execution.EvidenceRefs, execution.Message
	}
	if st.work.Verification.Observed {
		x.Verification = "observed"
	} else if st.VerificationRequested {
		x.Verification = "requested"
	}
	return x
}

func (st *standing) executorStatus() *record.ExecutorSessionStatus {
	x := st.executorSession()
	status := &record.ExecutorSessionStatus{
		CodingAgent: fmt.Sprintf("%s(%s)", x.Status, st.SelectedExecutorProfile), Handoff: "prepared",
		Dispatch: "not_observed", ExecutorSession: "not_attached", Result: x.Result, Verification: x.Verification,
	}
	if x.DispatchObserved {
		status.Dispatch = "observed"
	}
	if x.Attached {
		status.ExecutorSession = "attached"
	}
	return status
}

func (st *standing) briefing(headline string) *record.CodingBriefing {
	c := &card.Card{Language: st.Language}
	b := &record.CodingBriefing{
		Headline: headline, NextAction: st.nextAction(), RunID: st.CurrentRunID, SessionID: st.SessionID,
		Narrative: cmp.Or(st.work.SafeSummary, headline), UserFacingLines: progressLines(c, st.work.Steps),
	}
	for _, step := range st.work.Steps {
		b.Progress = append(b.Progress, record.BriefingStep{ID: step.ID, Label: c.Text("step_" + vocab.Phrase(step.ID)), State: step.State, Summary: stepSummary(c, step)})
		switch step.State {
		case vocab.StepStatePending, vocab.StepStateReady:
			b.PendingGaps = append(b.PendingGaps, step.ID)
		case vocab.StepStateBlocked, vocab.StepStateFailed, vocab.StepStateCancelled:
			b.Blockers = append(b.Blockers, step.ID)
		case vocab.StepStateComplete, vocab.StepStateNotRequired:
		}
	}
	return b
}
