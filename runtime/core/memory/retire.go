package memory

import (
	"time"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/env"
)

const retiredBy = "operator"

// Retire stops one memory from being recalled. Without apply, it only says whether that can be done.
func (l *Library) Retire(w *env.Writer, id string, apply bool) (*record.MemoryRetirement, error) {
	m, err := l.find(id)
	if err != nil {
		return nil, err
	}
	if apply {
		target := record.MemoryTarget{CandidateID: id}
		_, err = l.Decide(w, Decision{Target: target, Event: vocab.MemoryEventRetire, By: retiredBy})
	} else {
		_, err = policy.MemoryReview.Next(m.Status, vocab.MemoryEventRetire)
	}
	return &record.MemoryRetirement{Applied: apply, Records: retiring(m)}, err
}

// Erase deletes every line about one memory from its ledger. Without apply, it only shows the memory.
func (l *Library) Erase(id string, apply bool) (*record.MemoryRetirement, error) {
	m, err := l.find(id)
	if err != nil {
		return nil, err
	}
	if apply {
		err = l.index(isGlobal(m)).erase(m.CandidateID)
	}
	return &record.MemoryRetirement{Applied: apply, Records: retiring(m)}, err
}

// RetireExpired is Retire for every memory that has expired. It also lists those that will within some days.
func (l *Library) RetireExpired(w *env.Writer, windowDays int, apply bool) (*record.MemoryRetirement, error) {
	expiresBy := func(r *row, at time.Time) bool {
		return r.state() == vocab.MemoryStateApproved && r.outOfDate(at) == vocab.MemoryOmissionExpired
	}
	windowEnd := w.Now.AddDate(0, 0, windowDays)
	soon, err := l.choose(func(r *row) bool { return expiresBy(r, windowEnd) && !expiresBy(r, w.Now) })
	if err != nil {
		return nil, err
	}
	result := &record.MemoryRetirement{Applied: apply, ExpiringSoon: retiring(soon...)}
	for _, global := range []bool{false, true} {
		retire := func() ([]*note, error) {
			due, err := l.choose(func(r *row) bool { return r.global == global && expiresBy(r, w.Now) })
			result.Records = append(result.Records, retiring(due...)...)
			for i := 0; i < len(due) && err == nil; i++ {
				err = decide(due[i], vocab.MemoryEventRetire, record.MemoryVerdict{By: retiredBy, At: w.Stamp()})
			}
			return due, err
		}
		if apply {
			err = l.index(global).amend(w.Store, retire)
		} else {
			_, err = retire()
		}
		if err != nil {
			return nil, err
		}
	}
	return result, nil
}

func retiring(memories ...*note) (items []record.RetiringMemory) {
	for _, m := range memories {
		item := record.RetiringMemory{RecordID: shownID(m), ExpiresAt: m.TTL.ExpiresAt, Summary: m.Summary}
		items = append(items, item)
	}
	return items
}
