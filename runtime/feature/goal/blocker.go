package goal

import (
	"cmp"
	"fmt"
	"strings"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/goal"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// GoalBlocker implements op.GoalHandler.
func (Area) GoalBlocker(w *env.Writer, args *op.GoalBlockerArgs) (*record.GoalChange, error) {
	id := itemID(args.MutationID)
	result, err := goal.Apply(w, args.Goal, func(g *record.Goal) error {
		if earlier := findBlocker(g, id); earlier != nil {
			return goal.Repeated(id, earlier.Summary == args.Summary)
		}
		for n := len(g.Blockers) + 1; id == "" || findBlocker(g, id) != nil; n++ {
			id = fmt.Sprintf("blocker-%d", n)
		}
		g.Blockers = append(g.Blockers, record.GoalBlocker{
			BlockerID:         id,
			Status:            vocab.BlockerStatusActive,
			Summary:           args.Summary,
			AttemptedRecovery: args.AttemptedRecovery,
			MissingAuthority:  args.MissingAuthority,
			EvidenceRefs:      args.EvidenceRef,
			CreatedAt:         w.Stamp(),
		})
		if args.MarkGoalBlocked {
			g.Status = vocab.GoalStatusBlocked
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	result.ItemID = id
	return result, nil
}

// GoalUnblock implements op.GoalHandler.
func (Area) GoalUnblock(w *env.Writer, args *op.GoalUnblockArgs) (*record.GoalChange, error) {
	return goal.Apply(w, args.Goal, func(g *record.Goal) error {
		blocker := findBlocker(g, args.Blocker)
		if blocker == nil {
			return errNoBlocker(g, args.Blocker)
		}
		if blocker.Status == vocab.BlockerStatusResolved {
			return store.Repeated
		}
		blocker.Status = vocab.BlockerStatusResolved
		blocker.Resolution = args.Summary
		blocker.ResolvedAt = w.Stamp()
		blocker.EvidenceRefs = goal.Union(blocker.EvidenceRefs, args.EvidenceRef...)
		if len(goal.ActiveBlockers(g)) == 0 {
			g.Status = vocab.GoalStatusActive
		}
		return nil
	})
}

func findBlocker(g *record.Goal, id string) *record.GoalBlocker {
	for i := range g.Blockers {
		if g.Blockers[i].BlockerID == id {
			return &g.Blockers[i]
		}
	}
	return nil
}

func errNoBlocker(g *record.Goal, id string) error {
	var ids []string
	for _, b := range goal.ActiveBlockers(g) {
		ids = append(ids, b.ID)
	}
	return fmt.Errorf("goal %s has no blocker %s; its active blockers are: %s",
		g.GoalID, codec.Quote(id), cmp.Or(strings.Join(ids, ", "), "none"))
}
