package git

import "golang.org/x/sys/unix"

// keepsMarks is true for a Mac's own file system.
func keepsMarks(system *unix.Statfs_t) bool {
	return unix.ByteSliceToString(system.Fstypename[:]) == "apfs"
}
