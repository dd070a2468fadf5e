package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"
)

// lockWait is far above any transaction, so reaching it means that a holder is stuck.
const lockWait = 30 * time.Second

// Lock takes the exclusive lock for path, on the sidecar ".<name>.lock" beside it. The operating
// system releases it if the process dies. Unlocking removes the sidecar and the empty folders
// that were made for it, so a transaction that writes nothing leaves nothing.
func Lock(path string) (unlock func(), err error) { return lock(path, true) }

// LockAndKeep is Lock for a sidecar that must stay: another program locks it too, or it marks a folder as ours.
func LockAndKeep(path string) (unlock func(), err error) { return lock(path, false) }

func lock(path string, tidy bool) (unlock func(), err error) {
	dir := filepath.Dir(path)
	sidecar := flock.New(filepath.Join(dir, "."+filepath.Base(path)+".lock"), flock.SetPermissions(fileMode))
	made, err := acquire(sidecar)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, fmt.Errorf("%w %s: another omh has held it for %v; try again when that has ended",
			ErrCannotWrite, path, lockWait)
	case err != nil:
		removeEmpty(made)
		return nil, cannotWrite(path, err)
	case !tidy:
		return func() { _ = sidecar.Unlock() }, nil
	}
	return func() {
		discard(sidecar)
		removeEmpty(made)
	}, nil
}

// acquire tries again when the holder before it removed the sidecar, or its folder, meanwhile.
func acquire(sidecar *flock.Flock) (made []string, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	for vanished := 0; ; {
		dirs, err := makeDirs(filepath.Dir(sidecar.Path()))
		if len(dirs) > len(made) {
			made = dirs
		}
		if err == nil {
			_, err = sidecar.TryLockContext(ctx, time.Millisecond)
		}
		switch {
		case err == nil && isCurrent(sidecar):
			return made, nil
		case err == nil:
			_ = sidecar.Unlock()
		case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrExist) || vanished == maxVanished:
			return made, err
		default:
			vanished++
		}
	}
}

// maxVanished tells a folder that others keep removing from one that cannot be made.
const maxVanished = 100

// isCurrent reports whether the file that is locked is still the one at its path.
func isCurrent(sidecar *flock.Flock) bool {
	held, err := sidecar.Stat()
	if err != nil {
		return false
	}
	named, err := os.Stat(sidecar.Path())
	return err == nil && os.SameFile(held, named)
}

// discard removes a sidecar while no other process can come to hold it. Windows sees to that
// itself, since it refuses to remove a file that is open.
func discard(sidecar *flock.Flock) {
	if runtime.GOOS == "windows" {
		_ = sidecar.Unlock()
		_ = os.Remove(sidecar.Path())
		return
	}
	if isCurrent(sidecar) {
		_ = os.Remove(sidecar.Path())
	}
	_ = sidecar.Unlock()
}
