//go:build unix

package handout

import (
	"os"
	"syscall"
)

// isPrivateFolder reports whether only this user can have put a file in a folder. Others share the temporary folder.
func isPrivateFolder(path string) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.IsDir() || info.Mode().Perm()&0o022 != 0 {
		return false
	}
	stat, isUnix := info.Sys().(*syscall.Stat_t)
	return isUnix && int(stat.Uid) == os.Geteuid()
}
