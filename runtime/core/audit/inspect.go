package audit

import (
	"path/filepath"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/runtime/core/approvals"
	"omh/runtime/core/bindings"
	"omh/runtime/core/chain"
	"omh/runtime/core/decisions"
	"omh/runtime/core/runs"
	"omh/runtime/core/runs/claims"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// An inspection is what reading one file showed.
type inspection struct {
	family  store.Family
	records int
	faults  []string
}

// inspect checks one file, line by line and as a chain.
func inspect(home store.Reader, family store.Family, key string, visit func(codec.Record)) inspection {
	found := inspection{family: family}
	var walk chain.Walk
	var broken []*store.Fault
	faults := family.Visit(home, key, func(r codec.Record) {
		found.records++
		if link, linked := linkOf(r); linked {
			if err := walk.Add(link); err != nil && len(broken) < policy.ListedFaults {
				path, _ := family.Where().Path(home, key) // it is being read
				broken = append(broken, &store.Fault{Path: path, Err: err})
			}
		}
		if visit != nil {
			visit(r)
		}
	})
	found.faults = store.Messages(append(faults, broken...))
	return found
}

func linkOf(r codec.Record) (link chain.Link, linked bool) {
	switch r := r.(type) {
	case *record.Observation: // a chain of one, so only a repeated id breaks it
		return chain.Link{ID: r.EventID, Subject: r.EventID}, true
	case *record.ApprovalReceipt:
		return approvals.Link(r), true
	case *record.BlockedWork:
		return decisions.Link(r), true
	case *record.WorkspaceBinding:
		return bindings.Link(r), true
	}
	return link, false
}

// A folderKind is the files of a run, or of a session.
type folderKind struct {
	main    store.Layout
	journal store.Family
	files   []store.Family
}

func kindOf(main store.Layout, journal store.Family) folderKind {
	return folderKind{main, journal, Beside(main)}
}

// inspect checks one folder's files, and that they agree. A folder with no record in it, as
// an interrupted command leaves, gives nothing.
func (k folderKind) inspect(home store.Reader, id string) (all []inspection) {
	path, err := k.main.Path(home, id)
	if err != nil {
		return []inspection{{family: k.journal, faults: []string{err.Error()}}}
	}
	evidence := claims.Evidence{RunID: id}
	var contradictions []string
	for _, family := range k.files {
		found := inspect(home, family, id, func(r codec.Record) {
			switch r := r.(type) {
			case *record.Observation:
				evidence.Add(r)
			case *record.Run:
				evidence.Harness = r.Harness
				if r.RunID != id {
					contradictions = append(contradictions, "it holds the run "+r.RunID)
				}
			}
		})
		if found.records > 0 || len(found.faults) > 0 {
			all = append(all, found)
		}
	}
	if len(all) > 0 && !k.main.Has(home, id) {
		contradictions = append(contradictions, filepath.Base(path)+" is missing")
	}
	for _, text := range last(append(contradictions, claims.Contradictions(evidence)...), policy.ListedFaults) {
		all = append(all, inspection{family: k.journal, faults: []string{filepath.Dir(path) + ": " + text}})
	}
	return all
}

// HarnessFaults names each stored event that its run's harness does not allow, and counts the runs that it read.
func HarnessFaults(r *env.Reader) (faults []string, checked int) {
	ids, _, err := runs.List(r.Home, 0)
	if err != nil {
		return []string{err.Error()}, 0
	}
	get := runs.NewGetter(r)
	for id, found := range store.Each(ids, func(id string) []string {
		// Most runs report no step of a harness, and this finds that out without decoding their files.
		if steps, unread := registry.RunEvents.Mentioning(r.Home, id, "step"); len(steps)+len(unread) == 0 {
			return nil
		}
		_, evidence, err := get(id)
		if err != nil {
			return []string{err.Error()}
		}
		return claims.HarnessFaults(evidence)
	}) {
		for _, fault := range found {
			faults = append(faults, "run "+id+": "+fault)
		}
	}
	return last(faults, policy.ListedFaults), len(ids)
}
