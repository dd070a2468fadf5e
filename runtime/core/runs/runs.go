// Package runs stores runs and their journals. A run's journal is the only record of what happened to
// it: its status, its receipts and its executor's progress are all read from there.
//
// To record: Create, then Observe, Dispatch or Result. To read: Status, and claims.Card of a status.
// An area that keeps a file beside a run declares a store at runtime/runs/*/<name>; show, validate,
// export and gc then cover it.
package runs

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// NewID returns an id for a run, for a caller that must name one before it is created. Ids sort by time.
func NewID(now time.Time, skill, harness string) string {
	return IDFrom(now, skill, harness, codec.RandomHex(6))
}

// IDFrom is NewID for an id that ends in the start of a digest, and so can be made again.
func IDFrom(now time.Time, skill, harness, digest string) string {
	const nameChars = 40 // keeps the whole within the length of an id
	return fmt.Sprintf("%s-%.*s-%.*s-%.6s", idTime(now), nameChars, skill, nameChars, harness, digest)
}

func idTime(t time.Time) string {
	return strings.Replace(t.UTC().Format("20060102T150405.000000Z"), ".", "", 1)
}

// Create stores a new run and fills in what the caller left out: only Skill and Harness are needed.
// With a handoff, it is a prepared coding delegation and its journal says so. Each of beside writes a
// file that the run must never be without. The error is fs.ErrExist if the id is taken.
func Create(w *env.Writer, run *record.Run, handoff *record.PreparedWork, beside ...func() error) error {
	FillIn(run, w.Now, handoff != nil)
	if err := codec.Scrub(run); err != nil {
		return fmt.Errorf("cannot record the run: %w", err)
	}
	dir := Dir(w.Home, run.RunID)
	removeIfEmpty, err := store.MakeDir(filepath.Dir(dir))
	if err != nil {
		return err
	}
	defer removeIfEmpty()
	if !registry.Runs.Has(w.Home, run.RunID) {
		_ = os.RemoveAll(dir) // A command that was killed may have left the start of a run with this id.
	}
	if err := os.Mkdir(dir, 0o700); err != nil {
		return fmt.Errorf("cannot record the run: %w", err)
	}
	if handoff != nil {
		prepared := &record.Observation{Event: vocab.JournalEventPreparedHandoffCreated, Handoff: handoff}
		stamp(w, run.RunID, prepared)
		beside = append(beside, func() error { return registry.RunEvents.Append(w.Store, run.RunID, prepared) })
	}
	// run.json goes last: a run exists once that does, and by then the steps that it requires are known.
	for _, write := range append(beside, func() error { return registry.Runs.Create(w.Store, run.RunID, run) }) {
		if err := write(); err != nil {
			return errors.Join(err, os.RemoveAll(dir))
		}
	}
	return nil
}

// FillIn gives a new run its id, its times and the fields that follow from its status.
func FillIn(run *record.Run, now time.Time, hasHandoff bool) {
	run.RunID = cmp.Or(run.RunID, NewID(now, run.Skill, run.Harness))
	run.CreatedAt, run.UpdatedAt = codec.At(now), codec.At(now)
	run.Privacy = cmp.Or(run.Privacy, vocab.RunPrivacyMetadataOnly)
	run.Status = cmp.Or(run.Status, vocab.RunStatusUnknown)
	run.ArtifactKind = vocab.RunKindWorkflowRun
	if hasHandoff {
		run.ArtifactKind, run.Status = vocab.RunKindPreparedCodingDelegation, vocab.RunStatusPrepared
	}
	run.Phase, run.ObservationStatus = vocab.RunPhaseRuntime, vocab.RunObservationNotObserved
	if run.Status == vocab.RunStatusPrepared {
		run.Phase, run.ObservationStatus = vocab.RunPhasePrepared, vocab.RunObservationPreparedNotObserved
	}
}

