package install

import (
	"path"
	"slices"
	"strings"

	"omh/generated/catalog"
	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/bundle"
	"omh/runtime/core/settings"
	"omh/runtime/core/skills"
	"omh/runtime/kit/env"
	"omh/runtime/kit/managed"
)

// listSkills gives the status of every skill of the catalog, and the settings that it follows from.
func listSkills(r *env.Reader) (*record.SkillList, *record.Settings, error) {
	s, err := settings.Load(r.Home)
	if err != nil {
		return nil, nil, err
	}
	layout := bundle.In(r.Home)
	tree, err := layout.CompareSkills(r.Context, s)
	if err != nil {
		return nil, nil, err
	}
	list := &record.SkillList{
		Version: policy.Version, SkillsDir: layout.SkillsDir(), SkillProfile: s.SkillProfile, Routing: s.Routing,
	}
	onDisk := statuses(tree)
	for i := range catalog.Skills {
		skill := &catalog.Skills[i]
		file := bundle.SkillFile(skill.Display)
		listing := record.SkillListing{
			Name: skill.Name, Display: skill.Display, Family: skill.Family, Description: skill.Description,
			Enabled: settings.Enabled(s, skill), Status: onDisk[skill.Display],
			Path: file, SHA256: strings.TrimPrefix(tree.Installed()[file], "sha256:"),
		}
		if listing.Status == "" && listing.Enabled {
			listing.Status = vocab.SkillStatusEdited // a link stands in the place of the whole category
		} else if listing.Status == "" {
			listing.Status = vocab.SkillStatusOff
		}
		list.Skills = append(list.Skills, listing)
	}
	if !layout.Installed() {
		list.NextAction = "run `omh setup` to install the skills"
	} else if tree.Changes() {
		list.NextAction = "run `omh update`"
	}
	return list, s, nil
}

// statuses gives each skill, by its installed name, the most notable status among its files.
func statuses(tree *managed.TreePlan) map[string]vocab.SkillStatus {
	bySkill := map[string]vocab.SkillStatus{}
	mark := func(files []string, status vocab.SkillStatus) {
		for _, file := range files {
			bySkill[bundle.SkillOf(file)] = status
		}
	}
	mark(tree.Unchanged, vocab.SkillStatusInstalled)
	mark(slices.Concat(tree.Update, tree.Remove), vocab.SkillStatusOutdated)
	mark(tree.Create, vocab.SkillStatusMissing)
	mark(slices.Concat(tree.Edited, tree.Kept, tree.Merge), vocab.SkillStatusEdited)
	return bySkill
}

// SkillList implements op.InstallHandler.
func (Area) SkillList(r *env.Reader, _ *op.SkillListArgs) (*record.SkillList, error) {
	list, _, err := listSkills(r)
	if err != nil {
		return nil, err
	}
	list.Skills = append(list.Skills, listOthers(r)...)
	list.SkillCount = len(list.Skills)
	return list, nil
}

// List implements op.InstallHandler.
func (Area) List(r *env.Reader, _ *op.ListArgs) (*record.SkillList, error) {
	list, _, err := listSkills(r)
	if err != nil {
		return nil, err
	}
	list.Skills = slices.DeleteFunc(list.Skills, func(s record.SkillListing) bool { return s.SHA256 == "" })
	list.SkillCount = len(list.Skills)
	return list, nil
}

// SkillShow implements op.InstallHandler.
func (Area) SkillShow(r *env.Reader, args *op.SkillShowArgs) (*record.SkillDetail, error) {
	skill := skills.Lookup(args.Name)
	if skill == nil {
		return showOther(r, args.Name)
	}
	list, s, err := listSkills(r)
	if err != nil {
		return nil, err
	}
	detail := &record.SkillDetail{Reason: reason(s, skill), Aliases: skill.Aliases, Related: skill.Related}
	for _, listing := range list.Skills {
		if listing.Name == skill.Name {
			detail.SkillListing = listing
		}
	}
	return detail, addContent(detail, skill)
}

func addContent(detail *record.SkillDetail, skill *record.Skill) error {
	files, err := bundle.ShippedSkill(skill)
	if err != nil {
		return err
	}
	for _, file := range files {
		if file.Path != detail.Path {
			detail.References = append(detail.References, path.Base(file.Path))
			continue
		}
		text, err := file.Read()
		if err != nil {
			return err
		}
		detail.Content = string(text)
	}
	return nil
}

// reason names the setting that decides whether a skill is on.
func reason(s *record.Settings, skill *record.Skill) string {
	on := settings.Enabled(s, skill)
	switch {
	case slices.Contains(s.DisabledSkills, skill.Name), slices.Contains(s.EnabledSkills, skill.Name):
		return "switched " + string(position(on)) + " by name"
	case slices.Contains(s.DisabledFamilies, skill.Family):
		return "its family is off"
	case on:
		return "part of the " + string(s.SkillProfile) + " profile"
	}
	return "not part of the core profile"
}

// CapabilityPolicyStatus implements op.InstallHandler.
func (Area) CapabilityPolicyStatus(
	r *env.Reader, _ *op.CapabilityPolicyStatusArgs,
) (*record.CapabilityPolicyReport, error) {
	s, err := settings.Load(r.Home)
	if err != nil {
		return nil, err
	}
	report := &record.CapabilityPolicyReport{
		DisabledFamilies:                s.DisabledFamilies,
		OrgRuleSourceEnabled:            s.OrgRuleSource != "",
		OrgRuleSourcePath:               s.OrgRuleSource,
		OrgRuleSourceAttestationKeyPath: s.AttestationKeyPath,
	}
	for _, id := range vocab.CapabilityFamilyValues {
		on := !slices.Contains(s.DisabledFamilies, id)
		family := record.FamilyListing{ID: id, Enabled: on, Description: id.Meaning()}
		for _, skill := range skills.Where(func(skill *record.Skill) bool { return skill.Family == id }) {
			family.Workflows = append(family.Workflows, skill.Name)
			if settings.Enabled(s, skill) {
				family.EnabledWorkflowCount++
			} else {
				report.DisabledWorkflows = append(report.DisabledWorkflows, skill.Name)
			}
		}
		report.EnabledWorkflowCount += family.EnabledWorkflowCount
		report.Families = append(report.Families, family)
	}
	return report, nil
}
