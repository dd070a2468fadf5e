package store

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// A Replacement changes a file in one rename, so that a reader or a crash sees the old content
// or the new, and never a mixture. It is the one way in which omh replaces a file.
type Replacement struct {
	Path string
	// Mode is given to the new file. Zero keeps the mode that the temporary file was created with.
	Mode fs.FileMode
	// Durable waits until the change is on disk.
	Durable bool
	// CreateTemp makes the temporary file. By default it is a private file beside Path.
	CreateTemp func(path string) (*os.File, error)
	// BeforeRename may still change the closed temporary file. An error from it leaves Path as it was.
	BeforeRename func(temp string) error
}

// Write carries out the replacement, and makes the folders that it needs. If it fails, it leaves nothing behind.
func (r Replacement) Write(content io.WriterTo) error {
	dir := filepath.Dir(r.Path)
	made, err := makeDirs(dir)
	if err != nil {
		return cannotWrite(r.Path, err)
	}
	if err := r.writeAndRename(content); err != nil {
		removeEmpty(made)
		return err
	}
	if r.Durable {
		return syncDir(dir)
	}
	return nil
}

func (r Replacement) writeAndRename(content io.WriterTo) (err error) {
	create := r.CreateTemp
	if create == nil {
		create = uniqueTemp
	}
	temp, err := create(r.Path)
	if err != nil {
		return cannotWrite(r.Path, err)
	}
	defer func() {
		if err != nil {
			_ = os.Remove(temp.Name())
		}
	}()
	if err := errors.Join(r.fill(temp, content), temp.Close()); err != nil {
		return cannotWrite(r.Path, err)
	}
	if r.BeforeRename != nil {
		if err := r.BeforeRename(temp.Name()); err != nil {
			return err
		}
	}
	if err := os.Rename(temp.Name(), r.Path); err != nil {
		return cannotWrite(r.Path, err)
	}
	return nil
}

func (r Replacement) fill(temp *os.File, content io.WriterTo) error {
	if _, err := content.WriteTo(temp); err != nil {
		return err
	}
	if r.Mode != 0 {
		if err := temp.Chmod(r.Mode); err != nil {
			return err
		}
	}
	if r.Durable {
		return temp.Sync()
	}
	return nil
}

func uniqueTemp(path string) (*os.File, error) {
	return os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*.tmp")
}

// lockedTemp is for the holder of a path's lock. Its name is always the same, so the next write
// removes what a killed writer left.
func lockedTemp(path string) (*os.File, error) {
	name := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".tmp")
	_ = os.Remove(name)
	return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, fileMode)
}
