package health

import (
	"omh/generated/record"
	"omh/runtime/core/skills"
	"omh/runtime/kit/env"
	"omh/runtime/kit/view"
)

// checkOtherSkills names the skills of other authors that the router leaves out. It has nothing to say of a home that
// has none. Many of the skills that Hermes bundles need programs that few people have, which is no cause for a warning.
func checkOtherSkills(r *env.Reader) []record.DoctorCheck {
	library := skills.OpenLibrary(r, "", nil)
	others := library.Others()
	var skipped, lacking []string
	for _, file := range library.Skipped() {
		skipped = append(skipped, file.Path+" ("+file.Reason+")")
	}
	for _, other := range others {
		if other.Missing != "" && !other.Bundled {
			lacking = append(lacking, other.Display+" needs "+other.Missing)
		}
	}

	var checks []record.DoctorCheck
	files, needs := Subject{groupHermes, "other_skills"}, Subject{groupHermes, "other_skills_needs"}
	if len(skipped) > 0 {
		checks = append(checks, files.Warns("mend or remove each file", "these are not routed: %s", view.Some(skipped)))
	} else if len(others) > 0 {
		checks = append(checks, files.Passes("skills of other authors in the router's index: %d", len(others)))
	}
	if len(lacking) > 0 {
		checks = append(checks, needs.Warns("provide what is missing; `omh skill show NAME` says what one skill lacks",
			"these skills are not offered: %s", view.Some(lacking)))
	}
	return checks
}
