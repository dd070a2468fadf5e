//go:build unix

package managed

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

func canWrite(dir string) error { return unix.Access(dir, unix.W_OK|unix.X_OK) }

func canOverwrite(path string) bool { return unix.Access(path, unix.W_OK) == nil }

// checkReplaceable fails if path has other names, or an owner that we cannot give to a new file.
func checkReplaceable(path string) error {
	var file, folder unix.Stat_t
	if unix.Stat(path, &file) != nil || unix.Stat(filepath.Dir(path), &folder) != nil {
		return nil
	}
	err := unix.Access(path, unix.W_OK)
	if file.Nlink > 1 || errors.Is(err, unix.EROFS) || errors.Is(err, unix.EPERM) {
		return fmt.Errorf("%s is read-only; make it writable", path)
	}
	groups, _ := os.Getgroups()
	inherited := file.Gid == folder.Gid && (runtime.GOOS != "linux" || folder.Mode&unix.S_ISGID != 0)
	if int(file.Uid) == os.Geteuid() && (inherited || slices.Contains(append(groups, os.Getegid()), int(file.Gid))) {
		return nil
	}
	return fmt.Errorf("%s belongs to another user or group; run this as its owner, or chown it", path)
}

// createLike creates an empty file that is like the one at path in every other way.
func createLike(path, temp string, old fs.FileInfo) (*os.File, error) {
	stat := old.Sys().(*syscall.Stat_t)
	if stat.Nlink > 1 {
		return nil, errNotReplaceable
	}
	created, err := createWithAttributes(path, temp)
	if err != nil {
		return nil, err
	}
	// Some file systems have one owner and mode for all files, and refuse to set even those.
	info, err := created.Stat()
	if err == nil {
		if have := info.Sys().(*syscall.Stat_t); have.Uid != stat.Uid || have.Gid != stat.Gid {
			err = created.Chown(int(stat.Uid), int(stat.Gid))
		}
	}
	if err == nil && info.Mode() != old.Mode() {
		err = created.Chmod(old.Mode())
	}
	if err != nil {
		return nil, errors.Join(errNotReplaceable, created.Close())
	}
	return created, nil
}
