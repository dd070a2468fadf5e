package gate

import (
	"slices"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/approvals"
)

// Terms returns what an approval must name to release one action of a verdict.
func Terms(g *record.ActionGate, owner vocab.Executor, action vocab.AuthorityAction) record.ApprovalTerms {
	return record.ApprovalTerms{
		RunID: g.ActionRisk.BindsTo, Owner: string(owner), ApprovedAction: vocab.ApprovalAction(action),
		ScopeClass: vocab.ApprovalScopePermissionProfile, ScopeRef: string(g.AuthorityEnvelope.PermissionProfile),
		SafetyProfileRevision: g.SafetyProfileRevision,
	}
}

// risk asks about each risky action by itself, so that one yes never releases another action.
func risk(g *record.ActionGate, in *Input) record.ActionRisk {
	g.ActionRisk.BindsTo = in.BindsTo
	r := record.ActionRisk{Level: vocab.RiskLevelNone, Decision: vocab.GateDecisionAllow, Enforcement: vocab.EnforcementDeclaredNotEnforced, BindsTo: in.BindsTo}
	if in.BindsTo != "" {
		r.Enforcement = vocab.EnforcementEnforced
	}
	for _, m := range policy.MutatingActions {
		local := m.Class == vocab.RiskClassBroadWrite
		if !Allows(&g.AuthorityEnvelope, m.Action) || local && len(in.Request.TargetPaths) <= policy.UnconfirmedTargetPaths {
			continue
		}
		if !local {
			r.Level = vocab.RiskLevelHigh
		} else if r.Level == vocab.RiskLevelNone {
			r.Level = vocab.RiskLevelElevated
		}
		if !slices.Contains(r.Classes, m.Class) {
			r.Classes = append(r.Classes, m.Class)
		}
		_, refusal := approvals.Test(in.Approvals, Terms(g, vocab.Executor(in.Request.Owner), m.Action), in.Now)
		consent := record.ActionConsent{Class: m.Class, Action: m.Action, Decision: answer(refusal), ReasonCode: string(refusal)}
		r.Consent = append(r.Consent, consent)
		if consent.Decision == vocab.GateDecisionAllow {
			continue
		}
		if r.Decision != vocab.GateDecisionDeny {
			r.Decision = consent.Decision
		}
		if in.BindsTo != "" {
			r.WithheldActions = append(r.WithheldActions, m.Action)
		}
	}
	return r
}

func answer(refusal vocab.ApprovalRefusal) vocab.GateDecision {
	switch refusal {
	case "":
		return vocab.GateDecisionAllow
	case vocab.ApprovalRefusalApprovalDenied, vocab.ApprovalRefusalApprovalRevoked:
		return vocab.GateDecisionDeny
	default:
		return vocab.GateDecisionAsk
	}
}
