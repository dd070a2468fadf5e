package chat

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// Interact implements op.ChatHandler. The user has asked Hermes for the work, so its plan counts
// as accepted, and Hermes does it unless another executor is named or set.
func (Area) Interact(w *env.Writer, args *op.InteractArgs) (*record.ChatInteraction, error) {
	converse := toolRequest
	if args.SessionID != "" || args.Action != "" {
		converse = followUp
	}
	t, err := converse(w, args)
	if err != nil {
		return nil, err
	}
	answer := t.interaction()
	answer.Instruction = t.instruction()
	// A model pays for every byte, so it gets only the card.
	answer.Route, answer.Plan = nil, nil
	answer.Delegation = nil
	response := &answer.ChatResponse
	response.UsageTrace, response.MessengerRendering = nil, nil
	if answer.Forward != nil {
		response.Body = ""
	}
	if answer.Forward != nil || t.showPrompt {
		// The prompt is most of the budget, and the next answer has all the buttons.
		answer.OverclaimGuard = nil
		response.Actions = slices.DeleteFunc(response.Actions, func(a record.CardAction) bool { return !isPrimary(a) })
	}
	for i := range response.Actions {
		response.Actions[i].Payload = nil
	}
	return answer, nil
}

func toolRequest(w *env.Writer, args *op.InteractArgs) (*turn, error) {
	if args.Message == "" || args.Value != "" {
		return nil, errors.New("there is nothing to answer; give a message, or a session_id with an action")
	}
	opening := record.Opening{Executor: args.ExecutorTarget}
	opening.Message, opening.Source = args.Message, vocab.SourceHermes
	opening.ChannelRef = record.Ref.Clean(w.Session)
	t, err := draft(w, opening, vocab.InteractionModeAuto)
	if err != nil {
		return nil, err
	}
	if t.phase == vocab.SessionStatusRouted {
		t.SessionID = "" // Hermes has the message already, so there is nothing to press
		return t, nil
	}
	if args.ExecutorTarget != vocab.ExecutorChoose {
		t.SelectedExecutorProfile = cmp.Or(t.SelectedExecutorProfile, vocab.ExecutorHermes)
	}
	if _, err := t.open(); err != nil {
		return nil, err
	}
	return t, t.update(t.SessionID, func() error {
		if named := args.ExecutorTarget; policy.ExecutorsRow(named) != nil && named != t.SelectedExecutorProfile {
			if err := t.press(vocab.ChatActionChooseExecutor, string(named)); err != nil {
				return err
			}
		}
		return t.advance()
	})
}

func followUp(w *env.Writer, args *op.InteractArgs) (*turn, error) {
	action := vocab.ChatAction(args.Action)
	isNewRequest := args.Message != "" || args.ExecutorTarget != ""
	switch {
	case args.SessionID == "" || isNewRequest || args.Action == "" && args.Value != "":
		return nil, errors.New("a follow-up takes a session_id, an action and that action's value; " +
			"give a new message by itself")
	case args.Action != "" && policy.ChatButtonsRow(action) == nil:
		return nil, fmt.Errorf("there is no action %s; give the session_id alone to see its actions",
			codec.Quote(args.Action))
	}
	t := &turn{w: w}
	return t, t.update(args.SessionID, func() error {
		if action != "" {
			if err := t.press(action, args.Value); err != nil {
				return err
			}
		}
		if action == "" && t.phase == vocab.SessionStatusPlanPresented {
			return nil // looking at a plan does not accept it
		}
		return t.advance()
	})
}

// instruction tells a model what the card tells a person.
func (t *turn) instruction() string {
	switch {
	case t.phase == vocab.SessionStatusRouted && t.reading != nil:
		return t.reading.routed.RoutingInstruction
	case t.phase == vocab.SessionStatusApprovalRequired:
		return "Change no file. Show the user the body as it stands, and stop: only they can approve. " +
			"Once they have, press confirm_risky_action."
	case t.outcome.Reason != "":
		return "Change no file. Tell the user the reason."
	case t.outcome.Forward != nil && t.outcome.Forward.To == vocab.ExecutorHermes:
		return "Follow forward.prompt_template, with the user's request as {message}. " +
			"Then call again with the session_id."
	case t.outcome.Forward != nil:
		return "Nothing is running. Start the executor yourself on forward.prompt_template, with the user's request " +
			"as {message}, or give the user that prompt. Then call again with the session_id."
	case isPrepared(t.phase) && t.showPrompt:
		return "The body holds the prompt, and nothing has run. " +
			"Press the primary action only when the work really starts."
	case isPrepared(t.phase):
		// Sending gives the prompt too, and saves a call. Only a person can pass on a prompt that is just shown.
		action := t.sendButton().Action
		if t.WorkOwnerMode == vocab.WorkOwnerModePromptOnlyHandoff {
			action = vocab.ChatActionShowPromptHandoff
		}
		return "Nothing has run. To get the prompt, call again with the session_id and the action " +
			string(action) + "."
	}
	return "Show the user the headline and body. Press an action only for what they chose or you saw."
}
