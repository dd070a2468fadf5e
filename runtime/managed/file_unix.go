//go:build unix

package managed

import (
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

// checkOwnerCanStay fails if a file that we create cannot be given the owner of path.
func checkOwnerCanStay(path string) error {
	var file, folder unix.Stat_t
	if os.Geteuid() == 0 || unix.Stat(path, &file) != nil || unix.Stat(filepath.Dir(path), &folder) != nil {
		return nil
	}
	groups, _ := os.Getgroups()
	inherited := file.Gid == folder.Gid && (runtime.GOOS != "linux" || folder.Mode&unix.S_ISGID != 0)
	if int(file.Uid) == os.Geteuid() && (inherited || slices.Contains(append(groups, os.Getegid()), int(file.Gid))) {
		return nil
	}
	return fmt.Errorf("%s belongs to another user or group, which a rewrite would change; run this as its owner, or chown it", path)
}

func copyOwner(file *os.File, from fs.FileInfo) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	have, want := info.Sys().(*syscall.Stat_t), from.Sys().(*syscall.Stat_t)
	if have.Uid == want.Uid && have.Gid == want.Gid {
		return nil
	}
	return file.Chown(int(want.Uid), int(want.Gid))
}
