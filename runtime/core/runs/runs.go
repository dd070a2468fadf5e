// Package runs stores runs and their journals. A target, which is a run or a wrapper
// session, has one journal; all else that is said of it is projected from that.
//
// To record: Create, then Observe, Dispatch or Gate. To read: Status, and ladder.Card of a status.
// An area that keeps a file beside a run declares a store at runtime/runs/*/<name>; show,
// validate, export and gc then cover it.
package runs

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/runs/claims"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// NewID returns an id for a run, for a caller that must name one before it is created. Ids sort by time.
func NewID(now time.Time, skill, harness string) string {
	const part = 40 // keeps the whole within the length of an id
	stamp := strings.Replace(now.UTC().Format("20060102T150405.000000Z"), ".", "", 1)
	return fmt.Sprintf("%s-%.*s-%.*s-%s", stamp, part, skill, part, harness, codec.RandomHex(6))
}

// Create stores a new run and fills in what the caller left out: only Skill and Harness are
// needed. With a handoff, it is a prepared coding delegation and its journal says so.
// Each of beside writes a file that the run must never be without.
func Create(w *env.Writer, run *record.Run, handoff *record.PreparedWork, beside ...func() error) error {
	run.RunID = cmp.Or(run.RunID, NewID(w.Now, run.Skill, run.Harness))
	run.CreatedAt, run.UpdatedAt, run.Privacy = w.Stamp(), w.Stamp(), cmp.Or(run.Privacy, vocab.RunPrivacyMetadataOnly)
	run.ArtifactKind, run.Phase, run.ObservationStatus = vocab.RunKindWorkflowRun, vocab.RunPhaseRuntime, vocab.RunObservationNotObserved
	if handoff != nil {
		run.ArtifactKind, run.Status = vocab.RunKindPreparedCodingDelegation, vocab.RunStatusPrepared
	}
	if run.Status = cmp.Or(run.Status, vocab.RunStatusUnknown); run.Status == vocab.RunStatusPrepared {
		run.Phase, run.ObservationStatus = vocab.RunPhasePrepared, vocab.RunObservationPreparedNotObserved
	}
	if err := codec.Scrub(run); err != nil {
		return fmt.Errorf("cannot record the run: %w", err)
	}
	handoff, err := unshared(handoff)
	if err != nil {
		return err
	}
	dir := Dir(w.Home, run.RunID)
	removeIfEmpty, err := store.MakeDir(filepath.Dir(dir))
	if err != nil {
		return err
	}
	defer removeIfEmpty()
	if err := os.Mkdir(dir, 0o700); err != nil {
		return fmt.Errorf("cannot record the run: %w", err)
	}
	// The envelope goes last: a run exists once it does, and then its required gates are known.
	if handoff != nil {
		prepared := &record.Observation{Event: vocab.JournalEventPreparedHandoffCreated, Handoff: handoff}
		stamp(w, Run(run.RunID), prepared)
		beside = append(beside, func() error { return registry.RunEvents.Append(w.Store, run.RunID, prepared) })
	}
	// Written together, the files wait for the disk once.
	failures := make([]error, len(beside))
	var writing sync.WaitGroup
	for i, write := range beside {
		writing.Go(func() { failures[i] = write() })
	}
	writing.Wait()
	if err = errors.Join(failures...); err == nil {
		err = registry.Runs.Create(w.Store, run.RunID, run)
	}
	if err != nil {
		return errors.Join(err, os.RemoveAll(dir))
	}
	if noteRecent(w.Home, run.RunID) != nil {
		_ = os.Remove(recentPath(w.Home)) // Recent lists the runs instead
	}
	return nil
}

// unshared copies a handoff, whose lists may also belong to a record that is scrubbed at the same time.
func unshared(handoff *record.PreparedWork) (own *record.PreparedWork, err error) {
	if handoff != nil {
		var data []byte
		if data, err = codec.Encode(handoff); err == nil {
			err = codec.Parse(data, &own)
		}
	}
	return own, err
}

// RuntimeDir returns the folder that holds the runs, the sessions and the ledgers beside them.
func RuntimeDir(home store.Reader) string { return filepath.Dir(registry.Runs.Dir(home)) }

