package chat

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/runs/claims"
	"omh/runtime/feature/chat/card"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// This file gives a run's one status the shapes that wrappers read. It decides nothing.

// result is what every command that changes a session answers.
func (t *turn) result() (*record.SessionResult, error) {
	return &record.SessionResult{
		Session: t.shown(), Status: t.status(t.w.JSON), Replayed: t.replayed, Outcome: t.outcome, Retarget: t.retarget,
	}, env.Verdict(t.outcome.Reason == "")
}

// shown returns the session with only its latest mutation id, so that a reply does not grow with its history.
func (c *conversation) shown() record.WrapperSession {
	s := *c.WrapperSession
	s.AppliedMutations = maps.Clone(s.AppliedMutations)
	maps.DeleteFunc(s.AppliedMutations, func(_ string, m store.AppliedMutation) bool {
		return m.RecordRevision != s.RecordRevision
	})
	s.Plan = &record.SessionPlan{CodingDelegateAvailable: strconv.FormatBool(c.Task != nil)}
	s.Plan.RecommendedWorkflow, s.Plan.RecommendedHarness = c.workflow()
	if c.Decision == vocab.SessionDecisionPlanAccepted {
		s.Plan.Status = vocab.PlanStatusAccepted
	} else if c.Task != nil || c.Status == vocab.SessionStatusPlanPresented {
		s.Plan.Status = vocab.PlanStatusDraft
	}
	return s
}

// status reports on the session. A wrapper gets every part in every state; a person is spared the steps
// of work that is not prepared.
func (t *turn) status(whole bool) record.SessionReport {
	report := record.SessionReport{
		SessionID:               t.SessionID,
		ThreadKey:               t.ThreadKey,
		SessionStatus:           t.Status,
		RecordRevision:          t.RecordRevision,
		CurrentRunID:            t.CurrentRunID,
		NextAction:              t.nextAction(),
		SelectedExecutorProfile: t.SelectedExecutorProfile,
		WorkOwnerMode:           t.WorkOwnerMode,
		ChatResponse:            t.response(),
	}
	if t.handoff == nil && !whole {
		return report
	}
	work, actions := t.runStatus(), report.ChatResponse.Actions
	report.StatusCard = claims.Card(work)
	report.Recovery = work.Recovery
	report.ExecutorSessionStatus = &record.ExecutorSessionStatus{ExecutorState: t.executorState(actions)}
	report.CodingBriefing = t.briefing(report.ChatResponse.PlainHeadline)
	// Until the work is sent, the journal does not know which button leads on.
	if !comesFromJournal(t.phase) && len(actions) > 0 {
		report.StatusCard.PrimaryAction = actions[max(0, slices.IndexFunc(actions, isPrimary))].ID
	}
	if t.work != nil && t.WorkOwnerMode == vocab.WorkOwnerModeExternalExecutor {
		report.RuntimeStatus = work
	} else {
		report.RuntimeObservation = &work.RuntimeObservation
	}
	if isPrepared(t.phase) {
		report.ExecutorHandoff = t.handoff.ExecutorHandoff
		report.PromptHandoff = t.handoff.PromptHandoff
		report.RuntimeHandoff = t.handoff.RuntimeHandoff
	}
	return report
}

func isPrimary(a record.CardAction) bool { return a.Style == vocab.ButtonStylePrimary }

// runStatus returns the status of the work, which without a run is that of an empty journal.
func (c *conversation) runStatus() *record.DelegatedStatus {
	if c.work == nil {
		return claims.Status(claims.Evidence{})
	}
	return c.work
}

func (c *conversation) executorSession() *record.ExecutorSession {
	x := &record.ExecutorSession{
		SessionID:               c.SessionID,
		Status:                  vocab.ExecutorActivityNotStarted,
		Result:                  vocab.DelegationResultNotObserved,
		Verification:            vocab.VerificationRequestNotRequested,
		Attached:                c.ExternalSessionRef != "",
		ExternalSessionRef:      c.ExternalSessionRef,
		VerificationRequested:   c.VerificationRequested,
		SelectedExecutorProfile: c.SelectedExecutorProfile,
		RecordRevision:          c.RecordRevision,
	}
	if c.work == nil {
		return x
	}
	if !comesFromJournal(c.phase) {
		x.Status = vocab.ExecutorActivityPrepared
		return x
	}
	x.Status = vocab.ExecutorActivityRunning
	x.DispatchObserved = c.work.Wrapper.PromptDispatched
	if result := c.work.Execution; result.Observed {
		x.Status = claims.FindEnding(func(e *record.RunEnding) bool { return e.Delegation == result.Status }).Activity
		x.Result, x.ResultObserved = result.Status, true
		x.EvidenceRefs, x.Summary = result.EvidenceRefs, result.Message
	}
	if c.work.Verification.Observed {
		x.Verification = vocab.VerificationRequestObserved
	} else if c.VerificationRequested {
		x.Verification = vocab.VerificationRequestRequested
	}
	return x
}

