package fanout

import (
	"fmt"
	"strings"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/goal"
	"omh/runtime/kit/env"
)

// GoalCancel implements op.FanoutHandler.
func (Area) GoalCancel(w *env.Writer, args *op.GoalCancelArgs) (*record.GoalChange, error) {
	return giveUp(w, args.Goal, vocab.GoalStatusCancelled, record.GoalEnding{Summary: args.Reason})
}

// GoalFail implements op.FanoutHandler.
func (Area) GoalFail(w *env.Writer, args *op.GoalFailArgs) (*record.GoalChange, error) {
	ending := record.GoalEnding{Summary: args.Summary, ReasonCode: args.ReasonCode, EvidenceRefs: args.EvidenceRef}
	return giveUp(w, args.Goal, vocab.GoalStatusFailed, ending)
}

// giveUp ends a goal first, so that no new round starts, and then what is at work on it.
func giveUp(w *env.Writer, id string, status vocab.GoalStatus, ending record.GoalEnding) (*record.GoalChange, error) {
	result, err := goal.End(w, id, status, ending)
	if err != nil || result.Goal.Work == nil {
		return result, err
	}
	notes, err := windUp(w, &result.Goal)
	if err != nil { // The goal has ended all the same.
		notes = append(notes, fmt.Sprintf("Its worktrees are kept, until `omh coding fanout clean %s`: %v.",
			fanoutIDOf(&result.Goal), err))
	}
	result.Note = strings.Join(notes, " ")
	return result, nil
}

// windUp stops a goal's executors, and removes its worktrees. It returns a line on each thing that it leaves.
func windUp(w *env.Writer, g *record.Goal) (notes []string, err error) {
	f, err := openGoalFanout(&w.Reader, g)
	if f == nil || err != nil {
		return nil, err
	}
	if notes, err = f.cancel(w, nil); err != nil {
		return notes, err
	}
	// The command that ran the executors first commits what they had done.
	cleanup, err := f.clean(w, policy.FanoutSettleWait)
	if err != nil {
		return notes, err
	}
	notes = append(notes, keptNotes(cleanup)...)
	return append(notes, "The work so far stays on the branches under "+branchOf(f.FanoutContract, "")+"."), nil
}
