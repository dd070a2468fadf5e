package chat

import (
	"cmp"
	"strconv"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/gate"
	"omh/runtime/core/skills"
	"omh/runtime/feature/chat/card"
	"omh/runtime/kit/codec"
)

func executorName(c *card.Card, executor vocab.Executor) string {
	if row := policy.ExecutorsRow(executor); row != nil && executor != vocab.ExecutorGeneric {
		return row.Label
	}
	return c.Text(vocab.PhraseAnyAgent)
}

// displayName comes from the catalog, so a stored name cannot reach a card's prose.
func displayName(skill string) string {
	if found := skills.Lookup(skill); found != nil {
		return found.Display
	}
	return ""
}

// workflow returns the skill and the harness that a session is about, if any.
func (st *standing) workflow() (skill, harness string) {
	switch {
	case st.Task != nil:
		return st.Task.RecommendedWorkflow, st.Task.RecommendedHarness
	case st.Route.Action == vocab.RouteActionDispatch:
		return st.Route.SelectedSkill, st.Route.SelectedHarness
	}
	return "", ""
}

// direct reports whether the message needs no workflow at all.
func (st *standing) direct() bool {
	return st.phase == vocab.SessionStatusRouted && st.Route.Action != vocab.RouteActionDispatch
}

func (st *standing) nextAction() string {
	switch next := cardOf(st.phase).NextAction; {
	case st.direct():
		return "answer_directly"
	case next != "":
		return next
	}
	return string(st.work.NextAction)
}

// excerpt redacts before it clips, so that no cut can leave half of a secret unrecognised.
func excerpt(text string) string {
	return codec.Clip(codec.Redact(codec.Clip(text, 20*policy.QuotedChars)), policy.QuotedChars)
}

func firstLines(items []string) string {
	if len(items) > policy.CardLines {
		return strings.Join(items[:policy.CardLines], "\n") + "\n… +" + strconv.Itoa(len(items)-policy.CardLines)
	}
	return strings.Join(items, "\n")
}

// response returns the session's card with its buttons.
func (t *turn) response() record.ChatResponse {
	c := t.card()
	skill, harness := t.workflow()
	trace := &record.UsageTrace{VisiblePrefix: c.Prefix(), SelectedWorkflow: skill, SelectedHarness: harness, EvidenceState: vocab.ClaimMetadataAvailable}
	state := record.CardState{
		Phase: t.phase, NextAction: t.nextAction(), ThreadKey: t.ThreadKey, SelectedWorkflow: skill,
		SelectedExecutorProfile: t.SelectedExecutorProfile, WorkOwnerMode: t.WorkOwnerMode,
		ExecutorChoiceRequired: t.phase == vocab.SessionStatusExecutorChoiceRequired,
		Dispatchable:           t.handoff != nil && t.handoff.Dispatchable && !t.outdated,
	}
	if t.work != nil {
		trace.EvidenceState = t.work.Claim
	}
	if t.phase == vocab.SessionStatusApprovalRequired {
		state.ApprovalCode = t.ApprovalCode
	}
	return record.ChatResponse{
		Kind: cardOf(t.phase).Kind, Headline: c.Title(), PlainHeadline: c.Headline, Body: c.Body(t.Source),
		Actions: t.actions(c), State: state, UsageTrace: trace, MessengerRendering: c.Render(t.Source, t.RenderProfile),
	}
}

func (t *turn) card() *card.Card {
	skill, _ := t.workflow()
	c := &card.Card{Language: t.Language, Workflow: displayName(skill)}
	executor := executorName(c, t.SelectedExecutorProfile)
	c.Headline = c.Text(cardOf(t.phase).Headline, "{executor}", executor)
	if t.outcome.Reason != "" {
		c.Say(vocab.PhraseNotSent)
	}
	switch {
	case t.direct():
		c.Headline = c.Text(vocab.PhraseNoWorkflow)
		c.Say(vocab.PhraseAnswerDirectly)
	case t.phase == vocab.SessionStatusRouted:
		c.Say(vocab.PhraseWorkflowFits, "{workflow}", c.Workflow)
	case len(t.Candidates) > 0 && t.phase == vocab.SessionStatusClarifying:
		c.Say(vocab.PhraseWhichWorkflow)
	case t.phase == vocab.SessionStatusClarifying, t.phase == vocab.SessionStatusRevisionRequested:
		c.Say(vocab.PhraseWhatOutcome)
	case t.phase == vocab.SessionStatusPlanPresented:
		t.sayPlan(c)
	case t.phase == vocab.SessionStatusApprovalRequired:
		t.sayApproval(c)
	case t.phase == vocab.SessionStatusHandoffDenied:
		t.sayDenial(c)
	case t.showPrompt:
		c.Quote(gate.Handoff(t.handoff).PromptTemplate, vocab.PhrasePrompt, "{executor}", executor)
	case isPrepared(t.phase) && t.Task != nil:
		t.sayTask(c)
	case cardOf(t.phase).NextAction == "":
		t.sayProgress(c)
	}
	if t.agents > 0 {
		c.Say(vocab.PhraseAgentsChanged, "{count}", strconv.Itoa(t.agents))
	}
	return c
}

