// Package upgrade brings a home that an earlier release made to the present layout: which files there
// are, and where. A change inside one kind of file needs no step here, only a migration in the spec.
package upgrade

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"syscall"

	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// marker exists once every step has been applied. Raise its number in a release that adds a step.
const marker = "cache/layout-2.cache"

// A Step moves one area's files to the present layout.
type Step struct {
	// Folder is where the old files would be, below the home. Without it the step has nothing to do.
	Folder string
	// Apply must be safe to repeat, also after it was killed: it writes the new files first and removes
	// the old ones last. It leaves alone what it cannot decode, so that one damaged file stops nothing.
	Apply func(*env.Writer) error
}

// Done reports, with one stat, whether a home is known to have the present layout.
func Done(home store.Reader) bool { return disk.Exists(markerPath(home)) }

func markerPath(home store.Reader) string {
	return filepath.Join(home.Root, filepath.FromSlash(marker))
}

// Apply runs the steps in order. Other processes wait for it. A home that has none of the steps' folders
// is left as it is: it may not exist yet, or be a mistyped path.
func Apply(r env.Reader, steps []Step) error {
	steps = slices.DeleteFunc(slices.Clone(steps), func(step Step) bool {
		return !disk.IsDir(filepath.Join(r.Home.Root, step.Folder))
	})
	if len(steps) == 0 {
		return nil
	}
	// A home that is read-only or full cannot be locked. The steps still succeed there if they have nothing to move.
	unlock, err := store.Lock(markerPath(r.Home))
	if err == nil {
		defer unlock()
	} else if _, unwritable := errors.AsType[syscall.Errno](err); !unwritable {
		return err
	}
	if Done(r.Home) {
		return nil
	}
	w := &env.Writer{Reader: r, Store: store.Writer{Reader: r.Home}}
	for _, step := range steps {
		if err := step.Apply(w); err != nil {
			return fmt.Errorf("%s was made by an earlier omh, and cannot be brought up to date: %w", r.Home.Root, err)
		}
	}
	_ = store.WriteFile(markerPath(r.Home), nil, 0o600) // without it, the next command only looks again
	return nil
}
