package evidence

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/runs"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// RuntimeReview implements op.EvidenceHandler.
func (Area) RuntimeReview(w *env.Writer, args *op.RuntimeReviewArgs) (*record.EvidenceRecorded, error) {
	recorded, err := gate(w, args.EvidenceTarget, &record.Observation{
		Event: vocab.JournalEventReviewResultObserved, Status: statusOf(args.Status),
		Actor: args.Reviewer, EvidenceRefs: args.EvidenceRef, Summary: args.Summary,
	})
	if err == nil {
		recorded.Review = &recorded.Status.Review
	}
	return recorded, err
}

// RuntimeCI implements op.EvidenceHandler.
func (Area) RuntimeCI(w *env.Writer, args *op.RuntimeCIArgs) (*record.EvidenceRecorded, error) {
	o := &record.Observation{
		Event: vocab.JournalEventCIResultObserved, Status: statusOf(args.Status),
		Actor: args.Provider, EvidenceRefs: args.EvidenceRef, Summary: args.Summary,
	}
	for _, text := range args.Checks {
		colon := strings.LastIndex(text, ":")
		status := vocab.GateStatus(strings.ToLower(strings.TrimSpace(text[colon+1:])))
		switch {
		case colon < 1 || !slices.Contains(vocab.GateStatusValues, status):
			return nil, fmt.Errorf("--check %s is not name:status; write it like test:passed", codec.Quote(text))
		case args.Status == vocab.GateStatusPassed && status != vocab.GateStatusPassed && status != vocab.GateStatusNotRequired:
			return nil, fmt.Errorf("CI has not passed while the check %s is %s; give --status %[2]s", codec.Quote(text[:colon]), status)
		}
		o.Checks = append(o.Checks, record.CICheck{Name: text[:colon], Status: status})
	}
	recorded, err := gate(w, args.EvidenceTarget, o)
	if err == nil {
		recorded.CI = &recorded.Status.CI
	}
	return recorded, err
}

// RuntimeMerge implements op.EvidenceHandler.
func (Area) RuntimeMerge(w *env.Writer, args *op.RuntimeMergeArgs) (*record.EvidenceRecorded, error) {
	var said []vocab.MergeStatus
	for status, given := range map[vocab.MergeStatus]bool{
		vocab.MergeStatusReady: args.Ready, vocab.MergeStatusMerged: args.Merged, vocab.MergeStatusBlocked: args.Blocked,
	} {
		if given && status != args.Status {
			said = append(said, status)
		}
	}
	if args.Status != "" {
		said = append(said, args.Status)
	}
	if len(said) != 1 {
		return nil, errors.New("a merge has one status; give one of --ready, --merged, --blocked and --status")
	}
	o := &record.Observation{
		Event: vocab.JournalEventMergeGateObserved, TargetBranch: args.TargetBranch, MergeCommit: args.MergeCommit,
		EvidenceRefs: args.EvidenceRef, Summary: args.Summary,
	}
	switch said[0] {
	case vocab.MergeStatusReady:
	case vocab.MergeStatusNotReady:
		o.Status = vocab.ObservationStatusPending
	case vocab.MergeStatusBlocked, vocab.MergeStatusNotObserved:
		o.Status = vocab.ObservationStatus(said[0])
	case vocab.MergeStatusMerged:
		if o.Event = vocab.JournalEventMergeObserved; args.MergeCommit == "" && len(args.EvidenceRef) == 0 {
			return nil, errors.New("nothing names the merge; add --merge-commit or --evidence-ref")
		}
	}
	recorded, err := gate(w, args.EvidenceTarget, o)
	if err == nil {
		recorded.Merge = &recorded.Status.Merge
	}
	return recorded, err
}

func statusOf(status vocab.GateStatus) vocab.ObservationStatus {
	if status == vocab.GateStatusPassed {
		return vocab.ObservationStatusObserved
	}
	return vocab.ObservationStatus(status)
}

func gate(w *env.Writer, named record.EvidenceTarget, o *record.Observation) (*record.EvidenceRecorded, error) {
	target, err := runs.Resolve(w.Home, named.Run, named.Session)
	if err != nil {
		return nil, err
	}
	status, err := runs.WithReceipt(w, target, o)
	if err != nil {
		return nil, err
	}
	warnIfUnclaimed(w, o, status)
	return &record.EvidenceRecorded{Status: *status}, nil
}

// warnIfUnclaimed tells a caller that the pass which it recorded moved nothing, for lack of a receipt or another verdict.
func warnIfUnclaimed(w *env.Writer, o *record.Observation, status *record.DelegatedStatus) {
	unclaimed := o.Event == vocab.JournalEventReviewResultObserved && !status.Review.Satisfied ||
		o.Event == vocab.JournalEventCIResultObserved && !status.CI.Satisfied ||
		o.Event == vocab.JournalEventMergeObserved && status.Claim != vocab.ClaimMerged
	if unclaimed && o.Status == vocab.ObservationStatusObserved {
		_, _ = fmt.Fprintf(w.Stderr, "omh: recorded, but it supports no claim yet. %s Next: %s\n", status.BlockingReason, status.NextCommand)
	}
}
