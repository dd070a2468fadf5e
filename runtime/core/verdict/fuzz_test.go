package verdict

import "testing"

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
