package models

import (
	"cmp"
	"maps"
	"slices"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// CodingModelRoutingStatus implements op.ModelsHandler.
func (Area) CodingModelRoutingStatus(r *env.Reader, args *op.CodingModelRoutingStatusArgs) (*record.ModelRoutingStatus, error) {
	own, chainsErr := loadChains(r.Home)
	config, configErr := readHermes(r.HermesHome)
	choices, err := registry.OwnerChoices.GetOrDefault(r.Home, "")
	if err = cmp.Or(chainsErr, configErr, err); err != nil {
		return nil, err
	}
	c := catalog{chains: own, hermes: configured(config.Models, nil)}
	status := &record.ModelRoutingStatus{
		Status: "ready", Confirmed: distinctModels(slices.Concat(c.hermes, c.declared())), Discovery: discover(args.DiscoveryHome),
		Categories: c.forHermes(), OwnerLearning: choices.Routes,
	}
	for _, name := range slices.Sorted(maps.Keys(config.Models.Aliases)) {
		status.Aliases = append(status.Aliases, record.ModelAlias{Alias: codec.Redact(name), Model: shown(config.Models.Aliases[name])})
	}
	if len(status.Confirmed) == 0 {
		status.Status, status.NextAction = "needs_confirmation", confirmNext
	}
	return status, nil
}

// Health is doctor's check of the user's chains.
func Health(r *env.Reader) []record.DoctorCheck {
	verdict := record.DoctorCheck{Group: "model_routing", Name: "model_chains", Severity: vocab.CheckSeverityOK, Message: "the model chains can be read"}
	if _, err := loadChains(r.Home); err != nil {
		verdict.Severity, verdict.Message = vocab.CheckSeverityWarning, err.Error()
		verdict.Remediation = "mend that file, or run `omh model-chains reset`"
	}
	return []record.DoctorCheck{verdict}
}

const confirmNext = "omh setup --model-setup --confirm-model <provider>/<model>"

// forHermes resolves each kind of task for Hermes.
func (c catalog) forHermes() (picks []record.ModelPick) {
	for _, shipped := range policy.ShippedChains {
		if shipped.Slot != vocab.ModelSlotAny {
			picks = append(picks, c.resolve(request{executor: vocab.ExecutorHermes, category: shipped.Slot}))
		}
	}
	return picks
}
