package goal

import (
	"slices"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/goal"
	"omh/runtime/kit/env"
)

// GoalJourney implements op.GoalHandler.
func (Area) GoalJourney(r *env.Reader, args *op.GoalJourneyArgs) (*record.GoalJourneyShown, error) {
	a, err := assess(r, args.Goal)
	if err != nil {
		return nil, err
	}
	shown := &record.GoalJourneyShown{Journey: journey(a)}
	if path := goal.PlanPath(r, a.Goal); path != "" {
		shown.Journey.Plans = []string{path}
	}
	addRunLinks(r, &shown.Journey)
	if args.Markdown {
		shown.Markdown, err = describe(r, a)
	}
	return shown, err
}

func journey(a *goal.Assessment) record.GoalJourney {
	g := a.Goal
	latest := g.Checkpoints[max(0, len(g.Checkpoints)-policy.GoalCheckpointsShown):]
	j := record.GoalJourney{
		GoalID:           g.GoalID,
		GoalStatus:       g.Status,
		Title:            goal.Title(g),
		ObjectiveHash:    g.ObjectiveHash,
		ObjectiveSummary: g.ObjectiveSummary,
		Stage:            a.Stage(),
		Criteria:         a.Criteria,
		Checkpoints:      latest,
		CheckpointHistory: record.CheckpointHistory{
			Total: g.CheckpointCount, Returned: len(latest), Truncated: len(latest) < g.CheckpointCount,
		},
		RequiredGates: a.Gates,
		Completion:    completion(a),
		Runs:          a.Runs,
		Resume:        a.Steps()[0],
	}
	if g.Work != nil {
		j.Work = new(*g.Work)
		j.Work.Verdict = a.WorkVerdict()
	}
	return j
}

func completion(a *goal.Assessment) record.JourneyCompletion {
	c := record.JourneyCompletion{Ready: a.Ready(), Summary: a.Summary(), LedgerGateReady: true}
	for _, criterion := range a.Criteria {
		if criterion.Required && criterion.LedgerStatus != vocab.CriterionStatusSatisfied {
			c.LedgerGateReady = false
		}
	}
	for _, gate := range a.Gates {
		if gate.EvidenceAccepted {
			continue
		}
		c.BlockingGateIDs = append(c.BlockingGateIDs, gate.GateID)
		if gate.Kind != vocab.GoalGateKindAcceptanceCriterion {
			c.LedgerGateReady = false
		}
	}
	return c
}

// addRunLinks adds the owners, handoffs, plans and chat sessions of the journey's runs. What cannot be read is
// left out: it decides no gate, and a run's own entry says if the run cannot be read.
func addRunLinks(r *env.Reader, j *record.GoalJourney) {
	if len(j.Runs) == 0 {
		return
	}
	var ids []string
	for _, run := range j.Runs {
		ids = append(ids, run.RunID)
		if run.Owner != "" {
			j.Owners = goal.Union(j.Owners, run.Owner)
		}
		stored, err := registry.RunHandoffs.Get(r.Home, run.RunID)
		if err != nil {
			continue
		}
		j.Handoffs = append(j.Handoffs, run.RunID)
		if plan := stored.Delegation.Plan; plan != nil {
			j.Plans = goal.Union(j.Plans, plan.Path)
		}
	}
	sessions, _ := registry.WrapperSessions.List(r.Home)
	for _, session := range sessions {
		if slices.Contains(ids, session.CurrentRunID) {
			j.Sessions = append(j.Sessions, session.SessionID)
		}
	}
}
