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
	// The router's model takes the first two for replies.
	for request, isHinted := range map[string]bool{
		"pay the customer back": true, "she wants a refund": true, "put it back": false, "thanks, go on": false,
	} {
		hint := u.Run("", "chat", "route-hint", "--prompt-context", "--later-turn", "--json", request).Stdout
		if strings.Contains(hint, "may fit the skill acme-refund") != isHinted {
			t.Errorf("%q gets %s", request, hint)
		}
	}
}
