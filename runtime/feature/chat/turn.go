package chat

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/gate"
	"omh/runtime/core/models"
	"omh/runtime/core/request"
	"omh/runtime/core/router"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
	"omh/runtime/kit/table"
)

// A turn is one command's dealings with a session, and what it leaves for the reply.
type turn struct {
	*standing
	w *env.Writer
	// by is who acted, origin where they asked for a handoff, and report what they said of the work.
	by     string
	origin record.MessageMeta
	report record.Observation

	changes  []*record.SessionChange
	replayed bool
	outcome  record.Outcome
	retarget *record.OwnerRetarget
	// reading is the message that this turn read, if it read one.
	reading    *reading
	showPrompt bool
	agents     int // how many there now are, if that changed
}

// update runs steps under the session's lock and its guard. Steps that change nothing leave its revision alone.
func (t *turn) update(id string, steps func() error) error {
	s, replayed, err := registry.WrapperSessions.Update(t.w.Store, id, t.w.Guard, func(s *record.WrapperSession) (err error) {
		if t.standing, err = stand(&t.w.Reader, s); err != nil {
			return err
		}
		if err := steps(); err != nil {
			return err
		}
		if len(t.changes) == 0 {
			return store.Unchanged
		}
		s.UpdatedAt = t.w.Stamp()
		return nil
	})
	if err != nil {
		return err
	}
	if t.replayed = replayed; !replayed && len(t.changes) == 0 {
		return nil
	}
	if t.standing, err = stand(&t.w.Reader, s); err != nil || replayed {
		return err
	}
	for _, change := range t.changes {
		change.RecordRevision = s.RecordRevision
	}
	// The change is made. A refusal now would hide work that the wrapper must pass on.
	if err := registry.SessionChanges.Append(t.w.Store, id, t.changes...); err != nil {
		_, _ = fmt.Fprintln(t.w.Stderr, "omh: the change is missing from the session's history:", err)
	}
	chose := slices.ContainsFunc(t.changes, func(c *record.SessionChange) bool { return c.Event == vocab.SessionEventChooseExecutor })
	if chose && remembers(s) {
		if err := models.Remember(t.w, s.Task.RecommendedWorkflow, s.SelectedExecutorProfile); err != nil {
			_, _ = fmt.Fprintln(t.w.Stderr, "omh: the choice of executor is not remembered:", err)
		}
	}
	return nil
}

// move takes one transition. A state that is read from the journal is not stored.
func (t *turn) move(event vocab.SessionEvent) error {
	next, err := policy.ChatSession.Next(t.phase, event)
	if err != nil {
		return t.unavailable(vocab.ChatAction(event))
	}
	if card := cardOf(next); card == nil || len(card.Awaits) == 0 {
		t.Status = next
	}
	t.phase = next
	t.note(event)
	return nil
}

func (t *turn) note(event vocab.SessionEvent) {
	t.changes = append(t.changes, &record.SessionChange{
		Event: event, Status: t.phase, ObservedAt: t.w.Stamp(), UserRef: t.by, Summary: t.report.Summary, EvidenceRefs: t.report.EvidenceRefs,
	})
}

func (t *turn) unavailable(action vocab.ChatAction) error {
	var open []string
	for _, b := range t.buttons() {
		open = append(open, string(b.Action))
	}
	if len(open) == 0 {
		return fmt.Errorf("chat session %s is %s; start a new one", t.SessionID, t.phase)
	}
	return fmt.Errorf("%s is not open to a session that is %s; use one of %s", action, t.phase, strings.Join(open, ", "))
}

// admit refuses a button that the session's card does not have, or a value that the button does not take.
func (t *turn) admit(b *record.ChatButton, value string) error {
	switch {
	case !slices.Contains(t.buttons(), b):
		return t.unavailable(b.Action)
	case b.Input == vocab.ActionInputChoice && !slices.Contains(t.choices(b), value):
		return fmt.Errorf("%s does not take %s; give as its value one of %s", b.Action, codec.Quote(value), strings.Join(t.choices(b), ", "))
	case b.Input == vocab.ActionInputText && value == "":
		return fmt.Errorf("%s needs text; give as its value the answer to %q", b.Action, b.Question.Meaning())
	case b.Input == vocab.ActionInputNone && b.Step == "" && value != "":
		return fmt.Errorf("%s takes no value; leave it out", b.Action)
	}
	return nil
}

