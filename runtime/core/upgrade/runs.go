package upgrade

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/bindings"
	"omh/runtime/core/runs"
	"omh/runtime/core/runs/claims"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// The files of release 3.0.0 that Runs takes in. The * is the id of a run or of a chat session.
const (
	oldReceipts        = "runtime/journal/external_effect_receipts/*.jsonl"
	oldRunProgress     = "runtime/runs/*/executor_progress.json"
	oldSessionProgress = "runtime/wrapper_sessions/*/executor_progress.json"
	oldSessionHandoff  = "runtime/wrapper_sessions/*/coding_delegation.json"
	oldSessionJournal  = "runtime/wrapper_sessions/*/runtime_observations.jsonl"
)

// Runs gives the work of each chat session a run, and moves receipts and progress into the runs' journals.
func Runs(w *env.Writer) error {
	sessions, _ := registry.WrapperSessions.Keys(w.Home) // `omh runtime validate` names an unreadable folder
	for _, id := range sessions {
		if err := upgradeSession(w, id); err != nil {
			return err
		}
	}
	ids, _ := registry.Runs.Keys(w.Home)
	for _, id := range ids {
		if err := upgradeRun(w, id); err != nil {
			return err
		}
	}
	caches := []string{".recent-runs.cache", ".recent-progress", "journal/.workspace_bindings.cache"}
	for _, name := range append(caches, "journal/external_effect_receipts") {
		_ = os.Remove(filepath.Join(runs.RuntimeDir(w.Home), name)) // the folder goes only if it is empty
	}
	return nil
}

func layout(pattern string) store.Layout { return store.Layout{Noun: "file", Pattern: pattern} }

// A line is one line of a journal. One that cannot be decoded has no event, and is kept as it is.
type line struct {
	event *record.Observation
	text  []byte
}

// A journal is a journal that is being rewritten, with the old files that it has taken in whole.
type journal struct {
	lines   []line
	takenIn []string
}

func readJournal(home store.Reader, from store.Layout, id string) (*journal, error) {
	j := &journal{}
	if !from.Has(home, id) {
		return j, nil
	}
	path, _ := from.Path(home, id) // it exists
	data, err := os.ReadFile(path)
	for text := range bytes.Lines(bytes.TrimPrefix(data, []byte("\uFEFF"))) {
		l := line{event: &record.Observation{}, text: bytes.TrimSpace(text)}
		if codec.Decode(l.text, l.event) != nil {
			l.event = nil
		}
		if len(l.text) > 0 {
			j.lines = append(j.lines, l)
		}
	}
	return j, err
}

func (j *journal) events() (events []*record.Observation) {
	for _, l := range j.lines {
		if l.event != nil {
			events = append(events, l.event)
		}
	}
	return events
}

// takeIn notes that an old file can be removed once the journal is written.
func (j *journal) takeIn(home store.Reader, pattern, id string) {
	if path, err := layout(pattern).Path(home, id); err == nil {
		j.takenIn = append(j.takenIn, path)
	}
}

// addReceipts gives each event that had a receipt that receipt's id. The rest of a receipt follows from its event.
func (j *journal) addReceipts(home store.Reader, id string) {
	receipts, faults := store.Ledger[record.EffectReceipt]{Layout: layout(oldReceipts)}.All(home, id)
	ids := map[string]string{}
	for _, receipt := range receipts {
		ids[receipt.EventID] = receipt.ReceiptID
	}
	for _, o := range j.events() {
		if receiptID, found := ids[o.EventID]; found {
			o.ReceiptID = receiptID
			delete(ids, o.EventID)
		}
	}
	if len(faults) == 0 && len(ids) == 0 {
		j.takeIn(home, oldReceipts, id)
	}
}

// addProgress appends an executor's progress, unless the journal has some.
func (j *journal) addProgress(home store.Reader, pattern, id string) {
	progress, err := store.Doc[record.ProgressBinding]{Layout: layout(pattern)}.Get(home, id)
	if err != nil {
		return
	}
	j.takeIn(home, pattern, id)
	if slices.ContainsFunc(j.events(), func(o *record.Observation) bool { return o.Progress != nil }) {
		return
	}
	j.lines = append(j.lines, line{event: &record.Observation{
		EventID: "ev-" + codec.Digest(progress.BindingID)[:16], Event: vocab.JournalEventProgressReported,
		Status: vocab.ObservationStatusObserved, Basis: vocab.BasisReported, ObservedAt: progress.LastObservedAt,
		TargetType: progress.TargetType, TargetID: progress.TargetID, Progress: progress,
	}})
}

// write stores the lines as a run's journal.
func write(home store.Reader, id string, lines []line) error {
	var data []byte
	for _, l := range lines {
		text := append(slices.Clone(l.text), '\n')
		if l.event != nil {
			var err error
			if text, err = codec.Encode(l.event); err != nil {
				return err
			}
		}
		data = append(data, text...)
	}
	path, err := registry.RunEvents.Path(home, id)
	if err != nil {
		return err
	}
	return store.WriteFile(path, data, 0o600)
}

func (j *journal) removeOldFiles() error {
	for _, path := range j.takenIn {
		if err := store.Remove(path); err != nil {
			return err
		}
	}
	return nil
}

