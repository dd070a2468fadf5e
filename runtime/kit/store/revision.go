package store

import (
	"errors"
	"fmt"

	"omh/runtime/kit/codec"
)

// A Guard is what a caller asks of one mutation. The zero Guard asks nothing.
type Guard struct {
	Operation        string // scopes MutationID
	ExpectedRevision *int   // the revision that the caller last saw
	MutationID       string // the caller's name for this intent, the same on a retry
	Digest           string // of the arguments, to tell a retry from other work under the same id
}

// The ways in which a guard refuses. None of them writes anything.
var (
	ErrStale       = errors.New("stale revision")
	ErrConflicting = errors.New("conflicting retry")
	ErrEvicted     = errors.New("mutation history evicted")
)

// Revision is embedded by records that several callers change.
type Revision struct {
	RecordRevision   int                        `json:"record_revision"`
	AppliedMutations map[string]AppliedMutation `json:"applied_mutations"`
	// AppliedMutationsFloorRevision is the highest revision whose mutation id is forgotten.
	AppliedMutationsFloorRevision *int `json:"applied_mutations_floor_revision,omitzero"`
}

// An AppliedMutation is the proof that lets a retry be recognised.
type AppliedMutation struct {
	RecordRevision int    `json:"record_revision"`
	Operation      string `json:"operation"`
	ResultDigest   string `json:"result_digest"`
}

// Check implements codec.Record.
func (r *Revision) Check(c *codec.Context) {
	c.AtLeast("record_revision", float64(r.RecordRevision), 0)
	codec.Map(c, "applied_mutations", r.AppliedMutations, func(m *AppliedMutation) { m.Check(c) })
}

// Check implements codec.Record.
func (m *AppliedMutation) Check(c *codec.Context) {
	c.AtLeast("record_revision", float64(m.RecordRevision), 1)
}

func (r *Revision) revision() *Revision { return r }

// revisionOf returns the record's bookkeeping, or a throw-away one if it keeps none.
func revisionOf(value any) *Revision {
	if r, ok := value.(interface{ revision() *Revision }); ok {
		return r.revision()
	}
	return &Revision{}
}

func (g Guard) key() string { return g.Operation + ":" + g.MutationID }

// admit decides whether the guarded mutation is a replay, may go ahead, or is refused.
func (r *Revision) admit(g Guard) (replayed bool, err error) {
	if applied, ok := r.AppliedMutations[g.key()]; ok && g.MutationID != "" {
		if applied.ResultDigest != g.Digest {
			return false, fmt.Errorf("%w: mutation id %s was used for a different %s; give new work a new id",
				ErrConflicting, codec.Quote(g.MutationID), g.Operation)
		}
		return true, nil
	}
	if g.ExpectedRevision == nil || *g.ExpectedRevision == r.RecordRevision {
		return false, nil
	}
	floor := r.AppliedMutationsFloorRevision
	if g.MutationID != "" && floor != nil && *g.ExpectedRevision <= *floor {
		return false, fmt.Errorf(
			"%w: cannot tell whether %s was applied; read the record again and retry against revision %d",
			ErrEvicted, codec.Quote(g.MutationID), r.RecordRevision)
	}
	return false, fmt.Errorf("%w: expected %d, but the record is at %d; read it again and retry against that",
		ErrStale, *g.ExpectedRevision, r.RecordRevision)
}

// advance counts one applied mutation, and forgets the oldest id beyond the bound.
func (r *Revision) advance(g Guard, remembered int) {
	r.RecordRevision++
	if g.MutationID == "" {
		return
	}
	if r.AppliedMutations == nil {
		r.AppliedMutations = map[string]AppliedMutation{}
	}
	r.AppliedMutations[g.key()] = AppliedMutation{r.RecordRevision, g.Operation, g.Digest}
	for len(r.AppliedMutations) > remembered {
		oldest := g.key()
		for key, applied := range r.AppliedMutations {
			if applied.RecordRevision < r.AppliedMutations[oldest].RecordRevision {
				oldest = key
			}
		}
		r.AppliedMutationsFloorRevision = new(r.AppliedMutations[oldest].RecordRevision)
		delete(r.AppliedMutations, oldest)
	}
}
