//go:build unix

package managed

import (
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

func canWrite(dir string) error { return unix.Access(dir, unix.W_OK|unix.X_OK) }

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
