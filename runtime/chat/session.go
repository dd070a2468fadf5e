package chat

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/check"
	"omh/runtime/coding"
	"omh/runtime/env"
	"omh/runtime/ingress"
	"omh/runtime/route"
	"omh/runtime/store"
)

// run is update for a command that answers with the session.
func (t *turn) run(id string, steps func() error) (*record.SessionResult, error) {
	if err := t.update(id, steps); err != nil {
		return nil, err
	}
	return t.result()
}

// ChatSessionStart implements op.ChatHandler.
func (Area) ChatSessionStart(w *env.Writer, args *op.ChatSessionStartArgs) (*record.SessionResult, error) {
	t, err := draft(w, args.Opening, vocab.InteractionModeAuto)
	if err != nil {
		return nil, err
	}
	if err := t.sight(args.Opening); err != nil {
		return nil, err
	}
	resumed, err := t.open()
	if err != nil {
		return nil, err
	}
	result, err := t.result()
	result.Resumed, result.Interaction = resumed, t.interaction()
	result.Interaction.Delegation = nil // the status has the handoff
	return result, err
}

// ChatSessionAct implements op.ChatHandler.
func (Area) ChatSessionAct(w *env.Writer, args *op.ChatSessionActArgs) (*record.SessionResult, error) {
	value := args.Value
	if args.Stdin {
		if value != "" {
			return nil, errors.New("the value was given in two ways; use --value or --stdin")
		}
		var err error
		if value, err = w.ReadText("-"); err != nil {
			return nil, err
		}
		w.Guard.Digest = check.Digest(w.Guard.Digest + value) // a retry must bring the same text
	}
	t := &turn{w: w, by: args.UserRef}
	return t.run(args.SessionID, func() error {
		if err := t.press(args.ActionID, strings.TrimSpace(value)); err != nil || len(t.changes) == 0 {
			return err
		}
		return t.settle()
	})
}

// decide presses a button, unless its decision has been made already.
func decide(w *env.Writer, id string, action vocab.ChatAction, decision vocab.SessionDecision) (*record.SessionResult, error) {
	t := &turn{w: w}
	return t.run(id, func() error {
		if t.Decision == decision && t.phase != vocab.SessionStatusPlanPresented {
			return nil
		}
		return t.press(action, "")
	})
}

// ChatSessionAcceptPlan implements op.ChatHandler.
func (Area) ChatSessionAcceptPlan(w *env.Writer, args *op.ChatSessionAcceptPlanArgs) (*record.SessionResult, error) {
	return decide(w, args.SessionID, vocab.ChatActionAcceptPlan, vocab.SessionDecisionPlanAccepted)
}

// ChatSessionRevisePlan implements op.ChatHandler.
func (Area) ChatSessionRevisePlan(w *env.Writer, args *op.ChatSessionRevisePlanArgs) (*record.SessionResult, error) {
	return decide(w, args.SessionID, vocab.ChatActionRevisePlan, vocab.SessionDecisionPlanRevisionRequested)
}

// ChatSessionCancel implements op.ChatHandler.
func (Area) ChatSessionCancel(w *env.Writer, args *op.ChatSessionCancelArgs) (*record.SessionResult, error) {
	return decide(w, args.SessionID, vocab.ChatActionCancel, vocab.SessionDecisionPlanCancelled)
}

// ChatSessionSelectExecutor implements op.ChatHandler.
func (Area) ChatSessionSelectExecutor(w *env.Writer, args *op.ChatSessionSelectExecutorArgs) (*record.SessionResult, error) {
	t := &turn{w: w}
	return t.run(args.SessionID, func() error {
		if t.handoff != nil && args.Executor == t.SelectedExecutorProfile {
			return nil
		} else if t.handoff != nil {
			return t.ownedAlready(args.Executor)
		}
		return t.press(vocab.ChatActionChooseExecutor, string(args.Executor))
	})
}

func (t *turn) ownedAlready(wanted vocab.Executor) error {
	return fmt.Errorf("the handoff is prepared for %s; to move it, use `omh chat session prepare-handoff %s --executor %s --retarget`", t.SelectedExecutorProfile, t.SessionID, wanted)
}

// ChatSessionPrepareHandoff implements op.ChatHandler.
func (Area) ChatSessionPrepareHandoff(w *env.Writer, args *op.ChatSessionPrepareHandoffArgs) (*record.SessionResult, error) {
	var message ingress.Message
	if ingress.Given(args.MessageInput) || args.IncludeMessage || args.ContextPack != "" {
		var err error
		if message, err = ingress.Read(&w.Reader, args.MessageInput, "", record.MessageMeta{}); err != nil {
			return nil, err
		}
	}
	t := &turn{w: w}
	if err := t.update(args.SessionID, func() error { return t.prepareAsAsked(args, message) }); err != nil {
		return nil, err
	}
	if args.IncludeMessage && message.Digest() == t.MessageSHA256 {
		t.include(message.Text)
	}
	result, _ := t.result()
	if t.handoff != nil {
		result.Handoff = t.handoff
		result.Status.ExecutorHandoff, result.Status.PromptHandoff, result.Status.RuntimeHandoff = nil, nil, nil
	}
	return result, env.Verdict(t.handoff != nil)
}

