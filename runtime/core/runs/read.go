package runs

import (
	"errors"
	"sync"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/runs/claims"
	"omh/runtime/core/settings"
	"omh/runtime/core/workspace"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// Get returns a run with its status brought up to date from its journal, and its evidence.
func Get(r *env.Reader, id string) (*record.Run, claims.Evidence, error) { return NewGetter(r)(id) }

// A Getter is Get for many runs, which reads each working tree only once.
type Getter func(id string) (*record.Run, claims.Evidence, error)

// NewGetter returns a Getter for the length of one command.
func NewGetter(r *env.Reader) Getter {
	fingerprints := Fingerprints(r)
	var operatingModel string
	if chosen, err := settings.Load(r.Home); err == nil { // settings that cannot be read must not hide a run
		operatingModel = chosen.OperatingModelID
	}
	return func(id string) (*record.Run, claims.Evidence, error) {
		run, err := registry.Runs.Get(r.Home, id)
		if err != nil {
			return nil, claims.Evidence{}, err
		}
		e := claims.Evidence{
			RunID:          id,
			Harness:        run.Harness,
			OperatingModel: operatingModel,
			Fingerprint:    fingerprints,
			InWorkspace:    inWorkspace(r.Home, run),
		}
		faults := registry.RunEvents.Scan(r.Home, id, e.Add)
		e.Warnings = store.Messages(faults)
		if err := store.Unreadable(faults); err != nil {
			return nil, e, err
		}
		if last := e.Last(); last != nil {
			run.UpdatedAt = last.ObservedAt
		}
		if status := claims.RunStatus(e); status != "" {
			run.Status = status
			run.Phase = vocab.RunPhaseRuntime
			run.ObservationStatus = vocab.RunObservationObserved
		}
		return run, e, nil
	}
}

// Load returns a run's evidence.
func Load(r *env.Reader, id string) (claims.Evidence, error) {
	_, e, err := Get(r, id)
	return e, err
}

// Status returns all that a run's evidence supports. It starts git only if some of that is about a working tree.
func Status(r *env.Reader, id string) (*record.DelegatedStatus, error) {
	e, err := Load(r, id)
	if err != nil {
		return nil, err
	}
	return claims.Status(e), nil
}

// Fingerprints returns a function that reads each working tree once, and only when asked. It gives ""
// for one that is gone.
func Fingerprints(r *env.Reader) func(root string) string {
	var known sync.Map
	return func(root string) string {
		once, _ := known.LoadOrStore(root, sync.OnceValue(func() string { return fingerprint(r, root) }))
		return once.(func() string)()
	}
}

func fingerprint(r *env.Reader, root string) string {
	// A removed worktree must not be mistaken for the repository around it.
	if place, err := workspace.Locate(root); err == nil && place.Root == root {
		if now, err := place.Read(r); err == nil {
			return now.Fingerprint
		}
	}
	return ""
}

// OfSession returns the evidence of a chat session's run. A session that has no run yet has none.
func OfSession(r *env.Reader, session string) (claims.Evidence, error) {
	id, err := Resolve(r.Home, "", session)
	if errors.Is(err, ErrNoRun) {
		return claims.Evidence{}, nil
	} else if err != nil {
		return claims.Evidence{}, err
	}
	return Load(r, id)
}
