package models

import (
	"cmp"
	"errors"
	"fmt"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/models"
	"omh/runtime/kit/env"
)

// CodingModelRoute implements op.ModelsHandler.
func (Area) CodingModelRoute(r *env.Reader, args *op.CodingModelRouteArgs) (*record.ModelRoute, error) {
	request, err := readRequest(args)
	if err != nil {
		return nil, err
	}
	catalog, err := openCatalog(r, args, request.Executor)
	if err != nil {
		return nil, err
	}
	route := &record.ModelRoute{ModelPick: catalog.Resolve(request)}
	if request.Executor == vocab.ExecutorChoose {
		route.ModelPick = record.ModelPick{
			ExecutorProfile: request.Executor, Status: vocab.ModelRouteStatusModelUnrouted,
		}
	} else if route.Status != vocab.ModelRouteStatusRouted {
		route.Reasons = []string{route.Status.Meaning()}
	} else if why := catalog.Recommendation(route.SelectedModel).Reasoning; why != "" {
		route.Reasons = []string{why}
	}
	if len(route.InactiveCandidates) > 0 && !models.HasOwnModels(request.Executor) {
		const advice = "To use a model of your own: omh model-chains set <category> <provider>/<model>"
		route.Reasons = append(route.Reasons, advice)
	}
	if args.Explain {
		route.Matrix = matrix(catalog, request)
	}
	refused := route.Status == vocab.ModelRouteStatusModelRefused ||
		route.Status == vocab.ModelRouteStatusChoiceRequired
	return route, env.Verdict(!refused)
}

func readRequest(args *op.CodingModelRouteArgs) (request models.Request, err error) {
	request = models.Request{
		Executor: cmp.Or(args.Executor, vocab.ExecutorChoose), Model: args.Model, Effort: args.Effort, Role: args.Role,
	}
	if request.Executor == vocab.ExecutorChoose && !args.Explain {
		return request, errors.New("no executor was given; pass --executor, or --explain to see them all")
	}
	if request.Category, err = slotIn(vocab.ChainSectionCategories, args.Category, "--category"); err != nil {
		return request, err
	}
	switch {
	case args.Depth != "" && (args.Role != vocab.ModelRoleResearch || args.Category != ""):
		return request, errors.New("--depth picks the category of the research role; " +
			"give it with --role research and no --category")
	case args.Depth == vocab.ResearchDepthShallow:
		request.Category = vocab.ModelSlotQuick
	case args.Depth == vocab.ResearchDepthDeep:
		request.Category = vocab.ModelSlotDeep
	}
	request.Domain, err = slotIn(vocab.ChainSectionDomainAffinities, args.Domain, "--domain")
	return request, err
}

func slotIn(section vocab.ChainSection, name, flag string) (vocab.ModelSlot, error) {
	if name == "" {
		return "", nil
	}
	shipped, err := models.FindSlot(name)
	if err != nil {
		return "", err
	}
	if shipped.Section != section {
		return "", fmt.Errorf("%s is one of the %s, so %s does not take it", name, shipped.Section, flag)
	}
	return shipped.Slot, nil
}

func openCatalog(r *env.Reader, args *op.CodingModelRouteArgs, executor vocab.Executor) (models.Catalog, error) {
	chains, err := models.LoadChains(r.Home)
	catalog := models.Catalog{Chains: chains}
	if err != nil {
		return catalog, err
	}
	if args.Recommendations != "" {
		var doc record.RecommendationOverrides
		if err := r.ReadJSON(args.Recommendations, &doc); err != nil {
			return catalog, err
		}
		if err := catalog.Override(&doc); err != nil {
			return catalog, fmt.Errorf("%s: %w", args.Recommendations, err)
		}
	}
	if args.FromInventory {
		catalog.Discovered = models.ConfirmedBy(models.Discover(""))
	}
	if executor != vocab.ExecutorHermes && executor != vocab.ExecutorChoose {
		return catalog, nil
	}
	config, err := models.ReadHermes(r.HermesHome)
	catalog.Hermes = models.Configured(config.Models)
	return catalog, err
}

// matrix resolves a request for each executor and role that it leaves open.
func matrix(catalog models.Catalog, request models.Request) (picks []record.ModelPick) {
	executors := []vocab.Executor{request.Executor}
	if request.Executor == vocab.ExecutorChoose {
		executors = []vocab.Executor{vocab.ExecutorCodex, vocab.ExecutorClaudeCode, vocab.ExecutorHermes}
	}
	roles := []vocab.ModelRole{request.Role}
	if request.Role == "" {
		roles = vocab.ModelRoleValues
	}
	for _, executor := range executors {
		for _, role := range roles {
			request.Executor = executor
			request.Role = role
			picks = append(picks, catalog.Resolve(request))
		}
	}
	return picks
}
