package managed

import (
	"os"

	"golang.org/x/sys/unix"
)

const cloneACL = 0x4 // CLONE_ACL in sys/clonefile.h

// createWithAttributes creates temp as an emptied clone of path, which has its extended
// attributes and its access list.
func createWithAttributes(path, temp string) (*os.File, error) {
	if unix.Clonefile(path, temp, cloneACL) != nil || os.Chmod(temp, 0o600) != nil {
		return nil, errNotReplaceable
	}
	return os.OpenFile(temp, os.O_WRONLY|os.O_TRUNC, 0)
}
