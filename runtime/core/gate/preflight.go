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

// Preflight returns the first rule that denies a request, or nil. outside lists the targets that a link leads
// out of the project; the function Outside finds them.
func Preflight(r *record.PreflightRequest, org Org, outside []string) *record.PreflightDenial {
	var p preflight
	p.deny(org.unavailable(), vocab.PreflightReasonOrgSourceUnavailable, "org_rule_source")
	p.texts(r)
	for i, class := range r.DataClasses {
		p.deny(prohibited(class), vocab.PreflightReasonDataClassProhibited, "data_classes[%d]", i)
	}
	p.deny(r.Owner == "", vocab.PreflightReasonOwnerMissing, "owner")
	p.deny(r.ApprovedScope == "", vocab.PreflightReasonScopeMissing, "approved_scope")
	merges := slices.Contains(r.RequestedActions, vocab.AuthorityActionMerge)
	p.deny(merges, vocab.PreflightReasonMergeNotDelegable, "requested_actions")
	unaskedMessage := r.RawContentIncluded && r.MessageContextMode != vocab.MessageContextModeFull
	p.deny(unaskedMessage, vocab.PreflightReasonRawContentNotAdmitted, "raw_content_included")
	p.targets(r.TargetPaths, org, outside)
	p.destinations(r, org)
	return p.denial
}

// A preflight keeps the first rule that is broken.
type preflight struct{ denial *record.PreflightDenial }

func (p *preflight) deny(broken bool, reason vocab.PreflightReason, field string, index ...any) {
	if !broken || p.denial != nil {
		return
	}
	rule := policy.PreflightRulesRow(string(reason))
	p.denial = &record.PreflightDenial{
		Axis: rule.Axis, ReasonCode: reason, Field: fmt.Sprintf(field, index...), Correction: rule.Correction,
	}
}

// texts applies the rules for any free text. codec.HasSecret knows the shapes of values, so a file named
// token_store.py passes.
func (p *preflight) texts(r *record.PreflightRequest) {
	text := func(value, field string, index ...any) {
		tooLong := utf8.RuneCountInString(value) > policy.PreflightFieldChars
		isBody := tooLong || strings.ContainsFunc(value, unicode.IsControl)
		p.deny(isBody, vocab.PreflightReasonFieldIsABody, field, index...)
		p.deny(codec.HasSecret(value), vocab.PreflightReasonSecretInRequest, field, index...)
	}
	text(r.Owner, "owner")
	text(r.ApprovedScope, "approved_scope")
	for i, target := range r.TargetPaths {
		text(target, "target_paths[%d]", i)
	}
	for i, remote := range r.RemoteTargets {
		text(remote.Ref, "remote_targets[%d].ref", i)
	}
}

func prohibited(class vocab.DataClass) bool {
	return class == vocab.DataClassCredentialMaterial ||
		class == vocab.DataClassPersonalData ||
		class == vocab.DataClassConversationTranscript
}

func (p *preflight) targets(targets []string, org Org, outside []string) {
	p.deny(len(targets) > org.maxTargets(), vocab.PreflightReasonTooManyTargets, "target_paths")
	for i, target := range targets {
		slashed := strings.ReplaceAll(target, `\`, "/")
		escapes := strings.HasPrefix(path.Clean(slashed)+"/", "../")
		p.deny(isAbsolute(slashed), vocab.PreflightReasonTargetAbsolute, "target_paths[%d]", i)
		p.deny(escapes, vocab.PreflightReasonTargetEscapesProject, "target_paths[%d]", i)
		p.deny(slices.Contains(outside, target), vocab.PreflightReasonTargetOutsideWorkspace, "target_paths[%d]", i)
	}
}

// isAbsolute reports whether a path starts at a root, a drive or a home, on any system.
func isAbsolute(slashed string) bool {
	first, _, _ := strings.Cut(slashed, "/")
	return first == "" || first == "$HOME" || first[0] == '~' || len(first) == 2 && first[1] == ':'
}

func (p *preflight) destinations(r *record.PreflightRequest, org Org) {
	p.deny(len(r.RemoteTargets) > policy.RemoteTargets, vocab.PreflightReasonTooManyDestinations, "remote_targets")
	var declared []vocab.RemoteKind
	for i, remote := range r.RemoteTargets {
		denied := slices.Contains(org.Rules.DeniedRemoteTargetKinds, remote.Kind)
		p.deny(denied, vocab.PreflightReasonDestinationDeniedByOrg, "remote_targets[%d].kind", i)
		declared = append(declared, remote.Kind)
	}
	isDeclared := func(kind vocab.RemoteKind) bool { return slices.Contains(declared, kind) }
	for _, m := range policy.MutatingActions {
		reachesOutside := len(m.Destinations) > 0 && slices.Contains(r.RequestedActions, m.Action)
		undeclared := reachesOutside && !slices.ContainsFunc(m.Destinations, isDeclared)
		p.deny(undeclared, vocab.PreflightReasonDestinationUndeclared, "remote_targets")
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
