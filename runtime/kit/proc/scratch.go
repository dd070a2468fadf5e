package proc

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// scratchFolders is how many scratch folders one user can hold at once in one place.
const scratchFolders = 100

// A Scratch is a private temporary folder that one omh holds at a time. If omh is killed, its guard removes the folder.
// If the guard dies too, the next omh to claim one does.
//
// The folders are numbered, and the first free one is taken. So a path comes back, which lets compilers use their
// caches.
type Scratch struct {
	// Dir is empty at first, and the holder may fill it.
	Dir string

	// folder holds Dir and the lock.
	folder string
	lock   *flock.Flock
}

// ClaimScratch takes a folder below parent, or below the system's temporary folder. The caller must release it.
func ClaimScratch(parent string) (*Scratch, error) {
	parent, err := filepath.Abs(cmp.Or(parent, os.TempDir()))
	if err == nil {
		err = os.MkdirAll(parent, 0o700)
	}
	if err == nil {
		parent, err = filepath.EvalSymlinks(parent)
	}
	if err == nil && guardsAttached {
		err = tellGuard(fmt.Sprintf(sweepFormat, parent))
	}
	if err != nil {
		return nil, err
	}
	sweep(parent)
	for number := range scratchFolders {
		s := scratchAt(parent, number)
		if err := os.Mkdir(s.folder, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
		if !s.take() {
			_ = os.Remove(s.folder) // It goes only if it is empty, as when a full disk has no room for the lock.
			continue
		}
		if removeAll(s.Dir) != nil {
			_ = s.lock.Close()
			continue
		}
		if err := os.Mkdir(s.Dir, 0o700); err != nil {
			s.Release()
			return nil, err
		}
		return s, nil
	}
	return nil, fmt.Errorf("none of the %d scratch folders in %s can be locked", scratchFolders, parent)
}

func scratchAt(parent string, number int) *Scratch {
	folder := filepath.Join(parent, fmt.Sprintf("omh-scratch-%d-%d", max(0, os.Getuid()), number))
	return &Scratch{Dir: filepath.Join(folder, "files"), folder: folder, lock: flock.New(filepath.Join(folder, "lock"))}
}

// sweep removes the folders below parent that nobody holds.
func sweep(parent string) {
	for number := range scratchFolders {
		if s := scratchAt(parent, number); s.take() {
			s.Release()
		}
	}
}

// take locks the folder. It fails too when the last holder has just removed the file that was locked.
func (s *Scratch) take() bool {
	if info, err := os.Lstat(s.folder); err != nil || !info.IsDir() || !isPrivate(info) {
		return false
	}
	if locked, _ := s.lock.TryLock(); locked {
		held, _ := s.lock.Stat()
		if named, _ := os.Stat(s.lock.Path()); os.SameFile(held, named) {
			return true
		}
	}
	_ = s.lock.Close()
	return false
}

// Release removes the folder.
func (s *Scratch) Release() {
	_ = removeAll(s.Dir)
	_ = os.Remove(s.lock.Path())
	_ = s.lock.Close()
	_ = os.Remove(s.folder)
}

// ReleaseInBackground leaves the removal to another process, for a folder that holds many files.
func (s *Scratch) ReleaseInBackground() {
	_ = s.lock.Close()
	if parent := filepath.Dir(s.folder); InBackground(parent, guardWord, parent) != nil {
		sweep(parent)
	}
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
