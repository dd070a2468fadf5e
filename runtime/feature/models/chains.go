// Package models handles the commands that show and change which model gets a kind of task.
package models

import (
	"maps"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/health"
	"omh/runtime/core/models"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// Area handles the model commands.
type Area struct{}

// ModelChainsShow implements op.ModelsHandler.
func (Area) ModelChainsShow(r *env.Reader, _ *op.ModelChainsShowArgs) (*record.ModelChains, error) {
	chains, err := models.LoadChains(r.Home)
	if err != nil {
		return nil, err
	}
	result := &record.ModelChains{}
	for _, slot := range vocab.ModelSlotValues {
		chain := chains.Of(slot)
		state := record.ChainState{
			Category: slot, Origin: vocab.ChainOriginDefault, Chain: chain, ChainText: models.FormatChain(chain),
		}
		if chains.IsOwn(slot) {
			state.Origin = vocab.ChainOriginOverride
		}
		result.Categories = append(result.Categories, state)
	}
	result.Path, err = registry.ChainOverrides.Path(r.Home, "")
	return result, err
}

// ModelChainsSet implements op.ModelsHandler.
func (a Area) ModelChainsSet(w *env.Writer, args *op.ModelChainsSetArgs) (*record.ModelChains, error) {
	shipped, err := models.FindSlot(args.Category)
	if err != nil {
		return nil, err
	}
	var chain []record.ModelChoice
	if !args.Clear {
		if chain, err = models.ParseChain(args.Chain); err != nil {
			return nil, err
		}
	}
	if _, err := models.LoadChains(w.Home); err != nil {
		return nil, err
	}
	replace := func(stored *record.ChainOverrides, _ bool) error {
		kept := map[string][]record.ModelChoice{}
		maps.Copy(kept, stored.Categories)
		maps.DeleteFunc(kept, func(name string, _ []record.ModelChoice) bool {
			named, _ := models.FindSlot(name) // the user may have written an alias
			return named == shipped
		})
		if chain != nil {
			kept[string(shipped.Slot)] = chain
		}
		stored.Categories = kept
		return nil
	}
	if _, _, err := registry.ChainOverrides.Upsert(w.Store, "", store.Guard{}, replace); err != nil {
		return nil, err
	}
	return a.ModelChainsShow(&w.Reader, nil)
}

// ModelChainsReset implements op.ModelsHandler.
func (a Area) ModelChainsReset(w *env.Writer, args *op.ModelChainsResetArgs) (*record.ModelChains, error) {
	if args.Category != "" {
		return a.ModelChainsSet(w, &op.ModelChainsSetArgs{Category: args.Category, Clear: true})
	}
	if err := registry.ChainOverrides.Delete(w.Store, ""); err != nil {
		return nil, err
	}
	return a.ModelChainsShow(&w.Reader, nil)
}

// Health is doctor's check of the user's chains.
func Health(r *env.Reader) []record.DoctorCheck {
	about := health.Subject{Group: "model_routing", Name: "model_chains"}
	if _, err := models.LoadChains(r.Home); err != nil {
		return []record.DoctorCheck{about.Warns("mend that file, or run `omh model-chains reset`", "%v", err)}
	}
	return []record.DoctorCheck{about.Passes("the model chains can be read")}
}
