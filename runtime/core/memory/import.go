package memory

import (
	"cmp"
	"fmt"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// Approved is a memory that a person has approved elsewhere.
type Approved struct {
	// Name is what an error calls it.
	Name string
	// Capture says what `omh memory capture` would be told. Start from [Defaults].
	Capture op.MemoryCaptureArgs
	// By and At say who approved it and when. Its clocks run from then, or from now if At is empty.
	By string
	At codec.Time
}

// Import adds approved memories to the project that w.Dir is in, whatever the mode, and
// returns how many were new. It can be repeated: what is on record in any state is passed
// over. One that capture would refuse, such as a secret, is reported in skipped.
func Import(w *env.Writer, memories []Approved) (added int, skipped []error, err error) {
	l, err := openForWriting(w)
	if err != nil {
		return 0, nil, err
	}
	byIndex := map[index][]*note{}
	for _, a := range memories {
		m, err := l.approvedNote(w, a)
		if err != nil {
			skipped = append(skipped, fmt.Errorf("the memory %s: %w", a.Name, err))
			continue
		}
		ix := l.index(isGlobal(m))
		byIndex[ix] = append(byIndex[ix], m)
	}
	for ix, notes := range byIndex {
		err := ix.amend(w.Store, func() (_ []*note, err error) {
			notes, err = ix.withoutKnown(notes)
			return notes, err
		})
		if err != nil {
			return added, skipped, err
		}
		added += len(notes)
	}
	return added, skipped, nil
}

// approvedNote gives the memory an id that follows from what it says, so that a second import finds it.
func (l *Library) approvedNote(w *env.Writer, a Approved) (*note, error) {
	m, err := l.propose(&w.Reader, &a.Capture)
	if err != nil {
		return nil, err
	}
	m.CandidateID = "cand_" + codec.Digest(identity(m))[:16]
	m.Safety = screen(m, false)
	verdict := record.MemoryVerdict{By: cmp.Or(a.By, "import"), At: cmp.Or(a.At, w.Stamp())}
	if err := decide(m, vocab.MemoryEventApprove, verdict); err != nil {
		return nil, err
	}
	return m, codec.Scrub(m)
}

// withoutKnown drops the memories that the ledger has, and those that repeat an earlier one.
func (ix index) withoutKnown(notes []*note) (fresh []*note, err error) {
	known := map[hash]bool{}
	_, err = ix.scan(func(r *row, _ []byte) { known[r.id] = true })
	for _, m := range notes {
		if id := hashOf(m.CandidateID); !known[id] {
			known[id] = true
			fresh = append(fresh, m)
		}
	}
	return fresh, err
}
