package packs_test

import (
	"strings"
	"testing"

	"omh/tests/harness"
	"omh/tests/packs"
)

func TestTheManualLeadsToASkillThatIsRouted(t *testing.T) {
	u := harness.NewUser(t)
	output := packs.FollowManual(t, harness.Generator(t), u.Dir, u.Env)
	if !strings.Contains(output, "The request fits acme-refund") || !strings.Contains(output, "1 of 1 pass") {
		t.Errorf("the page printed:\n%s", output)
	}
}
