//go:build unix

package disk

import (
	"os"
	"strconv"
	"syscall"
)

// ID returns a text that stays the same when a file or folder is renamed, and differs for a copy of it.
// It is "" where that cannot be told.
func ID(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return strconv.FormatUint(info.Sys().(*syscall.Stat_t).Ino, 10)
}
