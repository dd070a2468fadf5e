package git

import "golang.org/x/sys/unix"

// keepsMarks is true for the common local file systems. A shared or remote one may answer from a cache, follow
// another clock, or leave a folder's time alone when a file is added.
func keepsMarks(system *unix.Statfs_t) bool {
	const zfs = 0x2fc12fc1
	switch system.Type {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC, zfs,
		unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC:
		return true
	}
	return false
}
