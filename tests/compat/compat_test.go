// Package compat_test holds the keys, flags and orders of calls that wrappers written for the Python
// oh-my-hermes rely on.
package compat_test

import (
	"testing"

	"omh/tests/harness"
)

func TestScripts(t *testing.T) { harness.Scripts(t) }
