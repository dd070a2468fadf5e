package paths

import (
	"slices"
	"testing"

	"omh/generated/policy"
)

func FuzzTargets(f *testing.F) {
	f.Add("fix `src/a.py:3`, /project/b.go and C:\\x\\y.cs 를 고쳐\n```\n/etc/x\n```\nerror: ../z from https://a.b/c.js")
	f.Fuzz(func(t *testing.T, text string) {
		if targets := Targets(text, "/project"); len(targets) > policy.TargetPaths+1 || slices.Contains(targets, "") {
			t.Errorf("the targets are %q", targets)
		}
	})
}