// RuntimeDir returns the folder that holds the runs, the sessions and the ledgers beside them.
func RuntimeDir(home store.Reader) string { return filepath.Dir(registry.Runs.Dir(home)) }

// Dir returns the folder of a run whose id is known to be good.
func Dir(home store.Reader, id string) string { return filepath.Join(registry.Runs.Dir(home), id) }

// Check returns nil if the run exists and can be read.
func Check(home store.Reader, id string) error {
	_, err := registry.Runs.Get(home, id)
	return err
}

// ErrNoRun means that a chat session has no run, because no handoff was prepared in it.
var ErrNoRun = errors.New("has no run yet")

// Resolve returns the run that exactly one of --run and --session names. A chat session stands for its run.
func Resolve(home store.Reader, run, session string) (id string, err error) {
	switch {
	case (run == "") == (session == ""):
		return "", errors.New("one run is needed; give --run or --session, not both")
	case run != "":
		return run, Check(home, run)
	}
	s, err := registry.WrapperSessions.Get(home, session)
	if err != nil {
		return "", err
	}
	if s.CurrentRunID == "" {
		const next = "prepare its handoff with `omh chat session prepare-handoff`"
		return "", fmt.Errorf("chat session %s %w; %s", session, ErrNoRun, next)
	}
	return s.CurrentRunID, Check(home, s.CurrentRunID)
}

// List returns the ids of the latest n runs, or of all when n is 0, oldest first, and how many come before them.
func List(home store.Reader, n int) (ids []string, earlier int, err error) {
	keys, err := keysByAge(home)
	for earlier = len(keys); earlier > 0 && (n == 0 || len(ids) < n); earlier-- {
		if registry.Runs.Has(home, keys[earlier-1]) {
			ids = append(ids, keys[earlier-1])
		}
	}
	slices.Reverse(ids)
	return ids, earlier, err
}

// keysByAge lists the runs' folders, oldest first. Most ids start with their time. A run whose maker chose
// another id, as a fanout does for its units, is placed by when its file was written.
func keysByAge(home store.Reader) ([]string, error) {
	keys, err := registry.Runs.Keys(home)
	isChosen := func(key string) bool { return !unicode.IsDigit(rune(key[0])) }
	if !slices.ContainsFunc(keys, isChosen) {
		return keys, err
	}
	type placed struct{ time, key string }
	all := make([]placed, 0, len(keys))
	dir, name := registry.Runs.Dir(home), path.Base(registry.Runs.Pattern)
	for key, at := range store.Each(keys, func(key string) string {
		if isChosen(key) {
			if info, err := os.Stat(filepath.Join(dir, key, name)); err == nil {
				return idTime(info.ModTime())
			}
		}
		return key
	}) {
		all = append(all, placed{at, key})
	}
	slices.SortFunc(all, func(a, b placed) int {
		return cmp.Or(strings.Compare(a.time, b.time), strings.Compare(a.key, b.key))
	})
	for i, run := range all {
		keys[i] = run.key
	}
	return keys, err
}

// Recent returns the ids of the latest n runs, newest first.
func Recent(home store.Reader, n int) []string {
	if n == 0 {
		return nil
	}
	ids, _, _ := List(home, n) // a folder that cannot be listed shows no runs, and `runtime validate` says why
	slices.Reverse(ids)
	return ids
}

// Latest returns the id of the latest run, or "".
func Latest(home store.Reader) string { return strings.Join(Recent(home, 1), "") }

// Remove deletes a run and all that is kept beside it, if stillUnused returns nil under its journal's lock.
func Remove(w *env.Writer, id string, stillUnused func() error) error {
	unlist := func() ([]*record.Observation, error) {
		if err := stillUnused(); err != nil {
			return nil, err
		}
		return nil, registry.Runs.Delete(w.Store, id)
	}
	if err := registry.RunEvents.Decide(w.Store, id, unlist); err != nil {
		return err
	}
	return os.RemoveAll(Dir(w.Home, id))
}
