package audit

import (
	"fmt"
	"os"
	"path/filepath"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/runtime/check"
	"omh/runtime/evidence/approvals"
	"omh/runtime/evidence/bindings"
	"omh/runtime/evidence/chain"
	"omh/runtime/evidence/decisions"
	"omh/runtime/evidence/ladder"
	"omh/runtime/evidence/runs"
	"omh/runtime/store"
)

type validator struct {
	home   store.Reader
	result *record.RuntimeValidation
	health map[store.Family]*record.StoreHealth
}

// Validate reads every store, or one run's files, and names each fault. It holds one run in
// memory at a time. With a limit it reads only so many files of each store, and no long ledger.
func Validate(home store.Reader, run string, limit int) *record.RuntimeValidation {
	result := &record.RuntimeValidation{}
	v := validator{home, result, map[store.Family]*record.StoreHealth{
		registry.RunEvents: &result.Journal, registry.RunReceipts: &result.ExternalEffectReceipts,
		registry.ApprovalReceipts: &result.ApprovalReceipts, registry.BlockedWorkRecords: &result.BlockedWorkRecords,
		registry.WorkspaceBindings: &result.WorkspaceBindings,
	}}
	result.OtherStores = make([]record.StoreHealth, 0, len(registry.All)) // never moves, so health can point into it
	for _, family := range registry.All {
		if v.health[family] == nil {
			result.OtherStores = append(result.OtherStores, record.StoreHealth{})
			v.health[family] = &result.OtherStores[len(result.OtherStores)-1]
		}
		*v.health[family] = record.StoreHealth{Path: filepath.Join(home.Root, family.Where().Pattern), OK: true}
	}
	ids := []string{run}
	if run == "" {
		ids = last(v.keys(registry.Runs), limit)
	}
	for _, id := range ids {
		if errs, found := v.target(registry.Runs.Layout, registry.RunEvents, id); found {
			result.Runs = append(result.Runs, record.TargetHealth{RunID: id, OK: len(errs) == 0, Errors: errs})
		}
	}
	if run == "" {
		v.rest(limit)
	} else {
		v.read(registry.BlockedWorkRecords, run, nil)
		v.read(registry.ApprovalReceipts, approvals.Key(run), nil)
	}
	result.OK = len(result.Errors) == 0
	return result
}

func (v validator) rest(limit int) {
	for _, id := range last(v.keys(registry.SessionObservations), limit) {
		if errs, found := v.target(registry.WrapperSessions.Layout, registry.SessionObservations, id); found {
			v.result.WrapperSessions = append(v.result.WrapperSessions, record.TargetHealth{SessionID: id, OK: len(errs) == 0, Errors: errs})
		}
	}
	for _, family := range shared() {
		for _, key := range last(v.keys(family), limit) {
			if limit == 0 || !v.isLong(family, key) {
				v.read(family, key, nil)
			}
		}
	}
}

func (v validator) isLong(family store.Family, key string) bool {
	path, _ := family.Where().Path(v.home, key)
	info, err := os.Stat(path)
	return err == nil && info.Size() > policy.DoctorFileBytes
}

func (v validator) keys(family store.Family) []string {
	keys, err := family.Where().Keys(v.home)
	if err != nil {
		v.fault(family, err.Error())
	}
	return keys
}

// fault notes messages against a store, and returns them.
func (v validator) fault(family store.Family, messages ...string) []string {
	for _, message := range messages {
		health := v.health[family]
		health.OK = false
		for _, list := range []*[]string{&health.Errors, &v.result.Errors} {
			if len(*list) < policy.ListedFaults {
				*list = append(*list, message)
			}
		}
	}
	return messages
}

// read checks one file, line by line and as a chain, and returns its faults.
func (v validator) read(family store.Family, key string, visit func(check.Record)) []string {
	path, _ := family.Where().Path(v.home, key)
	var walk chain.Walk
	var broken []*store.Fault
	faults := family.Visit(v.home, key, func(r check.Record) {
		v.health[family].Records++
		if link, linked := linkOf(r); linked {
			if err := walk.Add(link); err != nil && len(broken) < policy.ListedFaults {
				broken = append(broken, &store.Fault{Path: path, Err: err})
			}
		}
		if visit != nil {
			visit(r)
		}
	})
	return v.fault(family, store.Messages(append(faults, broken...))...)
}

func linkOf(r check.Record) (link chain.Link, linked bool) {
	switch r := r.(type) {
	case *record.Observation: // a chain of one, so only a repeated id breaks it
		return chain.Link{ID: r.EventID, Subject: r.EventID}, true
	case *record.EffectReceipt:
		return runs.ReceiptLink(r), true
	case *record.ApprovalReceipt:
		return approvals.Link(r), true
	case *record.BlockedWork:
		return decisions.Link(r), true
	case *record.WorkspaceBinding:
		return bindings.Link(r), true
	}
	return link, false
}

// target checks the folder of a run or session. One with no record in it, as an interrupted command leaves, is not found.
func (v validator) target(envelope store.Layout, journal store.Family, id string) (errs []string, found bool) {
	path, err := envelope.Path(v.home, id)
	if err != nil {
		return v.fault(journal, err.Error()), true
	}
	evidence := ladder.Evidence{ID: id}
	var contradictions []string
	for _, family := range Beside(envelope) {
		errs = append(errs, v.read(family, id, func(r check.Record) {
			found = true
			switch r := r.(type) {
			case *record.Observation:
				evidence.Events = append(evidence.Events, r)
			case *record.EffectReceipt:
				evidence.Receipts = append(evidence.Receipts, r)
			case *record.Run:
				if r.RunID != id {
					contradictions = append(contradictions, "it holds the run "+r.RunID)
				}
			}
		})...)
	}
	if found && !envelope.Has(v.home, id) {
		contradictions = append(contradictions, filepath.Base(path)+" is missing")
	}
	for _, text := range last(append(contradictions, ladder.Contradictions(evidence)...), policy.ListedFaults) {
		errs = append(errs, v.fault(journal, fmt.Sprintf("%s: %s", filepath.Dir(path), text))...)
	}
	return errs, found || len(errs) > 0 || envelope.Has(v.home, id)
}
