package chat

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/runs/claims"
	"omh/runtime/feature/chat/card"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
	"omh/runtime/kit/table"
)

// result is what every command that changes a session answers.
func (t *turn) result() (*record.SessionResult, error) {
	return &record.SessionResult{
		Session: t.shown(), Status: t.status(t.w.JSON), Replayed: t.replayed, Outcome: t.outcome, Retarget: t.retarget,
	}, env.Verdict(t.outcome.Reason == "")
}

// shown returns the session with only its latest mutation id, so that a reply does not grow with its history.
func (st *standing) shown() record.WrapperSession {
	s := *st.WrapperSession
	s.Plan = &record.SessionPlan{CodingDelegateAvailable: strconv.FormatBool(st.Task != nil)}
	s.AppliedMutations = maps.Clone(s.AppliedMutations)
	maps.DeleteFunc(s.AppliedMutations, func(_ string, m store.AppliedMutation) bool { return m.RecordRevision != s.RecordRevision })
	s.Plan.RecommendedWorkflow, s.Plan.RecommendedHarness = st.workflow()
	if st.Decision == vocab.SessionDecisionPlanAccepted {
		s.Plan.Status = vocab.PlanStatusAccepted
	} else if st.Task != nil || st.Status == vocab.SessionStatusPlanPresented {
		s.Plan.Status = vocab.PlanStatusDraft
	}
	return s
}

// status reports on the session. A wrapper gets every part in every state; a person is spared the steps of work that is not prepared.
func (t *turn) status(whole bool) record.SessionReport {
	report := record.SessionReport{
		SessionID: t.SessionID, ThreadKey: t.ThreadKey, SessionStatus: t.Status, RecordRevision: t.RecordRevision, CurrentRunID: t.CurrentRunID,
		NextAction: t.nextAction(), SelectedExecutorProfile: t.SelectedExecutorProfile, WorkOwnerMode: t.WorkOwnerMode, ChatResponse: t.response(),
	}
	if t.handoff == nil && !whole {
		return report
	}
	work, actions := t.progress(), report.ChatResponse.Actions
	report.StatusCard, report.RuntimeObservation, report.Recovery = claims.Card(work), &work.RuntimeObservation, work.Recovery
	report.ExecutorSessionStatus, report.CodingBriefing = t.executorStatus(actions), t.briefing(report.ChatResponse.PlainHeadline)
	if cardOf(t.phase).NextAction != "" && len(actions) > 0 { // until it is sent, the journal does not know which button leads on
		report.StatusCard.PrimaryAction = string(cmp.Or(table.Find(actions, func(a record.CardAction) bool { return a.Style == "primary" }), &actions[0]).ID)
	}
	if t.WorkOwnerMode == vocab.WorkOwnerModeExternalExecutor {
		report.RuntimeStatus, report.RuntimeObservation = t.work, nil
	}
	if isPrepared(t.phase) {
		report.ExecutorHandoff, report.PromptHandoff, report.RuntimeHandoff = t.handoff.ExecutorHandoff, t.handoff.PromptHandoff, t.handoff.RuntimeHandoff
	}
	return report
}

// progress returns the status of the work, which without a handoff is that of an empty journal.
func (st *standing) progress() *record.DelegatedStatus {
	if st.work == nil {
		return claims.Status(st.evidence)
	}
	return st.work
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

func (st *standing) executorStatus(actions []record.CardAction) *record.ExecutorSessionStatus {
	x := st.executorSession()
	s := record.ExecutorState{
		Handoff: "prepared", Dispatch: "not_observed", ExecutorSession: "not_attached", Result: x.Result, Verification: x.Verification,
		DisplayStatusLines: progressLines(&card.Card{Language: st.Language}, st.progress().Steps),
		Actions: slices.DeleteFunc(slices.Clone(actions), func(a record.CardAction) bool {
			b := buttonOf(a.ID)
			return !b.Sends && b.Step != vocab.RunStepWorkerResult && a.ID != vocab.ChatActionAskHermesVerify
		}),
	}
	if st.work == nil {
		s.Handoff, x.Status = "not_prepared", "idle"
	}
	if x.DispatchObserved {
		s.Dispatch = "observed"
	}
	if x.Attached {
		s.ExecutorSession = "attached"
	}
	s.CodingAgent = fmt.Sprintf("%s(%s)", x.Status, cmp.Or(st.SelectedExecutorProfile, vocab.ExecutorChoose))
	s.StatusLines = []string{
		"coding-agent: " + s.CodingAgent, "executor-session: " + s.ExecutorSession, "handoff: " + s.Handoff,
		"dispatch: " + s.Dispatch, "result: " + string(s.Result), "verification: " + s.Verification,
	}
	return &record.ExecutorSessionStatus{ExecutorState: s}
}

func (st *standing) briefing(headline string) *record.CodingBriefing {
	c, work := &card.Card{Language: st.Language}, st.progress()
	b := &record.CodingBriefing{
		Headline: headline, NextAction: st.nextAction(), RunID: st.CurrentRunID, SessionID: st.SessionID,
		Narrative: cmp.Or(work.SafeSummary, headline), UserFacingLines: progressLines(c, work.Steps),
	}
	for _, step := range st.briefingSteps(work.Steps) {
		id := strings.Replace(string(step.ID), string(vocab.StepExecution), "executor_result", 1)
		b.Progress = append(b.Progress, record.BriefingStep{ID: id, Label: c.Text("step_" + vocab.Phrase(step.ID)), State: step.State, Summary: stepSummary(c, step)})
		switch step.State {
		case vocab.StepStatePending, vocab.StepStateReady:
			b.PendingGaps = append(b.PendingGaps, id)
		case vocab.StepStateBlocked, vocab.StepStateFailed, vocab.StepStateCancelled:
			b.Blockers = append(b.Blockers, id)
		case vocab.StepStateComplete, vocab.StepStateNotRequired:
		}
	}
	return b
}

// briefingSteps puts what comes before sending in front of a status card's steps, whose first ends with the dispatch.
func (st *standing) briefingSteps(steps []record.StatusStep) []record.StatusStep {
	step := func(id vocab.Step, done, needed bool) record.StatusStep {
		switch {
		case done:
			return record.StatusStep{ID: id, State: vocab.StepStateComplete}
		case needed:
			return record.StatusStep{ID: id, State: vocab.StepStatePending}
		}
		return record.StatusStep{ID: id, State: vocab.StepStateNotRequired}
	}
	prepared, dispatch := st.handoff != nil, steps[0]
	dispatch.ID = "dispatch"
	return append([]record.StatusStep{
		step("plan", st.Decision == vocab.SessionDecisionPlanAccepted, true), step(vocab.StepHandoff, prepared, true),
		step("workspace_isolation", claims.Passed(st.evidence, vocab.RunStepWorktreeCreation), prepared && st.handoff.IsolationPlan.Strategy == vocab.IsolationStrategyWorktreeRequired),
		dispatch,
	}, steps[1:]...)
}
