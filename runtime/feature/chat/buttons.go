package chat

import (
	"fmt"
	"slices"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/runs"
	"omh/runtime/core/runs/claims"
	"omh/runtime/feature/chat/card"
	"omh/runtime/kit/codec"
)

// buttons returns the transitions out of the phase that a person can take now.
func (c *conversation) buttons() (offered []*record.ChatButton) {
	for _, event := range policy.ChatSession.Events(c.phase) {
		for i := range policy.ChatButtons {
			if b := &policy.ChatButtons[i]; b.Event == event && c.offers(b) {
				offered = append(offered, b)
			}
		}
	}
	return offered
}

// offers reports whether a press would be carried out. It is the one test behind both showing a button
// and taking its press.
func (c *conversation) offers(b *record.ChatButton) bool {
	switch {
	case b.OwnerMode != "" && b.OwnerMode != c.WorkOwnerMode:
		return false
	case b.Sends && c.phase != vocab.SessionStatusRunning:
		dispatch := runs.Dispatching(c.evidence, record.Observation{Status: vocab.ObservationStatusObserved})
		return !c.outdated && len(dispatch) > 0 && claims.Admit(c.evidence, dispatch[0]) == nil
	case b.Shows && b.OwnerMode != "":
		return !c.outdated
	case b.Step != "":
		return claims.Admit(c.evidence, c.observations(b, record.Observation{})[0]) == nil
	case b.Action == vocab.ChatActionPrepareHandoff:
		return c.Task != nil && (c.handoff == nil || c.outdated)
	case b.Input == vocab.ActionInputChoice:
		return len(c.choices(b)) > 0
	case b.Action == vocab.ChatActionAnswerClarify:
		return c.ApprovalCode == ""
	}
	return true
}

// choices returns the values that a button takes.
func (c *conversation) choices(b *record.ChatButton) (values []string) {
	switch {
	case b.Action == vocab.ChatActionChooseSkill:
		for _, candidate := range c.Candidates {
			values = append(values, candidate.Skill)
		}
	case b.Action == vocab.ChatActionChooseExecutor && c.Task != nil:
		for _, row := range policy.Executors {
			if row.Profile != c.SelectedExecutorProfile || c.handoff == nil {
				values = append(values, string(row.Profile))
			}
		}
	}
	return values
}

// observations returns what a button reports, each with the details of o. Reporting a merge also says
// that it was ready.
func (c *conversation) observations(b *record.ChatButton, o record.Observation) (all []*record.Observation) {
	o.Status, o.Basis = b.Verdict, vocab.BasisReported
	if b.Step == vocab.RunStepMerge && !claims.Passed(c.evidence, vocab.RunStepMergeReadiness) {
		ready := o
		ready.Event, ready.MergeCommit = vocab.JournalEventMergeGateObserved, ""
		all = append(all, &ready)
	}
	o.Event = policy.RunStepsRow(b.Step).Event
	return append(all, &o)
}

// sendButton returns the button that dispatches this session's handoff.
func (c *conversation) sendButton() *record.ChatButton {
	for i := range policy.ChatButtons {
		if b := &policy.ChatButtons[i]; b.Sends && b.OwnerMode != "" && b.OwnerMode == c.WorkOwnerMode {
			return b
		}
	}
	return policy.ChatButtonsRow(vocab.ChatActionOpenExecutorSession)
}

// unavailable is the refusal of a button that the card does not have.
func (c *conversation) unavailable(button string) error {
	var open []vocab.ChatAction
	for _, b := range c.buttons() {
		open = append(open, b.Action)
	}
	if len(open) == 0 {
		return fmt.Errorf("chat session %s is %s; start a new one", c.SessionID, c.phase)
	}
	return fmt.Errorf("%s is not open to a session that is %s; use one of %s", button, c.phase, codec.Join(open))
}

// checkPress refuses a button that the card does not have, or a value that the button does not take.
func (c *conversation) checkPress(b *record.ChatButton, value string) error {
	switch {
	case !slices.Contains(c.buttons(), b):
		return c.unavailable(string(b.Action))
	case b.Input == vocab.ActionInputChoice && !slices.Contains(c.choices(b), value):
		choices := codec.Join(c.choices(b))
		return fmt.Errorf("%s does not take %s; give as its value one of %s", b.Action, codec.Quote(value), choices)
	case b.Input == vocab.ActionInputText && value == "":
		return fmt.Errorf("%s needs text; give as its value the answer to %q", b.Action, b.Question.Meaning())
	case b.Input == vocab.ActionInputNone && b.Step == "" && value != "":
		return fmt.Errorf("%s takes no value; leave it out", b.Action)
	}
	return nil
}

// actions returns the buttons as a card shows them. Those of a session that was not stored are disabled.
func (c *conversation) actions(text *card.Card) (actions []record.CardAction) {
	stored := c.RecordRevision > 0
	if !stored && c.needsNoSkill() || c.SessionID == "" {
		return nil
	}
	for _, b := range c.buttons() {
		action := c.action(text, b)
		action.Enabled = stored
		if stored {
			action.Payload = &record.ActionPayload{SessionID: c.SessionID}
		}
		if stored && !b.Shows {
			action.Payload.ExpectedRevision = new(c.RecordRevision)
		}
		actions = append(actions, action)
	}
	return actions
}

func (c *conversation) action(text *card.Card, b *record.ChatButton) record.CardAction {
	label := b.Label
	if label == vocab.PhraseDoSend && c.inHermes() { // no wrapper stands by to start the executor
		label = vocab.PhraseDoGetPrompt
	}
	action := record.CardAction{ID: b.Action, Style: b.Style}
	action.Label = text.Text(label, "{executor}", executorName(text, c.SelectedExecutorProfile))
	if b.Input != vocab.ActionInputNone {
		action.Input = b.Input
	}
	if b.Question != "" {
		action.Question = text.Text(b.Question)
	}
	for _, value := range c.choices(b) {
		option := record.ActionOption{Value: value, Label: displayName(value)}
		if b.Action == vocab.ChatActionChooseExecutor {
			option.Label = executorName(text, vocab.Executor(value))
		}
		action.Options = append(action.Options, option)
	}
	return action
}
