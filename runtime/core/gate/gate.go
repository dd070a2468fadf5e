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
	// Outside lists the targets that a link leads out of the project. The function Outside finds them.
	Outside []string
	// Flagged names the inputs that read like an attempt to claim authority; see ClaimsAuthority.
	Flagged []string
	// BindsTo is the run or chat session that an approval names, and Approvals the answers given
	// for it. It is empty where no answer can be taken: withholding there would end the request.
	BindsTo   string
	Approvals []*record.ApprovalReceipt
	// Account is what is known of the executor's own login, if it has one.
	Account vocab.AccountState
	Now     time.Time
}

// Decide is the one place where authority is decided. Whatever shows or stores a handoff reads this decision,
// and decides nothing again.
func Decide(in Input) *record.ActionGate {
	in.Request.RequestedActions = in.Authority.Allow
	owner := vocab.Executor(in.Request.Owner)
	g := &record.ActionGate{
		Outcome:               vocab.GateDecisionAllow,
		Denial:                Preflight(&in.Request, in.Org, in.Outside),
		OrgRules:              in.Org.Status,
		AuthorityEnvelope:     Envelope(in.Authority),
		SafetyProfileRevision: Revision(in.Org),
	}
	e := &g.AuthorityEnvelope
	e.FlaggedSurfaces = in.Flagged
	if g.Denial != nil {
		withhold(e, vocab.ExclusionReasonSafetyPreflightDenied, vocab.AuthorityActionValues...)
	} else {
		nameRecipients(e, owner, in.Request.RemoteTargets)
	}
	g.AccountAuthorization = accounts(e, owner, in.Account)
	g.ActionRisk = risk(g, &in)
	awaitsApproval := len(g.ActionRisk.WithheldActions) > 0
	if awaitsApproval {
		withheld := append(slices.Clone(g.ActionRisk.WithheldActions), vocab.AuthorityActionExecutorDispatch)
		withhold(e, vocab.ExclusionReasonWithheldPendingApproval, withheld...)
	}
	// Neither a denial nor a person's refusal is asked about again.
	if g.Denial != nil || awaitsApproval && g.ActionRisk.Decision == vocab.GateDecisionDeny {
		g.Outcome = vocab.GateDecisionDeny
		return g
	}
	unchosen := owner == vocab.ExecutorChoose
	tooNarrow := len(Excluded(e, vocab.ExclusionReasonOutsidePermissionProfile)) > 0
	maySend := in.Sendable && Allows(e, vocab.AuthorityActionExecutorDispatch)
	g.Cleared = !unchosen && !tooNarrow && !awaitsApproval
	g.Dispatchable = g.Cleared && maySend
	g.Confirmation = firstQuestion(map[vocab.ConfirmationLadder]bool{
		vocab.ConfirmationLadderExecutorSelection:    unchosen,
		vocab.ConfirmationLadderPermissionProfile:    tooNarrow,
		vocab.ConfirmationLadderRiskyAction:          awaitsApproval,
		vocab.ConfirmationLadderOperatorConfirmation: maySend,
	})
	return g
}

// nameRecipients says who may get the work, and where it may reach.
func nameRecipients(e *record.AuthorityEnvelope, owner vocab.Executor, remotes []record.RemoteTarget) {
	for _, remote := range remotes {
		e.Destinations = append(e.Destinations, record.Ref.Clean(string(remote.Kind)+":"+remote.Ref))
	}
	if owner != vocab.ExecutorChoose {
		e.AllowedExecutors = []vocab.Executor{owner}
	}
}

// firstQuestion asks the first of the questions that are due, and lists the others.
func firstQuestion(due map[vocab.ConfirmationLadder]bool) (c record.GateConfirmation) {
	for _, question := range policy.GateQuestions {
		switch {
		case !due[question.Ladder]:
		case c.Required:
			c.SuppressedLadders = append(c.SuppressedLadders, question.Ladder)
		default:
			c.Required, c.ActionID = true, question.ActionID
			c.ArmedLadders = []vocab.ConfirmationLadder{question.Ladder}
		}
	}
	return c
}

// Decision returns the record that a decision of the gate leaves, but for its request's fingerprint.
func Decision(g *record.ActionGate, owner vocab.Executor) *record.BlockedWork {
	d := &record.BlockedWork{
		Source:                vocab.DecisionSourceActionGate,
		Outcome:               vocab.DecisionOutcomeBlocked,
		Owner:                 owner,
		SafetyProfileRevision: g.SafetyProfileRevision,
	}
	switch asked := g.Confirmation.ArmedLadders; {
	case g.Cleared:
		d.Outcome = vocab.DecisionOutcomeAllowed
	case g.Denial != nil:
		d.Source = vocab.DecisionSourceSafetyPreflight
		d.ReasonCode, d.Recovery = string(g.Denial.ReasonCode), recovery(g.Denial)
	case len(asked) == 0:
		d.Source = vocab.DecisionSourceApprovalGate
		d.ReasonCode, d.Recovery = refusal(g), vocab.DecisionRecoveryNarrowDeclaredScope
	case asked[0] == vocab.ConfirmationLadderExecutorSelection:
		d.ReasonCode, d.Recovery = string(asked[0]), vocab.DecisionRecoveryChooseExecutor
	default:
		d.ReasonCode, d.Recovery = string(asked[0]), vocab.DecisionRecoveryRequestApproval
	}
	return d
}

// refusal returns why the first action that a person refused is not approved.
func refusal(g *record.ActionGate) string {
	for _, consent := range g.ActionRisk.Consent {
		if consent.Decision == vocab.GateDecisionDeny {
			return consent.ReasonCode
		}
	}
	return ""
}

func recovery(denial *record.PreflightDenial) vocab.DecisionRecovery {
	switch {
	case denial.ReasonCode == vocab.PreflightReasonOrgSourceUnavailable,
		denial.ReasonCode == vocab.PreflightReasonDestinationUndeclared:
		return vocab.DecisionRecoveryDeclareMissingField
	case denial.Axis == vocab.PreflightAxisSecrets, denial.Axis == vocab.PreflightAxisInputIntegrity:
		return vocab.DecisionRecoveryRemoveProhibitedContent
	}
	return vocab.DecisionRecoveryNarrowDeclaredScope
}
