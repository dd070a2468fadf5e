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
	terms := record.ApprovalTerms{
		RunID:                 g.ActionRisk.BindsTo,
		Owner:                 string(owner),
		ScopeClass:            vocab.ApprovalScopePermissionProfile,
		ScopeRef:              string(g.AuthorityEnvelope.PermissionProfile),
		SafetyProfileRevision: g.SafetyProfileRevision,
	}
	if m := policy.MutatingActionsRow(action); m != nil { // no other action needs an approval
		terms.ApprovedAction = m.Approval
	}
	return terms
}

// risk asks about each risky action by itself, so that one yes never releases another action.
func risk(g *record.ActionGate, in *Input) record.ActionRisk {
	g.ActionRisk.BindsTo = in.BindsTo
	r := record.ActionRisk{
		Level:       vocab.RiskLevelNone,
		Decision:    vocab.GateDecisionAllow,
		Enforcement: vocab.EnforcementDeclaredNotEnforced,
		BindsTo:     in.BindsTo,
	}
	if in.BindsTo != "" {
		r.Enforcement = vocab.EnforcementEnforced
	}
	fewTargets := len(in.Request.TargetPaths) <= policy.UnconfirmedTargetPaths
	for _, m := range policy.MutatingActions {
		if !Allows(&g.AuthorityEnvelope, m.Action) || m.Class == vocab.RiskClassBroadWrite && fewTargets {
			continue
		}
		terms := Terms(g, vocab.Executor(in.Request.Owner), m.Action)
		_, refusal := approvals.Test(in.Approvals, terms, in.Now)
		addConsent(&r, record.ActionConsent{
			Class: m.Class, Action: m.Action, Decision: answer(refusal), ReasonCode: string(refusal),
		})
	}
	return r
}

func addConsent(r *record.ActionRisk, consent record.ActionConsent) {
	r.Consent = append(r.Consent, consent)
	if !slices.Contains(r.Classes, consent.Class) {
		r.Classes = append(r.Classes, consent.Class)
	}
	if consent.Class != vocab.RiskClassBroadWrite {
		r.Level = vocab.RiskLevelHigh
	} else if r.Level == vocab.RiskLevelNone {
		r.Level = vocab.RiskLevelElevated
	}
	if consent.Decision == vocab.GateDecisionAllow {
		return
	}
	if r.Decision != vocab.GateDecisionDeny {
		r.Decision = consent.Decision
	}
	if r.BindsTo != "" {
		r.WithheldActions = append(r.WithheldActions, consent.Action)
	}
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