// Dir returns the folder of a run whose id is known to be good.
func Dir(home store.Reader, id string) string { return filepath.Join(registry.Runs.Dir(home), id) }

// recentPath is a cache of the last few run ids, newest first.
func recentPath(home store.Reader) string {
	return filepath.Join(RuntimeDir(home), ".recent-runs.cache")
}

func noteRecent(home store.Reader, id string) error {
	unlock, err := store.Lock(recentPath(home))
	if err != nil {
		return err
	}
	defer unlock()
	cached, _ := os.ReadFile(recentPath(home))
	earlier := strings.Fields(string(cached))
	if len(earlier) < policy.CachedRuns { // a cache that was lost is whole again after one run
		earlier = slices.DeleteFunc(Recent(home, policy.CachedRuns), func(other string) bool { return other == id })
	}
	ids := append([]string{id}, earlier...)
	return store.WriteCache(recentPath(home), []byte(strings.Join(ids[:min(len(ids), policy.CachedRuns)], "\n")))
}

// Recent returns the ids of the last n runs to be created, newest first. Up to
// policy.CachedRuns, its cost does not grow with history unless its cache is gone.
func Recent(home store.Reader, n int) (ids []string) {
	seen := map[string]bool{}
	take := func(candidates []string) {
		for _, id := range candidates {
			if len(ids) < n && !seen[id] && registry.Runs.Has(home, id) {
				ids, seen[id] = append(ids, id), true
			}
		}
	}
	cached, _ := os.ReadFile(recentPath(home))
	if take(strings.Fields(string(cached))); len(ids) < n {
		all, _ := registry.Runs.Keys(home)
		slices.Reverse(all)
		take(all)
	}
	return ids
}

// Latest returns the id of the run that was created last, or "".
func Latest(home store.Reader) string { return strings.Join(Recent(home, 1), "") }

// Get returns a run with its status brought up to date from its journal, and its evidence.
func Get(r *env.Reader, id string) (*record.Run, claims.Evidence, error) {
	return get(r, id, Fingerprints(r))
}

// A Getter is Get for many runs, which reads each working tree only once.
type Getter func(id string) (*record.Run, claims.Evidence, error)

// NewGetter returns a Getter for the length of one command.
func NewGetter(r *env.Reader) Getter {
	trees := Fingerprints(r)
	return func(id string) (*record.Run, claims.Evidence, error) { return get(r, id, trees) }
}

// List returns the ids of the latest n runs, or of all when n is 0, oldest first, and how many come before them.
func List(home store.Reader, n int) (ids []string, earlier int, err error) {
	keys, err := registry.Runs.Keys(home)
	for earlier = len(keys); earlier > 0 && (n == 0 || len(ids) < n); earlier-- {
		if registry.Runs.Has(home, keys[earlier-1]) {
			ids = append(ids, keys[earlier-1])
		}
	}
	slices.Reverse(ids)
	return ids, earlier, err
}

// Remove deletes a run, its receipts and all that is kept beside it, if it still passes a test under its journal's lock.
func Remove(w *env.Writer, id string, still func() error) error {
	err := registry.RunEvents.ExtendFromRecent(w.Store, id, 1, func([]*record.Observation) ([]*record.Observation, error) {
		if err := still(); err != nil {
			return nil, err
		}
		return nil, registry.Runs.Delete(w.Store, id)
	})
	if err != nil {
		return err
	}
	return errors.Join(registry.EffectReceipts.Delete(w.Store, id), os.RemoveAll(Dir(w.Home, id)))
}

func get(r *env.Reader, id string, trees func(string) string) (*record.Run, claims.Evidence, error) {
	run, err := registry.Runs.Get(r.Home, id)
	if err != nil {
		return nil, claims.Evidence{}, err
	}
	evidence, err := read(r, Run(id), trees)
	if err != nil {
		return nil, evidence, err
	}
	if n := len(evidence.Events); n > 0 {
		run.UpdatedAt = evidence.Events[n-1].ObservedAt
	}
	if status := claims.RunStatus(evidence); status != "" {
		run.Status, run.Phase, run.ObservationStatus = status, vocab.RunPhaseRuntime, vocab.RunObservationObserved
	}
	return run, evidence, nil
}
