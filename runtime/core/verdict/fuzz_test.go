package verdict

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"omh/runtime/kit/codec"
)

func FuzzClassify(f *testing.F) {
	f.Add("cd ~/api && CI=1 go test ./... 2>&1 >/dev/null")
	f.Add("export A=b; (uv run pytest -q) && { env -i make lint; } || npm test | tail")
	f.Add("time timeout 5 bash -c 'cargo test' <<E\n$(x)\nE")
	f.Fuzz(func(t *testing.T, text string) {
		Classify(ShellLine{Text: text, Dir: "/project", Home: "/home"})
		// In a subshell whose status is thrown away, nothing can show a pass.
		if masked := Classify(ShellLine{Text: "(" + text + "\n) || true", Dir: "/project"}); len(masked.Passed) > 0 {
			t.Errorf("%+v passed", masked.Passed)
		}
	})
}

func FuzzSplitLine(f *testing.F) {
	f.Add(`A=1 B= pytest -k "a and b" 'c'\ d`)
	f.Fuzz(func(t *testing.T, text string) {
		words, err := SplitLine(text)
		if err != nil || !utf8.ValidString(text) || codec.Printable(text) != text {
			return
		}
		line := QuoteLine(append([]string{"run"}, words...))
		if again, err := SplitLine(line); !strings.Contains(line, codec.Redacted) && (err != nil || !slices.Equal(again[1:], words)) {
			t.Errorf("%q is shown as %s, which reads as %q: %v", words, line, again, err)
		}
	})
}
