package turn

import (
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/runtime/core/skills"
)

// asksToStop reports whether a message opens by telling the agent to stop its work: "stop", "ok, cancel ultrawork",
// "please stop, I changed my mind". "Stop the server" and "don't stop" do not.
func asksToStop(message, workflow string) bool {
	names := opening(workflow)
	if skill := skills.Lookup(workflow); skill != nil {
		names = append(names, opening(skill.Name)...)
	}
	for clause := range strings.FieldsFuncSeq(message, endsClause) {
		stops := false
		for _, word := range opening(clause) {
			if slices.Contains(policy.StopWords, word) {
				stops = true
			} else if !slices.Contains(policy.StopFillers, word) && !slices.Contains(names, word) {
				return false
			}
		}
		if stops {
			return true
		}
	}
	return false
}

func endsClause(c rune) bool { return strings.ContainsRune(",.!?;:\n—，。！、", c) }
