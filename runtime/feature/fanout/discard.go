package fanout

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"

	"omh/runtime/kit/disk"
	"omh/runtime/kit/proc"
	"omh/runtime/kit/store"
)

// Deleting a working tree takes as long as writing it, and one that is half deleted looks like unsaved work.
// So a tree is first moved into the staging folder, in one step. At the end of a command that folder is deleted.

// SweeperWord is the only argument of an omh that deletes large staging folders, while nobody waits for it.
const SweeperWord = "__sweep"

// sweptPrefix starts the name of a staging folder that is left to the sweeper. It lies beside the fanouts.
const sweptPrefix = ".discarded-"

// stagingDir holds what is not ready to be seen, and what is no longer needed.
func (f *fanout) stagingDir() string { return filepath.Join(f.dir, ".staging") }

// discard moves a working tree into the staging folder, if it is there.
func (f *fanout) discard(path string) error {
	if !disk.Taken(path) {
		return nil
	}
	moved := filepath.Join(f.stagingDir(), rand.Text())
	if os.MkdirAll(f.stagingDir(), 0o700) != nil || os.Rename(path, moved) != nil {
		return os.RemoveAll(path) // The disk may be too full even for a folder.
	}
	return os.RemoveAll(filepath.Join(moved, ".git"))
}

// emptyStaging deletes the staging folder. The caller holds the fanout.
func (f *fanout) emptyStaging() {
	const quicklyDeleted = 1000
	staging, fanouts := f.stagingDir(), filepath.Dir(f.dir)
	if holdsMoreThan(staging, quicklyDeleted) && hideFromGit(staging) == nil {
		swept := filepath.Join(fanouts, sweptPrefix+rand.Text())
		if os.Rename(staging, swept) == nil {
			if proc.InBackground(fanouts, SweeperWord) == nil {
				return
			}
			staging = swept
		}
	}
	_ = os.RemoveAll(staging) // The next command tries again.
}

// Sweep is the sweeper. It runs in the folder of the fanouts, and also deletes what an earlier one left there.
func Sweep() {
	entries, _ := os.ReadDir(".") // Nobody is left to tell of an error.
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), sweptPrefix) {
			_ = os.RemoveAll(entry.Name())
		}
	}
}

// hideFromGit keeps a folder out of the status of a checkout around it. The omh home may lie in the user's.
func hideFromGit(dir string) error {
	const everything = "*\n"
	rule := filepath.Join(dir, ".gitignore")
	if text, _ := disk.Head(rule, int64(len(everything))); string(text) == everything {
		return nil
	}
	return store.WriteCache(rule, []byte(everything))
}
