// Package store keeps records in private JSON and JSONL files under one home. It owns
// locking, atomic and synced writes, revisions with replay, and append-only ledgers.
package store

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"omh/runtime/kit/disk"
)

const (
	fileMode = 0o600
	dirMode  = 0o700
)

// WriteFile replaces path with data in one step. It returns once the change is on disk.
func WriteFile(path string, data []byte, mode fs.FileMode) error {
	return Replacement{Path: path, Mode: mode, Durable: true}.Write(bytes.NewReader(data))
}

// WriteCache is WriteFile without the wait for the disk, for what can be rebuilt.
func WriteCache(path string, data []byte) error {
	return Replacement{Path: path}.Write(bytes.NewReader(data))
}

func cannotWrite(path string, err error) error {
	return fmt.Errorf("%w %s: %w; check the folder's permissions and free space", ErrCannotWrite, path, cause(err))
}

// Remove removes a file or an empty folder, which need not be there.
func Remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// MakeDir makes a folder and those above it. Calling undo removes those of them that are still empty.
func MakeDir(dir string) (undo func(), err error) {
	made, err := makeDirs(dir)
	if err != nil {
		return nil, cannotWrite(dir, err)
	}
	return func() { removeEmpty(made) }, nil
}

// makeDirs makes a folder, and returns those that were missing, the deepest first.
func makeDirs(dir string) (made []string, err error) {
	for at := dir; at != filepath.Dir(at) && missing(at); at = filepath.Dir(at) {
		made = append(made, at)
	}
	err = os.MkdirAll(dir, dirMode)
	if err != nil {
		removeEmpty(made)
	}
	return made, err
}

func missing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// removeEmpty takes back the folders that nothing was written to.
func removeEmpty(dirs []string) {
	for _, dir := range dirs {
		_ = os.Remove(dir)
	}
}

// Sweep removes what killed writers of a locked file left beside it.
func Sweep(path string) {
	dir, name := filepath.Split(path)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), "."+name+".") || filepath.Ext(entry.Name()) != ".tmp" {
			continue
		}
		if unlock, err := Lock(path); err == nil { // a living writer has renamed its file by now
			_ = os.Remove(filepath.Join(dir, entry.Name()))
			unlock()
		}
	}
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
	d, err := disk.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(d.Sync(), d.Close())
}
