package store

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// A Trail remembers how to take back one command's writes, so that a disk that fills between
// two files does not leave the first. A write is taken back only while nobody has built on it.
type Trail struct {
	mutex sync.Mutex
	steps []step
}

type step struct {
	path string
	undo func() error
}

var errBuiltOn = errors.New("it has changed since")

// Lasting returns a writer whose writes stay even if the command fails.
func (w Writer) Lasting() Writer { return Writer{Reader: w.Reader} }

func (w Writer) remember(path string, undo func() error) {
	if t := w.Trail; t != nil {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		t.steps = append(t.steps, step{path, undo})
	}
}

// TakeBack undoes the trail's writes, the latest first, and reports whether all of them are gone.
// It stops at one that must stay, since that may rest on those before it.
func (w Writer) TakeBack() bool {
	if w.Trail == nil {
		return false
	}
	for _, s := range slices.Backward(w.Trail.steps) {
		unlock, err := Lock(s.path)
		if err != nil {
			return false
		}
		err = s.undo()
		unlock()
		if err != nil {
			return false
		}
		w.removeEmptyFolders(filepath.Dir(s.path))
	}
	return true
}

// removeEmptyFolders removes dir and the folders above it, inside the home, until one is not empty.
func (w Writer) removeEmptyFolders(dir string) {
	for strings.HasPrefix(dir, w.Root+string(filepath.Separator)) {
		if err := os.Remove(dir); err != nil {
			return
		}
		dir = filepath.Dir(dir)
	}
}

// WriteFile is the function of that name, for a file that stands or falls with the command's records.
func (w Writer) WriteFile(path string, data []byte, mode fs.FileMode) error {
	return w.replace(Replacement{Path: path, Mode: mode, Durable: true}, data)
}

// replace writes a file, and remembers how to put back what was there.
func (w Writer) replace(file Replacement, data []byte) error {
	var before []byte
	var readErr error
	if w.Trail != nil {
		before, readErr = os.ReadFile(file.Path)
	}
	if err := file.Write(bytes.NewReader(data)); err != nil {
		return err
	}
	w.remember(file.Path, func() error {
		wasNew := errors.Is(readErr, fs.ErrNotExist)
		current, _ := os.ReadFile(file.Path)
		switch {
		case wasNew && missing(file.Path):
			return nil
		case !bytes.Equal(current, data):
			return errBuiltOn
		case wasNew:
			return os.Remove(file.Path)
		case readErr != nil:
			return readErr
		}
		return file.Write(bytes.NewReader(before))
	})
	return nil
}

// appended remembers that a ledger grew from one size to another.
func (w Writer) appended(path string, from, to int64) {
	w.remember(path, func() error {
		switch info, err := os.Stat(path); {
		case from == 0 && missing(path):
			return nil
		case err != nil || info.Size() != to:
			return errBuiltOn
		case from == 0:
			return os.Remove(path)
		}
		return os.Truncate(path, from)
	})
}
