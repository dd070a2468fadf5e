package goal

import (
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/runtime/kit/store"
)

// FanoutLock returns the file that a command locks for as long as it works on the fanout in a folder.
func FanoutLock(dir string) string { return filepath.Join(dir, ".dispatch.lock") }

// FanoutIsHeld reports whether some process has that lock. It creates nothing.
func FanoutIsHeld(dir string) bool {
	lock := flock.New(FanoutLock(dir), flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	_ = lock.Unlock()
	return err == nil && !free
}

// isRunning reports whether `omh goal run` is at work on a goal that has no verdict yet.
func isRunning(home store.Reader, g *record.Goal) bool {
	if !hasUnlandedWork(g) || g.Work.Verdict != "" || g.Work.FanoutID == "" {
		return false
	}
	return FanoutIsHeld(filepath.Join(registry.FanoutContracts.Dir(home), g.Work.FanoutID))
}
