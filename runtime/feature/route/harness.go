package route

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"omh/generated/catalog"
	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/router"
	"omh/runtime/core/audit"
	"omh/runtime/core/skills"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/match"
)

// findEntry returns the entry with an id. Where ofSkill is given, a skill's name finds that skill's entry.
func findEntry[T any](noun, id string, entries []T, idOf func(T) string, ofSkill func(*record.Skill) T) (T, error) {
	var none T
	var ids []string
	for _, entry := range entries {
		if idOf(entry) == id {
			return entry, nil
		}
		ids = append(ids, idOf(entry))
	}
	if skill := skills.Lookup(id); skill != nil && ofSkill != nil {
		return ofSkill(skill), nil
	}
	if answer := skills.Dropped(id); answer != "" && ofSkill != nil {
		return none, errors.New(answer)
	}
	hint := cmp.Or(codec.DidYouMean(id, ids), "; `omh "+noun+" list` names them all")
	return none, fmt.Errorf("there is no %s %s%s", noun, codec.Quote(id), hint)
}

// harnessOf returns a skill's harness, which generation has checked to exist.
func harnessOf(skill *record.Skill) record.Harness { return *catalog.HarnessesRow(skill.Harness) }

// HarnessList implements op.RouteHandler.
func (Area) HarnessList(*env.Reader, *op.HarnessListArgs) (*record.HarnessList, error) {
	return &record.HarnessList{Harnesses: catalog.Harnesses}, nil
}

// HarnessInspect implements op.RouteHandler.
func (Area) HarnessInspect(_ *env.Reader, args *op.HarnessInspectArgs) (*record.HarnessInspection, error) {
	nameOf := func(h record.Harness) string { return h.Name }
	harness, err := findEntry("harness", args.Name, catalog.Harnesses, nameOf, harnessOf)
	if err != nil {
		return nil, err
	}
	return &record.HarnessInspection{Harness: harness}, nil
}

// HarnessValidate implements op.RouteHandler.
func (Area) HarnessValidate(r *env.Reader, _ *op.HarnessValidateArgs) (*record.CatalogValidation, error) {
	model, err := match.Open(router.Model)
	if err != nil {
		return nil, err
	}
	faults := catalogFaults(catalog.Skills, catalog.Harnesses, model.Rank("").Candidates)
	counts := record.CatalogCounts{Harnesses: len(catalog.Harnesses), Skills: len(catalog.Skills)}
	ofRuns, checked := audit.HarnessFaults(r)
	faults, counts.Runs = append(faults, ofRuns...), checked
	ok := len(faults) == 0
	return &record.CatalogValidation{OK: ok, Counts: counts, Errors: faults}, env.Verdict(ok)
}

// catalogFaults finds where the skills, their harnesses and the model's labels disagree.
func catalogFaults(all []record.Skill, harnesses []record.Harness, labels []match.Candidate) (faults []string) {
	for _, skill := range all {
		carries := func(h record.Harness) bool { return slices.Contains(h.PrimarySkills, skill.Name) }
		if !slices.ContainsFunc(harnesses, carries) {
			faults = append(faults, "the skill "+skill.Name+" has no harness")
		}
		if !slices.ContainsFunc(labels, func(c match.Candidate) bool { return c.Label == skill.Name }) {
			faults = append(faults, "the routing model does not know the skill "+skill.Name)
		}
	}
	for _, harness := range harnesses {
		if len(harness.PrimarySkills) == 0 || len(harness.EvidenceLadder) == 0 {
			faults = append(faults, "the harness "+harness.Name+" has no skill or expects no evidence")
		}
	}
	return faults
}
