package route

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"omh/generated/catalog"
	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/goal"
	"omh/runtime/core/request"
	"omh/runtime/core/router"
	"omh/runtime/core/skills"
	"omh/runtime/core/steps"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/match"
)

// An outcome is a skill that some parts of a request ask for.
type outcome struct {
	skill *record.Skill
	parts []string
}

// splitRequest cuts the first paragraph of a request at the words that join clauses, outside quotations.
func splitRequest(text string) []string {
	text, _, _ = strings.Cut(match.Head(text, policy.ComposeBytes), "\n\n")
	text = strings.ReplaceAll(text, "\n", "; ")
	var parts []string
	start, quoted := 0, false
	for at := 0; at < len(text) && len(parts) < policy.ComposeParts-1; at++ {
		if text[at] == '"' || text[at] == '`' {
			quoted = !quoted
		}
		if length := connectorLength(text[at:]); length > 0 && !quoted {
			parts = append(parts, text[start:max(start, at)])
			start = at + length
			at = start - 2 // the connector's last byte may be a space that the next one starts with
		}
	}
	isBlank := func(part string) bool { return strings.TrimSpace(part) == "" }
	return slices.DeleteFunc(append(parts, text[start:]), isBlank)
}

// connectorLength measures the connector that text starts with.
func connectorLength(text string) int {
	for _, l := range policy.LanguageWords {
		for _, connector := range l.Connectors {
			mayStart := text[0] == connector[0] && len(text) >= len(connector)
			if mayStart && strings.EqualFold(text[:len(connector)], connector) {
				return len(connector)
			}
		}
	}
	return 0
}

// outcomes routes each part of a request, to skills that are off too, and sorts the skills by family. Another author's
// skill has no family, and so no place in the order.
func outcomes(routes *router.Router, parts []string) []outcome {
	var found []outcome
	for _, part := range parts {
		skill := routes.SkillForPart(part)
		if skill == nil || skills.IsOther(skill) {
			continue
		}
		if at := slices.IndexFunc(found, func(o outcome) bool { return o.skill == skill }); at >= 0 {
			found[at].parts = append(found[at].parts, part)
		} else {
			found = append(found, outcome{skill, []string{part}})
		}
	}
	place := func(o outcome) int { return slices.Index(vocab.CapabilityFamilyValues, o.skill.Family) }
	slices.SortStableFunc(found, func(a, b outcome) int { return cmp.Compare(place(a), place(b)) })
	return found
}

func spansFamilies(sorted []outcome) bool {
	return len(sorted) > 1 && sorted[0].skill.Family != sorted[len(sorted)-1].skill.Family
}

func statusOf(routes *router.Router, skill *record.Skill) vocab.CapabilityStatus {
	if routes.On(skill) {
		return vocab.CapabilityStatusAvailable
	}
	return vocab.CapabilityStatusMissing
}

