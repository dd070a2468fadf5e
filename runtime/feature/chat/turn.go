package chat

import (
	"cmp"
	"fmt"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/gate"
	"omh/runtime/core/models"
	"omh/runtime/core/request"
	"omh/runtime/core/router"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// A turn is one command's dealings with a session, and what it leaves for the reply.
type turn struct {
	*conversation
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
	agents     int // how many agents share the setup, if that has changed
}

// update runs steps under the session's lock and its guard. Steps that change nothing leave its revision alone.
func (t *turn) update(id string, steps func() error) error {
	change := func(s *record.WrapperSession) (err error) {
		if t.conversation, err = conversationOf(&t.w.Reader, s); err != nil {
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
	}
	s, replayed, err := registry.WrapperSessions.Update(t.w.Store, id, t.w.Guard, change)
	if err != nil || !replayed && len(t.changes) == 0 {
		return err
	}
	t.replayed = replayed
	if t.conversation, err = conversationOf(&t.w.Reader, s); err != nil {
		return err
	}
	if !replayed {
		t.keepHistory()
	}
	return nil
}

// keepHistory stores what follows from a change that is already made. It only warns of a failure: a
// refusal now would hide work that the wrapper must pass on.
func (t *turn) keepHistory() {
	choseExecutor := false
	for _, change := range t.changes {
		change.RecordRevision = t.RecordRevision
		choseExecutor = choseExecutor || change.Event == vocab.SessionEventChooseExecutor
	}
	if err := registry.SessionChanges.Append(t.w.Store, t.SessionID, t.changes...); err != nil {
		fmt.Fprintln(t.w.Stderr, "omh: the change is missing from the session's history:", err)
	}
	if choseExecutor && t.remembersExecutor() {
		if err := models.Remember(t.w, t.Task.RecommendedWorkflow, t.SelectedExecutorProfile); err != nil {
			fmt.Fprintln(t.w.Stderr, "omh: the choice of executor is not remembered:", err)
		}
	}
}

// move takes one transition.
func (t *turn) move(event vocab.SessionEvent) error {
	next, err := policy.ChatSession.Next(t.phase, event)
	if err != nil {
		return t.unavailable(string(event))
	}
	if !comesFromJournal(next) {
		t.Status = next
	}
	t.phase = next
	t.note(event)
	return nil
}

// note adds an event to the session's history.
func (t *turn) note(event vocab.SessionEvent) {
	t.changes = append(t.changes, &record.SessionChange{
		Event: event, Status: t.phase, ObservedAt: t.w.Stamp(),
		UserRef: t.by, Summary: t.report.Summary, EvidenceRefs: t.report.EvidenceRefs,
	})
}

// press carries out one button.
func (t *turn) press(action vocab.ChatAction, value string) error {
	b := policy.ChatButtonsRow(action)
	if err := t.checkPress(b, value); err != nil {
		return err
	}
	switch {
	case b.Shows && b.OwnerMode != "":
		t.showPrompt = true
		t.showAtTerminal(gate.Handoff(t.handoff).PromptTemplate)
		return nil
	case b.Shows:
		return nil
	case b.Sends:
		return t.send(b, value)
	case b.Step != "":
		return t.observe(b, value)
	}
	if err := t.move(b.Event); err != nil {
		return err
	}
	return t.afterMove(action, value)
}

func (t *turn) afterMove(action vocab.ChatAction, value string) error {
	switch action { //nolint:exhaustive // For the rest, the move is all.
	case vocab.ChatActionAnswerClarify:
		return t.reread(value)
	case vocab.ChatActionChooseSkill:
		return t.chooseSkill(value)
	case vocab.ChatActionDispatchToWorkflow:
		t.forward(vocab.ExecutorHermes, t.Route.RoutingPromptTemplate)
	case vocab.ChatActionAcceptPlan:
		return t.acceptPlan()
	case vocab.ChatActionRevisePlan:
		t.Decision = vocab.SessionDecisionPlanRevisionRequested
	case vocab.ChatActionChooseExecutor:
		t.Decision = vocab.SessionDecisionPlanAccepted
		t.SelectedExecutorProfile = vocab.Executor(value)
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

// prepareIfDecided prepares the handoff once nothing is left to decide, which saves a press.
func (t *turn) prepareIfDecided() error {
	if t.phase != vocab.SessionStatusPlanAccepted && t.phase != vocab.SessionStatusExecutorSelected {
		return nil
	}
	if err := t.move(vocab.SessionEventPrepareHandoff); err != nil {
		return err
	}
	return t.prepare()
}

// reread replaces the session's request with a fuller one.
func (t *turn) reread(text string) error {
	message, err := request.Read(&t.w.Reader, record.MessageInput{Message: text}, t.Source, record.MessageMeta{})
	if err != nil {
		return err
	}
	t.reading, err = read(&t.w.Reader, t.WrapperSession, message, vocab.InteractionModeAuto, record.RouteOptions{})
	if err != nil {
		return err
	}
	if err := t.move(t.reading.found); err != nil {
		return err
	}
	return t.reading.adopt(t.WrapperSession)
}

func (t *turn) chooseSkill(skill string) error {
	named, err := router.Decide(t.w.Home, "$"+skill, router.Options{Source: t.Source})
	if err != nil {
		return err
	}
	t.Route = sessionRoute(named)
	for _, candidate := range t.Candidates {
		if candidate.Skill == skill {
			t.Task = candidate.Task
		}
	}
	t.Candidates = nil
	if t.Task != nil {
		return t.move(vocab.SessionEventFoundPlan)
	}
	return t.move(vocab.SessionEventFoundRoute)
}

func (t *turn) acceptPlan() error {
	t.Decision = vocab.SessionDecisionPlanAccepted
	switch {
	case t.Task == nil:
		return t.move(vocab.SessionEventFoundRoute)
	case t.SelectedExecutorProfile == "":
		return t.move(vocab.SessionEventNeedsExecutor)
	}
	return nil
}

// forward asks the caller to pass a prompt on.
func (t *turn) forward(to vocab.Executor, template string) {
	template = cmp.Or(template, request.Placeholder)
	t.outcome.Forward = &record.Forward{To: to, PromptTemplate: template, Folder: t.folder()}
	t.showAtTerminal(template)
}

// showAtTerminal adds a prompt to the text view, which has neither the card's body nor the forward.
func (t *turn) showAtTerminal(template string) {
	if !t.w.JSON && t.w.Surface != env.Plugin {
		t.outcome.Prompt = template
	}
}
