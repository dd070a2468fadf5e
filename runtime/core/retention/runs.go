package retention

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/audit"
	"omh/runtime/core/runs"
	"omh/runtime/core/runs/claims"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

const unreadable = "part of it cannot be read"

// addRuns judges every run. sessions holds the chat session of each run that has one.
func (p *Plan) addRuns(sessions map[string]*item) {
	p.kinds = append(p.kinds, "run")
	ids, _, err := runs.List(p.Home, 0)
	if err != nil {
		p.errors = append(p.errors, err.Error())
	}
	for _, id := range ids {
		it := &item{RetentionItem: record.RetentionItem{Kind: "run", ID: id, Path: runs.Dir(p.Home, id)}, names: []string{id}, why: "it is finished"}
		it.State, it.Reason = p.judgeRun(id)
		if it.holder = sessions[id]; it.holder != nil {
			it.kin = []string{it.holder.Path}
		}
		it.remove = func(w *env.Writer) error {
			if it.holder != nil && registry.WrapperSessions.Has(w.Home, it.holder.ID) {
				return errors.New("its chat session is still there")
			}
			return runs.Remove(w, id, func() error {
				if _, reason := p.judgeRun(id); reason != "" {
					return errors.New(reason)
				}
				return nil
			})
		}
		p.items = append(p.items, it)
	}
}

// judgeRun returns a run's status, and why it is kept if it is.
func (p *Plan) judgeRun(id string) (state, reason string) {
	run, evidence, err := runs.Get(p.Reader, id)
	if err != nil || len(evidence.Warnings) > 0 {
		return string(vocab.RunStatusUnknown), unreadable
	}
	if !finished(run, evidence) {
		return string(run.Status), "it is not finished"
	}
	if reason = cmp.Or(p.young(run.CreatedAt.Time()), p.young(run.UpdatedAt.Time())); reason == "" {
		reason = doubt(runs.Dir(p.Home, id), registry.Runs.Layout)
	}
	if reason == "" && !audit.Validate(p.Home, id, 0).OK {
		reason = unreadable
	}
	return string(run.Status), reason
}

// finished is false for a run that is blocked or still waits for a gate, since either may go on.
func finished(run *record.Run, e claims.Evidence) bool {
	if run.Status != vocab.RunStatusCompleted || run.ObservationStatus != vocab.RunObservationObserved {
		return run.Status == vocab.RunStatusCompleted || run.Status == vocab.RunStatusFailed || run.Status == vocab.RunStatusCancelled
	}
	return concluded(e)
}

// concluded reports whether work has completed with no gate left open.
func concluded(e claims.Evidence) bool {
	e.Fingerprint = func(string) string { return "" } // later work on the tree does not reopen it
	lifecycle := claims.Status(e).LifecycleStatus
	return lifecycle == vocab.LifecycleStatusReportable || lifecycle == vocab.LifecycleStatusMerged
}

// doubt names anything that omh did not write in the folder of a run or a session.
func doubt(dir string, envelope store.Layout) string {
	info, err := os.Lstat(dir)
	entries, listErr := os.ReadDir(dir)
	if err != nil || listErr != nil || !info.IsDir() {
		return "it is not a plain folder"
	}
	families := audit.Beside(envelope)
	for _, entry := range entries {
		name := entry.Name()
		if name[0] == '.' && (strings.HasSuffix(name, ".lock") || strings.HasSuffix(name, ".tmp")) {
			continue
		}
		if !slices.ContainsFunc(families, func(f store.Family) bool { return strings.Contains(f.Where().Pattern+"/", "*/"+name+"/") }) {
			return "it holds " + name + ", which omh did not write"
		}
	}
	return ""
}