func (c *conversation) executorState(actions []record.CardAction) record.ExecutorState {
	x := c.executorSession()
	s := record.ExecutorState{
		Handoff:            vocab.ExecutorFactPrepared,
		Dispatch:           vocab.ExecutorFactNotObserved,
		ExecutorSession:    vocab.ExecutorFactNotAttached,
		Result:             x.Result,
		Verification:       x.Verification,
		DisplayStatusLines: progressLines(&card.Card{Language: c.Language}, c.runStatus().Steps),
	}
	for _, action := range actions {
		b := policy.ChatButtonsRow(action.ID)
		if b.Sends || b.Step == vocab.RunStepWorkerResult || action.ID == vocab.ChatActionAskHermesVerify {
			s.Actions = append(s.Actions, action)
		}
	}
	if c.work == nil {
		s.Handoff, x.Status = vocab.ExecutorFactNotPrepared, vocab.ExecutorActivityIdle
	}
	if x.DispatchObserved {
		s.Dispatch = vocab.ExecutorFactObserved
	}
	if x.Attached {
		s.ExecutorSession = vocab.ExecutorFactAttached
	}
	s.CodingAgent = fmt.Sprintf("%s(%s)", x.Status, cmp.Or(c.SelectedExecutorProfile, vocab.ExecutorChoose))
	s.StatusLines = []string{
		"coding-agent: " + s.CodingAgent,
		"executor-session: " + string(s.ExecutorSession),
		"handoff: " + string(s.Handoff),
		"dispatch: " + string(s.Dispatch),
		"result: " + string(s.Result),
		"verification: " + string(s.Verification),
	}
	return s
}

func (c *conversation) briefing(headline string) *record.CodingBriefing {
	text, work := &card.Card{Language: c.Language}, c.runStatus()
	b := &record.CodingBriefing{
		Headline:        headline,
		Narrative:       cmp.Or(work.SafeSummary, headline),
		NextAction:      c.nextAction(),
		UserFacingLines: progressLines(text, work.Steps),
		RunID:           c.CurrentRunID,
		SessionID:       c.SessionID,
	}
	for _, step := range c.briefingSteps(work.Steps) {
		b.Progress = append(b.Progress, record.BriefingStep{
			ID: step.ID, Label: stepLabel(text, step), State: step.State, Summary: stepSummary(text, step),
		})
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

// briefingSteps puts what comes before sending in front of a status card's steps, and renames the first two.
func (c *conversation) briefingSteps(cardSteps []record.StatusStep) []record.StatusStep {
	step := func(id vocab.BriefingStepID, done, needed bool) record.StatusStep {
		state := vocab.StepStateNotRequired
		if done {
			state = vocab.StepStateComplete
		} else if needed {
			state = vocab.StepStatePending
		}
		return record.StatusStep{ID: string(id), State: state}
	}
	prepared := c.handoff != nil
	needsWorktree := prepared && c.handoff.IsolationPlan.Strategy == vocab.IsolationStrategyWorktreeRequired
	hasWorktree := claims.Passed(c.evidence, vocab.RunStepWorktreeCreation)
	dispatch, result := cardSteps[0], cardSteps[1]
	dispatch.ID, result.ID = string(vocab.BriefingStepIDDispatch), string(vocab.BriefingStepIDExecutorResult)
	return append([]record.StatusStep{
		step(vocab.BriefingStepIDPlan, c.Decision == vocab.SessionDecisionPlanAccepted, true),
		step(vocab.BriefingStepIDHandoff, prepared, true),
		step(vocab.BriefingStepIDWorkspaceIsolation, hasWorktree, needsWorktree),
		dispatch,
		result,
	}, cardSteps[2:]...)
}
