package plan

import (
	"strings"
	"testing"

	"omh/generated/policy"
	"omh/runtime/kit/store"
)

func TestAPlanStaysWithinItsLimits(t *testing.T) {
	const head = "---\nschema_version: hermes_plan/v1\nstatus: draft\n"
	f := new(File)
	err := f.parse(head + strings.Repeat("a: 1\n", policy.PlanFrontBytes) + fence)
	if err == nil || !strings.Contains(err.Error(), "larger than") {
		t.Errorf("a huge front matter gave %v", err)
	}
	if err := f.parse(head + fence + strings.Repeat(" ", policy.PlanBytes-len(head+fence))); err != nil {
		t.Fatal(err)
	}
	f.set("status", "accepted")
	if err := f.Save(store.Writer{}); err == nil || !strings.Contains(err.Error(), "would grow") {
		t.Errorf("saving a plan that could not be read again gave %v", err)
	}
}
