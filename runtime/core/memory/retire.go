package memory

import (
	"time"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/env"
)

// MemoryRetire implements op.MemoryHandler.
func (Area) MemoryRetire(w *env.Writer, args *op.MemoryRetireArgs) (*record.MemoryRetirement, error) {
	s, err := openShelf(&w.Reader)
	if err != nil {
		return nil, err
	}
	result := &record.MemoryRetirement{Applied: args.Apply}
	if args.RecordID != "" {
		err = s.retireOne(w, args.RecordID, result)
	} else {
		err = s.retireExpired(w, args.WindowDays, result)
	}
	if len(result.Records) > 0 && !args.Apply {
		result.NextAction = "nothing has changed yet; run it again with --apply"
	}
	return result, err
}

func retirement(w *env.Writer) record.MemoryVerdict {
	return record.MemoryVerdict{By: "operator", At: w.Stamp()}
}

func (s *shelf) retireOne(w *env.Writer, id string, result *record.MemoryRetirement) error {
	m, err := s.find(id)
	if err != nil {
		return err
	}
	if result.Records = retiring(m); result.Applied {
		_, err = s.review(w, record.MemoryTarget{CandidateID: id}, vocab.MemoryEventRetire, retirement(w))
	} else {
		_, err = policy.MemoryReview.Next(m.Status, vocab.MemoryEventRetire)
	}
	return err
}

func (s *shelf) retireExpired(w *env.Writer, windowDays int, result *record.MemoryRetirement) error {
	expiresBy := func(r *row, at time.Time) bool {
		return r.state() == vocab.MemoryStateApproved && r.lapse(at) == vocab.MemoryOmissionExpired
	}
	horizon := w.Now.AddDate(0, 0, windowDays)
	soon, err := s.choose(func(r *row) bool { return expiresBy(r, horizon) && !expiresBy(r, w.Now) })
	if result.ExpiringSoon = retiring(soon...); err != nil {
		return err
	}
	for _, global := range []bool{false, true} {
		retire := func() ([]*record.MemoryCandidate, error) {
			due, err := s.choose(func(r *row) bool { return r.global == global && expiresBy(r, w.Now) })
			result.Records = append(result.Records, retiring(due...)...)
			for i := 0; i < len(due) && err == nil; i++ {
				err = decide(due[i], vocab.MemoryEventRetire, retirement(w))
			}
			return due, err
		}
		if result.Applied {
			err = s.index(global).amend(w.Store, retire)
		} else {
			_, err = retire()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func retiring(memories ...*record.MemoryCandidate) (items []record.RetiringMemory) {
	for _, m := range memories {
		items = append(items, record.RetiringMemory{RecordID: m.RecordID, ExpiresAt: m.TTL.ExpiresAt, Summary: m.Summary})
	}
	return items
}
