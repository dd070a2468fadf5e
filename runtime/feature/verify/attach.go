package verify

import (
	"cmp"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/runs"
	"omh/runtime/kit/env"
)

// attach records the state of a tree, just after its commands ran, as the verification of a run or a session.
// The journal gets the verdict on the whole tree, so a pass of `true` verifies nothing there either.
func attach(w *env.Writer, target string, status *record.VerifyStatus) (*record.DelegatedStatus, error) {
	o := &record.Observation{
		Event: vocab.JournalEventVerificationResultObserved, Status: vocab.ObservationStatusPending,
		Basis: cmp.Or(status.Basis, vocab.BasisMeasured), Summary: status.Reason,
	}
	switch status.State {
	case vocab.VerifyStateVerified:
		o.Status = vocab.ObservationStatusObserved
	case vocab.VerifyStateFailed:
		o.Status = vocab.ObservationStatusFailed
	}
	if status.Fingerprint != "" {
		o.Tree = &record.TreeMark{Root: status.Root, Fingerprint: status.Fingerprint}
	}
	return runs.Observe(w, target, o)
}
