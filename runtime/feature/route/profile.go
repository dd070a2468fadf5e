package route

import (
	"omh/generated/catalog"
	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/kit/env"
)

// ProfileList implements op.RouteHandler.
func (Area) ProfileList(*env.Reader, *op.ProfileListArgs) (*record.ProfileList, error) {
	return &record.ProfileList{
		OperatingModels: catalog.OperatingModels, Packs: catalog.TeamPacks, SetupCategories: catalog.SetupCategories,
	}, nil
}

// ProfileInspect implements op.RouteHandler.
func (Area) ProfileInspect(_ *env.Reader, args *op.ProfileInspectArgs) (*record.ProfileInspection, error) {
	var all []*record.ProfileInspection
	add := func(id, summary, flag string) *record.ProfileInspection {
		profile := &record.ProfileInspection{ID: id, Summary: summary, SetupCommand: "omh setup " + flag + " " + id}
		all = append(all, profile)
		return profile
	}
	for _, pack := range catalog.TeamPacks {
		add(pack.ID, pack.Summary, "--profile-pack").Pack = &pack
	}
	for _, model := range catalog.OperatingModels {
		profile := add(model.ID, model.Summary, "--operating-model")
		profile.OperatingModel = &model
		if shift := policy.RouteShiftsRow(model.ID); shift != nil {
			profile.FavouredSkills = shift.Favoured
		}
	}
	for _, category := range catalog.SetupCategories {
		add(category.ID, category.Summary, "--profile").SetupCategory = &category
	}
	return findEntry("profile", args.ID, all, func(p *record.ProfileInspection) string { return p.ID }, nil)
}
