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
	"omh/runtime/env"
	"omh/runtime/evidence/audit"
	"omh/runtime/evidence/ladder"
	"omh/runtime/evidence/runs"
	"omh/runtime/store"
)

func (p *Plan) addRuns() {
	p.kinds = append(p.kinds, "run")
	ids, _, err := runs.List(p.Home, 0)
	if err != nil {
		p.errors = append(p.errors, err.Error())
	}
	for _, id := range ids {
		it := &item{RetentionItem: record.RetentionItem{Kind: "run", ID: id, Path: runs.Dir(p.Home, id)}, names: []string{id}, why: "it is finished"}
		it.State, it.Reason = p.judgeRun(id)
		it.remove = func(w *env.Writer) error {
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
		return string(vocab.RunStatusUnknown), "part of it cannot be read"
	}
	if !finished(run, evidence) {
		return string(run.Status), "it is not finished"
	}
	if reason = cmp.Or(p.young(run.CreatedAt.Time()), p.young(run.UpdatedAt.Time())); reason == "" {
		reason = p.doubt(id)
	}
	return string(run.Status), reason
}

// finished is false for a run that is blocked or still waits for a gate, since either may go on.
func finished(run *record.Run, e ladder.Evidence) bool {
	if run.Status != vocab.RunStatusCompleted || run.ObservationStatus != vocab.RunObservationObserved {
		return run.Status == vocab.RunStatusCompleted || run.Status == vocab.RunStatusFailed || run.Status == vocab.RunStatusCancelled
	}
	e.Fingerprint = func(string) string { return "" } // later work on the tree does not reopen a run
	lifecycle := ladder.Status(e).LifecycleStatus
	return lifecycle == vocab.LifecycleStatusReportable || lifecycle == vocab.LifecycleStatusMerged
}

// doubt names anything in a run's folder that omh did not write or cannot read.
func (p *Plan) doubt(id string) string {
	dir := runs.Dir(p.Home, id)
	info, err := os.Lstat(dir)
	entries, listErr := os.ReadDir(dir)
	if err != nil || listErr != nil || !info.IsDir() {
		return "it is not a plain folder"
	}
	families := audit.Beside(registry.Runs.Layout)
	for _, entry := range entries {
		name := entry.Name()
		if name[0] == '.' && (strings.HasSuffix(name, ".lock") || strings.HasSuffix(name, ".tmp")) {
			continue
		}
		if !slices.ContainsFunc(families, func(f store.Family) bool { return strings.Contains(f.Where().Pattern+"/", "*/"+name+"/") }) {
			return "it holds " + name + ", which omh did not write"
		}
	}
	if !audit.Validate(p.Home, id, 0).OK {
		return "part of it cannot be read"
	}
	return ""
}
