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

// briefOf starts the brief of a session's work. The reader that it returns stands in the session's folder, wherever the caller does.
func briefOf(r *env.Reader, s *record.WrapperSession, message request.Message, routed *record.Route) (*env.Reader, handoff.Brief) {
	there, brief := *r, handoff.Brief{Message: message, Route: routed}
	if there.Dir = s.Folder; s.FolderNamed {
		brief.ProjectRoot = s.Folder
	}
	return &there, brief
}

// read decides whether a message gets a question, a workflow or a plan. Every task that a later
// button could need is made now, since only now is the message at hand.
func read(r *env.Reader, s *record.WrapperSession, message request.Message, mode vocab.InteractionMode, options record.RouteOptions) (*reading, error) {
	routed, err := router.Decide(r.Home, message.Text, router.Options{Limit: options.Limit, MinConfidence: options.MinConfidence, Source: message.Source})
	if err != nil {
		return nil, err
	}
	rd := &reading{message: message, routed: routed, found: vocab.SessionEventFoundRoute}
	r, brief := briefOf(r, s, message, routed)
	if mode != vocab.InteractionModeRoute {
		if err := rd.plan(r, brief, mode); err != nil || rd.found != vocab.SessionEventFoundRoute {
			return rd, err
		}
	}
	if routed.Action != vocab.RouteActionClarify {
		return rd, nil
	}
	rd.found = vocab.SessionEventFoundQuestion
	for _, option := range routed.Recommendations[:min(len(routed.Recommendations), policy.CardLines)] {
		candidate := record.SessionCandidate{Skill: option.Skill}
		if kind := codingKind(option.Skill); kind != "" && kind != vocab.TaskKindPlan && mode != vocab.InteractionModeRoute {
			picked := *routed
			picked.CandidateSkill, picked.Explicit = option.Skill, true
			brief.Route, brief.Force = &picked, true
			if candidate.Task, err = handoff.ReadTask(r, brief); err != nil {
				return nil, err
			}
		}
		rd.candidates = append(rd.candidates, candidate)
	}
	return rd, nil
}

// plan finds a plan, or a question, for a message that asks for coding work or that the mode says to plan.
func (rd *reading) plan(r *env.Reader, brief handoff.Brief, mode vocab.InteractionMode) error {
	var kind vocab.TaskKind
	if rd.routed.Action == vocab.RouteActionDispatch {
		kind = codingKind(rd.routed.CandidateSkill)
	}
	if mode == vocab.InteractionModeAuto && kind == "" && len(paths.Targets(rd.message.Text, r.Dir)) == 0 {
		return nil
	}
	brief.ForExecutor = mode == vocab.InteractionModeDelegate
	task, err := handoff.ReadTask(r, brief)
	if err != nil {
		return err
	}
	if task.Kind == vocab.TaskKindQuestion && mode == vocab.InteractionModeAuto {
		return nil
	}
	// The card shows only the start of the plan.
	opening := rd.message
	opening.Text = codec.Clip(opening.Text, record.Note.Max)
	draft := plan.Draft(r, opening, rd.routed)
	// A plan need not be for code: a trip can be planned too.
	isCoding := task.Action == vocab.DelegationActionDelegate && (task.Kind != vocab.TaskKindPlan || draft.WrapperContract.CodingDelegate.Available || brief.ForExecutor)
	switch {
	case draft.Plan.Status == vocab.PlanStatusBlocked, task.Action == vocab.DelegationActionClarify && (kind != "" || brief.ForExecutor):
		rd.found = vocab.SessionEventFoundQuestion
	case isCoding:
		rd.found, rd.draft, rd.task = vocab.SessionEventFoundPlan, draft, task
	case mode == vocab.InteractionModePlan:
		rd.found, rd.draft = vocab.SessionEventFoundPlan, draft
	}
	return nil
}

// codingKind returns the kind of coding job that a workflow is, or "".
func codingKind(skill string) vocab.TaskKind {
	if row := policy.CodingWorkflowsRow(skill); row != nil {
		return row.Kind
	}
	return ""
}

// adopt makes a reading the session's request.
func (rd *reading) adopt(s *record.WrapperSession) (err error) {
	s.MessageSHA256, s.MessageLength = rd.message.Digest(), rd.message.Length()
	s.Route, s.Task, s.Candidates = sessionRoute(rd.routed), rd.task, rd.candidates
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
