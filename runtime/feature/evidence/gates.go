package evidence

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/runs"
	"omh/runtime/core/runs/claims"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// RuntimeReview implements op.EvidenceHandler.
func (Area) RuntimeReview(w *env.Writer, args *op.RuntimeReviewArgs) (*record.EvidenceRecorded, error) {
	recorded, err := recordWithReceipt(w, args.EvidenceTarget, &record.Observation{
		Event: vocab.JournalEventReviewResultObserved, Status: policy.GateVerdictsRow(args.Status).Recorded,
		Actor: args.Reviewer, EvidenceRefs: args.EvidenceRef, Summary: args.Summary,
	})
	if err != nil {
		return nil, err
	}
	recorded.Review = &recorded.Status.Review
	return recorded, nil
}

// RuntimeCI implements op.EvidenceHandler.
func (Area) RuntimeCI(w *env.Writer, args *op.RuntimeCIArgs) (*record.EvidenceRecorded, error) {
	checks, err := ciChecks(args)
	if err != nil {
		return nil, err
	}
	recorded, err := recordWithReceipt(w, args.EvidenceTarget, &record.Observation{
		Event: vocab.JournalEventCIResultObserved, Status: policy.GateVerdictsRow(args.Status).Recorded,
		Actor: args.Provider, Checks: checks, EvidenceRefs: args.EvidenceRef, Summary: args.Summary,
	})
	if err != nil {
		return nil, err
	}
	recorded.CI = &recorded.Status.CI
	return recorded, nil
}

func ciChecks(args *op.RuntimeCIArgs) (checks []record.CICheck, err error) {
	for _, text := range args.Checks {
		colon := strings.LastIndex(text, ":")
		status := vocab.GateStatus(strings.ToLower(strings.TrimSpace(text[colon+1:])))
		if colon < 1 || !slices.Contains(vocab.GateStatusValues, status) {
			return nil, fmt.Errorf("--check %s is not name:status; write it like test:passed", codec.Quote(text))
		}
		name := text[:colon]
		if args.Status == vocab.GateStatusPassed && status != args.Status && status != vocab.GateStatusNotRequired {
			return nil, fmt.Errorf("CI has not passed while the check %s is %s; give --status %[2]s",
				codec.Quote(name), status)
		}
		checks = append(checks, record.CICheck{Name: name, Status: status})
	}
	return checks, nil
}

// RuntimeMerge implements op.EvidenceHandler.
func (Area) RuntimeMerge(w *env.Writer, args *op.RuntimeMergeArgs) (*record.EvidenceRecorded, error) {
	status, err := mergeStatus(args)
	if err != nil {
		return nil, err
	}
	o := &record.Observation{
		Event: vocab.JournalEventMergeGateObserved, TargetBranch: args.TargetBranch, MergeCommit: args.MergeCommit,
		EvidenceRefs: args.EvidenceRef, Summary: args.Summary,
	}
	switch status {
	case vocab.MergeStatusReady:
	case vocab.MergeStatusNotReady:
		o.Status = vocab.ObservationStatusPending
	case vocab.MergeStatusBlocked:
		o.Status = vocab.ObservationStatusBlocked
	case vocab.MergeStatusNotObserved:
		o.Status = vocab.ObservationStatusNotObserved
	case vocab.MergeStatusMerged:
		if args.MergeCommit == "" && len(args.EvidenceRef) == 0 {
			return nil, errors.New("nothing names the merge; add --merge-commit or --evidence-ref")
		}
		o.Event = vocab.JournalEventMergeObserved
	}
	recorded, err := recordWithReceipt(w, args.EvidenceTarget, o)
	if err != nil {
		return nil, err
	}
	if claims.CommitIsMissing(o.CommitLookup) {
		fmt.Fprintf(w.Stderr, "omh: recorded as reported, but %s. "+
			"If it was merged on a server, fetch it and record it again.\n", o.CommitLookup.Meaning())
	}
	recorded.Merge = &recorded.Status.Merge
	return recorded, nil
}

// mergeStatus returns the status that a flag or --status gives. Both may be given if they agree.
func mergeStatus(args *op.RuntimeMergeArgs) (vocab.MergeStatus, error) {
	flagged := args.Status
	switch {
	case args.Ready:
		flagged = vocab.MergeStatusReady
	case args.Merged:
		flagged = vocab.MergeStatusMerged
	case args.Blocked:
		flagged = vocab.MergeStatusBlocked
	}
	if args.Status != "" && args.Status != flagged {
		return "", fmt.Errorf("--%s and --status %s disagree; give one", flagged, args.Status)
	}
	return flagged, nil
}

func recordWithReceipt(
	w *env.Writer, named record.EvidenceTarget, o *record.Observation,
) (*record.EvidenceRecorded, error) {
	id, err := runs.Resolve(w.Home, named.Run, named.Session)
	if err != nil {
		return nil, err
	}
	status, err := runs.WithReceipt(w, id, o)
	if err != nil {
		return nil, err
	}
	warnIfUnclaimed(w, o, status)
	return &record.EvidenceRecorded{Status: *status}, nil
}

// warnIfUnclaimed tells a caller that the pass which it recorded moved nothing, for lack of a receipt or
// because of another verdict.
func warnIfUnclaimed(w *env.Writer, o *record.Observation, status *record.DelegatedStatus) {
	unclaimed := o.Event == vocab.JournalEventReviewResultObserved && !status.Review.Satisfied ||
		o.Event == vocab.JournalEventCIResultObserved && !status.CI.Satisfied ||
		o.Event == vocab.JournalEventMergeObserved && status.Claim != vocab.ClaimMerged
	if unclaimed && o.Status == vocab.ObservationStatusObserved {
		fmt.Fprintf(w.Stderr, "omh: recorded, but it supports no claim yet. %s Next: %s\n",
			status.BlockingReason, status.NextCommand)
	}
}
