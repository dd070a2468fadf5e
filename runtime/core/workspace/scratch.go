package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/gofrs/flock"
)

// A scratchFolder is a private temporary folder that one omh holds at a time.
//
// The folders are numbered, and the first free one is taken. So a path comes back, which lets compilers use their
// caches, and what a killed omh has left is removed by the next.
type scratchFolder struct {
	path string
	lock *flock.Flock
}

// claimScratch takes a folder below parent, or below the system's temporary folder.
func claimScratch(parent string) (*scratchFolder, error) {
	const mostFolders = 100
	parent = cmp.Or(parent, os.TempDir())
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return nil, err
	}
	parent, err := filepath.EvalSymlinks(parent)
	if err != nil {
		return nil, err
	}
	for number := range mostFolders {
		path := filepath.Join(parent, fmt.Sprintf("omh-copy-%d-%d", max(0, os.Getuid()), number))
		if err := os.Mkdir(path, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
		folder := &scratchFolder{path: path, lock: flock.New(filepath.Join(path, "lock"))}
		if isPrivate(path) && folder.take() && removeAll(folder.contents()) == nil {
			return folder, nil
		}
		_ = folder.lock.Close()
	}
	return nil, fmt.Errorf("all %d scratch folders in %s are in use", mostFolders, parent)
}

func isPrivate(dir string) bool {
	info, err := os.Lstat(dir)
	return err == nil && info.IsDir() && (info.Mode().Perm() == 0o700 || runtime.GOOS == "windows")
}

// take locks the folder. It fails too when the last holder has just removed the file that was locked.
func (s *scratchFolder) take() bool {
	if locked, _ := s.lock.TryLock(); !locked {
		return false
	}
	held, _ := s.lock.Stat()
	named, _ := os.Stat(s.lock.Path())
	return os.SameFile(held, named)
}

// contents is the folder that the holder may fill.
func (s *scratchFolder) contents() string { return filepath.Join(s.path, "copy") }

func (s *scratchFolder) release() {
	_ = removeAll(s.contents())
	_ = os.Remove(s.lock.Path())
	_ = s.lock.Close()
	_ = os.Remove(s.path)
}

// removeAll also removes folders that a test has made read-only. It follows no link.
func removeAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}
