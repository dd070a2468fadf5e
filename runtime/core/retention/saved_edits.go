package retention

import (
	"path/filepath"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/gate"
	"omh/runtime/core/runs"
	"omh/runtime/core/runs/claims"
	"omh/runtime/kit/env"
)

// addSavedEdits judges the uncommitted edits that were saved for the way back from a run. They hold a user's
// content, so they go once the executor has long been done, even if the run itself stays.
func (p *Plan) addSavedEdits() {
	const kind = "saved_edits"
	p.kinds = append(p.kinds, kind)
	ids, _, _ := runs.List(p.Home, 0) // addRuns reports the error
	items := map[string]*item{}       // two runs can share a file
	for _, id := range ids {
		evidence, err := runs.Load(p.Reader, id)
		if err != nil {
			continue
		}
		for _, file := range gate.SavedEdits(evidence.Events) {
			if items[file] == nil {
				row := record.RetentionItem{Kind: kind, ID: filepath.Base(file), Path: file}
				row.State = string(vocab.KeptStateSaved)
				items[file] = &item{
					RetentionItem: row,
					why:           "its work has ended",
					remove:        func(*env.Writer) error { return gate.RemoveSavedEdits(file) },
				}
				p.items = append(p.items, items[file])
			}
			if reason := p.judgeSavedEdits(evidence); reason != "" {
				items[file].Reason = reason
			}
		}
	}
}

func (p *Plan) judgeSavedEdits(e claims.Evidence) string {
	if claims.WithExecutor(e) {
		return "an executor still has the work"
	}
	if isOnlyWayBack(e) {
		return onlyWayBack
	}
	return p.tooYoung(e.Last().ObservedAt.Time())
}
