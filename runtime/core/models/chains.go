// Package models chooses a model for a kind of task, from shipped chains that the user can replace.
// It contacts no provider, so a choice does not show that the user may use the model, or that it was used.
package models

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/store"
)

// FindSlot returns the kind of task with a name or alias, in any letter case.
func FindSlot(name string) (*record.ShippedChain, error) {
	word := strings.TrimPrefix(strings.ToLower(name), "ulw-")
	for i, shipped := range policy.ShippedChains {
		if string(shipped.Slot) == word || slices.Contains(shipped.Aliases, word) {
			return &policy.ShippedChains[i], nil
		}
	}
	return nil, fmt.Errorf("there is no kind of task %s; `omh model-chains show` lists them%s",
		codec.Quote(name), codec.DidYouMean(word, vocab.ModelSlotValues))
}

// Chains holds the user's own orders of models. Any other kind of task has its shipped order.
type Chains struct {
	own         map[vocab.ModelSlot][]record.ModelChoice
	recommended map[string]record.RecommendedModel // what a document of overrides says, by model
}

// LoadChains reads the user's orders of models.
func LoadChains(home store.Reader) (Chains, error) {
	c := Chains{
		own: map[vocab.ModelSlot][]record.ModelChoice{}, recommended: map[string]record.RecommendedModel{},
	}
	stored, err := registry.ChainOverrides.GetOrDefault(home, "")
	if err != nil {
		return c, fmt.Errorf("%w; mend that file, or run `omh model-chains reset`", err)
	}
	for _, name := range slices.Sorted(maps.Keys(stored.Categories)) {
		shipped, err := FindSlot(name)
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

// IsOwn reports whether the user has replaced the order for a kind of task.
func (c Chains) IsOwn(slot vocab.ModelSlot) bool { return len(c.own[slot]) > 0 }

// Of returns the order of models for a kind of task.
func (c Chains) Of(slot vocab.ModelSlot) []record.ModelChoice {
	if c.IsOwn(slot) {
		return c.own[slot]
	}
	return policy.ShippedChainsRow(slot).Chain
}

// declared lists the models that the user named with a provider, which says that they can use them.
func (c Chains) declared() (models []string) {
	for _, slot := range vocab.ModelSlotValues {
		for _, choice := range c.own[slot] {
			if hasProvider(choice.Model) {
				models = append(models, choice.Model)
			}
		}
	}
	return models
}

// Override replaces some of the orders with those of a document, in memory only.
func (c Chains) Override(doc *record.RecommendationOverrides) error {
	const v1, v2 = "model_recommendation_overrides/v1", "model_recommendation_overrides/v2"
	if doc.SchemaVersion != v2 && (doc.SchemaVersion != v1 || len(doc.LastResort) > 0) {
		return fmt.Errorf("schema_version must be %s, or v1 in a document with no last_resort", v2)
	}
	sections := map[vocab.ChainSection]map[string][]record.RecommendedModel{
		vocab.ChainSectionCategories:       doc.Categories,
		vocab.ChainSectionRoleSuggestions:  doc.RoleSuggestions,
		vocab.ChainSectionDomainAffinities: doc.DomainAffinities,
		vocab.ChainSectionLastResort:       doc.LastResort,
	}
	given := map[vocab.ModelSlot]bool{}
	for _, section := range vocab.ChainSectionValues {
		for _, name := range slices.Sorted(maps.Keys(sections[section])) {
			shipped, err := FindSlot(name)
			models := sections[section][name]
			switch {
			case err != nil:
				return err
			case shipped.Section != section:
				return fmt.Errorf("%s is not one of the %s; move it to %s", name, section, shipped.Section)
			case given[shipped.Slot]:
				return givenTwice(shipped.Slot)
			case len(models) == 0 || len(models) > policy.ModelChainLength:
				return fmt.Errorf("%s has %d models; give 1 to %d", name, len(models), policy.ModelChainLength)
			}
			given[shipped.Slot] = true
			c.replace(shipped.Slot, models)
		}
	}
	return nil
}

func (c Chains) replace(slot vocab.ModelSlot, models []record.RecommendedModel) {
	var chain []record.ModelChoice
	for _, model := range models {
		chain = append(chain, record.ModelChoice{Model: model.ModelAlias, ReasoningEffort: model.ReasoningEffort})
		c.recommended[model.ModelAlias] = model
	}
	c.own[slot] = chain
}

// Recommendation returns what a document of overrides says of the model with an id. Without one it is empty.
func (c Chains) Recommendation(id string) record.RecommendedModel {
	for _, name := range slices.Sorted(maps.Keys(c.recommended)) {
		if reaches(id, name) {
			return c.recommended[name]
		}
	}
	return record.RecommendedModel{}
}

// ParseChain reads "model:effort, model".
func ParseChain(text string) (chain []record.ModelChoice, err error) {
	for _, entry := range strings.Fields(strings.ReplaceAll(text, ",", " ")) {
		choice, err := parseChoice(entry)
		if err != nil {
			return nil, err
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
		return nil, fmt.Errorf("the chain has %d models; give 1 to %d, as in `kimi-k3:low, glm-5.3`, or pass --clear",
			len(chain), policy.ModelChainLength)
	}
	return chain, nil
}

// parseChoice takes what follows a colon for part of the id, as in qwen3:8b, unless it is an effort.
func parseChoice(entry string) (record.ModelChoice, error) {
	choice := record.ModelChoice{Model: entry}
	colon := strings.LastIndexByte(entry, ':')
	if colon < 0 {
		return choice, nil
	}
	suffix := strings.ToLower(entry[colon+1:])
	if effort := vocab.ReasoningEffort(suffix); slices.Contains(vocab.ReasoningEffortValues, effort) {
		return record.ModelChoice{Model: entry[:colon], ReasoningEffort: effort}, nil
	}
	hint := codec.DidYouMean(suffix, vocab.ReasoningEffortValues)
	if hint != "" && !strings.ContainsAny(suffix, "0123456789") {
		return choice, fmt.Errorf("%s is not an effort%s", codec.Quote(suffix), hint)
	}
	return choice, nil
}

// FormatChain spells a chain as ParseChain reads it.
func FormatChain(chain []record.ModelChoice) string {
	var entries []string
	for _, choice := range chain {
		entry := choice.Model
		if choice.ReasoningEffort != "" {
			entry += ":" + string(choice.ReasoningEffort)
		}
		entries = append(entries, entry)
	}
	return strings.Join(entries, ", ")
}
