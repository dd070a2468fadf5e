package chat

import (
	"cmp"
	"strconv"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/gate"
	"omh/runtime/core/runs/claims"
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

// excerpt redacts before it shortens, so that no cut can leave half of a secret unrecognised.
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
	trace := &record.UsageTrace{
		VisiblePrefix: c.Prefix(), SelectedWorkflow: skill, SelectedHarness: harness,
		EvidenceState: vocab.ClaimMetadataAvailable,
	}
	if t.work != nil {
		trace.EvidenceState = t.work.Claim
	}
	state := record.CardState{
		Phase:                   t.phase,
		NextAction:              t.nextAction(),
		ThreadKey:               t.ThreadKey,
		SelectedWorkflow:        skill,
		SelectedExecutorProfile: t.SelectedExecutorProfile,
		WorkOwnerMode:           t.WorkOwnerMode,
		ExecutorChoiceRequired:  t.phase == vocab.SessionStatusExecutorChoiceRequired,
		Dispatchable:            t.handoff != nil && t.handoff.Dispatchable && !t.outdated,
	}
	if t.phase == vocab.SessionStatusApprovalRequired {
		state.ApprovalCode = t.ApprovalCode
	}
	return record.ChatResponse{
		Kind:               policy.ChatCardsRow(t.phase).Kind,
		Headline:           c.Title(),
		PlainHeadline:      c.Headline,
		Body:               c.Body(t.Source),
		Actions:            t.actions(c),
		State:              state,
		UsageTrace:         trace,
		MessengerRendering: c.Render(t.Source, t.RenderProfile),
	}
}

// headline says no more than omh knows.
func (c *conversation) headline() vocab.Phrase {
	merged := c.phase == vocab.SessionStatusMerged
	switch {
	case c.needsNoSkill():
		return vocab.PhraseNoWorkflow
	case c.phase == vocab.SessionStatusRunning && c.work.NextStep != "": // no executor has the work
		return vocab.PhraseUnderWay
	case c.phase == vocab.SessionStatusRunning && c.onlyGavePrompt():
		return vocab.PhrasePromptGiven
	case c.phase == vocab.SessionStatusAwaitingVerification && c.work.Verification.NeedsReview:
		return vocab.PhraseTestsChanged
	case merged && claims.CommitIsMissing(c.work.Merge.CommitLookup):
		return vocab.PhraseMergeNotFound
	case merged && c.work.Merge.Basis == vocab.BasisReported:
		return vocab.PhraseMergeReported
	}
	return policy.ChatCardsRow(c.phase).Headline
}

// onlyGavePrompt reports whether nothing shows that the executor has the work. A wrapper starts the
// executor when it is given a prompt, but a model in Hermes may or may not.
func (c *conversation) onlyGavePrompt() bool {
	saidPassedOn := c.WorkOwnerMode == vocab.WorkOwnerModePromptOnlyHandoff
	return c.inHermes() && !saidPassedOn && c.ExternalSessionRef == "" && c.evidence.Progress == nil
}

func (t *turn) card() *card.Card {
	skill, _ := t.workflow()
	c := &card.Card{Language: t.Language, Workflow: displayName(skill)}
	c.Headline = c.Text(t.headline(), "{executor}", executorName(c, t.SelectedExecutorProfile))
	if t.outcome.Reason != "" {
		c.Say(vocab.PhraseNotSent)
	}
	t.sayBody(c)
	if t.work != nil {
		if role := claims.NextOwner(t.evidence, t.work); role != "" {
			c.Say(vocab.PhraseNextOwner, "{role}", c.Text(role))
		}
	}
	if t.agents > 0 {
		c.Say(vocab.PhraseAgentsChanged, "{count}", strconv.Itoa(t.agents))
	}
	return c
}

func (t *turn) sayBody(c *card.Card) {
	switch {
	case t.needsNoSkill():
		c.Say(vocab.PhraseAnswerDirectly)
	case t.phase == vocab.SessionStatusRouted:
		c.Say(vocab.PhraseWorkflowFits, "{workflow}", c.Workflow)
	case t.phase == vocab.SessionStatusClarifying && len(t.Candidates) > 0:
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
		executor := executorName(c, t.SelectedExecutorProfile)
		c.Quote(gate.Handoff(t.handoff).PromptTemplate, vocab.PhrasePrompt, "{executor}", executor)
	case isPrepared(t.phase) && t.Task != nil:
		t.sayTask(c)
	case comesFromJournal(t.phase):
		t.sayProgress(c)
	}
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
	switch t.notApproved { //nolint:exhaustive // The rest mean that these terms have had no answer.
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
	steps := t.work.Steps
	if t.headline() == vocab.PhrasePromptGiven {
		steps = steps[1:] // the headline says all that is known of the handoff
	}
	c.List(progressLines(c, steps))
	if t.phase == vocab.SessionStatusAwaitingVerification {
		t.sayChecks(c)
	}
	if last := t.evidence.Last(); last != nil && last.Basis == vocab.BasisReported {
		c.Quote(excerpt(last.Summary), vocab.PhraseReport)
	}
}

// sayChecks says why the checks have not passed, if omh has seen them run on the files as they are.
func (t *turn) sayChecks(c *card.Card) {
	checks := t.work.Verification
	switch {
	case checks.Basis != "" && checks.Basis != vocab.BasisReported && checks.Freshness != vocab.FreshnessStale:
		c.Quote(excerpt(checks.Summary), vocab.PhraseFound)
	case t.VerificationRequested && !checks.Observed:
		c.Say(vocab.PhraseVerificationRequested)
	}
}

func progressLines(c *card.Card, steps []record.StatusStep) (lines []string) {
	for _, step := range steps {
		if step.State != vocab.StepStateNotRequired {
			lines = append(lines, stepLabel(c, step)+": "+stepSummary(c, step))
		}
	}
	return lines
}

func stepLabel(c *card.Card, step record.StatusStep) string {
	if row := policy.StepPhrasesRow(step.ID); row != nil {
		return c.Text(row.Phrase)
	}
	return step.Label // a harness's steps are not translated
}

// stepSummary says where a step stands and how that is known.
func stepSummary(c *card.Card, step record.StatusStep) string {
	state := c.Text(policy.StepStatePhrasesRow(step.State).Phrase)
	switch {
	case step.Freshness == vocab.FreshnessStale:
		return state + " (" + c.Text(vocab.PhraseStale) + ")"
	case step.Basis != "" && step.State != vocab.StepStatePending:
		return state + " (" + c.Text(policy.BasisPhrasesRow(step.Basis).Phrase) + ")"
	}
	return state
}
