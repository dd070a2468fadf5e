package goal

import (
	"cmp"
	"slices"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/goal"
	"omh/runtime/kit/env"
)

func assess(r *env.Reader, id string) (*goal.Assessment, error) {
	id, err := goal.ResolveForReading(r, id)
	if err != nil {
		return nil, err
	}
	g, err := goal.Get(r, id)
	if err != nil {
		return nil, err
	}
	return goal.Assess(r, g), nil
}

// GoalStatus implements op.GoalHandler.
func (Area) GoalStatus(r *env.Reader, args *op.GoalStatusArgs) (*record.GoalReport, error) {
	report, id := new(record.GoalReport), args.Goal
	if id == "" {
		report.Goals, report.Errors = goal.Cards(r, args.All)
		id = onlyOpen(report.Goals)
		if !r.JSON && !args.All {
			report.Goals = withoutHistory(report.Goals)
		}
	}
	if id != "" {
		a, err := assess(r, id)
		if err != nil {
			return nil, err
		}
		report.Goal, report.CompletionGate, report.StatusCard = a.Goal, new(a.CompletionGate()), new(a.Card())
	}
	if args.Goal != "" {
		report.Goals = []record.GoalCard{*report.StatusCard}
	}
	if id != "" && !r.JSON && report.Goal.Work != nil {
		shorten(r, report.CompletionGate)
	}
	return report, env.Verdict(len(report.Errors) == 0)
}

// shorten is for a person who reads about the work of `omh goal run`. Its standing says all that the criteria would.
func shorten(r *env.Reader, gate *record.CompletionGate) {
	if id, _ := goal.Resolve(r, ""); id == gate.GoalID {
		gate.NextCommand = goal.WithoutID(gate.NextCommand, id)
	}
	if gate.NextAction != vocab.GoalActionRecordCheckpoint {
		gate.Summary, gate.MissingRequiredCriteria = "", nil
	}
}

// withoutHistory keeps the open goals, or else the one that ended last.
func withoutHistory(cards []record.GoalCard) []record.GoalCard {
	open := slices.DeleteFunc(slices.Clone(cards), func(c record.GoalCard) bool { return goal.Ended(c.Status) })
	if len(open) > 0 || len(cards) == 0 {
		return open
	}
	last := slices.MaxFunc(cards, func(a, b record.GoalCard) int { return cmp.Compare(a.UpdatedAt, b.UpdatedAt) })
	return []record.GoalCard{last}
}

// onlyOpen returns the id of the one open goal among some, or "" if there are more or none.
func onlyOpen(cards []record.GoalCard) string {
	isOpen := func(c record.GoalCard) bool { return !goal.Ended(c.Status) }
	if i := slices.IndexFunc(cards, isOpen); i >= 0 && !slices.ContainsFunc(cards[i+1:], isOpen) {
		return cards[i].GoalID
	}
	return ""
}

// GoalBoard implements op.GoalHandler.
func (Area) GoalBoard(r *env.Reader, args *op.GoalBoardArgs) (*record.GoalBoard, error) {
	cards, errs := goal.Cards(r, args.All)
	slices.SortStableFunc(cards, func(a, b record.GoalCard) int {
		return cmp.Or(urgency(&b)-urgency(&a), cmp.Compare(b.UpdatedAt, a.UpdatedAt))
	})
	board := &record.GoalBoard{ItemCount: len(cards), Items: cards[:min(len(cards), args.Limit)], Errors: errs}
	return board, env.Verdict(len(errs) == 0)
}

func urgency(c *record.GoalCard) int {
	switch {
	case c.Stage == vocab.GoalStageBlocked:
		return 2
	case !goal.Ended(c.Status):
		return 1
	}
	return 0
}

// GoalContinue implements op.GoalHandler.
func (Area) GoalContinue(r *env.Reader, args *op.GoalContinueArgs) (*record.GoalContinued, error) {
	a, err := assess(r, args.Goal)
	if err != nil {
		return nil, err
	}
	g, steps := a.Goal, a.Steps()
	return &record.GoalContinued{Continuation: record.GoalContinuation{
		GoalID:           g.GoalID,
		GoalStatus:       g.Status,
		Title:            goal.Title(g),
		ObjectiveSummary: g.ObjectiveSummary,
		Branch:           a.Card().Branch,
		RecordRevision:   g.RecordRevision,
		LastCheckpoint:   lastCheckpoint(g),
		NextAction:       steps[0].Action,
		NextSkill:        steps[0].Skill,
		ActionPlan:       steps,
	}}, nil
}

func lastCheckpoint(g *record.Goal) string {
	if len(g.Checkpoints) == 0 {
		return ""
	}
	last := g.Checkpoints[len(g.Checkpoints)-1]
	if last.NotesSummary == "" {
		return last.Summary
	}
	return last.Summary + " (" + last.NotesSummary + ")"
}
