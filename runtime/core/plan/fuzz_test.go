package plan

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"omh/generated/vocab"
	"omh/runtime/kit/store"
)

func FuzzAPlanSurvivesADecision(f *testing.F) {
	f.Add("---\nschema_version: hermes_plan/v1\nstatus: draft\n---\n# Plan\n\n## Task\n\n> fix it\n\n" +
		"## Goals\n\n- one\n  more\n```\nx\n```\nOpen: why?\n")
	f.Add("\ufeff---\r\n{schema_version: hermes_plan/v1, status: Draft, a: [b]} # note\r\n" +
		"---\r\nDone when: it works\r\n")
	f.Add("---\nschema_version: hermes_plan/v1\nstatus: &s draft\nwas: *s\n---\n")
	f.Fuzz(func(t *testing.T, text string) {
		path := filepath.Join(t.TempDir(), "plan.md")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		before, err := read(path)
		if err != nil {
			return
		}
		before.set("status", string(vocab.PlanStatusAccepted))
		want := vocab.PlanStatusAccepted
		if before.Save(store.Writer{}) != nil {
			want = before.Status
		}
		after, err := read(path)
		if err != nil || after.Status != want || !reflect.DeepEqual(after.PlanContent, before.PlanContent) {
			t.Errorf("it was %+v and is %+v: %v", before, after, err)
		}
	})
}
