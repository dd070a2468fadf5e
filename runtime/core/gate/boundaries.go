package gate

import (
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/host/sandbox"
)

// BoundaryStatus says whether a boundary is enforced on one lane or, when only is empty, on any.
func BoundaryStatus(b record.Boundary, only vocab.Lane) record.BoundaryStatus {
	status := record.BoundaryStatus{ID: b.ID, Statement: b.Statement, Enforcement: vocab.EnforcementDeclaredNotEnforced}
	var blockers []string
	for _, lane := range b.Lanes {
		if only != "" && lane.Lane != only {
			continue
		}
		if lane.NeedsSandbox && !sandbox.Available() {
			lane.EnforcedBy, lane.BlockedBy = nil, "this_machine_has_no_sandbox_backend"
		}
		if len(lane.EnforcedBy) > 0 {
			status.Enforcement = vocab.EnforcementEnforced
			status.Lanes = append(status.Lanes, lane.Lane)
			status.Tests = append(status.Tests, lane.Test)
			status.EnforcedBy = append(status.EnforcedBy, lane.EnforcedBy...)
		} else if !slices.Contains(blockers, lane.BlockedBy) {
			blockers = append(blockers, lane.BlockedBy)
		}
	}
	slices.Sort(status.EnforcedBy)
	status.EnforcedBy = slices.Compact(status.EnforcedBy)
	status.BlockedBy = strings.Join(blockers, ", ")
	return status
}

// Contract states what holds for one handoff. tracked says that omh will be told of its dispatch.
func Contract(lane vocab.Lane, tracked bool) record.SafetyContract {
	c := record.SafetyContract{Lane: lane}
	for _, b := range policy.Boundaries {
		if BoundaryStatus(b, lane).Enforcement == vocab.EnforcementEnforced && (tracked || !b.AtDispatch) {
			c.Enforced = append(c.Enforced, b.ID)
		} else {
			c.DeclaredNotEnforced = append(c.DeclaredNotEnforced, b.ID)
		}
	}
	return c
}
