package models

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/env"
)

const nonGenerative = "non_generative"

func familyOf(model string) record.ModelFamily {
	words := strings.FieldsFunc(bareName(model), func(r rune) bool { return !unicode.IsLetter(r) })
	for _, family := range policy.ModelFamilies {
		if slices.ContainsFunc(family.Words, func(word string) bool { return slices.Contains(words, word) }) {
			return family
		}
	}
	return record.ModelFamily{}
}

// bareName drops the provider and the publisher, which differ between one route to a model and another.
func bareName(model string) string {
	return strings.ToLower(model[strings.LastIndexByte(model, '/')+1:])
}

// A request is what a model is wanted for.
type request struct {
	executor         vocab.Executor
	model            string
	effort           vocab.ReasoningEffort
	role             vocab.ModelRole
	category, domain vocab.ModelSlot
}

// A catalog is what resolution knows: the chains, and the models that the user can use.
type catalog struct {
	chains
	hermes     []string
	discovered []string // nil unless discovery was asked for
}

func hasOwnModels(executor vocab.Executor) bool {
	return executor == vocab.ExecutorCodex || executor == vocab.ExecutorClaudeCode
}

// serve returns the id under which an executor can use a model, or "".
func (c catalog) serve(executor vocab.Executor, model string) string {
	if hasOwnModels(executor) {
		// An id with a provider is another program's way to reach the model.
		if familyOf(model).Executor == executor && !strings.Contains(model, "/") {
			return model
		}
		return ""
	}
	active := c.discovered
	if executor == vocab.ExecutorHermes {
		active = slices.Concat(c.hermes, active)
	}
	serving := slices.DeleteFunc(slices.Concat(active, c.declared()), func(id string) bool {
		return !strings.HasSuffix("/"+strings.ToLower(id), "/"+strings.ToLower(model))
	})
	for _, provider := range c.providers[model] {
		if i := slices.IndexFunc(serving, func(id string) bool { return strings.HasPrefix(id, provider+"/") }); i >= 0 {
			return serving[i]
		}
	}
	return cmp.Or(serving...)
}

// A stage is one chain to try.
type stage struct {
	name  string
	chain []record.ModelChoice
}

// stages lists the chains for a request in order. The last resort follows all the others.
func (c catalog) stages(q request) (stages []stage) {
	add := func(slot vocab.ModelSlot) {
		if slot != "" {
			stages = append(stages, stage{string(slot), c.of(slot)})
		}
	}
	add(q.domain)
	add(q.category)
	if i := slices.IndexFunc(policy.RoleChains, func(r record.RoleChain) bool { return r.Role == q.role }); i >= 0 {
		role := policy.RoleChains[i]
		if role.Slot != q.category && (!hasOwnModels(q.executor) || len(c.own[role.Slot]) > 0) {
			add(role.Slot)
		}
		own := map[vocab.Executor][]record.ModelChoice{vocab.ExecutorCodex: role.Codex, vocab.ExecutorClaudeCode: role.ClaudeCode}
		stages = append(stages, stage{"role_chain", own[q.executor]})
	}
	if stages != nil {
		add(vocab.ModelSlotAny)
	}
	return stages
}

func (c catalog) resolve(q request) record.ModelPick {
	pick := record.ModelPick{ExecutorProfile: q.executor, Role: q.role, Category: q.category, SelectedReasoningEffort: q.effort}
	knowsActive := q.executor == vocab.ExecutorHermes || !hasOwnModels(q.executor) && c.discovered != nil
	stages := c.stages(q)
	switch {
	case familyOf(q.model).Family == nonGenerative:
		pick.Status = vocab.ModelRouteStatusModelRefused
	case q.model != "" && !knowsActive:
		pick.Provenance, pick.Chain = "requested_model", []record.ModelChoice{{Model: q.model}}
	case q.model != "":
		pick.Status = vocab.ModelRouteStatusChoiceRequired
		c.walk(&pick, []stage{{"requested_model", []record.ModelChoice{{Model: q.model}}}})
	case !knowsActive && !hasOwnModels(q.executor):
		pick.Status = vocab.ModelRouteStatusNoModelCatalog
		c.walk(&pick, stages)
	case stages == nil:
		pick.Status = vocab.ModelRouteStatusModelUnrouted
	default:
		pick.Status = vocab.ModelRouteStatusOwnerDefault
		c.walk(&pick, stages)
	}
	if len(pick.Chain) > 0 {
		head := pick.Chain[0]
		pick.Status, pick.SelectedModel, pick.ModelFamily = vocab.ModelRouteStatusRouted, head.Model, familyOf(head.Model).Family
		pick.SelectedReasoningEffort = cmp.Or(q.effort, head.ReasoningEffort)
	}
	return pick
}

