package audit

import (
	"bytes"
	"strings"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/runtime/core/runs"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// Export returns what is stored below runtime/. Its memory does not grow with the history.
func Export(r *env.Reader, scope record.ExportScope, redact bool) (*record.RuntimeExport, error) {
	ids, _, err := Select(r.Home, scope.RunID, scope.Limit)
	if err != nil {
		return nil, err
	}
	v, get := viewer{Reader: r, redact: redact}, runs.NewGetter(r)
	export := &record.RuntimeExport{
		Redacted:        redact,
		RuntimeDir:      runs.RuntimeDir(r.Home),
		State:           record.RuntimeState{LastRunID: runs.Latest(r.Home)},
		DecisionHistory: *Decisions(r.Home, scope.RunID, false, scope.Limit),
	}
	if history := &export.DecisionHistory; redact {
		export.RuntimeDir, history.StoreErrors = codec.Redacted, v.faults(history.StoreErrors...)
		codec.Conceal(history)
	}
	export.Runs = v.documents(ids, func(id string) (codec.Record, error) {
		if scope.Full {
			return v.run(get, id)
		}
		run, _, err := get(id)
		if err != nil {
			return nil, err
		}
		return v.clean(run), nil
	})
	if scope.RunID == "" {
		if export.WrapperSessions, err = v.sessions(scope); err != nil {
			return nil, err
		}
	}
	if scope.Full {
		if export.Journal.Files, err = v.sharedFiles(scope); err != nil {
			return nil, err
		}
	}
	scope.RunCount, scope.WrapperSessionCount = len(export.Runs), len(export.WrapperSessions)
	export.Export = scope
	return export, nil
}

// heldAtOnce is the most runs or sessions that are read ahead, on every core. More are read one by one
// as they are written out.
const heldAtOnce = 64

// documents loads each id. A load that fails leaves an entry that names the fault, and hides no other.
func (v viewer) documents(ids []string, load func(id string) (codec.Record, error)) (documents []codec.Document) {
	orFault := func(id string) codec.Record {
		r, err := load(id)
		if err != nil {
			return &record.RunDetail{Errors: v.faults(err.Error())}
		}
		return r
	}
	if len(ids) <= heldAtOnce {
		for _, r := range store.Each(ids, orFault) {
			documents = append(documents, codec.Embed(r))
		}
		return documents
	}
	for _, id := range ids {
		documents = append(documents, codec.Later(func() codec.Record { return orFault(id) }))
	}
	return documents
}

func (v viewer) sessions(scope record.ExportScope) ([]codec.Document, error) {
	ids, err := registry.WrapperSessions.Keys(v.Home)
	return v.documents(last(ids, scope.Limit), func(id string) (codec.Record, error) {
		evidence, err := runs.OfSession(v.Reader, id)
		if err != nil {
			return nil, err
		}
		detail := v.detail(evidence, registry.WrapperSessions.Layout, id)
		if !scope.Full {
			detail = &record.RunDetail{Session: detail.Session, Lifecycle: detail.Lifecycle, Errors: detail.Errors}
		}
		return detail, nil
	}), err
}

// sharedFiles covers the files that belong to no one run. Given a run, it keeps the records that name it.
func (v viewer) sharedFiles(scope record.ExportScope) (documents []codec.Document, err error) {
	v.limit = scope.Limit
	var wanted func(codec.Record) bool
	if scope.RunID != "" {
		wanted = func(r codec.Record) bool {
			data, _ := codec.Encode(r)
			return bytes.Contains(data, []byte(scope.RunID))
		}
	}
	for _, family := range shared() {
		layout := family.Where()
		if !strings.HasPrefix(layout.Pattern, "runtime/") || family == store.Family(registry.BlockedWorkRecords) {
			continue
		}
		keys, err := layout.Keys(v.Home)
		if err != nil {
			return nil, err
		}
		for _, key := range keys {
			if layout.Has(v.Home, key) && (wanted == nil || len(v.file(family, key, wanted).Records) > 0) {
				documents = append(documents, codec.Later(func() codec.Record { return v.file(family, key, wanted) }))
			}
		}
	}
	return documents, nil
}
