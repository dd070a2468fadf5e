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
	return strconv.FormatInt(info.Sys().(*syscall.Win32FileAttributeData).CreationTime.Nanoseconds(), 10)
}
