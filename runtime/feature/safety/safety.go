// Package safety handles the safety commands. The rules themselves are in core/gate.
package safety

import (
	"errors"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/gate"
	"omh/runtime/core/settings"
	"omh/runtime/kit/env"
)

// Area handles the safety commands.
type Area struct{}

// SafetyBoundaries implements op.SafetyHandler.
func (Area) SafetyBoundaries(_ *env.Reader, args *op.SafetyBoundariesArgs) (*record.BoundaryReport, error) {
	report := &record.BoundaryReport{Total: len(policy.Boundaries)}
	for _, boundary := range policy.Boundaries {
		status := gate.BoundaryStatus(boundary, args.Lane)
		report.Boundaries = append(report.Boundaries, status)
		if status.Enforcement == vocab.EnforcementEnforced {
			report.Enforced++
		}
	}
	return report, nil
}

// SafetyPreflight implements op.SafetyHandler.
func (Area) SafetyPreflight(r *env.Reader, args *op.SafetyPreflightArgs) (*record.PreflightVerdict, error) {
	var request record.PreflightRequest
	if err := r.ReadJSON(args.Request, &request); err != nil {
		return nil, err
	}
	chosen, err := settings.Load(r.Home)
	if err != nil {
		return nil, err
	}
	org := gate.LoadOrg(r.Home, chosen)
	verdict := &record.PreflightVerdict{
		Outcome:               vocab.GateDecisionAllow,
		Denial:                gate.Preflight(&request, org, nil),
		OrgRules:              org.Status,
		SafetyProfileRevision: gate.Revision(org),
	}
	if verdict.Denial != nil {
		verdict.Outcome = vocab.GateDecisionDeny
	}
	return verdict, env.Verdict(verdict.Denial == nil)
}

// SafetyAttest implements op.SafetyHandler.
func (Area) SafetyAttest(w *env.Writer, _ *op.SafetyAttestArgs) (*record.Attestation, error) {
	chosen, err := settings.Load(w.Home)
	if err != nil {
		return nil, err
	}
	if chosen.OrgRuleSource == "" || chosen.AttestationKeyPath == "" {
		return nil, errors.New(
			"there is nothing to attest; set org_rule_source and attestation_key_path with `omh settings set`")
	}
	return gate.Attest(w.Store, chosen)
}

// SafetyWayBack implements op.SafetyHandler.
func (Area) SafetyWayBack(w *env.Writer, args *op.SafetyWayBackArgs) (*record.WentBack, error) {
	restored, err := gate.GoBack(&w.Reader, args.ID)
	if err != nil {
		return nil, err
	}
	result := &record.WentBack{
		Commit:       restored.Head.Commit,
		Branch:       restored.Head.Branch,
		FilesChanged: restored.Changed,
		Stash:        restored.Stash,
		LeftAlone:    restored.LeftAlone,
	}
	if restored.Stash != "" {
		result.Next = "`git stash show --include-untracked` lists what was replaced"
	}
	return result, nil
}