// press carries out one button.
func (t *turn) press(action vocab.ChatAction, value string) error {
	b := buttonOf(action)
	if err := t.admit(b, value); err != nil {
		return err
	}
	switch {
	case b.Shows:
		if t.showPrompt = b.OwnerMode != ""; t.showPrompt {
			t.showAtTerminal(gate.Handoff(t.handoff).PromptTemplate)
		}
		return nil
	case b.Sends:
		return t.send(b, value)
	case b.Step != "":
		return t.observe(b, value)
	}
	if err := t.move(vocab.SessionEvent(action)); err != nil {
		return err
	}
	switch action { //nolint:exhaustive // For the rest, the move is all.
	case vocab.ChatActionAnswerClarify:
		return t.reread(value)
	case vocab.ChatActionChooseSkill:
		return t.pick(value)
	case vocab.ChatActionDispatchToWorkflow:
		t.forward(vocab.ExecutorHermes, t.Route.RoutingPromptTemplate)
	case vocab.ChatActionAcceptPlan:
		return t.accept()
	case vocab.ChatActionRevisePlan:
		t.Decision = vocab.SessionDecisionPlanRevisionRequested
	case vocab.ChatActionChooseExecutor:
		t.Decision, t.SelectedExecutorProfile = vocab.SessionDecisionPlanAccepted, vocab.Executor(value)
	case vocab.ChatActionPrepareHandoff, vocab.ChatActionConfirmRiskyAction:
		return t.prepare()
	case vocab.ChatActionAskHermesVerify:
		t.askVerification()
	case vocab.ChatActionCancel:
		t.Decision = vocab.SessionDecisionPlanCancelled
		return t.abandon()
	}
	return nil
}

// settle prepares the handoff once nothing is left to decide, which saves a press.
func (t *turn) settle() error {
	if t.phase != vocab.SessionStatusPlanAccepted && t.phase != vocab.SessionStatusExecutorSelected {
		return nil
	}
	if err := t.move(vocab.SessionEventPrepareHandoff); err != nil {
		return err
	}
	return t.prepare()
}

func (t *turn) reread(text string) error {
	message, err := request.Read(&t.w.Reader, record.MessageInput{Message: text}, t.Source, record.MessageMeta{})
	if err != nil {
		return err
	}
	if t.reading, err = read(&t.w.Reader, t.WrapperSession, message, vocab.InteractionModeAuto, record.RouteOptions{}); err != nil {
		return err
	}
	return errors.Join(t.move(t.reading.found), t.reading.adopt(t.WrapperSession))
}

func (t *turn) pick(skill string) error {
	named, err := router.Decide(t.w.Home, "$"+skill, router.Options{Source: t.Source})
	if err != nil {
		return err
	}
	t.Route, t.Task = sessionRoute(named), table.Find(t.Candidates, func(c record.SessionCandidate) bool { return c.Skill == skill }).Task
	if t.Candidates = nil; t.Task != nil {
		return t.move(vocab.SessionEventFoundPlan)
	}
	return t.move(vocab.SessionEventFoundRoute)
}

func (t *turn) accept() error {
	t.Decision = vocab.SessionDecisionPlanAccepted
	switch {
	case t.Task == nil:
		return t.move(vocab.SessionEventFoundRoute)
	case t.SelectedExecutorProfile == "":
		return t.move(vocab.SessionEventNeedsExecutor)
	}
	return nil
}

func (t *turn) forward(to vocab.Executor, template string) {
	t.outcome.Forward = &record.Forward{To: to, PromptTemplate: cmp.Or(template, request.Placeholder), Folder: t.folder()}
	t.showAtTerminal(t.outcome.Forward.PromptTemplate)
}

// showAtTerminal adds a prompt to the text view, which has neither the card's body nor the forward.
func (t *turn) showAtTerminal(template string) {
	if !t.w.JSON && t.w.Surface != env.Plugin {
		t.outcome.Prompt = template
	}
}
