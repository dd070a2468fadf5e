package route

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"omh/generated/catalog"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/router"
	"omh/runtime/kit/codec"
)

// An outcome is a skill that some parts of a request ask for.
type outcome struct {
	skill *record.Skill
	parts []string
}

// splitRequest cuts the first paragraph of a request at the words that join clauses, outside quotations.
func splitRequest(text string) []string {
	text, _, _ = strings.Cut(router.Head(text, policy.ComposeBytes), "\n\n")
	text = strings.ReplaceAll(text, "\n", "; ")
	var parts []string
	start, quoted := 0, false
	for at := 0; at < len(text) && len(parts) < policy.ComposeParts-1; at++ {
		quoted = quoted != (text[at] == '"' || text[at] == '`')
		if length := connectorLength(text[at:]); length > 0 && !quoted {
			parts = append(parts, text[start:max(start, at)])
			// The last byte may be a space that the next connector starts with.
			start, at = at+length, at+length-2
		}
	}
	return slices.DeleteFunc(append(parts, text[start:]), func(part string) bool { return strings.TrimSpace(part) == "" })
}

// connectorLength measures the connector that text starts with.
func connectorLength(text string) int {
	for _, l := range policy.LanguageWords {
		for _, connector := range l.Connectors {
			if text[0] == connector[0] && len(text) >= len(connector) && strings.EqualFold(text[:len(connector)], connector) {
				return len(connector)
			}
		}
	}
	return 0
}

// outcomes routes each part of a request, to skills that are off too, and sorts the skills by family.
func outcomes(r *router.Router, parts []string) []outcome {
	var found []outcome
	for _, part := range parts {
		skill := r.SkillForPart(part)
		if skill == nil {
			continue
		}
		if at := slices.IndexFunc(found, func(o outcome) bool { return o.skill == skill }); at >= 0 {
			found[at].parts = append(found[at].parts, part)
		} else {
			found = append(found, outcome{skill, []string{part}})
		}
	}
	slices.SortStableFunc(found, func(a, b outcome) int { return cmp.Compare(familyRank(a.skill), familyRank(b.skill)) })
	return found
}

func familyRank(skill *record.Skill) int {
	return slices.IndexFunc(catalog.Families, func(f record.FamilyCard) bool { return f.Family == skill.Family })
}

func spansFamilies(sorted []outcome) bool {
	return len(sorted) > 1 && sorted[0].skill.Family != sorted[len(sorted)-1].skill.Family
}

func status(r *router.Router, skill *record.Skill) vocab.CapabilityStatus {
	if r.On(skill) {
		return vocab.CapabilityStatusAvailable
	}
	return vocab.CapabilityStatusMissing
}

// compose orders the workflows of a request for several outcomes. It is a pure function of its
// arguments, the settings and the catalog. Only a result whose state is composed has steps.
func compose(r *router.Router, text string, constraints []string, codingOwner vocab.Executor) (*record.Composition, error) {
	if codingOwner == vocab.ExecutorHermes {
		return nil, errors.New("hermes narrates a composed workflow and cannot be its coding owner; name another executor, or choose")
	}
	c := &record.Composition{CodingOwner: cmp.Or(codingOwner, vocab.ExecutorChoose), Constraints: constraints, CatalogRevision: catalogRevision()}
	c.CompositionID = "composition-" + codec.Digest(fmt.Sprintf("%s %s %q %s", c.CatalogRevision, c.CodingOwner, constraints, text))[:12]
	parts := splitRequest(codec.Redact(router.Head(text, 2*policy.ComposeBytes)))
	switch found := outcomes(r, parts); {
	case len(found) == 0 && len(parts) > 1:
		c.State, c.Reason = vocab.CompositionStateNoComposablePath, "No workflow fits any part of the request."
	case !spansFamilies(found):
		c.State, c.Reason = vocab.CompositionStateNotCompound, "The request asks for one kind of outcome; `omh recommend` finds its workflow."
	default:
		c.State, c.Reason = vocab.CompositionStateComposed, fmt.Sprintf("The request asks for %d outcomes.", len(found))
		for _, o := range found {
			addStep(r, c, o)
		}
	}
	return c, nil
}

func addStep(r *router.Router, c *record.Composition, o outcome) {
	family, order := catalog.Families[familyRank(o.skill)], len(c.Steps)+1
	step := record.CompositionStep{
		Order: order, StepID: fmt.Sprintf("step-%d", order), Owner: vocab.ExecutorHermes,
		Capability: o.skill.Name, CapabilityFamily: family.Family, CapabilityStatus: status(r, o.skill),
		Output: family.Output, EvidenceBoundary: harnessOf(o.skill).DoneWhen,
	}
	if family.Delegated {
		step.Owner = c.CodingOwner
	}
	for _, part := range o.parts {
		step.Inputs = append(step.Inputs, excerpt(part))
	}
	if order > 1 {
		step.Inputs = append(step.Inputs, c.Steps[order-2].Output)
	}
	c.Steps = append(c.Steps, step)
	if !r.On(o.skill) {
		c.MissingCapabilities = append(c.MissingCapabilities, record.MissingCapability{Capability: o.skill.Name, Reason: router.HowToSwitchOn(o.skill)})
	}
}

// catalogRevision changes when a skill is added, removed or moved to another family or harness.
func catalogRevision() string {
	var all strings.Builder
	for _, skill := range catalog.Skills {
		fmt.Fprintln(&all, skill.Name, skill.Family, skill.Harness)
	}
	return codec.Digest(all.String())[:24]
}

// routePlan returns the order of a dispatched message's outcomes, or nil when it asks for one kind.
func routePlan(r *router.Router, route *record.Route, text string) *record.RoutePlan {
	parts := splitRequest(text)
	if route.Action != vocab.RouteActionDispatch || route.Explicit || len(parts) < 2 {
		return nil
	}
	found := outcomes(r, parts)
	if !spansFamilies(found) {
		return nil
	}
	plan := &record.RoutePlan{PrimarySkill: found[0].skill.Display, NextAction: found[0].skill.NextAction}
	for i, o := range found {
		plan.Stages = slices.Compact(append(plan.Stages, o.skill.Family))
		plan.Steps = append(plan.Steps, record.RoutePlanStep{Order: i + 1, Stage: o.skill.Family, Skill: o.skill.Name, Status: status(r, o.skill)})
	}
	return plan
}
