package models

import (
	"cmp"
	"fmt"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/models"
	"omh/runtime/core/skills"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// CodingModelRoutingStatus implements op.ModelsHandler.
func (Area) CodingModelRoutingStatus(
	r *env.Reader, args *op.CodingModelRoutingStatusArgs,
) (*record.ModelRoutingStatus, error) {
	chains, chainsErr := models.LoadChains(r.Home)
	config, configErr := models.ReadHermes(r.HermesHome)
	choices, choicesErr := registry.OwnerChoices.GetOrDefault(r.Home, "")
	if err := cmp.Or(chainsErr, configErr, choicesErr); err != nil {
		return nil, err
	}
	catalog := models.Catalog{Chains: chains, Hermes: models.Configured(config.Models)}
	status := &record.ModelRoutingStatus{
		Status: vocab.ModelReadinessReady, Confirmed: catalog.Confirmed(), Categories: catalog.ForHermes(),
		Discovery: models.Discover(args.DiscoveryHome), Aliases: models.Aliases(config.Models),
		OwnerLearning: choices.Routes,
	}
	if len(status.Confirmed) == 0 {
		status.Status = vocab.ModelReadinessNeedsConfirmation
		status.NextAction = models.ConfirmCommand
	}
	return status, nil
}

// CodingModelRoutingReset implements op.ModelsHandler.
func (Area) CodingModelRoutingReset(
	w *env.Writer, args *op.CodingModelRoutingResetArgs,
) (*record.ModelRoutingReset, error) {
	chosen, err := models.Chosen(w.Home, args.RouteFamily)
	if err != nil {
		return nil, err
	}
	result := &record.ModelRoutingReset{RouteFamily: args.RouteFamily, PreviousState: chosen, Reason: args.Reason}
	switch {
	case chosen != "":
		return result, models.Forget(w, args.RouteFamily, args.Reason)
	case skills.Lookup(args.RouteFamily) == nil:
		return nil, fmt.Errorf("no executor is remembered for %s; `omh coding model-routing status` lists the families",
			codec.Quote(args.RouteFamily))
	}
	return result, nil
}
