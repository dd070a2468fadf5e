package goal

import (
	"slices"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/gate"
	"omh/runtime/kit/env"
)

func load(r *env.Reader, id string) (*standing, error) {
	g, err := registry.Goals.Get(r.Home, id)
	if err != nil {
		return nil, err
	}
	return assess(r, g), nil
}

// Gate says whether a goal may be called complete, on the evidence as it stands now.
func Gate(r *env.Reader, id string) (*record.CompletionGate, error) {
	s, err := load(r, id)
	if err != nil {
		return nil, err
	}
	return new(s.completionGate()), nil
}

// GoalStatus implements op.GoalHandler.
func (Area) GoalStatus(r *env.Reader, args *op.GoalStatusArgs) (*record.GoalReport, error) {
	if args.Goal == "" {
		all, errs := cards(r)
		return &record.GoalReport{Goals: all, Errors: errs}, env.Verdict(len(errs) == 0)
	}
	s, err := load(r, args.Goal)
	if err != nil {
		return nil, err
	}
	card := s.card()
	return &record.GoalReport{Goal: s.goal, CompletionGate: new(s.completionGate()), StatusCard: &card, Goals: []record.GoalCard{card}}, nil
}

// GoalContinue implements op.GoalHandler.
func (Area) GoalContinue(r *env.Reader, args *op.GoalContinueArgs) (*record.GoalContinued, error) {
	s, err := load(r, args.Goal)
	if err != nil {
		return nil, err
	}
	g, plan := s.goal, s.plan()
	c := record.GoalContinuation{
		GoalID: g.GoalID, GoalStatus: g.Status, ObjectiveSummary: g.ObjectiveSummary, RecordRevision: g.RecordRevision,
		NextAction: plan[0].Action, ActionPlan: plan,
	}
	if n := len(g.Checkpoints); n > 0 {
		last := g.Checkpoints[n-1]
		if c.LastCheckpoint = last.Summary; last.NotesSummary != "" {
			c.LastCheckpoint += " (" + last.NotesSummary + ")"
		}
	}
	return &record.GoalContinued{Continuation: c}, nil
}

// GoalJourney implements op.GoalHandler.
func (Area) GoalJourney(r *env.Reader, args *op.GoalJourneyArgs) (*record.GoalJourneyShown, error) {
	s, err := load(r, args.Goal)
	if err != nil {
		return nil, err
	}
	j := s.journey()
	for _, run := range s.runs {
		// A run without a handoff adds no edge, and its own entry says if it cannot be read.
		if stored, err := gate.Handoffs(vocab.TargetTypeRun).Get(r.Home, run.RunID); err == nil {
			j.Handoffs = append(j.Handoffs, run.RunID)
			if plan := stored.Delegation.Plan; plan != nil {
				j.Plans = union(j.Plans, []string{plan.Path})
			}
		}
	}
	if len(s.runs) > 0 { // only then is it worth reading every session
		sessions, _ := registry.WrapperSessions.List(r.Home) // a damaged one decides no gate
		for _, session := range sessions {
			if slices.Contains(s.goal.LinkedRuntimeRuns, session.CurrentRunID) {
				j.Sessions = append(j.Sessions, session.SessionID)
			}
		}
	}
	return &record.GoalJourneyShown{Journey: j}, nil
}

func (s *standing) journey() record.GoalJourney {
	g := s.goal
	shown := g.Checkpoints[max(0, len(g.Checkpoints)-policy.GoalCheckpointsShown):]
	j := record.GoalJourney{
		GoalID: g.GoalID, GoalStatus: g.Status, ObjectiveHash: g.ObjectiveHash, ObjectiveSummary: g.ObjectiveSummary,
		Stage: s.stage(), Criteria: s.criteria, Checkpoints: shown, RequiredGates: s.gates, Runs: s.runs, Resume: s.plan()[0],
		CheckpointHistory: record.CheckpointHistory{Total: g.CheckpointCount, Returned: len(shown), Truncated: len(shown) < g.CheckpointCount},
		Completion:        record.JourneyCompletion{Summary: s.summary()},
	}
	trusted := !slices.ContainsFunc(s.criteria, func(c record.CriterionVerdict) bool {
		return c.Required && c.LedgerStatus != vocab.CriterionStatusSatisfied
	})
	for _, gate := range s.gates {
		if !gate.EvidenceAccepted {
			j.Completion.BlockingGateIDs = append(j.Completion.BlockingGateIDs, gate.GateID)
			trusted = trusted && gate.Kind == vocab.GoalGateKindAcceptanceCriterion
		}
	}
	j.Completion.Ready, j.Completion.LedgerGateReady = s.ready(), trusted
	for _, run := range s.runs {
		if run.Owner != "" {
			j.Owners = union(j.Owners, []string{run.Owner})
		}
	}
	return j
}
