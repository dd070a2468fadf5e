package gate

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/approvals"
	"omh/runtime/core/settings"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// Handoff returns what the three contracts share, whichever one the work has, or nil if the gate gave it none.
func Handoff(p *record.PreparedCoding) *record.Handoff {
	switch {
	case p.ExecutorHandoff != nil:
		return &p.ExecutorHandoff.Handoff
	case p.PromptHandoff != nil:
		return &p.PromptHandoff.Handoff
	case p.RuntimeHandoff != nil:
		return &p.RuntimeHandoff.Handoff
	}
	return nil
}

// AdmitDispatch is called by the journal before it takes a dispatch, whichever command
// reports it. It proves again what the handoff was prepared under, anchors risky work in o,
// and reserves the workspace. A run without a handoff has nothing to prove.
func AdmitDispatch(w *env.Writer, o *record.Observation, earlier []*record.Observation) error {
	stored, err := registry.RunHandoffs.Get(w.Home, o.TargetID)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	} else if err != nil {
		return fmt.Errorf("%w; prepare the handoff again", err)
	}
	p := &stored.PreparedCoding
	chosen, err := settings.Load(w.Home)
	if err != nil {
		return err
	}
	var receipts []*record.ApprovalReceipt
	if g := p.ActionGate; g != nil && g.ActionRisk.BindsTo != "" {
		if receipts, err = approvals.Of(w.Home, g.ActionRisk.BindsTo); err != nil {
			return err
		}
	}
	if err := Recheck(p, LoadOrg(w.Home, chosen), receipts, w.Now); err != nil {
		return fmt.Errorf("cannot dispatch: %w; prepare the handoff again", err)
	}
	return occupy(w, p, o, earlier)
}

// occupy takes the workspace for a dispatch. Risky work is anchored at its first attempt there.
func occupy(w *env.Writer, p *record.PreparedCoding, o *record.Observation, earlier []*record.Observation) (err error) {
	workspace := p.Delegation.Workspace
	if Allows(&p.ActionGate.AuthorityEnvelope, vocab.AuthorityActionRepoEdit) {
		if err := Vacant(&w.Reader, workspace, o.TargetID); err != nil {
			return err
		}
	}
	anchored := slices.ContainsFunc(earlier, func(e *record.Observation) bool {
		return e.Recovery != nil && e.Recovery.Workspace == workspace
	})
	if p.ActionGate.ActionRisk.Level != vocab.RiskLevelNone && !anchored {
		if o.Recovery, err = Anchor(w, workspace); err != nil {
			return err
		}
	}
	if p.IsolationPlan.WorkspaceBound {
		_, err = Reserve(w, workspace, o.TargetID, p.SelectedExecutorProfile)
	}
	return err
}

// Recheck tests a stored handoff against the gate's decision, and today's rules and approvals. It decides
// nothing anew.
func Recheck(p *record.PreparedCoding, org Org, receipts []*record.ApprovalReceipt, now time.Time) error {
	g, h := p.ActionGate, Handoff(p)
	switch {
	case g == nil || h == nil || !g.Cleared:
		return errors.New("the gate did not clear this work")
	case g.SafetyProfileRevision != Revision(org):
		return errors.New("the safety rules have changed since it was prepared")
	case hasOpenQuestion(g):
		return errors.New("a question about it is still open")
	case p.Dispatchable != g.Dispatchable || h.Dispatchable != g.Dispatchable:
		return errors.New("the record disagrees with the gate's decision")
	}
	maySend := g.Dispatchable && Allows(&g.AuthorityEnvelope, vocab.AuthorityActionExecutorDispatch)
	if p.WorkOwnerMode == vocab.WorkOwnerModeExternalExecutor && !maySend {
		return errors.New("its authority does not include executor_dispatch")
	}
	if err := CheckEnvelope(&h.TaskAuthorityEnvelope, &g.AuthorityEnvelope); err != nil || g.ActionRisk.BindsTo == "" {
		return err
	}
	for _, consent := range g.ActionRisk.Consent {
		terms := Terms(g, p.SelectedExecutorProfile, consent.Action)
		if _, refusal := approvals.Test(receipts, terms, now); refusal != "" {
			return fmt.Errorf("%s is no longer approved (%s)", consent.Action, refusal)
		}
	}
	return nil
}

// hasOpenQuestion passes over "send it now?", which a dispatch answers.
func hasOpenQuestion(g *record.ActionGate) bool {
	return slices.ContainsFunc(g.Confirmation.ArmedLadders, func(question vocab.ConfirmationLadder) bool {
		return question != vocab.ConfirmationLadderOperatorConfirmation
	})
}

// CheckEnvelope refuses a handoff that allows more than the gate granted, and a grant beyond its profile.
func CheckEnvelope(handoff, granted *record.AuthorityEnvelope) error {
	profile := granted.PermissionProfile
	for _, action := range slices.Concat(handoff.AllowedActions, granted.AllowedActions) {
		inProfile := profile == vocab.PermissionProfileCustom || slices.Contains(ProfileActions(profile), action)
		if action == vocab.AuthorityActionMerge || !inProfile || !Allows(granted, action) {
			return fmt.Errorf("it allows %s, which the gate did not grant", action)
		}
	}
	return nil
}
