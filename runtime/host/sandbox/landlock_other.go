//go:build !linux

package sandbox

import "errors"

// Available reports whether this kernel has Landlock.
func Available() bool { return false }

func restrict([]string) error { return errors.ErrUnsupported }
