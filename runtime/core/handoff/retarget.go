package handoff

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/capabilities"
	"omh/runtime/kit/codec"
)

// Retarget describes the move of prepared work to another owner: to is the same task,
// prepared again. It refuses a move that would change the task, which is a new plan.
func Retarget(
	from, to *record.PreparedCoding, snapshots capabilities.Snapshots, now time.Time,
) (*record.OwnerRetarget, error) {
	old, next := from.SelectedExecutorProfile, to.SelectedExecutorProfile
	switch {
	case old == "" || next == "":
		return nil, errors.New("only work with an owner can move, and only to a named one; choose an executor")
	case old == next:
		return nil, fmt.Errorf("%s owns this work already; name another executor", old)
	}
	before, err := taskDigest(from.Delegation)
	if err != nil {
		return nil, err
	}
	if after, err := taskDigest(to.Delegation); err != nil || after != before {
		return nil, errors.Join(err, errors.New("the task would change with its owner; plan it again instead"))
	}
	had, needs := needsOf(from), needsOf(to)
	move := &record.OwnerRetarget{
		TaskContractDigest:    before,
		From:                  record.OwnerFit{Owner: old, Fit: Fit(needs, snapshots[old], now)},
		To:                    record.OwnerFit{Owner: next, Fit: Fit(needs, snapshots[next], now)},
		RequiredByOwnerChange: without(needs.Capabilities, had.Capabilities),
		DroppedByOwnerChange:  without(had.Capabilities, needs.Capabilities),
	}
	was, is := ownerSpecific(from), ownerSpecific(to)
	for i, field := range was {
		if field.From != is[i].From {
			field.To = is[i].From
			move.OwnerSpecificDelta = append(move.OwnerSpecificDelta, field)
		}
	}
	switch move.To.Verdict {
	case vocab.FitVerdictBlocked:
		move.NextAction = string(vocab.FitNextActionConfirmOwnerCapabilityGap)
	case vocab.FitVerdictUnproven:
		move.NextAction = string(vocab.FitNextActionRecordCapabilityEvidence)
	default:
		move.NextAction = string(vocab.FitNextActionPrepareHandoffForNewOwner)
	}
	return move, nil
}

func taskDigest(task record.CodingTask) (string, error) {
	data, err := codec.Encode(&task)
	return codec.Digest(data), err
}

func needsOf(p *record.PreparedCoding) Needs {
	return requirements(p.Delegation.RecommendedWorkflow, p.WorkOwnerMode, p.IsolationPlan.Strategy)
}

// ownerSpecific lists, as the first half of a change, all that may differ between owners.
func ownerSpecific(p *record.PreparedCoding) []record.OwnerChange {
	mode := policy.OwnerModesRow(p.WorkOwnerMode)
	return []record.OwnerChange{
		{Field: "work_owner_mode", From: string(p.WorkOwnerMode)},
		{Field: "handoff_field", From: mode.HandoffField},
		{Field: "dispatch_policy", From: string(p.DispatchPolicy)},
		{Field: "dispatchable", From: strconv.FormatBool(p.Dispatchable)},
		{Field: "dispatch_contract", From: mode.DispatchContract},
		{Field: "recording_contract", From: mode.RecordingContract},
		{Field: "invocation_mode", From: mode.InvocationMode},
		{Field: "isolation_strategy", From: string(p.IsolationPlan.Strategy)},
	}
}

func without[T comparable](list, others []T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return slices.Contains(others, item) })
}
