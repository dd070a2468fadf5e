package hermes

import (
	"path/filepath"
	"testing"
)

func TestASkillWalkStopsAtItsLimits(t *testing.T) {
	dir, _ := machineWith(t, m{
		"a/SKILL.md": "", "b/SKILL.md": "", "c/1": "", "c/2": "", "c/3": "", "d/SKILL.md": "",
	}, nil)
	for _, c := range []struct {
		walk      SkillWalk
		skills    int
		stoppedAt string
	}{
		{SkillWalk{MaxNames: 10, MaxSkills: 3}, 3, ""},
		{SkillWalk{MaxNames: 8, MaxSkills: 3}, 2, filepath.Join(dir, "c")},
		{SkillWalk{MaxNames: 10, MaxSkills: 1}, 1, filepath.Join(dir, "b", "SKILL.md")},
		{SkillWalk{MaxNames: 8, MaxSkills: 3, Skip: map[string]bool{filepath.Join(dir, "c"): true}}, 3, ""},
	} {
		c.walk.Run([]string{dir})
		if len(c.walk.Skills) != c.skills || c.walk.StoppedAt != c.stoppedAt {
			t.Errorf("%+v, want %d skills and a stop at %q", c.walk, c.skills, c.stoppedAt)
		}
	}
}
