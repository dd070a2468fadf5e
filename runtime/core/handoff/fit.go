package handoff

import (
	"fmt"
	"slices"
	"time"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
)

// Needs is what some work requires of its owner.
type Needs struct {
	Workflow     string
	Capabilities []vocab.ExecutorCapability
}

// requirements derives the needs of some work from its declared fields. It never sees the message.
func requirements(workflow string, mode vocab.WorkOwnerMode, strategy vocab.IsolationStrategy) Needs {
	needs := Needs{Workflow: workflow}
	if row := policy.CodingWorkflowsRow(workflow); row != nil {
		needs.Capabilities = slices.Clone(row.Needs)
	}
	if strategy == vocab.IsolationStrategyWorktreeRequired {
		needs.Capabilities = append(needs.Capabilities, vocab.ExecutorCapabilityWorktreeIsolation)
	}
	if mode == vocab.WorkOwnerModeRuntimeHandoff {
		needs.Capabilities = append(needs.Capabilities, vocab.ExecutorCapabilityLocalWorkflow)
	}
	return needs
}

func classify(capability vocab.ExecutorCapability, workflow string, snapshot *record.CapabilitySnapshot, now time.Time) vocab.FitReason {
	if snapshot == nil {
		return vocab.FitReasonNoCapabilitySnapshot
	}
	evidence, recorded := snapshot.Capabilities[string(capability)]
	seen := evidence.ObservedAt
	if seen == "" {
		seen = snapshot.RecordedAt
	}
	switch about := evidence.Scope["skill_id"]; {
	case !recorded:
		return vocab.FitReasonCapabilityNotRecorded
	case evidence.Status == vocab.CapabilityEvidencePrepared:
		return vocab.FitReasonEvidencePreparedOnly
	case evidence.Status == vocab.CapabilityEvidenceUnknown:
		return vocab.FitReasonEvidenceStatusUnknown
	case about != workflow && (about != "" || capability == vocab.ExecutorCapabilityLocalWorkflow):
		return vocab.FitReasonEvidenceScopeMismatch
	case !seen.Fresh(now, policy.CapabilityEvidence):
		return vocab.FitReasonEvidenceExpired
	case evidence.Status == vocab.CapabilityEvidenceUnavailable:
		return vocab.FitReasonHostObservedUnavailable
	}
	return vocab.FitReasonHostObservedAvailable
}

// Fit matches some needs against one owner's snapshot, which may be nil.
func Fit(needs Needs, snapshot *record.CapabilitySnapshot, now time.Time) record.Fit {
	fit := record.Fit{Verdict: vocab.FitVerdictReady}
	for _, capability := range needs.Capabilities {
		reason := classify(capability, needs.Workflow, snapshot, now)
		switch reason {
		case vocab.FitReasonHostObservedAvailable:
			fit.Met = append(fit.Met, capability)
		case vocab.FitReasonHostObservedUnavailable:
			fit.Unmet = append(fit.Unmet, capability)
		default:
			fit.Unknown = append(fit.Unknown, capability)
		}
		if snapshot != nil {
			fit.Capabilities = append(fit.Capabilities, record.RequirementFit{Capability: capability, ReasonCode: reason})
		}
	}
	if len(fit.Unmet) > 0 {
		fit.Verdict = vocab.FitVerdictBlocked
	} else if len(fit.Unknown) > 0 {
		fit.Verdict = vocab.FitVerdictUnproven
	}
	return fit
}

// fitReport matches some needs against every owner. named is empty while none is chosen.
func fitReport(needs Needs, named vocab.Executor, snapshots Snapshots, now time.Time) *record.OwnerFitReport {
	report := &record.OwnerFitReport{Requirements: needs.Capabilities, NamedOwner: named, NamedOwnerHonoured: named != ""}
	for _, executor := range policy.Executors {
		owner := record.OwnerFit{Owner: executor.Profile, Fit: Fit(needs, snapshots[executor.Profile], now)}
		report.Owners = append(report.Owners, owner)
		switch owner.Verdict {
		case vocab.FitVerdictReady:
			report.RecommendedOwners = append(report.RecommendedOwners, owner.Owner)
		case vocab.FitVerdictUnproven:
			report.UnprovenOwners = append(report.UnprovenOwners, owner.Owner)
		case vocab.FitVerdictBlocked:
			report.BlockedOwners = append(report.BlockedOwners, owner.Owner)
			if owner.Owner == named {
				report.NamedOwnerGap = fmt.Sprintf("%s was seen to lack %s.", executor.Label, codec.Join(owner.Unmet))
			}
		}
	}
	switch {
	case report.NamedOwnerGap != "":
		report.NextAction = "confirm_named_owner_despite_capability_gap"
	case named != "":
		report.NextAction = "prepare_handoff_for_named_owner"
	case len(report.RecommendedOwners) > 0:
		report.NextAction = "choose_from_recommended_owners"
	default:
		report.NextAction = "record_capability_evidence"
	}
	return report
}
