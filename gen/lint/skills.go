package lint

import (
	"slices"

	"omh/gen/emit/skill"
	"omh/gen/ir"
	"omh/gen/skillcheck"
	"omh/gen/skilldir"
)

// Folders returns the skills of a spec as generation would write them.
func Folders(spec *ir.Spec) []*skilldir.Folder {
	folders := make([]*skilldir.Folder, len(spec.Skills))
	for i, s := range spec.Skills {
		folders[i] = skilldir.New(s.Display, skill.Files(spec, s))
	}
	return folders
}

// Skills returns what `omhgen lint` would find in the generated skills, at the places in the spec that cause it.
func Skills(spec *ir.Spec, checker *skillcheck.Checker) (mistakes ir.Errors) {
	folders := Folders(spec)
	for i, findings := range checker.Check(folders) {
		s, folder := spec.Skills[i], folders[i]
		for _, finding := range findings {
			if slices.Contains(s.Accept, string(finding.Rule)) {
				continue
			}
			pos := ir.Pos{File: finding.File, Line: finding.Line, Column: finding.Column}
			if finding.File == s.Method.Path {
				pos = placeInSpec(s, folder.Page, pos)
			}
			mistakes.Add(pos, "%s; %s", finding.Cause, finding.Fix)
		}
	}
	return mistakes
}

// placeInSpec turns a place in SKILL.md into one in the skill's method or, for the front matter, its entry.
func placeInSpec(s *ir.Skill, page *skilldir.Page, pos ir.Pos) ir.Pos {
	if page == nil || pos.Line < page.BodyLine || s.Method.Path == s.Pos.File {
		if page != nil && pos.Line == skilldir.Lookup(page.Front, "description").Line {
			return s.DescriptionPos
		}
		return s.Pos
	}
	pos.Line -= page.BodyLine - 1
	return pos
}
