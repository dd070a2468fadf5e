package verdict

import (
	"fmt"
	"slices"
	"time"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/runtime/core/workspace"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// evidence is all that a verdict on one working tree is made from.
type evidence struct {
	r      *env.Reader
	clock  func() time.Time
	now    *workspace.Version
	stored *record.TreeResults
	// checks is the checks file, and required its checks. Both are empty when the project declares none.
	checks   Checks
	required []check
	// given is true when required holds checks that a caller has put in their place.
	given bool

	// inputsOf remembers the fingerprint of each scope, for the present version.
	inputsOf map[string]string
}

// load reads what is on record for a tree. The caller sets the version, with [evidence.at].
func load(r *env.Reader, place workspace.Place) (*evidence, error) {
	checks, err := checksAt(place)
	if err != nil {
		return nil, err
	}
	return loadWith(r, place, checks)
}

func loadWith(r *env.Reader, place workspace.Place, checks Checks) (*evidence, error) {
	stored, err := registry.VerificationResults.GetOrDefault(r.Home, place.Key())
	if err != nil {
		return nil, err
	}
	e := &evidence{r: r, clock: r.Clock(), stored: stored, checks: checks, required: checks.placed(place)}
	return e.at(&workspace.Version{Place: place}), nil
}

// loadNow is load for the tree around dir as it is now.
func loadNow(r *env.Reader, dir string) (*evidence, error) {
	now, err := workspace.Read(r, r.Abs(dir))
	if err != nil {
		return nil, err
	}
	e, err := load(r, now.Place)
	if err != nil {
		return nil, err
	}
	return e.at(now), nil
}

// at sets the version that is judged.
func (e *evidence) at(now *workspace.Version) *evidence {
	e.now, e.inputsOf = now, map[string]string{}
	return e
}

// scopeOf returns the files on which a result depends.
func (e *evidence) scopeOf(r record.CommandResult) scope {
	var scopes []scope
	for _, c := range e.required {
		if c.isRunOf(r) && len(r.CommandIDs) == 1 {
			scopes = append(scopes, c.scope)
		}
	}
	if len(scopes) == 1 {
		return scopes[0]
	}
	return newScope(e.now.Rel(e.checks.Dir), nil, e.checks.ignore)
}

// inputs returns the present fingerprint of a scope.
func (e *evidence) inputs(s scope) string {
	key := fmt.Sprintf("%q", s)
	fingerprint, known := e.inputsOf[key]
	if !known {
		fingerprint = s.fingerprint(e.now)
		e.inputsOf[key] = fingerprint
	}
	return fingerprint
}

// history returns the stored results. One whose own files are as they were speaks for the present version.
func (e *evidence) history() (history []record.CommandResult) {
	for _, r := range e.stored.Results {
		if r.Inputs != "" && r.Fingerprint != e.now.Fingerprint && r.Inputs == e.inputs(e.scopeOf(r)) {
			r.Fingerprint = e.now.Fingerprint
		}
		history = append(history, r)
	}
	return settle(history)
}

// settle drops the results that a later one has replaced.
func settle(results []record.CommandResult) (history []record.CommandResult) {
	for _, r := range results {
		history = add(history, r)
	}
	return history
}

// current returns the results that speak for the present version.
func (e *evidence) current() []record.CommandResult { return onTree(e.history(), e.now.Fingerprint) }

// update changes what is on record for the tree. With a nil writer it changes only this evidence.
func (e *evidence) update(w *env.Writer, change func(*record.TreeResults) error) error {
	if w == nil {
		return change(e.stored)
	}
	if err := e.now.Keep(w); err != nil {
		return err
	}
	apply := func(stored *record.TreeResults, _ bool) error { return change(stored) }
	stored, _, err := registry.VerificationResults.Upsert(w.Store, e.now.Key(), store.Guard{}, apply)
	if err == nil {
		e.stored = stored
	}
	return err
}

// addResults records results, and leaves them as they were stored.
func (e *evidence) addResults(w *env.Writer, results ...*record.CommandResult) error {
	return e.update(w, func(stored *record.TreeResults) error {
		for _, result := range results {
			if err := codec.Scrub(result); err != nil {
				return err
			}
			stored.Results = trim(add(stored.Results, *result), policy.KeptResults)
		}
		return nil
	})
}

// addComparisons records comparisons. Only the latest of a check on each version, with the same files put back, stays.
func (e *evidence) addComparisons(w *env.Writer, comparisons ...record.Comparison) error {
	return e.update(w, func(stored *record.TreeResults) error {
		for _, latest := range comparisons {
			kept := slices.DeleteFunc(stored.Comparisons, func(old record.Comparison) bool {
				return old.CommandID == latest.CommandID && old.Fingerprint == latest.Fingerprint &&
					slices.Equal(old.Restored, latest.Restored)
			})
			stored.Comparisons = newest(append(kept, latest), policy.KeptComparisons)
		}
		return nil
	})
}

// newest returns the end of a list.
func newest[T any](list []T, count int) []T { return list[max(0, len(list)-count):] }
