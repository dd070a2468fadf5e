package models

import (
	"cmp"
	"errors"
	"fmt"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/env"
)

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
		c.hermes = configured(config.Models, nil)
		return c, err
	}
	return c, nil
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
