package goal

import (
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// End gives a goal up. The same ending again changes nothing.
func End(w *env.Writer, id string, status vocab.GoalStatus, ending record.GoalEnding) (*record.GoalChange, error) {
	return Apply(w, id, func(g *record.Goal) error {
		sameReason := g.Ending != nil && g.Ending.Summary == ending.Summary && g.Ending.ReasonCode == ending.ReasonCode
		if g.Status == status && sameReason {
			return store.Repeated
		}
		g.Status, g.Ending = status, &ending
		return nil
	})
}

// Apply makes a caller's change to the goal that they named, or else to the only open one.
func Apply(w *env.Writer, id string, apply func(*record.Goal) error) (*record.GoalChange, error) {
	id, err := Resolve(&w.Reader, id)
	if err != nil {
		return nil, err
	}
	g, replayed, err := Change(w, id, w.Guard, apply)
	if err != nil {
		return nil, err
	}
	return Changed(&w.Reader, g, replayed), nil
}

// Changed is the answer to a command that has made or changed a goal.
func Changed(r *env.Reader, g *record.Goal, replayed bool) *record.GoalChange {
	gate := Assess(r, g).CompletionGate()
	return &record.GoalChange{
		Goal:           *g,
		CompletionGate: gate,
		Applied:        true,
		Replayed:       replayed,
		Completed:      g.Status == vocab.GoalStatusComplete && gate.Ready,
	}
}
