package managed

import (
	"errors"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	accessList       = "system.posix_acl_access"
	maxAttributeSize = 64 << 10 // the kernel's limit, for a value and for the list of names
)

// createWithAttributes creates temp with the extended attributes of path, among which
// are its access list and its security label.
func createWithAttributes(path, temp string) (*os.File, error) {
	created, err := createPrivate(temp)
	if err != nil {
		return nil, err
	}
	if copyAttributes(path, int(created.Fd())) != nil {
		return nil, errors.Join(errNotReplaceable, created.Close())
	}
	return created, nil
}

func copyAttributes(from string, to int) error {
	buffer := make([]byte, maxAttributeSize)
	size, err := unix.Listxattr(from, buffer)
	if errors.Is(err, unix.ENOTSUP) {
		return nil
	} else if err != nil {
		return err
	}
	_ = unix.Fremovexattr(to, accessList) // one from the folder would let in more readers
	names := strings.FieldsFunc(string(buffer[:size]), func(r rune) bool { return r == 0 })
	slices.Sort(names)
	for _, name := range slices.Backward(names) { // the access list can take away the right to set user.*
		size, err := unix.Getxattr(from, name, buffer)
		if err == nil {
			err = unix.Fsetxattr(to, name, buffer[:size], 0)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
