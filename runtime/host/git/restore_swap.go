package git

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"omh/runtime/kit/disk"
)

// The two folders of a swap: the files to put into the working tree, and those taken out of it.
const incoming, outgoing = "in", "out"

// A swap changes the files of a working tree by renaming only, and can undo all that it did. Its folder lies
// inside the tree, since a rename cannot cross file systems. If omh is killed, that folder keeps every file.
type swap struct {
	root, dir string
	undos     []func() error
	touched   map[string]bool
}

func newSwap(root string) (*swap, error) {
	dir, err := os.MkdirTemp(root, ".omh-way-back-")
	return &swap{root: root, dir: dir, touched: map[string]bool{}}, err
}

// path returns a place in the swap's folder.
func (s *swap) path(parts ...string) string { return filepath.Join(s.dir, filepath.Join(parts...)) }

// owns reports whether a path of the working tree lies in the swap's folder.
func (s *swap) owns(path string) bool { return strings.HasPrefix(path, filepath.Base(s.dir)+"/") }

func (s *swap) changed() int { return len(s.touched) }

func (s *swap) takeOut(path string) error {
	if err := os.MkdirAll(filepath.Dir(s.path(outgoing, path)), 0o700); err != nil {
		return err
	}
	return s.rename(path, filepath.Join(s.root, path), s.path(outgoing, path))
}

func (s *swap) putIn(path string) error {
	target := filepath.Join(s.root, path)
	if err := s.makeFolder(filepath.Dir(target)); err != nil {
		return err
	}
	return s.rename(path, s.path(incoming, path), target)
}

func (s *swap) makeFolder(dir string) error {
	if disk.Taken(dir) {
		return nil
	}
	if err := s.makeFolder(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	s.undos = append(s.undos, func() error { return os.Remove(dir) })
	return nil
}

func (s *swap) rename(path, from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return fmt.Errorf("%s cannot be replaced: %w", path, errors.Unwrap(err))
	}
	s.touched[path] = true
	s.undos = append(s.undos, func() error { return os.Rename(to, from) })
	return nil
}

// undo puts every file back. If it cannot, the swap's folder stays.
func (s *swap) undo() error {
	for _, undo := range slices.Backward(s.undos) {
		if err := undo(); err != nil {
			return fmt.Errorf("some files could not be put back, and are in %s: %w", s.path(outgoing), err)
		}
	}
	return os.RemoveAll(s.dir)
}

// finish removes the swap's folder, and the folders that it has emptied.
func (s *swap) finish() {
	_ = os.RemoveAll(s.dir) // what it holds is in the stash
	for path := range s.touched {
		if inTheWay(s.root, path) == "" {
			removeEmptyFolders(s.root, path)
		}
	}
}

// filesBelow returns the files and links at or below a path, from root and with forward slashes.
func filesBelow(root, path string) (files []string, err error) {
	err = filepath.WalkDir(filepath.Join(root, path), func(found string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, filepath.ToSlash(found[len(root)+1:]))
		}
		return err
	})
	return files, err
}

func longAgo() time.Time { return time.Unix(1, 0) }
