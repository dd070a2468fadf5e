package settings

import (
	"testing"

	"omh/generated/record"
	"omh/generated/vocab"
)

func TestASwitchFollowsARenamedSkill(t *testing.T) {
	all := []record.Skill{{Name: "bug-hunt", FormerNames: []string{"debug"}}, {Name: "plan"}}
	s := &record.Settings{SkillProfile: vocab.SkillProfileFull, DisabledSkills: []string{"debug"}}
	UseCurrentNames(s, all)
	if Enabled(s, &all[0]) || !Enabled(s, &all[1]) {
		t.Errorf("disabled: %v", s.DisabledSkills)
	}
}