// HermesCompose implements op.RouteHandler.
func (Area) HermesCompose(w *env.Writer, args *op.HermesComposeArgs) (*record.Composition, error) {
	if args.CodingOwner == vocab.ExecutorHermes {
		return nil, errors.New(
			"hermes narrates a composed workflow and cannot be its coding owner; name another executor, or choose")
	}
	text, err := request.Text(&w.Reader, args.MessageInput)
	if err != nil {
		return nil, err
	}
	routes, err := router.Open(w.Home)
	if err != nil {
		return nil, err
	}
	c := compose(routes, text, args.Constraints, args.CodingOwner)
	if args.Start {
		if err := start(w, routes, c, text); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// compose orders the workflows of a request for several outcomes. It is a pure function of its
// arguments, the settings and the catalog. Only a result whose state is composed has steps.
func compose(routes *router.Router, text string, constraints []string, owner vocab.Executor) *record.Composition {
	c := &record.Composition{CodingOwner: owner, Constraints: constraints, CatalogRevision: catalogRevision()}
	inputs := fmt.Sprintf("%s %s %q %s", c.CatalogRevision, c.CodingOwner, constraints, text)
	c.CompositionID = "composition-" + codec.Digest(inputs)[:12]
	parts := splitRequest(codec.Redact(match.Head(text, 2*policy.ComposeBytes)))
	switch found := outcomes(routes, parts); {
	case len(found) == 0 && len(parts) > 1:
		c.State = vocab.CompositionStateNoComposablePath
		c.Reason = "No workflow fits any part of the request."
	case !spansFamilies(found):
		c.State = vocab.CompositionStateNotCompound
		c.Reason = "The request asks for one kind of outcome; `omh recommend` finds its workflow."
	default:
		c.State = vocab.CompositionStateComposed
		c.Reason = fmt.Sprintf("The request asks for %d outcomes.", len(found))
		for _, o := range found {
			addStep(routes, c, o)
		}
	}
	return c
}

func addStep(routes *router.Router, c *record.Composition, o outcome) {
	family, order := catalog.FamiliesRow(o.skill.Family), len(c.Steps)+1
	step := record.CompositionStep{
		Order: order, StepID: fmt.Sprintf("step-%d", order), Owner: vocab.ExecutorHermes,
		Capability: o.skill.Name, CapabilityFamily: family.Family, CapabilityStatus: statusOf(routes, o.skill),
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
	if !routes.On(o.skill) {
		missing := record.MissingCapability{Capability: o.skill.Name, Reason: routes.HowToSwitchOn(o.skill)}
		c.MissingCapabilities = append(c.MissingCapabilities, missing)
	}
}

// start makes a goal of a composition's steps, or of the playbook that fits a request for one kind of outcome.
func start(w *env.Writer, routes *router.Router, c *record.Composition, text string) error {
	if len(c.MissingCapabilities) > 0 {
		return fmt.Errorf("a step cannot be done: %s", c.MissingCapabilities[0].Reason)
	}
	draft := goal.Draft{Title: excerpt(text), Objective: text, Criteria: c.Constraints}
	for _, step := range c.Steps {
		draft.Steps = append(draft.Steps,
			record.ProcedureStep{Name: step.StepID, Purpose: step.Inputs[0], Skill: step.Capability})
	}
	if len(draft.Steps) == 0 {
		route := routes.Decide(text, router.Options{})
		if route.Action != vocab.RouteActionDispatch {
			return errors.New("no workflow fits the request, so there is nothing to start; " +
				"choose a playbook with `omh goal create --playbook`")
		}
		playbook := playbookOf(routes.Skill(route.SelectedSkill))
		c.Playbook = playbook.ID
		c.Reason = "The request asks for one kind of outcome, and follows the playbook " + playbook.ID + "."
		if steps.OfPlaybook(playbook.ID) != nil {
			draft.Playbook = playbook.ID
		} else {
			draft.Steps = steps.List{{Name: playbook.ID, Purpose: playbook.Summary, Skill: route.SelectedSkill}}
		}
	}
	created, err := goal.Create(w, draft)
	if err != nil {
		return err
	}
	c.GoalID = created.GoalID
	c.NextAction = "omh goal continue --goal " + created.GoalID
	return nil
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
func routePlan(routes *router.Router, route *record.Route, text string) *record.RoutePlan {
	parts := splitRequest(text)
	if route.Action != vocab.RouteActionDispatch || route.Explicit || len(parts) < 2 {
		return nil
	}
	found := outcomes(routes, parts)
	if !spansFamilies(found) {
		return nil
	}
	plan := &record.RoutePlan{PrimarySkill: found[0].skill.Display, NextAction: found[0].skill.NextAction}
	for i, o := range found {
		plan.Stages = slices.Compact(append(plan.Stages, o.skill.Family))
		plan.Steps = append(plan.Steps, record.RoutePlanStep{
			Order: i + 1, Stage: o.skill.Family, Skill: o.skill.Name, Status: statusOf(routes, o.skill),
		})
	}
	return plan
}
