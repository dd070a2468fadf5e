//go:build !linux

package workspace

import "errors"

// Other systems are not known to note when a link is followed, so their copies have no stand-ins.

func markUnread(string) error { return errors.ErrUnsupported }

func wasRead(string) bool { return true }
