package retention

import (
	"cmp"
	"path/filepath"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/gate"
	"omh/runtime/core/runs/claims"
	"omh/runtime/kit/env"
)

// addSavedEdits adds the uncommitted edits that were saved for the way back from some runs. They hold a user's
// content, so they go once the executor has long been done, even if the run itself stays.
func (p *Plan) addSavedEdits(runs []judgedRun) {
	items := map[string]*item{} // two runs can share a file
	for _, run := range runs {
		for _, file := range run.savedEdits {
			if items[file] == nil {
				row := record.RetentionItem{Kind: vocab.RetentionKindSavedEdits, ID: filepath.Base(file), Path: file}
				row.State = string(vocab.KeptStateSaved)
				items[file] = &item{
					RetentionItem: row,
					why:           "its work has ended",
					remove:        func(*env.Writer) error { return gate.RemoveSavedEdits(file) },
				}
				p.items = append(p.items, items[file])
			}
			items[file].Reason = cmp.Or(run.editsReason, items[file].Reason)
		}
	}
}

// judgeSavedEdits returns why a run's saved edits are kept, if they are. A line of its journal that cannot be read
// may be the one that says that the work went wrong.
func (p *Plan) judgeSavedEdits(e claims.Evidence, unread error) string {
	if unread != nil || len(e.Warnings) > 0 {
		return "part of its run cannot be read"
	}
	if claims.WithExecutor(e) {
		return "an executor still has the work"
	}
	if isOnlyWayBack(e) {
		return onlyWayBack
	}
	return p.tooYoung(e.Last().ObservedAt.Time())
}
