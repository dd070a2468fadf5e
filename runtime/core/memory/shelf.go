package memory

import (
	"fmt"
	"strings"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// A shelf is everything that one project can see: its own memories, then the global ones.
type shelf struct {
	project
	own, global index
	damaged     bool // a scan has met a ledger with lines that cannot be read
}

func openShelf(r *env.Reader) (*shelf, error) {
	p, err := findProject(r)
	return shelfOf(r.Home, p), err
}

func shelfOf(home store.Reader, p project) *shelf {
	return &shelf{project: p, own: index{home, p.key}, global: index{home, globalKey}}
}

func (s *shelf) indexes() []index { return []index{s.own, s.global} }

func (s *shelf) index(global bool) index {
	if global {
		return s.global
	}
	return s.own
}

func isGlobal(m *record.MemoryCandidate) bool { return m.Scope.Kind == vocab.MemoryScopeKindUserGlobal }

func (s *shelf) read(r *row) (*record.MemoryCandidate, error) { return s.index(r.global).read(r) }

// scan is index.scan over both ledgers.
func (s *shelf) scan(visit func(r *row, features []byte)) error {
	for _, ix := range s.indexes() {
		faults, err := ix.scan(visit)
		if s.damaged = s.damaged || faults > 0; err != nil {
			return err
		}
	}
	return nil
}

// choose returns the memories whose rows are wanted.
func (s *shelf) choose(wanted func(*row) bool) (chosen []*record.MemoryCandidate, err error) {
	var rows []row
	err = s.scan(func(r *row, _ []byte) {
		if wanted(r) {
			rows = append(rows, *r)
		}
	})
	if err != nil {
		return nil, err
	}
	chosen = make([]*record.MemoryCandidate, len(rows))
	for i := range rows {
		if chosen[i], err = s.read(&rows[i]); err != nil {
			return nil, err
		}
	}
	return chosen, nil
}

// find returns the memory with a candidate id or a record id. The two differ only in their prefix.
func (s *shelf) find(id string) (*record.MemoryCandidate, error) {
	wanted := markOf(strings.Replace(id, "mem_", "cand_", 1))
	switch found, err := s.choose(func(r *row) bool { return r.id == wanted }); {
	case err != nil:
		return nil, err
	case len(found) > 0:
		return found[0], nil
	}
	var ids []string
	s.readLedgers(func(m *record.MemoryCandidate) { ids = append(ids, shownID(m)) })
	return nil, fmt.Errorf("there is no memory %s in the project at %s; `omh memory review` and `omh memory recall` list them%s",
		codec.Quote(id), s.root, codec.DidYouMean(id, ids))
}

// readLedgers decodes every line, which only the wording of an error is worth.
func (s *shelf) readLedgers(visit func(*record.MemoryCandidate)) (faults []*store.Fault) {
	for _, ix := range s.indexes() {
		faults = append(faults, registry.Memories.Scan(ix.home, ix.key, visit)...)
	}
	return faults
}

func shownID(m *record.MemoryCandidate) string {
	if m.Status == vocab.MemoryStateApproved || m.Status == vocab.MemoryStateRetired {
		return m.RecordID
	}
	return m.CandidateID
}
