// Package memory keeps what is known about a project: proposed notes, the decisions about
// them, and the recall of approved ones. A memory is background, never evidence.
package memory

import (
	"fmt"
	"strings"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// A note is one memory, as its latest decision left it.
type note = record.MemoryCandidate

// A Library is every memory that one project can see: its own, then the global ones.
type Library struct {
	project
	own, global index
	damaged     bool // a scan has met a ledger with lines that cannot be read
}

// Open returns the library of the project that r.Dir is in.
func Open(r *env.Reader) (*Library, error) {
	p, err := findProject(r)
	if err != nil {
		return nil, err
	}
	return libraryOf(r.Home, p), nil
}

func libraryOf(home store.Reader, p project) *Library {
	return &Library{project: p, own: index{home, p.key}, global: index{home, globalKey}}
}

func (l *Library) indexes() []index { return []index{l.own, l.global} }

func (l *Library) index(global bool) index {
	if global {
		return l.global
	}
	return l.own
}

func (l *Library) isEmpty() bool {
	return !disk.Exists(l.own.ledgerPath()) && !disk.Exists(l.global.ledgerPath())
}

func isGlobal(m *note) bool { return m.Scope.Kind == vocab.MemoryScopeKindUserGlobal }

func (l *Library) read(r *row) (*note, error) { return l.index(r.global).read(r) }

// scan is index.scan over both ledgers.
func (l *Library) scan(visit func(r *row, features []byte)) error {
	for _, ix := range l.indexes() {
		faults, err := ix.scan(visit)
		if err != nil {
			return err
		}
		l.damaged = l.damaged || faults > 0
	}
	return nil
}

// choose returns the memories whose rows are wanted.
func (l *Library) choose(wanted func(*row) bool) ([]*note, error) {
	var rows []row
	err := l.scan(func(r *row, _ []byte) {
		if wanted(r) {
			rows = append(rows, *r)
		}
	})
	if err != nil {
		return nil, err
	}
	var chosen []*note
	for i := range rows {
		m, err := l.read(&rows[i])
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, m)
	}
	return chosen, nil
}

// idHash takes a candidate id or a record id. The two differ only in their prefix.
func idHash(id string) hash { return hashOf(strings.Replace(id, "mem_", "cand_", 1)) }

func (l *Library) find(id string) (*note, error) {
	wanted := idHash(id)
	found, err := l.choose(func(r *row) bool { return r.id == wanted })
	if err != nil {
		return nil, err
	}
	if len(found) > 0 {
		return found[0], nil
	}
	var ids []string
	l.readLedgers(func(m *note) { ids = append(ids, shownID(m)) })
	return nil, fmt.Errorf(
		"there is no memory %s in the project at %s; `omh memory review` and `omh memory recall` list them%s",
		codec.Quote(id), l.root, codec.DidYouMean(id, ids))
}

// readLedgers decodes every line. That is slow, so it is used only to word an error.
func (l *Library) readLedgers(visit func(*note)) (faults []*store.Fault) {
	for _, ix := range l.indexes() {
		faults = append(faults, registry.Memories.Scan(ix.home, ix.key, visit)...)
	}
	return faults
}

func shownID(m *note) string {
	if m.Status == vocab.MemoryStateApproved || m.Status == vocab.MemoryStateRetired {
		return m.RecordID
	}
	return m.CandidateID
}
