package fanout

import (
	"crypto/rand"
	"os"
	"path/filepath"

	"omh/runtime/kit/disk"
	"omh/runtime/kit/proc"
	"omh/runtime/kit/store"
)

// Deleting a working tree takes as long as writing it, and one that is half deleted looks like unsaved work.
// So a tree is first moved into the staging folder, in one step. At the end of a command that folder is deleted.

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

// emptyStaging deletes the staging folder. Nobody waits for a large one to go. The caller holds the fanout.
func (f *fanout) emptyStaging() {
	const quicklyDeleted = 1000
	if !holdsMoreThan(f.stagingDir(), quicklyDeleted) || f.sweepStaging() != nil {
		_ = os.RemoveAll(f.stagingDir()) // The next command tries again.
	}
}

// sweepStaging moves the staging folder out of the fanout's, and leaves it to another process.
func (f *fanout) sweepStaging() error {
	discarded := filepath.Join(f.dir, "..", "..", "discarded")
	if err := hideFromGit(discarded); err != nil {
		return err
	}
	scratch, err := proc.ClaimScratch(discarded)
	if err != nil {
		return err
	}
	defer scratch.ReleaseInBackground()
	return os.Rename(f.stagingDir(), filepath.Join(scratch.Dir, "staging"))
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
