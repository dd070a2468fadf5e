package shell

import (
	"strings"
	"testing"
)

func TestWhichCommandsDecideTheExitStatus(t *testing.T) {
	for text, want := range map[string]string{
		"a; b && c":                              "b c",
		"a | b":                                  "",
		"set -o pipefail; a 2>&1 | b":            "a b",
		"set -euo pipefail && a | b | c":         "a b c",
		"set -o pipefail; a | b || c":            "",
		"set -o pipefail; set +o pipefail; a|b":  "",
		"(set -o pipefail); a | b":               "",
		"false && set -o pipefail; a | b":        "",
		"if x; then set +o pipefail; fi; a && b": "",
		"set -n; a":                              "",
	} {
		var decisive []string
		for _, step := range (Line{Text: text}).Read().Steps {
			if step.Decisive {
				decisive = append(decisive, step.Words...)
			}
		}
		if got := strings.Join(decisive, " "); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
