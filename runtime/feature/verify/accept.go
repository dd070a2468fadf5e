package verify

import (
	"errors"
	"fmt"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/caller"
	"omh/runtime/core/goal"
	"omh/runtime/core/verdict"
	"omh/runtime/kit/env"
)

// VerifyAccept implements op.VerifyHandler.
func (Area) VerifyAccept(w *env.Writer, args *op.VerifyAcceptArgs) (*record.VerifyAcceptance, error) {
	if err := requirePerson(&w.Reader); err != nil {
		return nil, err
	}
	goalID := args.Goal
	if goalID == "" && args.Base == "" {
		goalID = goalToReview(&w.Reader)
	}
	if goalID == "" {
		return verdict.Accept(w, w.Dir, verdict.Base{Revision: args.Base})
	}
	g, err := goal.Accept(w, goalID)
	if err != nil {
		return nil, err
	}
	return &record.VerifyAcceptance{
		Summary:    fmt.Sprintf("Accepted the work on %s for the goal: %s", g.Work.Branch, goal.Title(g)),
		GoalID:     g.GoalID,
		Receipt:    g.Work.Receipt,
		NextAction: "Run `omh goal land" + goal.Flag(&w.Reader, g.GoalID, goal.ResolveForLanding) + "`.",
	}, nil
}

// goalToReview returns the repository's only open goal if its work waits for a person, unless the working tree does.
func goalToReview(r *env.Reader) string {
	id := goal.AwaitingReview(r)
	if id == "" {
		return ""
	}
	if status, err := verdict.Status(r, r.Dir); err == nil && status.State == vocab.VerifyStateNeedsReview {
		return ""
	}
	return id
}

// requirePerson keeps an agent from accepting its own work.
func requirePerson(r *env.Reader) error {
	const advice = "a person runs `omh verify accept` at a terminal of their own, or types /omh accept in a chat"
	if agent := caller.Agent(); agent != "" {
		return fmt.Errorf("this is the terminal of %s, and only a person can accept findings; %s", agent, advice)
	}
	if !r.Interactive {
		return errors.New("this is not a terminal, and only a person can accept findings; " + advice)
	}
	return nil
}
