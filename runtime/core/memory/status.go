package memory

import (
	"time"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// Status counts the memories of the project that r.Dir is in. If some cannot be read, the error is env.ErrNegative.
func Status(r *env.Reader) (*record.MemoryStatus, error) {
	mode, err := loadPolicy(r.Home)
	if err != nil {
		return nil, err
	}
	l, err := Open(r)
	if err != nil {
		return nil, err
	}
	status := &record.MemoryStatus{Policy: mode, Project: l.root, Path: l.own.ledgerPath()}
	err = l.scan(func(m *row, _ []byte) { count(status, m, r.Now) })
	if err != nil {
		return nil, err
	}
	if l.damaged {
		status.Errors = store.Messages(l.readLedgers(func(*note) {}))
	}
	switch {
	case status.Pending > 0:
		status.NextAction = "omh memory review"
	case status.Stale > 0:
		status.NextAction = "see the stale ones with `omh memory recall --include-stale`, then approve or retire each"
	}
	return status, env.Verdict(!l.damaged)
}

func count(status *record.MemoryStatus, m *row, now time.Time) {
	switch {
	case m.state() == vocab.MemoryStatePendingReview:
		status.Pending++
	case m.state() == vocab.MemoryStateRejected:
		status.Rejected++
	case m.state() == vocab.MemoryStateRetired:
		status.Retired++
	case m.outOfDate(now) == vocab.MemoryOmissionExpired:
		status.Expired++
	case m.outOfDate(now) == vocab.MemoryOmissionStale:
		status.Stale++
	default:
		status.Active++
	}
}
