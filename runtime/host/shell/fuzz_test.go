package shell

import (
	"slices"
	"strings"
	"testing"
)

func FuzzRead(f *testing.F) {
	f.Add("export A=b B+=c; unset A; . ./env.sh; cd ~/a && (C=d make test) | tee log >&2")
	f.Add("f() { local -a x=(1 2); declare y[0]=1; }; for i in $(a <(b)); do source \"$HOME/$i\"; done")
	f.Add("set -euo pipefail; time ! a <<E\n${b:-`c`}\nE\n[[ d ]] && ((e++)) &")
	f.Fuzz(func(t *testing.T, text string) {
		earlier := []string{"EARLIER=1"}
		script := Line{Text: text, Dir: "/project", Home: "/home/me", Exported: earlier}.Read()
		if earlier[0] != "EARLIER=1" {
			t.Error("the caller's variables were changed")
		}
		// Only a line that spells a variable's name can take it away.
		if !slices.Contains(script.Exported, "EARLIER=1") && !strings.Contains(text, "R") {
			t.Errorf("a variable is gone: %q", script.Exported)
		}
		if slices.ContainsFunc(script.Exported, func(v string) bool { return !strings.Contains(v, "=") }) {
			t.Errorf("a variable has no value: %q", script.Exported)
		}
	})
}
