package runs

import (
	"errors"
	"sync"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/runs/claims"
	"omh/runtime/core/workspace"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// A Target is what observations are about.
type Target struct {
	Type vocab.TargetType
	ID   string
}

// Run names a run as a target.
func Run(id string) Target { return Target{vocab.TargetTypeRun, id} }

// Session names a wrapper session as a target. It exists once runtime/wrapper_sessions/<id>/session.json does.
func Session(id string) Target { return Target{vocab.TargetTypeWrapperSession, id} }

// Pick returns the target that exactly one of --run and --session names. A session whose work has a run stands for that run.
func Pick(home store.Reader, run, session string) (Target, error) {
	switch {
	case (run == "") == (session == ""):
		return Target{}, errors.New("one target is needed; give --run or --session, not both")
	case run != "":
		return Run(run), nil
	}
	if s, err := registry.WrapperSessions.Get(home, session); err == nil && s.CurrentRunID != "" {
		return Run(s.CurrentRunID), nil
	}
	return Session(session), nil
}

func (t Target) journal() *store.Ledger[record.Observation] {
	if t.Type == vocab.TargetTypeRun {
		return registry.RunEvents
	}
	return registry.SessionObservations
}

// Check returns nil if the target exists and can take observations.
func (t Target) Check(home store.Reader) error {
	if t.Type == vocab.TargetTypeRun {
		_, err := registry.Runs.Get(home, t.ID)
		return err
	}
	sessions := registry.WrapperSessions
	if _, err := sessions.Path(home, t.ID); err != nil || sessions.Has(home, t.ID) {
		return err
	}
	return sessions.NotFound(home, t.ID)
}

// Load returns the evidence of a target that exists.
func Load(r *env.Reader, t Target) (claims.Evidence, error) {
	if err := t.Check(r.Home); err != nil {
		return claims.Evidence{}, err
	}
	return read(r, t, Fingerprints(r))
}

func read(r *env.Reader, t Target, trees func(string) string) (claims.Evidence, error) {
	e := claims.Evidence{Type: t.Type, ID: t.ID, Fingerprint: trees}
	var faults, more []*store.Fault
	e.Events, faults = t.journal().All(r.Home, t.ID)
	e.Receipts, more = registry.EffectReceipts.All(r.Home, t.ID)
	faults = append(faults, more...)
	e.Warnings = store.Messages(faults)
	return e, store.Unreadable(faults)
}

// Fingerprints returns a function that reads each working tree once, and only when asked. It gives "" for one that is gone.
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

// Status returns all that a target's evidence supports. It starts git only if some of that is bound to a tree.
func Status(r *env.Reader, t Target) (*record.DelegatedStatus, error) {
	evidence, err := Load(r, t)
	if err != nil {
		return nil, err
	}
	return claims.Status(evidence), nil
}
