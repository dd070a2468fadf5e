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

// reaches reports whether an id is a way to reach a model. Providers put their own name first,
// differ on dots and dashes in a version, and add variants such as :free.
func reaches(id, model string) bool {
	plain := func(s string) string { return "/" + strings.ReplaceAll(strings.ToLower(s), ".", "-") }
	base, _, _ := strings.Cut(id, ":")
	return strings.HasSuffix(plain(id), plain(model)) || strings.Contains(base, "/") && strings.HasSuffix(plain(base), plain(model))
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
	serving := slices.DeleteFunc(slices.Concat(active, c.declared()), func(id string) bool { return !reaches(id, model) })
	for _, provider := range c.providers[model] {
		if i := slices.IndexFunc(serving, func(id string) bool { return strings.HasPrefix(id, provider+"/") }); i >= 0 {
			return serving[i]
		}
	}
	if slices.Contains(serving, model) {
		return model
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
