package memory

import (
	"cmp"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/env"
)

// MemoryStatus implements op.MemoryHandler.
func (Area) MemoryStatus(r *env.Reader, _ *op.MemoryStatusArgs) (*record.MemoryStatus, error) {
	mode, modeErr := loadPolicy(r.Home)
	s, err := openShelf(r)
	if err = cmp.Or(modeErr, err); err != nil {
		return nil, err
	}
	counts, now := map[string]int{}, r.Stamp()
	for i := range s.rows {
		standing := string(s.rows[i].state)
		if s.rows[i].state == vocab.MemoryStateApproved {
			standing = cmp.Or(string(s.rows[i].lapse(now)), standing)
		}
		counts[standing]++
	}
	status := &record.MemoryStatus{
		Policy: mode, Project: s.root, Errors: s.faults,
		Pending: counts[string(vocab.MemoryStatePendingReview)], Active: counts[string(vocab.MemoryStateApproved)],
		Stale: counts[string(vocab.MemoryOmissionStale)], Expired: counts[string(vocab.MemoryOmissionExpired)],
		Rejected: counts[string(vocab.MemoryStateRejected)], Retired: counts[string(vocab.MemoryStateRetired)],
	}
	switch {
	case status.Pending > 0:
		status.NextAction = "omh memory review"
	case status.Stale > 0:
		status.NextAction = "see the stale ones with `omh memory recall --include-stale`, then approve or retire each"
	}
	status.Path, err = registry.Memories.Path(r.Home, s.key)
	return status, cmp.Or(err, env.Verdict(len(s.faults) == 0))
}
