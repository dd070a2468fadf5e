package audit

import (
	"fmt"
	"path/filepath"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/core/approvals"
	"omh/runtime/core/bindings"
	"omh/runtime/core/chain"
	"omh/runtime/core/decisions"
	"omh/runtime/core/runs/claims"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/store"
)

// A finding is what reading one file showed.
type finding struct {
	family  store.Family
	records int
	faults  []string
}

// inspect checks one file, line by line and as a chain.
func inspect(home store.Reader, family store.Family, key string, visit func(codec.Record)) finding {
	found := finding{family: family}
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

// A targetKind is the files of a run, or of a session.
type targetKind struct {
	envelope store.Layout
	journal  store.Family
	files    []store.Family
}

func kindOf(envelope store.Layout, journal store.Family) targetKind {
	return targetKind{envelope, journal, Beside(envelope)}
}

// inspect checks one target's files, and that they agree. A folder with no record in it, as
// an interrupted command leaves, has no findings.
func (k targetKind) inspect(home store.Reader, id string) (findings []finding) {
	path, err := k.envelope.Path(home, id)
	if err != nil {
		return []finding{{family: k.journal, faults: []string{err.Error()}}}
	}
	evidence := claims.Evidence{RunID: id}
	var contradictions []string
	for _, family := range k.files {
		found := inspect(home, family, id, func(r codec.Record) {
			switch r := r.(type) {
			case *record.Observation:
				evidence.Add(r)
			case *record.Run:
				if r.RunID != id {
					contradictions = append(contradictions, "it holds the run "+r.RunID)
				}
			}
		})
		if found.records > 0 || len(found.faults) > 0 {
			findings = append(findings, found)
		}
	}
	if len(findings) > 0 && !k.envelope.Has(home, id) {
		contradictions = append(contradictions, filepath.Base(path)+" is missing")
	}
	for _, text := range last(append(contradictions, claims.Contradictions(evidence)...), policy.ListedFaults) {
		findings = append(findings, finding{family: k.journal, faults: []string{fmt.Sprintf("%s: %s", filepath.Dir(path), text)}})
	}
	return findings
}
