package models

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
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

func hasProvider(id string) bool { return strings.Contains(id, "/") }

// reaches reports whether an id is a way to reach a model. Providers put their own name first,
// differ on dots and dashes in a version, and add variants such as :free.
func reaches(id, model string) bool {
	plain := func(s string) string { return "/" + strings.ReplaceAll(strings.ToLower(s), ".", "-") }
	base, _, _ := strings.Cut(id, ":")
	names := func(id string) bool { return strings.HasSuffix(plain(id), plain(model)) }
	return names(id) || hasProvider(base) && names(base)
}

// A Request is what a model is wanted for.
type Request struct {
	Executor         vocab.Executor
	Model            string
	Effort           vocab.ReasoningEffort
	Role             vocab.ModelRole
	Category, Domain vocab.ModelSlot
}

// A Catalog is what a choice rests on: the chains, and the models that the user can use.
type Catalog struct {
	Chains
	Hermes     []string
	Discovered []string // nil unless discovery was asked for
}

// HasOwnModels reports whether an executor comes with its maker's models.
func HasOwnModels(executor vocab.Executor) bool {
	return executor == vocab.ExecutorCodex || executor == vocab.ExecutorClaudeCode
}

// Confirmed lists the models that Hermes is set to use, and those that the user has named with a provider.
func (c Catalog) Confirmed() []string { return distinctModels(slices.Concat(c.Hermes, c.declared())) }

// idFor returns the id under which an executor can use a model, or "".
func (c Catalog) idFor(executor vocab.Executor, model string) string {
	if HasOwnModels(executor) {
		// An id with a provider is another program's way to reach the model.
		if familyOf(model).Executor == executor && !hasProvider(model) {
			return model
		}
		return ""
	}
	active := slices.Concat(c.Discovered, c.declared())
	if executor == vocab.ExecutorHermes {
		active = slices.Concat(c.Hermes, active)
	}
	serving := slices.DeleteFunc(active, func(id string) bool { return !reaches(id, model) })
	for _, provider := range c.recommended[model].PreferredProviderFamilies {
		for _, id := range serving {
			if strings.HasPrefix(id, provider+"/") {
				return id
			}
		}
	}
	if slices.Contains(serving, model) {
		return model
	}
	return cmp.Or(serving...)
}

// A namedChain is one chain to try. Its name becomes the provenance of a model that is taken from it.
type namedChain struct {
	name  string
	chain []record.ModelChoice
}

// chainsFor lists the chains for a request in order. The last resort follows all the others.
func (c Catalog) chainsFor(q Request) (chains []namedChain) {
	add := func(slot vocab.ModelSlot) {
		if slot != "" {
			chains = append(chains, namedChain{string(slot), c.Of(slot)})
		}
	}
	add(q.Domain)
	add(q.Category)
	if role := policy.RoleChainsRow(q.Role); role != nil {
		if role.Slot != q.Category && (!HasOwnModels(q.Executor) || c.IsOwn(role.Slot)) {
			add(role.Slot)
		}
		byExecutor := map[vocab.Executor][]record.ModelChoice{
			vocab.ExecutorCodex: role.Codex, vocab.ExecutorClaudeCode: role.ClaudeCode,
		}
		chains = append(chains, namedChain{string(vocab.ModelSourceRoleChain), byExecutor[q.Executor]})
	}
	if chains != nil {
		add(vocab.ModelSlotAny)
	}
	return chains
}

// Resolve chooses the model for a request.
func (c Catalog) Resolve(q Request) record.ModelPick {
	pick := record.ModelPick{
		ExecutorProfile: q.Executor, Role: q.Role, Category: q.Category, SelectedReasoningEffort: q.Effort,
	}
	knowsActive := q.Executor == vocab.ExecutorHermes || !HasOwnModels(q.Executor) && c.Discovered != nil
	requested := namedChain{string(vocab.ModelSourceRequestedModel), []record.ModelChoice{{Model: q.Model}}}
	chains := c.chainsFor(q)

	// The status set here holds if no model can serve.
	switch {
	case familyOf(q.Model).Family == nonGenerative:
		pick.Status = vocab.ModelRouteStatusModelRefused
	case q.Model != "" && !knowsActive:
		pick.Provenance = requested.name
		pick.Chain = requested.chain
	case q.Model != "":
		pick.Status = vocab.ModelRouteStatusChoiceRequired
		c.try(&pick, requested)
	case !knowsActive && !HasOwnModels(q.Executor):
		pick.Status = vocab.ModelRouteStatusNoModelCatalog
		c.try(&pick, chains...)
	case chains == nil:
		pick.Status = vocab.ModelRouteStatusModelUnrouted
	default:
		pick.Status = vocab.ModelRouteStatusOwnerDefault
		c.try(&pick, chains...)
	}
	if len(pick.Chain) > 0 {
		first := pick.Chain[0]
		pick.Status = vocab.ModelRouteStatusRouted
		pick.SelectedModel = first.Model
		pick.ModelFamily = cmp.Or(familyOf(first.Model).Family, c.Recommendation(first.Model).ModelFamily)
		pick.SelectedReasoningEffort = cmp.Or(q.Effort, first.ReasoningEffort)
	}
	return pick
}

// try sorts the models of some chains into those that can serve and those that were passed over.
func (c Catalog) try(pick *record.ModelPick, chains ...namedChain) {
	for _, named := range chains {
		for _, choice := range named.chain {
			id := c.idFor(pick.ExecutorProfile, choice.Model)
			switch {
			case id != "" && !slices.ContainsFunc(pick.Chain, func(m record.ModelChoice) bool { return m.Model == id }):
				pick.Provenance = cmp.Or(pick.Provenance, named.name)
				pick.Chain = append(pick.Chain, record.ModelChoice{Model: id, ReasoningEffort: choice.ReasoningEffort})
			case pick.Chain == nil && !slices.Contains(pick.InactiveCandidates, choice.Model):
				pick.InactiveCandidates = append(pick.InactiveCandidates, choice.Model)
			}
		}
	}
}

// ForHermes resolves each kind of task for Hermes.
func (c Catalog) ForHermes() (picks []record.ModelPick) {
	for _, slot := range vocab.ModelSlotValues {
		if slot != vocab.ModelSlotAny {
			picks = append(picks, c.Resolve(Request{Executor: vocab.ExecutorHermes, Category: slot}))
		}
	}
	return picks
}