func (t *turn) prepareAsAsked(args *op.ChatSessionPrepareHandoffArgs, message ingress.Message) error {
	moving := args.Executor != "" && args.Executor != t.SelectedExecutorProfile
	switch {
	case message.Text != "" && message.Digest() != t.MessageSHA256:
		return errors.New("that is not the message whose plan was accepted; leave it out, or start a session for it")
	case t.Decision != vocab.SessionDecisionPlanAccepted:
		return t.unavailable(vocab.ChatActionPrepareHandoff)
	case args.Retarget && t.handoff == nil:
		return errors.New("there is no prepared handoff to move; leave out --retarget")
	case args.Retarget && !moving:
		return fmt.Errorf("%s owns this work already; name another with --executor", t.SelectedExecutorProfile)
	case moving && t.handoff != nil && !args.Retarget:
		return t.ownedAlready(args.Executor)
	case args.ContextPack != "" && (t.handoff != nil || t.ApprovalCode != "" || t.Task == nil):
		return errors.New("a context pack would change work that has been before the gate; start a session for it")
	case args.ContextPack != "":
		if err := t.addPack(message, args.ContextPack); err != nil {
			return err
		}
	}
	switch {
	case moving:
		if err := t.press(vocab.ChatActionChooseExecutor, string(args.Executor)); err != nil {
			return err
		}
		return t.settle()
	case t.handoff != nil && !t.outdated:
		return nil
	case t.phase == vocab.SessionStatusApprovalRequired:
		return t.press(vocab.ChatActionConfirmRiskyAction, "")
	}
	return t.press(vocab.ChatActionPrepareHandoff, "")
}

// addPack reads the accepted message again, with a context pack beside it.
func (t *turn) addPack(message ingress.Message, path string) error {
	routed, err := route.Decide(t.w.Home, message.Text, route.Options{Source: t.Source})
	if err != nil {
		return err
	}
	routed.CandidateSkill = t.Task.RecommendedWorkflow
	there, brief := briefOf(&t.w.Reader, t.WrapperSession, message, routed)
	brief.Force = true
	if err := coding.AddPack(&t.w.Reader, &brief, path); err != nil {
		return err
	}
	t.Task, err = coding.ReadTask(there, brief)
	return err
}

// ChatSessionStatus implements op.ChatHandler.
func (Area) ChatSessionStatus(r *env.Reader, args *op.ChatSessionStatusArgs) (*record.SessionReport, error) {
	st, err := load(r, args.SessionID)
	if err != nil {
		return nil, err
	}
	return new((&turn{standing: st}).status()), nil
}

// ChatSessionShow implements op.ChatHandler.
func (Area) ChatSessionShow(r *env.Reader, args *op.ChatSessionShowArgs) (*record.SessionShown, error) {
	st, err := load(r, args.SessionID)
	if err != nil {
		return nil, err
	}
	changes, faults := registry.SessionChanges.Tail(r.Home, args.SessionID, policy.SessionHistory)
	result := &record.SessionShown{Session: shown(st.WrapperSession), ExecutorSession: *st.executorSession()}
	for _, change := range changes {
		result.Events = append(result.Events, *change)
	}
	for _, o := range st.evidence.Events[max(0, len(st.evidence.Events)-policy.SessionHistory):] {
		result.RuntimeObservations = append(result.RuntimeObservations, *o)
	}
	return result, store.Unreadable(faults)
}

// ChatSessionList implements op.ChatHandler.
func (Area) ChatSessionList(r *env.Reader, args *op.ChatSessionListArgs) (*record.SessionList, error) {
	all, faults := registry.WrapperSessions.List(r.Home)
	slices.SortStableFunc(all, func(a, b *record.WrapperSession) int { return cmp.Compare(b.UpdatedAt, a.UpdatedAt) })
	list := &record.SessionList{Total: len(all), Errors: store.Messages(faults)}
	for _, s := range all[:min(len(all), args.Limit)] {
		list.WrapperSessions = append(list.WrapperSessions, record.SessionRow{
			SessionID: s.SessionID, ThreadKey: s.ThreadKey, Source: s.Source, Status: s.Status, Decision: s.Decision, RecordRevision: s.RecordRevision,
			UpdatedAt: s.UpdatedAt, SelectedExecutorProfile: s.SelectedExecutorProfile, CurrentRunID: s.CurrentRunID,
		})
	}
	return list, nil
}
