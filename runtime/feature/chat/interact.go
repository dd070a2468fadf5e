package chat

import (
	"errors"
	"fmt"
	"slices"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/gate"
	"omh/runtime/core/handoff"
	"omh/runtime/core/request"
	"omh/runtime/core/runs"
	"omh/runtime/core/runs/claims"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// ChatInteract implements op.ChatHandler.
func (Area) ChatInteract(w *env.Writer, args *op.ChatInteractArgs) (*record.ChatInteraction, error) {
	if args.Run != "" {
		return showRun(w, args)
	}
	t, err := draft(w, args.Opening, args.Mode)
	if err != nil {
		return nil, err
	}
	text := t.reading.message.Text
	if !args.DryRun {
		if err := t.noteAgents(args.Opening); err != nil {
			return nil, err
		}
	}
	if !args.DryRun && !t.needsNoSkill() {
		if _, err := t.open(); err != nil {
			return nil, err
		}
		awaitsAcceptance := t.phase == vocab.SessionStatusPlanPresented && t.reading != nil
		if args.Mode == vocab.InteractionModeDelegate && awaitsAcceptance {
			if err := t.update(t.SessionID, t.advance); err != nil {
				return nil, err
			}
		}
	}
	if args.IncludeMessage && t.reading != nil {
		t.include(text)
	}
	return t.interaction(), nil
}

// advance takes a request as far as it can go with no decision but that its plan is accepted.
func (t *turn) advance() error {
	switch {
	case t.phase == vocab.SessionStatusPlanPresented:
		if err := t.press(vocab.ChatActionAcceptPlan, ""); err != nil {
			return err
		}
	case t.phase == vocab.SessionStatusApprovalRequired && t.notApproved == "":
		return t.press(vocab.ChatActionConfirmRiskyAction, "")
	}
	return t.prepareIfDecided()
}

// include adds the prompt that is ready to be passed on, if one is, with the message in it.
func (t *turn) include(message string) {
	switch {
	case isPrepared(t.phase):
		t.outcome.Prompt = handoff.Fill(gate.Handoff(t.handoff).PromptTemplate, codec.Redact(message))
	case t.Task == nil:
		t.outcome.Prompt = handoff.Fill(t.Route.RoutingPromptTemplate, codec.Redact(message))
	case t.WorkOwnerMode == "": // it has not been before the gate
		t.outcome.Prompt = handoff.Fill(t.Task.DelegationPromptTemplate, codec.Redact(message))
	}
}

func (t *turn) interaction() *record.ChatInteraction {
	answer := &record.ChatInteraction{
		Source:         t.Source,
		SourceMetadata: t.SourceMetadata,
		ThreadKey:      t.ThreadKey,
		MessageSHA256:  t.MessageSHA256,
		MessageLength:  t.MessageLength,
		Mode:           policy.ChatCardsRow(t.phase).Mode,
		NextAction:     t.nextAction(),
		ChatResponse:   t.response(),
		Outcome:        t.outcome,
	}
	if t.RecordRevision > 0 {
		answer.SessionID = t.SessionID
	}
	if t.work != nil {
		answer.OverclaimGuard = t.work.OverclaimGuard
	} else if t.Task != nil {
		answer.OverclaimGuard = []string{"Do not say: " + vocab.ClaimHandoffPrepared.Meaning()}
	}
	if isPrepared(t.phase) {
		answer.Delegation = t.handoff
	}
	if t.reading == nil {
		return answer
	}
	answer.Route = t.reading.routed
	if t.needsNoSkill() {
		answer.Route.Recommendations = nil // guesses that the router itself rejected
	}
	if p := t.reading.draft; p != nil && t.phase == vocab.SessionStatusPlanPresented {
		answer.Plan = abridged(p)
	}
	return answer
}

// abridged bounds a plan, which repeats its message, and leaves out what the route already says.
func abridged(p *record.HermesPlan) *record.HermesPlan {
	content := &p.Plan.PlanContent
	p.Recommendations, content.TaskStatement = nil, excerpt(content.TaskStatement)
	for _, section := range []*[]string{
		&content.Goals, &content.NonGoals, &content.ClarifiedAssumptions, &content.Files, &content.Steps,
		&content.Risks, &content.AcceptanceCriteria, &content.VerificationPlan,
	} {
		room := policy.QuotedChars
		*section = slices.DeleteFunc(*section, func(item string) bool {
			room -= len(item)
			return room < 0
		})
	}
	return p
}

// showRun answers for a run that need not have a session, and so offers no button.
func showRun(w *env.Writer, args *op.ChatInteractArgs) (*record.ChatInteraction, error) {
	hasOptions := args.Mode != vocab.InteractionModeAuto || args.Executor != "" || args.IncludeMessage
	if request.Given(args.MessageInput) || hasOptions {
		return nil, errors.New("--run only shows a status; leave out the message and the options for one")
	}
	run, evidence, err := runs.Get(&w.Reader, args.Run)
	if err != nil {
		return nil, err
	}
	to := replyAddress(&w.Reader, args)
	s := &record.WrapperSession{
		Source:         to.Source,
		SourceMetadata: to.Metadata,
		ThreadKey:      to.ThreadKey(args.Run),
		RenderProfile:  args.RenderProfile,
		Route: record.SessionRoute{
			Action: vocab.RouteActionDispatch, SelectedSkill: run.Skill, SelectedHarness: run.Harness,
		},
	}
	if s.Language, err = languageOf(w.Home, args.Language, ""); err != nil {
		return nil, err
	}
	c := &conversation{WrapperSession: s, phase: vocab.SessionStatusHandoffPrepared, evidence: evidence}
	t := &turn{conversation: c}
	t.followJournal()
	if isPrepared(t.phase) && !t.work.Prepared.Available {
		return nil, fmt.Errorf("run %s has no handoff and has not started; see it with `omh runtime show %[1]s`",
			args.Run)
	}
	s.SelectedExecutorProfile = vocab.Executor(t.work.Prepared.ExecutorTarget)
	answer := t.interaction()
	answer.Mode, answer.ChatResponse.Kind = vocab.CardModeStatus, vocab.CardKindStatus
	answer.Status, answer.StatusCard = t.work, claims.Card(t.work)
	answer.NextAction = policy.StatusLooksRow(t.work.NextAction).InChat
	return answer, nil
}

// replyAddress returns where a run's status is to be posted: where its request came from, unless the caller says.
func replyAddress(r *env.Reader, args *op.ChatInteractArgs) request.Message {
	said := args.Source != vocab.SourceGeneric || args.MessageMeta != (record.MessageMeta{})
	if p, err := handoff.Load(r, args.Run); err == nil && !said {
		return request.Message{Source: p.Source, Metadata: p.SourceMetadata}
	}
	return request.Message{Source: args.Source, Metadata: record.SourceMetadata{MessageMeta: args.MessageMeta}}
}
