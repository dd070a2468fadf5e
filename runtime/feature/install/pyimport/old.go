// Package pyimport reads a home that the Python oh-my-hermes made, and imports its goals,
// its approved memory and its settings. It never changes that home.
package pyimport

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/runtime/core/bundle"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// AsideSuffix ends the name of a folder that holds what the Python oh-my-hermes left.
const AsideSuffix = "-python"

// An Old is what can be carried over from one old home, and what cannot.
type Old struct {
	// Left describes each thing that will not be imported.
	Left []string

	home, aside string // where the old home was, and where it goes
	dir         string // the one of those that holds it now

	goals    []*record.Goal
	memories map[string][]oldMemory // by the root of the project that gets them
	unplaced []oldMemory            // global, or scoped to a run, thread, target or user
	waiting  []string
	settings oldSettings
	chains   *record.ChainOverrides
	rules    string
}

// Read surveys the old home that is, or was, in the place of r's home. It returns nil if there
// is none. Once one has been imported, only its memory of further projects is read.
func Read(r *env.Reader) (*Old, error) {
	old := &Old{home: r.Home.Root, memories: map[string][]oldMemory{}}
	done, err := registry.Migration.Get(r.Home, "")
	switch {
	case bundle.IsPythonHome(old.home):
		old.dir = old.home
		old.aside = disk.Unused(old.home+AsideSuffix, "")
		done = nil
	case err == nil:
		old.dir, old.aside = done.OldHome, done.OldHome
	case errors.Is(err, store.ErrNotFound):
		old.dir, old.aside = old.home+AsideSuffix, old.home+AsideSuffix
	default:
		return nil, fmt.Errorf("%w; delete that file", err)
	}
	if !bundle.IsPythonHome(old.dir) {
		return nil, nil
	}
	ofProject, rest := old.readMemories()
	wanted := slices.Sorted(maps.Keys(ofProject))
	if done != nil {
		old.Left = nil
		imported := func(ref string) bool { return !slices.Contains(done.WaitingProjects, codec.Digest(ref)) }
		wanted = slices.DeleteFunc(wanted, imported)
	} else {
		old.unplaced = rest
		old.readGoals()
		old.readSettings()
		old.noteOthers(".")
	}
	old.place(r, ofProject, wanted)
	return old, nil
}

// Move returns where the old home lies and where it is to go. They are equal once it has gone there.
func (old *Old) Move() (from, to string) { return old.dir, old.aside }

func (old *Old) leave(format string, args ...any) {
	old.Left = append(old.Left, fmt.Sprintf(format, args...))
}

// noteOthers names what else lies in a folder of the old home.
func (old *Old) noteOthers(folder string) {
	entries, _ := os.ReadDir(filepath.Join(old.dir, folder))
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		inside, _ := os.ReadDir(filepath.Join(old.dir, name))
		switch known := slices.Contains(policy.OldHomeAccountedFor, name); {
		case known && folder == "." && name != "goals":
			old.noteOthers(name)
		case known || strings.HasPrefix(entry.Name(), "."):
		case name == "skills":
			old.leave("the old skills, with any that you edited or added")
		case !entry.IsDir():
			old.leave("%s", name)
		case len(inside) > 0:
			old.leave("%s (%d inside)", name, len(inside))
		}
	}
}

// Imports describes each thing that Import would bring.
func (old *Old) Imports() (things []string) {
	if len(old.goals) > 0 {
		things = append(things, fmt.Sprintf("%d goal(s)", len(old.goals)))
	}
	for _, root := range slices.Sorted(maps.Keys(old.memories)) {
		things = append(things, fmt.Sprintf("%d approved memory record(s) for %s", len(old.memories[root]), root))
	}
	if len(old.unplaced) > 0 {
		things = append(things, fmt.Sprintf("%d approved memory record(s) of no one project", len(old.unplaced)))
	}
	if old.hasChains() {
		things = append(things, "your model chains")
	}
	if old.rules != "" {
		things = append(things, "your tool-call rules")
	}
	return things
}

// Import stores all but the choices. It can be repeated: what is there already stays as it is.
func (old *Old) Import(w *env.Writer) error {
	if err := old.importSettings(w); err != nil {
		return err
	}
	if err := old.importGoals(w); err != nil {
		return err
	}
	return old.importMemories(w)
}

// Finish notes that the old home has been imported, and its choices taken.
func (old *Old) Finish(w *env.Writer) error {
	_, _, err := registry.Migration.Upsert(w.Store, "", store.Guard{}, func(m *record.Migration, _ bool) error {
		m.OldHome, m.WaitingProjects = old.aside, old.waiting
		return nil
	})
	return err
}

// Waiting counts the projects whose approved memory is still only in an old home, and says where that is.
func Waiting(home store.Reader) (projects int, oldHome string) {
	if done, err := registry.Migration.Get(home, ""); err == nil && bundle.IsPythonHome(done.OldHome) {
		return len(done.WaitingProjects), done.OldHome
	}
	return 0, ""
}

// read takes the keys that we know from one of the old program's files, and passes over the rest.
func read(path string, into any) error {
	text, err := readText(path)
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(text), into)
}

func readText(path string) (string, error) {
	data, err := disk.Head(path, policy.MigrationFileBytes+1)
	if err != nil {
		return "", err
	}
	if len(data) > policy.MigrationFileBytes {
		return "", fmt.Errorf("it is larger than %d MiB", policy.MigrationFileBytes>>20)
	}
	return codec.Text(data)
}

// filesIn matches a pattern below a folder whose own name may hold pattern characters.
func filesIn(dir, pattern string) []string {
	names, _ := fs.Glob(os.DirFS(dir), pattern) // the patterns are well formed
	for i, name := range names {
		names[i] = filepath.Join(dir, name)
	}
	return names
}
