// Package gate owns the gate that every coding handoff passes: the preflight, an
// organisation's rules, the authority envelope, action risk and the one question to ask.
// The gate reads metadata and never a message, so no wording can widen what is allowed.
package gate

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
)

// Prepared is the only claim that needs no observed record.
const Prepared = "prepared_not_observed"

// Revision returns the digest of the safety profile: the built-in rules and the
// organisation's rules in force. Work pins it, and is refused at dispatch if it has moved.
func Revision(org Org) string {
	builtIn := policy.BuiltInRules[0].Revision
	denied := slices.Compact(slices.Sorted(slices.Values(org.Rules.DeniedRemoteTargetKinds)))
	if !org.unavailable() && org.maxTargets() == policy.TargetPaths && len(denied) == 0 {
		return builtIn
	}
	return codec.Digest(fmt.Sprintln(builtIn, org.unavailable(), org.maxTargets(), denied))
}

// Preflight returns the first rule that denies a request, or nil. outside lists the targets
// that a link leads out of the project, as Outside finds them.
func Preflight(r *record.PreflightRequest, org Org, outside []string) *record.PreflightDenial {
	var p preflight
	p.deny(org.unavailable(), vocab.PreflightReasonOrgSourceUnavailable, "org_rule_source")
	p.texts(r)
	for i, class := range r.DataClasses {
		p.deny(prohibited(class), vocab.PreflightReasonDataClassProhibited, "data_classes[%d]", i)
	}
	p.deny(r.Owner == "", vocab.PreflightReasonOwnerMissing, "owner")
	p.deny(r.ApprovedScope == "", vocab.PreflightReasonScopeMissing, "approved_scope")
	p.deny(slices.Contains(r.RequestedActions, vocab.AuthorityActionMerge), vocab.PreflightReasonMergeNotDelegable, "requested_actions")
	p.deny(r.RawContentIncluded && r.MessageContextMode != vocab.MessageContextModeFull, vocab.PreflightReasonRawContentNotAdmitted, "raw_content_included")
	p.targets(r.TargetPaths, org, outside)
	p.destinations(r, org)
	for i, ref := range r.PersistedContentRefs {
		p.deny(!record.Ref.Accepts(ref), vocab.PreflightReasonContentNotAReference, "persisted_content_refs[%d]", i)
	}
	for i, claim := range r.EvidenceClaims {
		p.deny(claim != Prepared && len(r.ObservedRecordRefs) == 0, vocab.PreflightReasonClaimWithoutRecord, "evidence_claims[%d]", i)
	}
	return p.denial
}

type preflight struct{ denial *record.PreflightDenial }

func (p *preflight) deny(broken bool, reason vocab.PreflightReason, field string, index ...any) {
	if !broken || p.denial != nil {
		return
	}
	rule := policy.PreflightRulesRow(string(reason))
	p.denial = &record.PreflightDenial{Axis: rule.Axis, ReasonCode: reason, Field: fmt.Sprintf(field, index...), Correction: rule.Correction}
}

// texts applies the rules for any free text. check.HasSecret knows the shapes of values,
// so a file named token_store.py passes.
func (p *preflight) texts(r *record.PreflightRequest) {
	text := func(value, field string, index ...any) {
		body := utf8.RuneCountInString(value) > policy.PreflightFieldChars || strings.ContainsFunc(value, unicode.IsControl)
		p.deny(body, vocab.PreflightReasonFieldIsABody, field, index...)
		p.deny(codec.HasSecret(value), vocab.PreflightReasonSecretInRequest, field, index...)
	}
	list := func(values []string, field string) {
		for i, value := range values {
			text(value, field+"[%d]", i)
		}
	}
	text(r.Owner, "owner")
	text(r.ApprovedScope, "approved_scope")
	list(r.TargetPaths, "target_paths")
	for i, remote := range r.RemoteTargets {
		text(remote.Ref, "remote_targets[%d].ref", i)
	}
	list(r.PersistedContentRefs, "persisted_content_refs")
	list(r.EvidenceClaims, "evidence_claims")
	list(r.ObservedRecordRefs, "observed_record_refs")
}

func prohibited(class vocab.DataClass) bool {
	return class == vocab.DataClassCredentialMaterial || class == vocab.DataClassPersonalData || class == vocab.DataClassConversationTranscript
}

func (p *preflight) targets(targets []string, org Org, outside []string) {
	p.deny(len(targets) > org.maxTargets(), vocab.PreflightReasonTooManyTargets, "target_paths")
	for i, target := range targets {
		slashed := strings.ReplaceAll(target, `\`, "/")
		p.deny(anchored(slashed), vocab.PreflightReasonTargetAbsolute, "target_paths[%d]", i)
		p.deny(strings.HasPrefix(path.Clean(slashed)+"/", "../"), vocab.PreflightReasonTargetEscapesProject, "target_paths[%d]", i)
		p.deny(slices.Contains(outside, target), vocab.PreflightReasonTargetOutsideWorkspace, "target_paths[%d]", i)
	}
}

// anchored reports whether a path starts at a root, a drive or a home, on any system.
func anchored(slashed string) bool {
	first, _, _ := strings.Cut(slashed, "/")
	return first == "" || first == "$HOME" || first[0] == '~' || len(first) == 2 && first[1] == ':'
}

func (p *preflight) destinations(r *record.PreflightRequest, org Org) {
	p.deny(len(r.RemoteTargets) > policy.RemoteTargets, vocab.PreflightReasonTooManyDestinations, "remote_targets")
	for i, remote := range r.RemoteTargets {
		p.deny(slices.Contains(org.Rules.DeniedRemoteTargetKinds, remote.Kind), vocab.PreflightReasonDestinationDeniedByOrg, "remote_targets[%d].kind", i)
	}
	for _, m := range policy.MutatingActions {
		declared := slices.ContainsFunc(r.RemoteTargets, func(t record.RemoteTarget) bool { return slices.Contains(m.Destinations, t.Kind) })
		p.deny(len(m.Destinations) > 0 && slices.Contains(r.RequestedActions, m.Action) && !declared, vocab.PreflightReasonDestinationUndeclared, "remote_targets")
	}
}

// Outside returns the relative targets that a symbolic link leads out of root, which must
// itself be free of links. A target that does not exist yet is judged by its nearest folder.
func Outside(root string, targets []string) (outside []string) {
	for _, target := range targets[:min(len(targets), policy.TargetPaths)] {
		for at := filepath.Join(root, target); len(at) > len(root); at = filepath.Dir(at) {
			resolved, err := filepath.EvalSymlinks(at)
			if err != nil {
				continue
			}
			if rel, err := filepath.Rel(root, resolved); err != nil || !filepath.IsLocal(rel) {
				outside = append(outside, target)
			}
			break
		}
	}
	return outside
}
