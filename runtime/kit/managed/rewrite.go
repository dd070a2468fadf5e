package managed

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
)

const maxLinks = 40

// errNoTwin means that a new file cannot be all that an existing one is.
var errNoTwin = errors.New("a new file cannot stand in for it")

// rewrite changes a file's content and nothing else about it: its mode, owner, access list,
// extended attributes and other names stay. It calls ready just before the change, and gives
// up if that fails.
func rewrite(path string, data []byte, ready func() error) error {
	// A file that is mounted on its own, as in a container, cannot be renamed over.
	err := replaceByTwin(path, data, ready)
	if errors.Is(err, errNoTwin) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EBUSY) || errors.Is(err, syscall.EROFS) {
		if err = ready(); err == nil {
			err = overwrite(path, data)
		}
	}
	if err != nil && !errors.Is(err, ErrChanged) {
		return fmt.Errorf("cannot rewrite %s: %w", path, err)
	}
	return err
}

// replaceByTwin swaps in the new content with one rename.
func replaceByTwin(path string, data []byte, ready func() error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	temp := siblingTemp(path)
	defer func() { _ = os.Remove(temp) }()
	var twin *os.File
	old, err := os.Stat(path)
	if err == nil {
		twin, err = createTwin(path, temp, old)
	} else {
		twin, err = createPrivate(temp)
	}
	if err != nil {
		return err
	}
	_, err = twin.Write(data)
	if err := errors.Join(err, twin.Sync(), twin.Close()); err != nil {
		return err
	}
	if err := ready(); err != nil {
		return err
	}
	return os.Rename(temp, path)
}

func createPrivate(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
}

// overwrite changes a file in place, so that it parses between any two steps. Blank lines
// claim the space first, so a full disk stops it before anything is lost, and they cover
// the end of a longer old content until that is cut off.
func overwrite(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	blank := func(n int64) []byte { return bytes.Repeat([]byte("\n"), int(max(n, 0))) }
	growth := int64(len(data)) - info.Size()
	if _, err := file.WriteAt(blank(growth), info.Size()); err != nil {
		return errors.Join(err, file.Truncate(info.Size()))
	}
	if _, err := file.WriteAt(slices.Concat(data, blank(-growth)), 0); err != nil {
		return err
	}
	return errors.Join(file.Truncate(int64(len(data))), file.Sync())
}

// checkRewritable fails if rewrite would.
func checkRewritable(path string) error {
	if canOverwrite(path) {
		return nil
	}
	return cmp.Or(checkWritable(filepath.Dir(path)), checkTwinPossible(path))
}

// followLinks returns the file that a write to path should replace. Unlike
// filepath.EvalSymlinks it also follows a link whose target is missing.
func followLinks(path string) (string, error) {
	for range maxLinks {
		if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
			path = filepath.Join(dir, filepath.Base(path))
		}
		target, err := os.Readlink(path)
		if err != nil {
			return path, nil // not a link; reading it reports any other trouble
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(path), target)
		}
		path = target
	}
	return "", fmt.Errorf("%s is a loop of symbolic links", path)
}

// checkWritable fails unless files can be created in dir, or dir itself can be.
func checkWritable(dir string) error {
	info, err := os.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist) && filepath.Dir(dir) != dir:
		return checkWritable(filepath.Dir(dir))
	case err != nil:
		return err
	case !info.IsDir():
		return fmt.Errorf("%s is a file, where a folder is needed", dir)
	}
	if err := canWrite(dir); err != nil {
		return fmt.Errorf("cannot write in %s (%w); mend its permissions, or run this as its owner", dir, err)
	}
	return nil
}

// siblingTemp has a fixed name, so that the next run finds what a kill left.
func siblingTemp(path string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".omh-new")
}
