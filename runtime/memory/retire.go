package memory

import (
	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/check"
	"omh/runtime/env"
)

// MemoryRetire implements op.MemoryHandler.
func (Area) MemoryRetire(w *env.Writer, args *op.MemoryRetireArgs) (*record.MemoryRetirement, error) {
	s, err := openShelf(&w.Reader)
	if err != nil {
		return nil, err
	}
	expiresBy := func(r *row, at check.Time) bool {
		return r.state == vocab.MemoryStateApproved && r.lapse(at) == vocab.MemoryOmissionExpired
	}
	now, soon := w.Stamp(), check.At(w.Now.AddDate(0, 0, args.WindowDays))
	due := choose(s.rows, func(r *row) bool { return expiresBy(r, now) })
	if args.RecordID != "" {
		one, err := s.find(args.RecordID)
		if err == nil {
			_, err = policy.MemoryReview.Next(one.state, vocab.MemoryEventRetire)
		}
		if err != nil {
			return nil, err
		}
		due = []*row{one}
	}
	result := &record.MemoryRetirement{Applied: args.Apply}
	if args.RecordID == "" {
		result.ExpiringSoon, err = s.retiring(choose(s.rows, func(r *row) bool { return expiresBy(r, soon) && !expiresBy(r, now) }))
	}
	if err == nil {
		result.Records, err = s.retiring(due)
	}
	if err == nil && args.Apply {
		err = s.retire(w, due)
	}
	if err != nil {
		return nil, err
	}
	if len(due) > 0 && !args.Apply {
		result.NextAction = "nothing has changed yet; run it again with --apply"
	}
	return result, nil
}

func (s *shelf) retiring(rows []*row) (items []record.RetiringMemory, err error) {
	for _, r := range rows {
		m, err := r.read(s.home)
		if err != nil {
			return nil, err
		}
		items = append(items, record.RetiringMemory{RecordID: m.RecordID, ExpiresAt: r.expires, Summary: m.Summary})
	}
	return items, nil
}

// retire writes once to each ledger, and only if none of its due memories was decided meanwhile.
func (s *shelf) retire(w *env.Writer, due []*row) error {
	offsets := map[string]map[string]int64{} // by ledger and id
	for _, r := range due {
		if offsets[r.ledger] == nil {
			offsets[r.ledger] = map[string]int64{}
		}
		offsets[r.ledger][r.id] = r.offset
	}
	for ledger, seen := range offsets {
		err := s.indexes[ledger].amend(w.Store, func(rows []row) (retired []*record.MemoryCandidate, err error) {
			for _, r := range choose(rows, func(r *row) bool { _, isDue := seen[r.id]; return isDue }) {
				m, err := r.read(w.Home)
				if err == nil && r.offset != seen[r.id] {
					err = changedSinceReview(m)
				}
				if err == nil {
					err = decide(m, vocab.MemoryEventRetire, record.MemoryVerdict{By: "operator", At: w.Stamp()})
				}
				if err != nil {
					return nil, err
				}
				retired = append(retired, m)
			}
			return retired, nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
