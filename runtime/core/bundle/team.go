package bundle

import (
	"fmt"
	"slices"
	"strings"

	"omh/generated/catalog"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/core/settings"
	"omh/runtime/core/skills"
	"omh/runtime/kit/managed"
)

const teamMethod = "Take the roles below one at a time, in order, and skip those that the request does not need. " +
	"Say which role\nyou are in, load its skills with `skill_view`, and end its turn with what the next role needs. " +
	"A role is a\nresponsibility and not an agent: never say that a team member did something unless a subagent " +
	"really ran.\n"

// teamSkill renders a team pack as a skill, because that is a form that Hermes loads.
// It names only skills that are on.
func teamSkill(pack record.TeamPack, s *record.Settings) managed.File {
	name := policy.Name + "-team-" + pack.ID
	var text strings.Builder
	description := "Work role by role as a team: " + pack.Title
	fmt.Fprintf(&text, "---\nname: %s\ndescription: %q\n---\n%s", name, description, teamMethod)
	for _, member := range pack.Roles {
		fmt.Fprintf(&text, "\n## %s\n\n%s.\n\n", member.ID, member.Purpose)
		role := slices.IndexFunc(catalog.Roles, func(r record.RoleCard) bool { return r.ID == member.Role })
		for _, duty := range catalog.Roles[role].Duties {
			fmt.Fprintf(&text, "- %s\n", duty)
		}
		for _, id := range member.Skills {
			if skill := skills.Lookup(id); settings.Enabled(s, skill) {
				fmt.Fprintf(&text, "- Use `%s`: %s\n", skill.Display, skill.Description)
			}
		}
	}
	return managed.File{Path: SkillFile(name), Data: []byte(text.String())}
}
