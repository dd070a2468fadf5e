package install

import (
	"cmp"
	"slices"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/skills"
	"omh/runtime/kit/env"
)

// listOthers lists the skills that Hermes has from other authors.
func listOthers(r *env.Reader) []record.SkillListing {
	var listings []record.SkillListing
	for _, other := range skills.OpenLibrary(r, "", nil).Others() {
		listings = append(listings, listingOf(other))
	}
	return listings
}

func listingOf(other skills.Other) record.SkillListing {
	listing := record.SkillListing{
		Name: other.Name, Display: other.Display, Description: other.Description, Path: other.Path,
		Enabled: other.Obstacle == "", Status: vocab.SkillStatusOther,
	}
	if !listing.Enabled {
		listing.Status = vocab.SkillStatusUnavailable
	}
	return listing
}

// showOther shows a skill of another author.
func showOther(r *env.Reader, name string) (*record.SkillDetail, error) {
	library := skills.OpenLibrary(r, "", nil)
	skill, err := library.Find(name)
	if err != nil {
		return nil, err
	}
	others := library.Others()
	other := others[slices.IndexFunc(others, func(o skills.Other) bool { return o.Name == skill.Name })]
	content, err := r.ReadText(other.Path)
	if err != nil {
		return nil, err
	}
	reason := cmp.Or(other.Obstacle, "Hermes has it from another author")
	return &record.SkillDetail{SkillListing: listingOf(other), Reason: reason, Content: content}, nil
}
