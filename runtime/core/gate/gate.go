package gate

import (
	"slices"
	"time"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
)

// Input is all that the gate decides from.
type Input struct {
	// Request.Owner is the executor, or choose. Request.RequestedActions is taken from Authority.
	Request   record.PreflightRequest
	Authority Authority
	// Sendable says that a wrapper may send this owner's handoff, and not only show it.
	Sendable bool
	Org      Org
	// Outside comes from the function of that name.
	Outside []string
	// Flagged names the inputs for which ClaimsAuthority held.
	Flagged []string
	// BindsTo is the run or chat session that an approval names, and Approvals the answers given
	// for it. It is empty where no answer can be taken: withholding there would end the request.
	BindsTo   string
	Approvals []*record.ApprovalReceipt
	// Account is what is known of the executor's own login, if it has one.
	Account vocab.AccountState
	Now     time.Time
}

// Decide is the one place where authority is decided. Whatever shows or stores a handoff
// reads this verdict and decides nothing again.
func Decide(in Input) *record.ActionGate {
	in.Request.RequestedActions = in.Authority.Allow
	owner := vocab.Executor(in.Request.Owner)
	g := &record.ActionGate{
		Outcome: vocab.GateDecisionAllow, Denial: Preflight(&in.Request, in.Org, in.Outside), OrgRules: in.Org.Status,
		AuthorityEnvelope: Envelope(in.Authority), SafetyProfileRevision: Revision(in.Org),
	}
	e := &g.AuthorityEnvelope
	e.FlaggedSurfaces = in.Flagged
	if g.Denial != nil {
		withhold(e, vocab.ExclusionReasonSafetyPreflightDenied, vocab.AuthorityActionValues...)
	} else {
		for _, remote := range in.Request.RemoteTargets {
			e.Destinations = append(e.Destinations, record.Ref.Clean(string(remote.Kind)+":"+remote.Ref))
		}
		if owner != vocab.ExecutorChoose {
			e.AllowedExecutors = []vocab.Executor{owner}
		}
	}
	g.AccountAuthorization = accounts(e, owner, in.Account)
	g.ActionRisk = risk(g, &in)
	withheld := g.ActionRisk.WithheldActions
	if len(withheld) > 0 {
		withhold(e, vocab.ExclusionReasonWithheldPendingApproval, append(slices.Clone(withheld), vocab.AuthorityActionExecutorDispatch)...)
	}
	// A denial is corrected and a refusal stands: neither is asked about again.
	if g.Denial != nil || len(withheld) > 0 && g.ActionRisk.Decision == vocab.GateDecisionDeny {
		g.Outcome = vocab.GateDecisionDeny
		return g
	}
	unchosen, tooNarrow := owner == vocab.ExecutorChoose, len(Excluded(e, vocab.ExclusionReasonOutsidePermissionProfile)) > 0
	g.Cleared = !unchosen && !tooNarrow && len(withheld) == 0
	g.Dispatchable = g.Cleared && in.Sendable && Allows(e, vocab.AuthorityActionExecutorDispatch)
	g.Confirmation = arbitrate(map[vocab.ConfirmationLadder]bool{
		vocab.ConfirmationLadderExecutorSelection:    unchosen,
		vocab.ConfirmationLadderPermissionProfile:    tooNarrow,
		vocab.ConfirmationLadderRiskyAction:          len(withheld) > 0,
		vocab.ConfirmationLadderOperatorConfirmation: in.Sendable && Allows(e, vocab.AuthorityActionExecutorDispatch),
	})
	return g
}

func arbitrate(due map[vocab.ConfirmationLadder]bool) (c record.GateConfirmation) {
	for _, row := range policy.LadderActions {
		switch {
		case !due[row.Ladder]:
		case c.Required:
			c.SuppressedLadders = append(c.SuppressedLadders, row.Ladder)
		default:
			c.Required, c.ActionID, c.ArmedLadders = true, row.ActionID, []vocab.ConfirmationLadder{row.Ladder}
		}
	}
	return c
}

// accounts reads the envelope before anything is withheld: work that awaits approval still needs its accounts.
func accounts(e *record.AuthorityEnvelope, owner vocab.Executor, state vocab.AccountState) (needs []record.AccountNeed) {
	if state != "" && Allows(e, vocab.AuthorityActionExecutorDispatch) {
		needs = append(needs, record.AccountNeed{Account: string(owner), Scope: "sessions:run", State: state})
	}
	for _, m := range policy.MutatingActions {
		need := record.AccountNeed{Account: m.Account, Scope: m.Scope, State: vocab.AccountStateMissing}
		if m.Account != "" && Allows(e, m.Action) && !slices.Contains(needs, need) {
			needs = append(needs, need)
		}
	}
	return needs
}

// Decision returns a verdict as a blocked-work record, less its request's fingerprint.
func Decision(g *record.ActionGate, owner vocab.Executor) *record.BlockedWork {
	d := &record.BlockedWork{Source: vocab.DecisionSourceActionGate, Outcome: vocab.DecisionOutcomeBlocked, Owner: owner, SafetyProfileRevision: g.SafetyProfileRevision}
	switch armed := g.Confirmation.ArmedLadders; {
	case g.Cleared:
		d.Outcome = vocab.DecisionOutcomeAllowed
	case g.Denial != nil:
		d.Source, d.ReasonCode, d.Recovery = vocab.DecisionSourceSafetyPreflight, string(g.Denial.ReasonCode), recovery(g.Denial)
	case len(armed) == 0:
		refused := slices.IndexFunc(g.ActionRisk.Consent, func(c record.ActionConsent) bool { return c.Decision == vocab.GateDecisionDeny })
		d.Source, d.ReasonCode, d.Recovery = vocab.DecisionSourceApprovalGate, g.ActionRisk.Consent[refused].ReasonCode, vocab.DecisionRecoveryNarrowDeclaredScope
	case armed[0] == vocab.ConfirmationLadderExecutorSelection:
		d.ReasonCode, d.Recovery = string(armed[0]), vocab.DecisionRecoveryChooseExecutor
	default:
		d.ReasonCode, d.Recovery = string(armed[0]), vocab.DecisionRecoveryRequestApproval
	}
	return d
}

func recovery(denial *record.PreflightDenial) vocab.DecisionRecovery {
	switch {
	case denial.ReasonCode == vocab.PreflightReasonOrgSourceUnavailable, denial.ReasonCode == vocab.PreflightReasonDestinationUndeclared:
		return vocab.DecisionRecoveryDeclareMissingField
	case denial.Axis == vocab.PreflightAxisSecrets, denial.Axis == vocab.PreflightAxisInputIntegrity:
		return vocab.DecisionRecoveryRemoveProhibitedContent
	}
	return vocab.DecisionRecoveryNarrowDeclaredScope
}
