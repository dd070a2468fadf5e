// Package store keeps records in private JSON and JSONL files under one home. It owns
// locking, atomic and synced writes, revisions with replay, and append-only ledgers.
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

const (
	fileMode = 0o600
	dirMode  = 0o700

	// lockWait is far above any transaction, so reaching it means that a holder is stuck.
	lockWait = 30 * time.Second
)

// WriteFile replaces path with data, so that a reader or a crash sees the old
// content or the new and never a mixture. It returns once the change is on disk.
func WriteFile(path string, data []byte, perm fs.FileMode) error {
	return replace(path, data, perm, true)
}

// WriteCache is WriteFile without the wait for the disk, for what can be rebuilt.
func WriteCache(path string, data []byte) error { return replace(path, data, fileMode, false) }

func replace(path string, data []byte, perm fs.FileMode, durable bool) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, dirMode); err != nil {
		return err
	}
	tmp, err := os.CreateTemp(dir, "."+filepath.Base(path)+".*.tmp")
	if err != nil {
		return err
	}
	_, err = tmp.Write(data)
	if err == nil && perm != fileMode {
		err = tmp.Chmod(perm)
	}
	if err == nil && durable {
		err = tmp.Sync()
	}
	if err = errors.Join(err, tmp.Close()); err == nil {
		err = os.Rename(tmp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(tmp.Name())
		return fmt.Errorf("cannot write %s: %w", path, cause(err))
	}
	if durable {
		return syncDir(dir)
	}
	return nil
}

// cause drops the name of a temporary file from an error.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// syncDir makes a new directory entry durable. Windows has no such call.
func syncDir(dir string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	d, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(d.Sync(), d.Close())
}

// Lock takes the exclusive lock for path, on the sidecar ".<name>.lock" beside it.
// The operating system releases it if the process dies.
func Lock(path string) (unlock func(), err error) {
	dir, name := filepath.Split(path)
	if err := os.MkdirAll(filepath.Clean(dir), dirMode); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, "."+name+".lock"), flock.SetPermissions(fileMode))
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("another omh has held %s for %v; try again when it has ended", path, lockWait)
	} else if err != nil {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil
}
