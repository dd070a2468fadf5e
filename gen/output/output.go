// Package output makes the working tree agree with what the emitters returned.
// Writing and checking for drift share one comparison.
package output

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Files holds generated content by its slash-separated path in the repository.
type Files map[string][]byte

// ownedDirs hold nothing but generated files, so any other file in them is an orphan.
var ownedDirs = []string{"generated", "skills", "docs/reference"}

// A Change is one way in which the tree differs from the generated files.
type Change struct {
	Path string
	Kind string // "missing", "stale" or "orphan"
}

// Drift lists the differences between root and files, in path order.
func Drift(root string, files Files) ([]Change, error) {
	var changes []Change
	for _, name := range slices.Sorted(maps.Keys(files)) {
		switch current, err := os.ReadFile(filepath.Join(root, name)); {
		case errors.Is(err, fs.ErrNotExist):
			changes = append(changes, Change{name, "missing"})
		case err != nil:
			return nil, err
		case !bytes.Equal(current, files[name]):
			changes = append(changes, Change{name, "stale"})
		}
	}
	for _, dir := range ownedDirs {
		err := fs.WalkDir(os.DirFS(root), dir, func(name string, entry fs.DirEntry, err error) error {
			if _, generated := files[name]; err == nil && !entry.IsDir() && !generated {
				changes = append(changes, Change{name, "orphan"})
			}
			return err
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return changes, nil
}

// Apply carries out the changes, and touches no file that is already right.
func Apply(root string, files Files, changes []Change) error {
	for _, change := range changes {
		path := filepath.Join(root, change.Path)
		if change.Kind == "orphan" {
			if err := os.Remove(path); err != nil {
				return err
			}
			for dir := filepath.Dir(path); os.Remove(dir) == nil; { // only an empty folder goes
				dir = filepath.Dir(dir)
			}
			continue
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, files[change.Path], 0o644); err != nil {
			return err
		}
	}
	return nil
}