// walk sorts the models of some stages into those that can serve and those that were passed over.
func (c catalog) walk(pick *record.ModelPick, stages []stage) {
	for _, s := range stages {
		for _, choice := range s.chain {
			id := c.serve(pick.ExecutorProfile, choice.Model)
			switch {
			case id != "" && !slices.ContainsFunc(pick.Chain, func(m record.ModelChoice) bool { return m.Model == id }):
				pick.Provenance = cmp.Or(pick.Provenance, s.name)
				pick.Chain = append(pick.Chain, record.ModelChoice{Model: id, ReasoningEffort: choice.ReasoningEffort})
			case pick.Chain == nil && !slices.Contains(pick.InactiveCandidates, choice.Model):
				pick.InactiveCandidates = append(pick.InactiveCandidates, choice.Model)
			}
		}
	}
}

func readRequest(args *op.CodingModelRouteArgs) (q request, err error) {
	q = request{executor: args.Executor, model: args.Model, effort: args.Effort, role: args.Role}
	if q.executor = cmp.Or(q.executor, vocab.ExecutorChoose); q.executor == vocab.ExecutorChoose && !args.Explain {
		return q, errors.New("no executor was given; pass --executor, or --explain to see them all")
	}
	if q.category, err = slotIn("categories", args.Category, "--category"); err != nil {
		return q, err
	}
	switch {
	case args.Depth != "" && (q.role != vocab.ModelRoleResearch || q.category != ""):
		return q, errors.New("--depth picks the category of the research role; give it with --role research and no --category")
	case args.Depth == vocab.ResearchDepthShallow:
		q.category = vocab.ModelSlotQuick
	case args.Depth == vocab.ResearchDepthDeep:
		q.category = vocab.ModelSlotDeep
	}
	q.domain, err = slotIn("domain_affinities", args.Domain, "--domain")
	return q, err
}

func slotIn(section, name, flag string) (vocab.ModelSlot, error) {
	if name == "" {
		return "", nil
	}
	shipped, err := findSlot(name)
	if err != nil {
		return "", err
	}
	if shipped.Section != section {
		return "", fmt.Errorf("%s is one of the %s, so %s does not take it", name, shipped.Section, flag)
	}
	return shipped.Slot, nil
}

// CodingModelRoute implements op.ModelsHandler.
func (Area) CodingModelRoute(r *env.Reader, args *op.CodingModelRouteArgs) (*record.ModelRoute, error) {
	q, err := readRequest(args)
	if err != nil {
		return nil, err
	}
	c, err := openCatalog(r, args, q.executor)
	if err != nil {
		return nil, err
	}
	route := &record.ModelRoute{ModelPick: c.resolve(q)}
	if q.executor == vocab.ExecutorChoose {
		route.ModelPick = record.ModelPick{ExecutorProfile: q.executor, Status: vocab.ModelRouteStatusModelUnrouted}
	} else if route.Status != vocab.ModelRouteStatusRouted {
		route.Reasons = []string{route.Status.Meaning()}
	}
	if len(route.InactiveCandidates) > 0 && !hasOwnModels(q.executor) {
		route.Reasons = append(route.Reasons, "To use a model of your own: omh model-chains set <category> <provider>/<model>")
	}
	if args.Explain {
		route.Matrix = c.matrix(q)
	}
	return route, env.Verdict(route.Status != vocab.ModelRouteStatusModelRefused && route.Status != vocab.ModelRouteStatusChoiceRequired)
}

// matrix resolves a request for each executor and role that it leaves open.
func (c catalog) matrix(q request) (picks []record.ModelPick) {
	executors, roles := []vocab.Executor{q.executor}, []vocab.ModelRole{q.role}
	if q.executor == vocab.ExecutorChoose {
		executors = []vocab.Executor{vocab.ExecutorCodex, vocab.ExecutorClaudeCode, vocab.ExecutorHermes}
	}
	if q.role == "" {
		roles = vocab.ModelRoleValues
	}
	for _, q.executor = range executors {
		for _, q.role = range roles {
			picks = append(picks, c.resolve(q))
		}
	}
	return picks
}

func openCatalog(r *env.Reader, args *op.CodingModelRouteArgs, executor vocab.Executor) (c catalog, err error) {
	if c.chains, err = loadChains(r.Home); err != nil {
		return c, err
	}
	if args.Recommendations != "" {
		var doc record.RecommendationOverrides
		if err := r.ReadJSON(args.Recommendations, &doc); err != nil {
			return c, err
		}
		if err := c.override(&doc); err != nil {
			return c, fmt.Errorf("%s: %w", args.Recommendations, err)
		}
	}
	if args.FromInventory {
		c.discovered = confirmedBy(discover(""))
	}
	if executor == vocab.ExecutorHermes || executor == vocab.ExecutorChoose {
		config, err := readHermes(r.HermesHome)
		c.hermes = configured(config.Models)
		return c, err
	}
	return c, nil
}