func (t *turn) sayPlan(c *card.Card) {
	if t.reading != nil {
		c.Quote(excerpt(t.reading.message.Text), vocab.PhraseRequest)
	}
	if t.Task == nil {
		c.Say(vocab.PhraseWorkflowFits, "{workflow}", cmp.Or(c.Workflow, "Hermes"))
		return
	}
	if t.SelectedExecutorProfile == "" {
		c.Say(vocab.PhraseCodingOutline)
	} else {
		c.Say(vocab.PhraseCodingOutlineFor, "{executor}", executorName(c, t.SelectedExecutorProfile))
	}
	t.sayTask(c)
}

func (t *turn) sayTask(c *card.Card) {
	c.Quote(firstLines(t.Task.TargetPaths), vocab.PhraseFiles)
	var commands []string
	for _, line := range t.Task.Verification {
		if command, ok := strings.CutPrefix(line, "`"); ok { // the rest is English advice for the executor
			commands = append(commands, strings.TrimSuffix(command, "`"))
		}
	}
	c.Quote(firstLines(commands), vocab.PhraseChecks)
	if t.Task.ReviewRequired {
		c.Say(vocab.PhraseReviewNeeded)
	}
}

func (t *turn) sayApproval(c *card.Card) {
	switch t.answer { //nolint:exhaustive // The rest mean that these terms have had no answer.
	case "":
		c.Say(vocab.PhraseApprovalGranted, "{code}", t.ApprovalCode)
		return
	case vocab.ApprovalRefusalApprovalDenied:
		c.Say(vocab.PhraseApprovalDenied)
	case vocab.ApprovalRefusalApprovalRevoked:
		c.Say(vocab.PhraseApprovalRevoked)
	case vocab.ApprovalRefusalApprovalExpired:
		c.Say(vocab.PhraseApprovalExpired)
	}
	sayTerms(c, t.WrapperSession)
	c.Say(vocab.PhraseApprovalHow, "{code}", t.ApprovalCode)
}

func (t *turn) sayDenial(c *card.Card) {
	if t.Denial.Axis == vocab.PreflightAxisTargetPaths {
		c.Say(vocab.PhraseDeniedPaths)
	} else {
		c.Quote(string(t.Denial.ReasonCode), vocab.PhraseDeniedRule)
	}
}

func (t *turn) sayProgress(c *card.Card) {
	c.List(progressLines(c, t.work.Steps))
	if t.VerificationRequested && t.phase == vocab.SessionStatusAwaitingVerification && !t.work.Verification.Observed {
		c.Say(vocab.PhraseVerificationRequested)
	}
	if n := len(t.evidence.Events); n > 0 && t.evidence.Events[n-1].Basis == vocab.BasisReported {
		c.Quote(excerpt(t.evidence.Events[n-1].Summary), vocab.PhraseReport)
	}
}

func progressLines(c *card.Card, steps []record.StatusStep) (lines []string) {
	for _, step := range steps {
		if step.State != vocab.StepStateNotRequired {
			lines = append(lines, c.Text("step_"+vocab.Phrase(step.ID))+": "+stepSummary(c, step))
		}
	}
	return lines
}

// stepSummary says where a step stands and how that is known.
func stepSummary(c *card.Card, step record.StatusStep) string {
	state := c.Text("state_" + vocab.Phrase(step.State))
	switch {
	case step.Freshness == vocab.FreshnessStale:
		return state + " (" + c.Text(vocab.PhraseStale) + ")"
	case step.Basis != "" && step.State != vocab.StepStatePending:
		return state + " (" + c.Text("basis_"+vocab.Phrase(step.Basis)) + ")"
	}
	return state
}

// actions returns the buttons. Those of a session that was not stored are disabled.
func (t *turn) actions(c *card.Card) (actions []record.CardAction) {
	stored := t.RecordRevision > 0
	if !stored && t.direct() || t.SessionID == "" {
		return nil
	}
	for _, b := range t.buttons() {
		action := record.CardAction{ID: b.Action, Label: c.Text(b.Label, "{executor}", executorName(c, t.SelectedExecutorProfile)), Style: b.Style, Enabled: stored}
		if b.Input != vocab.ActionInputNone {
			action.Input = b.Input
		}
		if b.Question != "" {
			action.Question = c.Text(b.Question)
		}
		for _, value := range t.choices(b) {
			label := displayName(value)
			if b.Action == vocab.ChatActionChooseExecutor {
				label = executorName(c, vocab.Executor(value))
			}
			action.Options = append(action.Options, record.ActionOption{Value: value, Label: label})
		}
		if stored {
			if action.Payload = (&record.ActionPayload{SessionID: t.SessionID}); !b.Shows {
				action.Payload.ExpectedRevision = new(t.RecordRevision)
			}
		}
		actions = append(actions, action)
	}
	return actions
}
