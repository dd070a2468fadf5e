package install

import (
	"fmt"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/settings"
	"omh/runtime/core/skills"
	"omh/runtime/kit/env"
	"omh/runtime/kit/view"
)

// SkillEnable implements op.InstallHandler.
func (Area) SkillEnable(w *env.Writer, args *op.SkillEnableArgs) (*record.InstallReport, error) {
	return switchSkill(w, args.SkillSwitch, true)
}

// SkillDisable implements op.InstallHandler.
func (Area) SkillDisable(w *env.Writer, args *op.SkillDisableArgs) (*record.InstallReport, error) {
	return switchSkill(w, args.SkillSwitch, false)
}

// CapabilityPolicyEnable implements op.InstallHandler.
func (Area) CapabilityPolicyEnable(
	w *env.Writer, args *op.CapabilityPolicyEnableArgs,
) (*record.InstallReport, error) {
	return switchFamily(w, args.FamilySwitch, true)
}

// CapabilityPolicyDisable implements op.InstallHandler.
func (Area) CapabilityPolicyDisable(
	w *env.Writer, args *op.CapabilityPolicyDisableArgs,
) (*record.InstallReport, error) {
	return switchFamily(w, args.FamilySwitch, false)
}

func switchSkill(w *env.Writer, args record.SkillSwitch, on bool) (*record.InstallReport, error) {
	skill, err := skills.Find(args.Name)
	if err != nil {
		if other, _ := skills.FindAny(&w.Reader, args.Name); other != nil {
			return nil, fmt.Errorf("%s is not one of omh's skills; switch it %s with `hermes skills config`, "+
				"and omh follows", other.Display, position(on))
		}
		return nil, err
	}
	return transact(w, args.InstallMode, func(p *plan) error {
		p.report.OperatorSummary = fmt.Sprintf("The skill %s is %s", skill.Name, position(on))
		return p.addSwitch([]*record.Skill{skill}, func(s *record.Settings) {
			s.DisabledSkills = withMember(s.DisabledSkills, skill.Name, !on)
			// A skill that is on anyway is not pinned, so it still follows its family.
			if !on || !settings.Enabled(s, skill) {
				s.EnabledSkills = withMember(s.EnabledSkills, skill.Name, on)
			}
		})
	})
}

func switchFamily(w *env.Writer, args record.FamilySwitch, on bool) (*record.InstallReport, error) {
	members := skills.Where(func(s *record.Skill) bool { return s.Family == args.Family })
	choose := func(s *record.Settings) { s.DisabledFamilies = withMember(s.DisabledFamilies, args.Family, !on) }
	return transact(w, args.InstallMode, func(p *plan) error {
		p.report.OperatorSummary = fmt.Sprintf("The family %s is %s", args.Family, position(on))
		if err := p.addSwitch(members, choose); err != nil {
			return err
		}
		var unmoved []string
		for _, skill := range members {
			if settings.Enabled(p.settings, skill) != on {
				unmoved = append(unmoved, skill.Name)
			}
		}
		if len(unmoved) > 0 {
			p.warn("these stay %s, by name or by the core profile: %s; `omh skill show` says why",
				position(!on), view.Some(unmoved))
		}
		return nil
	})
}

// addSwitch plans a change of the settings and, if omh is installed, of the skills that follow from it.
// Only an edit to a skill that is being switched off can stop it.
func (p *plan) addSwitch(switched []*record.Skill, choose choice) error {
	if err := p.changeSettings(choose); err != nil {
		return err
	}
	if !p.Installed() {
		p.report.NextAction = "run `omh setup` to install the skills that are on"
		return nil
	}
	if err := p.addFiles(newPlaces{}); err != nil {
		return err
	}
	goingOff := map[string]bool{}
	for _, skill := range switched {
		goingOff[skill.Display] = !settings.Enabled(p.settings, skill)
	}
	for _, tree := range p.trees {
		tree.Spare(func(path string) bool {
			return !slices.ContainsFunc(strings.Split(path, "/"), func(folder string) bool { return goingOff[folder] })
		})
	}
	return nil
}

func position(on bool) vocab.Switch {
	if on {
		return vocab.SwitchOn
	}
	return vocab.SwitchOff
}

// withMember returns a sorted set that has or lacks item.
func withMember[T ~string](set []T, item T, member bool) []T {
	switch has := slices.Contains(set, item); {
	case has && !member:
		return slices.DeleteFunc(set, func(other T) bool { return other == item })
	case !has && member:
		return slices.Sorted(slices.Values(append(set, item)))
	}
	return set
}
