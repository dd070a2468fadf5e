package settings_test

import (
	"testing"

	"omh/tests/harness"
)

func TestScripts(t *testing.T) { harness.Scripts(t) }
