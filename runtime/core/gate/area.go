package gate

import (
	"errors"
	"fmt"
	"os"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/settings"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// Area handles the safety commands.
type Area struct{}

// SafetyBoundaries implements op.SafetyHandler.
func (Area) SafetyBoundaries(_ *env.Reader, args *op.SafetyBoundariesArgs) (*record.BoundaryReport, error) {
	report := &record.BoundaryReport{Total: len(policy.Boundaries)}
	for _, b := range policy.Boundaries {
		s := standing(b, args.Lane)
		report.Boundaries = append(report.Boundaries, s)
		if s.Enforcement == vocab.EnforcementEnforced {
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
	s, err := settings.Load(r.Home)
	if err != nil {
		return nil, err
	}
	org := LoadOrg(r.Home, s)
	verdict := &record.PreflightVerdict{
		Outcome: vocab.GateDecisionAllow, Denial: Preflight(&request, org, nil), OrgRules: org.Status, SafetyProfileRevision: Revision(org),
	}
	if verdict.Denial != nil {
		verdict.Outcome = vocab.GateDecisionDeny
	}
	return verdict, env.Verdict(verdict.Denial == nil)
}

// SafetyAttest implements op.SafetyHandler.
func (Area) SafetyAttest(w *env.Writer, _ *op.SafetyAttestArgs) (*record.Attestation, error) {
	s, err := settings.Load(w.Home)
	if err != nil {
		return nil, err
	}
	if s.OrgRuleSource == "" || s.AttestationKeyPath == "" {
		return nil, errors.New("there is nothing to attest; set org_rule_source and attestation_key_path with `omh settings set`")
	}
	var text string
	source, failure := readBounded(s.OrgRuleSource, os.Lstat)
	if failure == nil {
		failure = parseRules(s.OrgRuleSource, source, &record.OrgRules{})
	}
	if failure == nil {
		text, failure = tag(s.AttestationKeyPath, source)
	}
	if failure != nil {
		return nil, fmt.Errorf("%w; mend that and attest again", failure)
	}
	if err := w.Store.WriteFile(s.OrgRuleSource+tagSuffix, []byte(text+"\n"), 0o644); err != nil {
		return nil, err
	}
	return &record.Attestation{TagPath: s.OrgRuleSource + tagSuffix, Revision: codec.Digest(source)}, LoadOrg(w.Home, s).Remember(w.Store)
}
