package chat

import (
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/handoff"
	"omh/runtime/core/plan"
	"omh/runtime/core/request"
	"omh/runtime/core/request/paths"
	"omh/runtime/core/router"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// A reading is what was made of one message.
type reading struct {
	message    request.Message
	routed     *record.Route
	found      vocab.SessionEvent
	draft      *record.HermesPlan
	task       *record.CodingTask
	candidates []record.SessionCandidate
}

// briefOf starts the brief of a session's work. The reader that it returns stands in the session's
// folder, wherever the caller does.
func briefOf(
	r *env.Reader, s *record.WrapperSession, message request.Message, routed *record.Route,
) (*env.Reader, handoff.Brief) {
	there := *r
	there.Dir = s.Folder
	brief := handoff.Brief{Message: message, Route: routed}
	if s.FolderNamed {
		brief.ProjectRoot = s.Folder
	}
	return &there, brief
}

// read decides whether a message gets a question, a skill or a plan. Every task that a later button
// could need is made now, because the message is not stored.
func read(
	r *env.Reader, s *record.WrapperSession, message request.Message,
	mode vocab.InteractionMode, asked record.RouteOptions,
) (*reading, error) {
	options := router.Options{Limit: asked.Limit, MinConfidence: asked.MinConfidence, Source: message.Source}
	routed, err := router.Decide(r.Home, message.Text, options)
	if err != nil {
		return nil, err
	}
	rd := &reading{message: message, routed: routed, found: vocab.SessionEventFoundRoute}
	r, brief := briefOf(r, s, message, routed)
	if mode != vocab.InteractionModeRoute {
		if err := rd.findPlan(r, brief, mode); err != nil {
			return nil, err
		}
	}
	if rd.found == vocab.SessionEventFoundRoute && routed.Action == vocab.RouteActionClarify {
		rd.found = vocab.SessionEventFoundQuestion
		return rd, rd.findCandidates(r, brief, mode)
	}
	return rd, nil
}

// findCandidates lists the skills that the user may choose from, each with its task if it is coding work.
func (rd *reading) findCandidates(r *env.Reader, brief handoff.Brief, mode vocab.InteractionMode) (err error) {
	options := rd.routed.Recommendations
	for _, option := range options[:min(len(options), policy.CardLines)] {
		candidate := record.SessionCandidate{Skill: option.Skill}
		kind := codingKind(option.Skill)
		if kind != "" && kind != vocab.TaskKindPlan && mode != vocab.InteractionModeRoute {
			chosen := *rd.routed
			chosen.CandidateSkill, chosen.Explicit = option.Skill, true
			brief.Route, brief.Force = &chosen, true
			if candidate.Task, err = handoff.ReadTask(r, brief); err != nil {
				return err
			}
		}
		rd.candidates = append(rd.candidates, candidate)
	}
	return nil
}

// findPlan finds a plan, or a question, for a message that asks for coding work or that the mode says to plan.
func (rd *reading) findPlan(r *env.Reader, brief handoff.Brief, mode vocab.InteractionMode) error {
	routedToCode := rd.routed.Action == vocab.RouteActionDispatch && codingKind(rd.routed.CandidateSkill) != ""
	auto := mode == vocab.InteractionModeAuto
	if auto && !routedToCode && len(paths.Targets(rd.message.Text, r.Dir)) == 0 {
		return nil
	}
	brief.ForExecutor = mode == vocab.InteractionModeDelegate
	task, err := handoff.ReadTask(r, brief)
	if err != nil || auto && task.Kind == vocab.TaskKindQuestion {
		return err
	}
	opening := rd.message
	opening.Text = codec.Clip(opening.Text, record.Note.Max) // the card shows only the start of the plan
	draft := plan.Draft(r, opening, rd.routed)
	// A plan need not be for code: a trip can be planned too.
	plansCode := draft.WrapperContract.CodingDelegate.Available || brief.ForExecutor
	isOtherPlan := task.Kind == vocab.TaskKindPlan && !plansCode
	isVague := task.Action == vocab.DelegationActionClarify && (routedToCode || brief.ForExecutor)
	switch {
	case draft.Plan.Status == vocab.PlanStatusBlocked || isVague:
		rd.found = vocab.SessionEventFoundQuestion
	case task.Action == vocab.DelegationActionDelegate && !isOtherPlan:
		rd.found = vocab.SessionEventFoundPlan
		rd.draft, rd.task = draft, task
	case mode == vocab.InteractionModePlan:
		rd.found = vocab.SessionEventFoundPlan
		rd.draft = draft
	}
	return nil
}

// codingKind returns the kind of coding job that a skill does, or "".
func codingKind(skill string) vocab.TaskKind {
	if row := policy.CodingWorkflowsRow(skill); row != nil {
		return row.Kind
	}
	return ""
}

// adopt makes a reading the session's request.
func (rd *reading) adopt(s *record.WrapperSession) (err error) {
	s.MessageSHA256, s.MessageLength = rd.message.Digest(), rd.message.Length()
	s.Route = sessionRoute(rd.routed)
	s.Task, s.Candidates = rd.task, rd.candidates
	s.Decision, s.Denial = vocab.SessionDecisionNone, nil
	s.Status, err = policy.ChatSession.Next(policy.ChatSession.Initial, rd.found)
	return err
}

func sessionRoute(r *record.Route) record.SessionRoute {
	return record.SessionRoute{
		Action: r.Action, SelectedSkill: r.SelectedSkill, SelectedHarness: r.SelectedHarness,
		Confidence: r.Confidence, Score: r.Score, RoutingPromptTemplate: r.RoutingPromptTemplate,
	}
}
