// Package models chooses a model for a kind of task, from editorial chains that the user
// can replace. It contacts no provider, so a choice shows nothing about entitlement or use.
package models

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// Area handles the model commands.
type Area struct{}

// findSlot returns the kind of task with a name or alias, in any letter case.
func findSlot(name string) (*record.ShippedChain, error) {
	word := strings.TrimPrefix(strings.ToLower(name), "ulw-")
	var names []string
	for i, shipped := range policy.ShippedChains {
		if string(shipped.Slot) == word || slices.Contains(shipped.Aliases, word) {
			return &policy.ShippedChains[i], nil
		}
		names = append(names, string(shipped.Slot))
	}
	return nil, fmt.Errorf("there is no kind of task %s; `omh model-chains show` lists them%s", codec.Quote(name), codec.DidYouMean(word, names))
}

// chains holds the user's replacements. Any other kind of task has its shipped chain.
type chains struct {
	own       map[vocab.ModelSlot][]record.ModelChoice
	providers map[string][]string // that are preferred, by model
}

func (c chains) of(slot vocab.ModelSlot) []record.ModelChoice {
	if own := c.own[slot]; len(own) > 0 {
		return own
	}
	shipped, _ := findSlot(string(slot)) // every member of the vocabulary has a row
	return shipped.Chain
}

// declared lists the models that the user named with a provider, which says that they can use them.
func (c chains) declared() (models []string) {
	for _, slot := range vocab.ModelSlotValues {
		for _, choice := range c.own[slot] {
			if strings.Contains(choice.Model, "/") {
				models = append(models, choice.Model)
			}
		}
	}
	return models
}

func loadChains(home store.Reader) (chains, error) {
	c := chains{own: map[vocab.ModelSlot][]record.ModelChoice{}, providers: map[string][]string{}}
	stored, err := registry.ChainOverrides.GetOrDefault(home, "")
	if err != nil {
		return c, fmt.Errorf("%w; mend that file, or run `omh model-chains reset`", err)
	}
	for _, name := range slices.Sorted(maps.Keys(stored.Categories)) {
		shipped, err := findSlot(name)
		if err == nil && c.own[shipped.Slot] != nil {
			err = givenTwice(shipped.Slot)
		}
		if err != nil {
			return c, fmt.Errorf("%s: %w", registry.ChainOverrides.Pattern, err)
		}
		c.own[shipped.Slot] = stored.Categories[name]
	}
	return c, nil
}

func givenTwice(slot vocab.ModelSlot) error {
	return fmt.Errorf("%s has two chains, under two of its names; keep one", slot)
}

// override applies a document of recommendation overrides.
func (c chains) override(doc *record.RecommendationOverrides) error {
	const v1, v2 = "model_recommendation_overrides/v1", "model_recommendation_overrides/v2"
	if doc.SchemaVersion != v2 && (doc.SchemaVersion != v1 || len(doc.LastResort) > 0) {
		return fmt.Errorf("schema_version must be %s, or v1 in a document with no last_resort", v2)
	}
	var given []vocab.ModelSlot
	for section, entries := range map[string]map[string][]record.RecommendedModel{
		"categories": doc.Categories, "role_suggestions": doc.RoleSuggestions, "domain_affinities": doc.DomainAffinities, "last_resort": doc.LastResort,
	} {
		for _, name := range slices.Sorted(maps.Keys(entries)) {
			shipped, err := findSlot(name)
			models := entries[name]
			switch {
			case err != nil:
				return err
			case shipped.Section != section:
				return fmt.Errorf("%s is not one of the %s; move it to %s", name, section, shipped.Section)
			case slices.Contains(given, shipped.Slot):
				return givenTwice(shipped.Slot)
			case len(models) == 0 || len(models) > policy.ModelChainLength:
				return fmt.Errorf("%s has %d models; give 1 to %d", name, len(models), policy.ModelChainLength)
			}
			c.own[shipped.Slot], given = nil, append(given, shipped.Slot)
			for _, m := range models {
				c.own[shipped.Slot] = append(c.own[shipped.Slot], record.ModelChoice{Model: m.ModelAlias, ReasoningEffort: m.ReasoningEffort})
				c.providers[m.ModelAlias] = m.PreferredProviderFamilies
			}
		}
	}
	return nil
}

