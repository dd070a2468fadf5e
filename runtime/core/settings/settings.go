// Package settings holds the user's choices, and says which skills they leave on.
package settings

import (
	"slices"

	"omh/generated/catalog"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/skills"
	"omh/runtime/kit/store"
)

// Load returns the settings of a home, which are the defaults until one is changed.
func Load(home store.Reader) (*record.Settings, error) {
	s, err := registry.Settings.GetOrDefault(home, "")
	if err == nil {
		UseCurrentNames(s, catalog.Skills)
	}
	return s, err
}

// UseCurrentNames keeps a switch in force for a skill that has been renamed since.
func UseCurrentNames(s *record.Settings, all []record.Skill) {
	for _, names := range [][]string{s.EnabledSkills, s.DisabledSkills} {
		for i, name := range names {
			for j := range all {
				if slices.Contains(all[j].FormerNames, name) {
					names[i] = all[j].Name
				}
			}
		}
	}
}

// Enabled reports whether a skill is on. One that is off is neither installed nor routed to.
func Enabled(s *record.Settings, skill *record.Skill) bool {
	switch {
	case slices.Contains(s.DisabledSkills, skill.Name):
		return false
	case slices.Contains(s.EnabledSkills, skill.Name):
		return true
	}
	inProfile := skill.Core || s.SkillProfile == vocab.SkillProfileFull
	return inProfile && !slices.Contains(s.DisabledFamilies, skill.Family)
}

// EnabledSkills returns the skills that are on.
func EnabledSkills(s *record.Settings) []*record.Skill {
	return skills.Where(func(skill *record.Skill) bool { return Enabled(s, skill) })
}
