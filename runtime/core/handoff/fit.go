package handoff

import (
	"fmt"
	"slices"
	"time"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/capabilities"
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

// Fit matches some needs against one owner's snapshot, which may be nil.
func Fit(needs Needs, snapshot *record.CapabilitySnapshot, now time.Time) record.Fit {
	fit := record.Fit{Verdict: vocab.FitVerdictReady}
	for _, capability := range needs.Capabilities {
		reason := capabilities.Judge(snapshot, capability, needs.Workflow, now)
		switch reason {
		case vocab.FitReasonHostObservedAvailable:
			fit.Met = append(fit.Met, capability)
		case vocab.FitReasonHostObservedUnavailable:
			fit.Unmet = append(fit.Unmet, capability)
		default:
			fit.Unknown = append(fit.Unknown, capability)
		}
		if snapshot != nil {
			one := record.RequirementFit{Capability: capability, ReasonCode: reason}
			fit.Capabilities = append(fit.Capabilities, one)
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
func fitReport(
	needs Needs, named vocab.Executor, snapshots capabilities.Snapshots, now time.Time,
) *record.OwnerFitReport {
	report := &record.OwnerFitReport{
		Requirements: needs.Capabilities, NamedOwner: named, NamedOwnerHonoured: named != "",
	}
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
	report.NextAction = string(nextAction(report))
	return report
}

func nextAction(report *record.OwnerFitReport) vocab.FitNextAction {
	switch {
	case report.NamedOwnerGap != "":
		return vocab.FitNextActionConfirmNamedOwnerDespiteCapabilityGap
	case report.NamedOwner != "":
		return vocab.FitNextActionPrepareHandoffForNamedOwner
	case len(report.RecommendedOwners) > 0:
		return vocab.FitNextActionChooseFromRecommendedOwners
	}
	return vocab.FitNextActionRecordCapabilityEvidence
}
