package goal

import (
	"cmp"
	"fmt"
	"strings"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
	"omh/runtime/kit/table"
)

// GoalBlocker implements op.GoalHandler.
func (Area) GoalBlocker(w *env.Writer, args *op.GoalBlockerArgs) (*record.GoalChange, error) {
	id := itemID(args.MutationID)
	result, err := change(w, args.Goal, func(g *record.Goal) error {
		if earlier := findBlocker(g, id); earlier != nil {
			return repeated(id, earlier.Summary == args.Summary)
		}
		for n := len(g.Blockers) + 1; id == "" || findBlocker(g, id) != nil; n++ {
			id = fmt.Sprintf("blocker-%d", n)
		}
		g.Blockers = append(g.Blockers, record.GoalBlocker{
			BlockerID: id, Status: vocab.BlockerStatusActive, Summary: args.Summary, AttemptedRecovery: args.AttemptedRecovery,
			MissingAuthority: args.MissingAuthority, EvidenceRefs: args.EvidenceRef, CreatedAt: w.Stamp(),
		})
		if args.MarkGoalBlocked {
			g.Status = vocab.GoalStatusBlocked
		}
		return nil
	})
	if err == nil {
		result.ItemID = id
	}
	return result, err
}

// GoalUnblock implements op.GoalHandler.
func (Area) GoalUnblock(w *env.Writer, args *op.GoalUnblockArgs) (*record.GoalChange, error) {
	return change(w, args.Goal, func(g *record.Goal) error {
		blocker := findBlocker(g, args.Blocker)
		if blocker == nil {
			var ids []string
			for _, b := range activeBlockers(g) {
				ids = append(ids, b.ID)
			}
			return fmt.Errorf("goal %s has no blocker %s; its active blockers are: %s",
				g.GoalID, codec.Quote(args.Blocker), cmp.Or(strings.Join(ids, ", "), "none"))
		}
		if blocker.Status == vocab.BlockerStatusResolved {
			return store.Repeated
		}
		blocker.Status, blocker.Resolution, blocker.ResolvedAt = vocab.BlockerStatusResolved, args.Summary, w.Stamp()
		blocker.EvidenceRefs = union(blocker.EvidenceRefs, args.EvidenceRef)
		if len(activeBlockers(g)) == 0 {
			g.Status = vocab.GoalStatusActive
		}
		return nil
	})
}

func findBlocker(g *record.Goal, id string) *record.GoalBlocker {
	return table.Find(g.Blockers, func(b record.GoalBlocker) bool { return b.BlockerID == id })
}

func activeBlockers(g *record.Goal) (items []record.GoalItem) {
	for _, b := range g.Blockers {
		if b.Status == vocab.BlockerStatusActive {
			items = append(items, record.GoalItem{ID: b.BlockerID, Summary: b.Summary})
		}
	}
	return items
}