// parseChain reads "model:effort, model". What follows a colon is part of the id, as in qwen3:8b, unless it is an effort.
func parseChain(text string) (chain []record.ModelChoice, err error) {
	for _, entry := range strings.Fields(strings.ReplaceAll(text, ",", " ")) {
		choice := record.ModelChoice{Model: entry}
		if at := strings.LastIndexByte(entry, ':'); at >= 0 {
			suffix := strings.ToLower(entry[at+1:])
			if effort := vocab.ReasoningEffort(suffix); slices.Contains(vocab.ReasoningEffortValues, effort) {
				choice = record.ModelChoice{Model: entry[:at], ReasoningEffort: effort}
			} else if hint := codec.DidYouMean(suffix, vocab.ReasoningEffortValues); hint != "" && !strings.ContainsAny(suffix, "0123456789") {
				return nil, fmt.Errorf("%s is not an effort%s", codec.Quote(suffix), hint)
			}
		}
		if err := codec.Admit(&choice); err != nil {
			return nil, err
		}
		if familyOf(choice.Model).Family == nonGenerative {
			return nil, fmt.Errorf("%s does not generate text; leave it out", choice.Model)
		}
		chain = append(chain, choice)
	}
	if len(chain) == 0 || len(chain) > policy.ModelChainLength {
		return nil, fmt.Errorf("the chain has %d models; give 1 to %d, as in `kimi-k3:low, glm-5.3`, or pass --clear", len(chain), policy.ModelChainLength)
	}
	return chain, nil
}

// ModelChainsShow implements op.ModelsHandler.
func (Area) ModelChainsShow(r *env.Reader, _ *op.ModelChainsShowArgs) (*record.ModelChains, error) {
	c, err := loadChains(r.Home)
	if err != nil {
		return nil, err
	}
	result := &record.ModelChains{}
	for _, slot := range vocab.ModelSlotValues {
		state := record.ChainState{Category: slot, Origin: "default", Chain: c.of(slot)}
		if len(c.own[slot]) > 0 {
			state.Origin = "override"
		}
		var entries []string
		for _, choice := range state.Chain {
			entries = append(entries, strings.TrimSuffix(choice.Model+":"+string(choice.ReasoningEffort), ":"))
		}
		state.ChainText = strings.Join(entries, ", ")
		result.Categories = append(result.Categories, state)
	}
	result.Path, err = registry.ChainOverrides.Path(r.Home, "")
	return result, err
}

// ModelChainsSet implements op.ModelsHandler.
func (a Area) ModelChainsSet(w *env.Writer, args *op.ModelChainsSetArgs) (*record.ModelChains, error) {
	shipped, err := findSlot(args.Category)
	var chain []record.ModelChoice
	switch {
	case err != nil:
	case !args.Clear:
		chain, err = parseChain(args.Chain)
	case args.Chain != "":
		err = errors.New("--clear and a chain contradict each other; give one")
	}
	if err == nil {
		_, err = loadChains(w.Home)
	}
	if err != nil {
		return nil, err
	}
	_, _, err = registry.ChainOverrides.Upsert(w.Store, "", store.Guard{}, func(stored *record.ChainOverrides, _ bool) error {
		kept := map[string][]record.ModelChoice{}
		for name, own := range stored.Categories {
			if other, _ := findSlot(name); other != shipped {
				kept[name] = own
			}
		}
		if stored.Categories = kept; chain != nil {
			kept[string(shipped.Slot)] = chain
		}
		return nil
	})
	if err != nil {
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
