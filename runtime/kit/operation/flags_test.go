package operation

import (
	"strings"
	"testing"
)

func TestFlagRules(t *testing.T) {
	// Each rule is on a, b and c. The cases list every set of them that it allows.
	allowed := map[RuleKind]string{
		AtMostOne:  "- a b c",
		ExactlyOne: "a b c",
		AtLeastOne: "a b c ab ac bc abc",
		Together:   "- abc",
		Needs:      "- b c bc abc",
		Excludes:   "- a b c bc",
	}
	for kind, want := range allowed {
		rule := FlagRule{Kind: kind, Keys: []string{"a", "b", "c"}}
		var got []string
		for set := range strings.FieldsSeq("- a b c ab ac bc abc") {
			if rule.holds(func(key string) bool { return strings.Contains(set, key) }) {
				got = append(got, set)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s allows %q, want %q", kind, got, want)
		}
	}
}
