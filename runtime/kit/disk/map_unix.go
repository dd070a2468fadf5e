//go:build unix

package disk

import "syscall"

// Map gives the content of a regular file without copying it, or nil if it cannot be read. The content must not be
// changed, nor used after release. It is for a large cache that is only ever replaced by a rename.
func Map(path string) (content []byte, release func()) {
	file, err := Open(path)
	if err != nil {
		return nil, func() {}
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		content, _ = syscall.Mmap(int(file.Fd()), 0, int(info.Size()), syscall.PROT_READ, syscall.MAP_PRIVATE)
	}
	return content, func() { _ = syscall.Munmap(content) }
}
