package audit

import (
	"os"
	"path/filepath"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/runtime/core/approvals"
	"omh/runtime/kit/store"
)

type validator struct {
	home   store.Reader
	result *record.RuntimeValidation
	health map[store.Family]*record.StoreHealth
}

// Validate reads every store, or one run's files, and names each fault. Its memory does not grow
// with their contents. With a limit it reads only so many files of each store, and no long ledger.
func Validate(home store.Reader, run string, limit int) *record.RuntimeValidation {
	result := &record.RuntimeValidation{}
	v := validator{home, result, map[store.Family]*record.StoreHealth{
		registry.RunEvents:        &result.Journal,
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
	v.folders(kindOf(registry.Runs.Layout, registry.RunEvents), ids, func(id string, errs []string) {
		result.Runs = append(result.Runs, record.TargetHealth{RunID: id, OK: len(errs) == 0, Errors: errs})
	})
	if run == "" {
		v.rest(limit)
	} else {
		v.note(inspect(home, registry.BlockedWorkRecords, run, nil))
		v.note(inspect(home, registry.ApprovalReceipts, approvals.Key(run), nil))
	}
	result.ExternalEffectReceipts = result.Journal
	result.OK = len(result.Errors) == 0
	return result
}

func (v validator) folders(kind folderKind, ids []string, add func(id string, errs []string)) {
	for id, inspections := range store.Each(ids, func(id string) []inspection { return kind.inspect(v.home, id) }) {
		if len(inspections) > 0 {
			add(id, v.note(inspections...))
		}
	}
}

func (v validator) rest(limit int) {
	sessions := kindOf(registry.WrapperSessions.Layout, registry.SessionChanges)
	v.folders(sessions, last(v.keys(sessions.journal), limit), func(id string, errs []string) {
		health := record.TargetHealth{SessionID: id, OK: len(errs) == 0, Errors: errs}
		v.result.WrapperSessions = append(v.result.WrapperSessions, health)
	})
	for _, family := range shared() {
		for _, found := range store.Each(last(v.keys(family), limit), func(key string) inspection {
			if limit > 0 && v.isLong(family, key) {
				return inspection{family: family}
			}
			return inspect(v.home, family, key, nil)
		}) {
			v.note(found)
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
		v.note(inspection{family: family, faults: []string{err.Error()}})
	}
	return keys
}

// note counts inspections against their stores, and returns their faults.
func (v validator) note(inspections ...inspection) (faults []string) {
	listed := func(list, more []string) []string {
		return append(list, more[:min(len(more), policy.ListedFaults-len(list))]...)
	}
	for _, found := range inspections {
		health := v.health[found.family]
		health.Records += found.records
		health.Errors = listed(health.Errors, found.faults)
		v.result.Errors = listed(v.result.Errors, found.faults)
		health.OK = len(health.Errors) == 0
		faults = append(faults, found.faults...)
	}
	return faults
}
