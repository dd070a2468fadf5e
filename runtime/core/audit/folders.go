// Package audit reads the stores as a whole: show, validate, export and the lists of the
// ledgers. It finds files through the generated registry, so a new store needs no code here.
package audit

import (
	"path"
	"slices"
	"strings"

	"omh/generated/registry"
	"omh/runtime/core/runs"
	"omh/runtime/kit/store"
)

// folder returns the start that the patterns of every file in the folder of a run or a session
// share.
func folder(main store.Layout) string { return path.Dir(main.Pattern) + "/" }

// Beside returns the stores that keep a file in the folder of a run or a session, given its main file.
func Beside(main store.Layout) (families []store.Family) {
	for _, family := range registry.All {
		if strings.HasPrefix(family.Where().Pattern, folder(main)) {
			families = append(families, family)
		}
	}
	return families
}

// shared returns the families that belong to no one run or session.
func shared() []store.Family {
	owned := slices.Concat(Beside(registry.Runs.Layout), Beside(registry.WrapperSessions.Layout))
	isOwned := func(family store.Family) bool { return slices.Contains(owned, family) }
	return slices.DeleteFunc(slices.Clone(registry.All), isOwned)
}

// last returns the last n values, or all when n is 0.
func last[T any](values []T, n int) []T {
	if n == 0 {
		return values
	}
	return values[max(0, len(values)-n):]
}

// Exists returns nil if no run is named, or if the named one is there, readable or not.
func Exists(home store.Reader, run string) error {
	if run == "" || registry.Runs.Has(home, run) {
		return nil
	}
	return registry.Runs.NotFound(home, run)
}

// Select returns the named run, or else the latest runs as runs.List does.
func Select(home store.Reader, run string, limit int) (ids []string, earlier int, err error) {
	if run == "" {
		return runs.List(home, limit)
	}
	return []string{run}, 0, Exists(home, run)
}
