package retention

import (
	"cmp"
	"errors"
	"os"
	"path"
	"slices"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/audit"
	"omh/runtime/core/gate"
	"omh/runtime/core/runs"
	"omh/runtime/core/runs/claims"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

const unreadable = "part of it cannot be read"

// A judgedRun is all that is kept of a run once it has been read.
type judgedRun struct {
	state, reason string
	session       string   // the chat session that it was prepared in, or ""
	savedEdits    []string // files
	editsReason   string   // why those are kept, if they are
}

// addRuns judges every run, and the edits that were saved for it. sessions holds every chat session by its id.
func (p *Plan) addRuns(sessions map[string]*item) {
	const kind = vocab.RetentionKindRun
	p.kinds = append(p.kinds, kind, vocab.RetentionKindSavedEdits)
	ids, _, err := runs.List(p.Home, 0)
	p.noteError(err)
	currentIn := map[string]*item{}
	for _, session := range sessions {
		currentIn[session.currentRun] = session
	}
	var withSavedEdits []judgedRun
	get := runs.NewGetter(p.Reader)
	for id, run := range store.Each(ids, func(id string) judgedRun { return p.readRun(get, id) }) {
		it := &item{names: []string{id}, why: "it is finished", holder: currentIn[id]}
		it.RetentionItem = record.RetentionItem{
			Kind: kind, ID: id, Path: runs.Dir(p.Home, id), State: run.state, Reason: run.reason,
		}
		// A session and its runs name one another, which keeps neither.
		if session := cmp.Or(it.holder, sessions[run.session]); session != nil {
			it.own = []string{session.Path}
			session.own = append(session.own, it.Path)
		}
		it.remove = func(w *env.Writer) error { return p.removeRun(w, it) }
		p.items = append(p.items, it)
		if len(run.savedEdits) > 0 {
			withSavedEdits = append(withSavedEdits, run)
		}
	}
	p.addSavedEdits(withSavedEdits)
}

func (p *Plan) readRun(get runs.Getter, id string) (judged judgedRun) {
	run, evidence, err := get(id)
	judged.state, judged.reason = p.judgeRun(run, evidence, err)
	judged.session = sessionOf(evidence)
	if judged.savedEdits = gate.SavedEdits(evidence.Events); len(judged.savedEdits) > 0 {
		judged.editsReason = p.judgeSavedEdits(evidence, err)
	}
	return judged
}

// sessionOf returns the id of the chat session that a run was prepared in, or "".
func sessionOf(e claims.Evidence) string {
	for _, o := range e.Events {
		if o.Handoff != nil {
			return o.Handoff.SessionID
		}
	}
	return ""
}

// removeRun judges a run again under its journal's lock, since an event may have come in meanwhile.
func (p *Plan) removeRun(w *env.Writer, it *item) error {
	if it.holder != nil && registry.WrapperSessions.Has(w.Home, it.holder.ID) {
		return errors.New("its chat session is still there")
	}
	return runs.Remove(w, it.ID, func() error {
		if _, reason := p.judgeRun(runs.Get(p.Reader, it.ID)); reason != "" {
			return errors.New(reason)
		}
		return nil
	})
}

// judgeRun takes what runs.Get gave. It returns the run's status, and why the run is kept if it is.
func (p *Plan) judgeRun(run *record.Run, e claims.Evidence, unread error) (state, reason string) {
	if unread != nil || len(e.Warnings) > 0 {
		return string(vocab.RunStatusUnknown), unreadable
	}
	state = string(run.Status)
	if !isFinished(run, e) {
		return state, "it is not finished"
	}
	if reason := p.tooYoung(max(run.CreatedAt, run.UpdatedAt).Time()); reason != "" {
		return state, reason
	}
	if isOnlyWayBack(e) {
		return state, onlyWayBack
	}
	if reason := foreignFile(runs.Dir(p.Home, run.RunID), registry.Runs.Layout); reason != "" {
		return state, reason
	}
	if !audit.Validate(p.Home, run.RunID, 0).OK {
		return state, unreadable
	}
	return state, ""
}

// isFinished is false for a run that is blocked or still waits for a step, since either may go on.
func isFinished(run *record.Run, e claims.Evidence) bool {
	if run.Status == vocab.RunStatusCompleted {
		return run.ObservationStatus != vocab.RunObservationObserved || claims.Concluded(e)
	}
	return run.Status == vocab.RunStatusFailed || run.Status == vocab.RunStatusCancelled
}

const onlyWayBack = "its work went wrong, and it may hold the only copy of edits that were not committed before it"

// isOnlyWayBack reports whether an executor that did not complete may have destroyed uncommitted edits, in a
// workspace that is still there.
func isOnlyWayBack(e claims.Evidence) bool {
	hadEdits := slices.ContainsFunc(e.Events, func(o *record.Observation) bool {
		return o.Recovery != nil && o.Recovery.UncommittedChanges && disk.Exists(o.Recovery.Workspace)
	})
	return hadEdits && claims.RunStatus(e) != vocab.RunStatusCompleted
}

// foreignFile says what omh did not write in the folder of a run or a session, or returns "".
func foreignFile(dir string, main store.Layout) string {
	info, err := os.Lstat(dir)
	entries, listErr := os.ReadDir(dir)
	if err != nil || listErr != nil || !info.IsDir() {
		return "it is not a plain folder"
	}
	var ours []string
	for _, family := range audit.Beside(main) {
		name := path.Base(family.Where().Pattern)
		ours = append(ours, name, "."+name+".lock", "."+name+".tmp")
	}
	for _, entry := range entries {
		if entry.IsDir() || !slices.Contains(ours, entry.Name()) {
			return "it holds " + entry.Name() + ", which omh did not write"
		}
	}
	return ""
}
