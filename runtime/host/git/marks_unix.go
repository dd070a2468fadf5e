//go:build linux || darwin

package git

import "golang.org/x/sys/unix"

// A marker reads the marks of paths, which start at the root of a working tree unless they are absolute.
type marker struct{ root int }

// openMarker reports false for a file system whose marks cannot be relied on.
func openMarker(root string) (marker, bool) {
	fd, err := unix.Open(root, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return marker{}, false
	}
	var system unix.Statfs_t
	if unix.Fstatfs(fd, &system) != nil || !keepsMarks(&system) {
		_ = unix.Close(fd)
		return marker{}, false
	}
	return marker{root: fd}, true
}

func (m marker) close() { _ = unix.Close(m.root) }

// of returns the mark of a path. For a symbolic link it is that of the link.
func (m marker) of(path string) mark { return m.read(path, unix.AT_SYMLINK_NOFOLLOW) }

// behind returns the mark of what a path leads to.
func (m marker) behind(path string) mark { return m.read(path, 0) }

func (m marker) read(path string, flags int) mark {
	var info unix.Stat_t
	if unix.Fstatat(m.root, path, &info, flags) != nil {
		return mark{}
	}
	return mark{changed: info.Ctim.Nano(), inode: info.Ino}
}