func upgradeRun(w *env.Writer, id string) error {
	if !layout(oldReceipts).Has(w.Home, id) && !layout(oldRunProgress).Has(w.Home, id) {
		return nil
	}
	path, err := registry.RunEvents.Path(w.Home, id)
	if err != nil {
		return err
	}
	unlock, err := store.Lock(path)
	if err != nil {
		return err
	}
	defer unlock()
	j, err := readJournal(w.Home, registry.RunEvents.Layout, id)
	if err != nil {
		return nil //nolint:nilerr // `omh runtime validate` names a journal that cannot be read.
	}
	j.addReceipts(w.Home, id)
	j.addProgress(w.Home, oldRunProgress, id)
	if err := write(w.Home, id, j.lines); err != nil {
		return err
	}
	return j.removeOldFiles()
}

// upgradeSession makes a run of a session's own journal, handoff, receipts and progress.
func upgradeSession(w *env.Writer, id string) error {
	hasJournal := layout(oldSessionJournal).Has(w.Home, id)
	if !hasJournal && !layout(oldSessionProgress).Has(w.Home, id) && !layout(oldSessionHandoff).Has(w.Home, id) {
		return nil
	}
	session, unreadSession := registry.WrapperSessions.Get(w.Home, id)
	j, unreadJournal := readJournal(w.Home, layout(oldSessionJournal), id)
	if unreadSession != nil || unreadJournal != nil {
		return nil //nolint:nilerr // What cannot be read stays where it is.
	}
	j.addReceipts(w.Home, id)
	j.addProgress(w.Home, oldSessionProgress, id)

	earlier, current := splitAtNewHandoff(j.lines)
	if _, err := createRun(w, session, "earlier", earlier); err != nil {
		return err
	}
	runID, err := createRun(w, session, "current", current)
	if err != nil {
		return err
	}
	if err := errors.Join(j.copyHandoff(w.Home, id, runID), bindings.Transfer(w, id, runID)); err != nil {
		return err
	}
	if err := pointAt(w.Home, session, runID); err != nil {
		return err
	}
	j.takeIn(w.Home, oldSessionJournal, id) // it goes last, so that a try which is cut short is made again
	return j.removeOldFiles()
}

// splitAtNewHandoff parts a journal whose last handoff has not been sent from the work of the executor
// before it. Each is a run of its own, as they are when a session changes its executor.
func splitAtNewHandoff(lines []line) (earlier, current []line) {
	for i, l := range slices.Backward(lines) {
		switch o := l.event; {
		case o == nil:
		case o.Event == vocab.JournalEventPreparedHandoffCreated:
			return lines[:i], lines[i:]
		case claims.RuleOf(o.Event) != nil && o.Basis == vocab.BasisReported:
			return nil, lines
		}
	}
	return nil, lines
}

// createRun stores some lines of a session's journal as a run. Its id is the same at every try. If the
// run exists, it was written whole by an earlier try and is left as it is.
func createRun(w *env.Writer, session *record.WrapperSession, part string, lines []line) (id string, err error) {
	if len(lines) == 0 && part != "current" {
		return "", nil
	}
	run := &record.Run{Skill: session.Route.SelectedSkill, Harness: session.Route.SelectedHarness}
	run.Trigger = "coding_delegation"
	if task := session.Task; task != nil {
		run.Skill, run.Harness = task.RecommendedWorkflow, task.RecommendedHarness
	}
	created := session.CreatedAt.Time()
	run.RunID = runs.IDFrom(created, run.Skill, run.Harness, codec.Digest(session.SessionID+part))
	if registry.Runs.Has(w.Home, run.RunID) {
		return run.RunID, nil
	}
	hasHandoff := false
	for _, o := range (&journal{lines: lines}).events() {
		o.TargetType, o.TargetID = vocab.TargetTypeRun, run.RunID
		if o.Handoff != nil {
			o.Handoff.SessionID = session.SessionID
			hasHandoff = true
		}
		if p := o.Progress; p != nil {
			p.TargetType, p.TargetID = vocab.TargetTypeRun, run.RunID
		}
	}
	if err := write(w.Home, run.RunID, lines); err != nil {
		return "", err
	}
	runs.FillIn(run, created, hasHandoff)
	return run.RunID, registry.Runs.Create(w.Store, run.RunID, run)
}

// copyHandoff copies the bytes, so that a handoff that is damaged is still there to be mended.
func (j *journal) copyHandoff(home store.Reader, sessionID, runID string) error {
	from, _ := layout(oldSessionHandoff).Path(home, sessionID) // the session has been read
	to, _ := registry.RunHandoffs.Path(home, runID)            // the run exists
	data, err := os.ReadFile(from)
	if err != nil {
		return nil //nolint:nilerr // There is none, or it cannot be read and stays where it is.
	}
	j.takeIn(home, oldSessionHandoff, sessionID)
	if disk.Exists(to) {
		return nil
	}
	return store.WriteFile(to, data, 0o600)
}

// pointAt names the run in a session that has none. It keeps the session's revision, so that the buttons
// of cards that are already posted still work.
func pointAt(home store.Reader, session *record.WrapperSession, runID string) error {
	if session.CurrentRunID != "" {
		return nil
	}
	session.CurrentRunID = runID
	data, err := codec.Encode(session)
	if err != nil {
		return err
	}
	path, _ := registry.WrapperSessions.Path(home, session.SessionID) // it has been read
	return store.WriteFile(path, data, 0o600)
}
