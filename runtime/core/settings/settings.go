// Package settings holds the user's choices, and says which skills they leave on.
package settings

import (
	"errors"
	"slices"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/skills"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// Load returns the settings of a home, which are the defaults until one is changed.
func Load(home store.Reader) (*record.Settings, error) {
	return registry.Settings.GetOrDefault(home, "")
}

// Enabled reports whether a skill is on. One that is off is neither installed nor routed to.
func Enabled(s *record.Settings, skill *record.Skill) bool {
	switch {
	case slices.Contains(s.DisabledSkills, skill.Name):
		return false
	case slices.Contains(s.EnabledSkills, skill.Name):
		return true
	}
	return !slices.Contains(s.DisabledFamilies, skill.Family) && (skill.Core || s.SkillProfile == vocab.SkillProfileFull)
}

// EnabledSkills returns the skills that are on.
func EnabledSkills(s *record.Settings) []*record.Skill {
	return skills.Where(func(skill *record.Skill) bool { return Enabled(s, skill) })
}

// Area handles the settings commands.
type Area struct{}

// SettingsShow implements op.SettingsHandler.
func (Area) SettingsShow(r *env.Reader, _ *op.SettingsShowArgs) (*record.Settings, error) {
	return Load(r.Home)
}

// SettingsSet implements op.SettingsHandler.
func (Area) SettingsSet(w *env.Writer, args *op.SettingsSetArgs) (*record.Settings, error) {
	if *args == (op.SettingsSetArgs{}) {
		return nil, errors.New("no setting was given; see `omh settings set --help`")
	}
	setPath := func(setting *string, given string) {
		if given == "none" {
			*setting = ""
		} else if given != "" {
			*setting = w.Abs(given)
		}
	}
	changed, _, err := registry.Settings.Upsert(w.Store, "", w.Guard, func(s *record.Settings, _ bool) error {
		if args.RetentionDays != nil {
			s.RetentionDays = *args.RetentionDays
		}
		if args.VerifyBeforeFinish != "" {
			s.VerifyBeforeFinish = args.VerifyBeforeFinish == vocab.SwitchOn
		}
		setPath(&s.OrgRuleSource, args.OrgRuleSource)
		setPath(&s.AttestationKeyPath, args.AttestationKeyPath)
		return nil
	})
	return changed, err
}
