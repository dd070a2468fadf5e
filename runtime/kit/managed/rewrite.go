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

	"omh/runtime/kit/store"
)

const maxLinks = 40

// errNotReplaceable means that a new file could not be given the owner, the attributes or the
// hard links of the file that it is to replace.
var errNotReplaceable = errors.New("a new file cannot take its place")

// rewrite changes a file's content and nothing else about it: its mode, owner, access list,
// extended attributes and other names stay. It calls ready just before the change, and gives
// up if that fails.
func rewrite(path string, data []byte, ready func() error) error {
	err := store.Replacement{
		Path: path, Durable: true, CreateTemp: createTemp, BeforeRename: func(string) error { return ready() },
	}.Write(bytes.NewReader(data))
	if !needsOverwrite(err) {
		return err
	}
	if err := ready(); err != nil {
		return err
	}
	if err := overwrite(path, data); err != nil {
		return fmt.Errorf("cannot rewrite %s: %w", path, err)
	}
	return nil
}

// needsOverwrite reports whether a file that could not be replaced may still be written in place.
// One that is mounted on its own, as in a container, cannot be renamed over.
func needsOverwrite(err error) bool {
	causes := []error{errNotReplaceable, fs.ErrPermission, syscall.EBUSY, syscall.EROFS}
	return slices.ContainsFunc(causes, func(cause error) bool { return errors.Is(err, cause) })
}

// createTemp creates the empty file that is to replace the one at path.
func createTemp(path string) (*os.File, error) {
	temp := siblingTemp(path)
	old, err := os.Stat(path)
	if err != nil {
		return createPrivate(temp)
	}
	file, err := createLike(path, temp, old)
	if err != nil {
		_ = os.Remove(temp)
	}
	return file, err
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
	return cmp.Or(CheckWritable(filepath.Dir(path)), checkReplaceable(path))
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

// CheckWritable fails unless files can be created in dir, or dir itself can be.
func CheckWritable(dir string) error {
	info, err := os.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist) && filepath.Dir(dir) != dir:
		return CheckWritable(filepath.Dir(dir))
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
