package gate

import (
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/host/sandbox"
)

// standing says how a boundary stands on one lane or, without one, on any.
func standing(b record.Boundary, only vocab.Lane) record.BoundaryStatus {
	s := record.BoundaryStatus{ID: b.ID, Statement: b.Statement, Enforcement: vocab.EnforcementDeclaredNotEnforced}
	var blockers []string
	for _, l := range b.Lanes {
		if l.NeedsSandbox && !sandbox.Available() {
			l.EnforcedBy, l.BlockedBy = nil, "this_machine_has_no_sandbox_backend"
		}
		switch {
		case only != "" && l.Lane != only:
		case len(l.EnforcedBy) > 0:
			s.Enforcement, s.Lanes, s.EnforcedBy = vocab.EnforcementEnforced, append(s.Lanes, l.Lane), append(s.EnforcedBy, l.EnforcedBy...)
		case !slices.Contains(blockers, l.BlockedBy):
			blockers = append(blockers, l.BlockedBy)
		}
	}
	slices.Sort(s.EnforcedBy)
	s.EnforcedBy, s.BlockedBy = slices.Compact(s.EnforcedBy), strings.Join(blockers, ", ")
	return s
}

// Contract states what holds for one handoff. tracked says that omh will be told of its dispatch.
func Contract(lane vocab.Lane, tracked bool) record.SafetyContract {
	c := record.SafetyContract{Lane: lane}
	for _, b := range policy.Boundaries {
		if standing(b, lane).Enforcement == vocab.EnforcementEnforced && (tracked || !b.AtDispatch) {
			c.Enforced = append(c.Enforced, b.ID)
		} else {
			c.DeclaredNotEnforced = append(c.DeclaredNotEnforced, b.ID)
		}
	}
	return c
}
