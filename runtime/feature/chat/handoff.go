package chat

import (
	"errors"
	"fmt"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/handoff"
	"omh/runtime/core/request"
	"omh/runtime/core/router"
	"omh/runtime/kit/env"
)

// ChatSessionSelectExecutor implements op.ChatHandler.
func (Area) ChatSessionSelectExecutor(
	w *env.Writer, args *op.ChatSessionSelectExecutorArgs,
) (*record.SessionResult, error) {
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
	return fmt.Errorf("the handoff is prepared for %s; to move it, use "+
		"`omh chat session prepare-handoff %s --executor %s --retarget`",
		t.SelectedExecutorProfile, t.SessionID, wanted)
}

// ChatSessionPrepareHandoff implements op.ChatHandler.
func (Area) ChatSessionPrepareHandoff(
	w *env.Writer, args *op.ChatSessionPrepareHandoffArgs,
) (*record.SessionResult, error) {
	var message request.Message
	var err error
	if request.Given(args.MessageInput) || args.IncludeMessage || args.ContextPack != "" || args.Limit != nil {
		message, err = request.Read(&w.Reader, args.MessageInput, "", record.MessageMeta{})
	}
	routed := &record.Route{}
	if err == nil && args.Limit != nil {
		routed, err = router.Decide(w.Home, message.Text, router.Options{Limit: *args.Limit})
	}
	if err != nil {
		return nil, err
	}
	t := &turn{w: w, by: args.UserRef, origin: args.MessageMeta}
	if err := t.update(args.SessionID, func() error { return t.prepareAsAsked(args, message) }); err != nil {
		return nil, err
	}
	if args.IncludeMessage && message.Digest() == t.MessageSHA256 {
		t.include(message.Text)
	}
	result, _ := t.result()
	if t.handoff != nil {
		result.Handoff = &record.SessionHandoff{PreparedCoding: *t.handoff, Recommendations: routed.Recommendations}
		result.Handoff.Run, _ = registry.Runs.Get(w.Home, t.CurrentRunID) // the handoff is made, and must be returned
		// The handoff is not given twice, and one that names many files leaves no room for the status.
		result.Status.ExecutorHandoff = nil
		result.Status.PromptHandoff = nil
		result.Status.RuntimeHandoff = nil
		result.Status.RuntimeStatus = nil
	}
	return result, env.Verdict(t.handoff != nil)
}

func (t *turn) prepareAsAsked(args *op.ChatSessionPrepareHandoffArgs, message request.Message) error {
	moving := args.Executor != "" && args.Executor != t.SelectedExecutorProfile
	switch {
	case message.Text != "" && message.Digest() != t.MessageSHA256:
		return errors.New("that is not the message whose plan was accepted; leave it out, or start a session for it")
	case t.Decision != vocab.SessionDecisionPlanAccepted:
		return t.unavailable(string(vocab.ChatActionPrepareHandoff))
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
		return t.prepareIfDecided()
	case t.handoff != nil && !t.outdated:
		return nil
	case t.phase == vocab.SessionStatusApprovalRequired:
		return t.press(vocab.ChatActionConfirmRiskyAction, "")
	}
	return t.press(vocab.ChatActionPrepareHandoff, "")
}

// addPack reads the accepted message again, with a context pack beside it.
func (t *turn) addPack(message request.Message, path string) error {
	routed, err := router.Decide(t.w.Home, message.Text, router.Options{Source: t.Source})
	if err != nil {
		return err
	}
	routed.CandidateSkill = t.Task.RecommendedWorkflow
	there, brief := briefOf(&t.w.Reader, t.WrapperSession, message, routed)
	brief.Force = true
	if err := brief.AddPack(&t.w.Reader, path); err != nil {
		return err
	}
	t.Task, err = handoff.ReadTask(there, brief)
	return err
}
