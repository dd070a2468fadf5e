package memory

import (
	"cmp"
	"fmt"
	"slices"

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

// Defaults returns the arguments of a capture with nothing but a summary.
func Defaults(summary string) op.MemoryCaptureArgs {
	args := op.MemoryCaptureArgs{Summary: summary}
	codec.SetDefaults(&args)
	return args
}

// Import adds approved memories to the project that w.Dir is in, whatever the mode, and
// returns how many were new. It can be repeated: what is on record in any state is passed
// over. One that capture would refuse, such as a secret, is reported in skipped.
func Import(w *env.Writer, memories []Approved) (added int, skipped []error, err error) {
	p, err := claim(w)
	if err != nil {
		return 0, nil, err
	}
	s, byIndex := shelfOf(w.Home, p), map[index][]*record.MemoryCandidate{}
	for _, a := range memories {
		m, err := propose(&w.Reader, &a.Capture)
		if err == nil {
			m.CandidateID, m.Safety = "cand_"+codec.Digest(identity(m))[:16], screen(m, false)
			verdict := record.MemoryVerdict{By: cmp.Or(a.By, "import"), At: cmp.Or(a.At, w.Stamp())}
			err = cmp.Or(decide(m, vocab.MemoryEventApprove, verdict), codec.Scrub(m))
		}
		if err != nil {
			skipped = append(skipped, fmt.Errorf("the memory %s: %w", a.Name, err))
			continue
		}
		ix := s.index(isGlobal(m))
		byIndex[ix] = append(byIndex[ix], m)
	}
	for ix, fresh := range byIndex {
		err := ix.amend(w.Store, func() ([]*record.MemoryCandidate, error) {
			known := map[mark]bool{}
			_, err := ix.scan(func(r *row, _ []byte) { known[r.id] = true })
			fresh = slices.DeleteFunc(fresh, func(m *record.MemoryCandidate) bool {
				id := markOf(m.CandidateID)
				repeated := known[id]
				known[id] = true
				return repeated
			})
			return fresh, err
		})
		if err != nil {
			return added, skipped, err
		}
		added += len(fresh)
	}
	return added, skipped, nil
}
