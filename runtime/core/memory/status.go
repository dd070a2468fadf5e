package memory

import (
	"cmp"
	"time"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// MemoryStatus implements op.MemoryHandler.
func (Area) MemoryStatus(r *env.Reader, _ *op.MemoryStatusArgs) (*record.MemoryStatus, error) {
	mode, modeErr := loadPolicy(r.Home)
	s, err := openShelf(r)
	if err = cmp.Or(modeErr, err); err != nil {
		return nil, err
	}
	status := &record.MemoryStatus{Policy: mode, Project: s.root, Path: s.own.ledgerPath()}
	if err := s.scan(func(m *row, _ []byte) { *counter(status, m, r.Now)++ }); err != nil {
		return nil, err
	}
	if s.damaged {
		status.Errors = store.Messages(s.readLedgers(func(*record.MemoryCandidate) {}))
	}
	switch {
	case status.Pending > 0:
		status.NextAction = "omh memory review"
	case status.Stale > 0:
		status.NextAction = "see the stale ones with `omh memory recall --include-stale`, then approve or retire each"
	}
	return status, env.Verdict(!s.damaged)
}

// MemoryProjectIdentityInit implements op.MemoryHandler.
func (Area) MemoryProjectIdentityInit(r *env.Reader, _ *op.MemoryProjectIdentityInitArgs) (*record.ProjectIdentity, error) {
	s, err := openShelf(r)
	if err != nil {
		return nil, err
	}
	scope, err := s.scope(record.MemoryScopeArgs{ScopeKind: vocab.MemoryScopeKindProject})
	return &record.ProjectIdentity{Identity: scope.Ref}, err
}

// counter returns the count that a memory belongs to.
func counter(status *record.MemoryStatus, m *row, now time.Time) *int {
	switch state, lapse := m.state(), m.lapse(now); {
	case state == vocab.MemoryStatePendingReview:
		return &status.Pending
	case state == vocab.MemoryStateRejected:
		return &status.Rejected
	case state == vocab.MemoryStateRetired:
		return &status.Retired
	case lapse == vocab.MemoryOmissionExpired:
		return &status.Expired
	case lapse == vocab.MemoryOmissionStale:
		return &status.Stale
	}
	return &status.Active
}
