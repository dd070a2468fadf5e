package hermes

import (
	"cmp"
	"slices"
	"strings"

	"omh/runtime/kit/managed/splice"
)

// A Model names a model and who serves it. Endpoints are left out along with
// keys, because a URL can carry a token.
type Model struct {
	Provider, Name string
	OwnEndpoint    bool // it has a base_url apart from the main model's
}

// Models are the model settings of a config (hermes_cli/model_switch.py).
type Models struct {
	Default    Model
	Delegation Model            // for subagents; empty parts are inherited
	Aliases    map[string]Model // by lower-case name
	Auxiliary  map[string]Model // by task
	Fallbacks  []Model
}

// SetModelAlias is the edit that adds model.aliases.<name>, whose value is
// "provider/model". A `model` that is a plain string becomes model.default.
// Hermes ignores the case of aliases and prefers model_aliases, so check
// Models.Aliases for a collision first.
func SetModelAlias(name, target string) splice.Edit {
	edit := splice.Set([]string{"model", "aliases", name}, target)
	edit.Shorthand = "default"
	return edit
}

func readModels(config settings) Models {
	model := config.section("model")
	models := Models{
		Default: Model{
			Provider: cmp.Or(model.text("provider"), config.text("provider")),
			Name:     cmp.Or(config.text("model"), model.text("default"), model.text("model"), model.text("name")),
		},
		Delegation: config.section("delegation").model(),
		Aliases:    map[string]Model{},
		Auxiliary:  map[string]Model{},
	}

	short := model.section("aliases")
	for _, name := range short.keys() {
		provider, target, qualified := strings.Cut(short.text(name), "/")
		if !qualified {
			provider, target = "", provider
		}
		if target != "" {
			models.Aliases[aliasName(name)] = Model{Provider: cmp.Or(provider, models.Default.Provider), Name: target}
		}
	}
	long := config.section("model_aliases")
	for _, name := range long.keys() {
		if alias := long.section(name).model(); alias.Name != "" {
			alias.Provider = cmp.Or(alias.Provider, "custom")
			models.Aliases[aliasName(name)] = alias
		}
	}

	auxiliary := config.section("auxiliary")
	for _, task := range auxiliary.keys() {
		if m := auxiliary.section(task).model(); m.Provider+m.Name != "" {
			models.Auxiliary[task] = m
		}
	}
	for _, entry := range slices.Concat(config.sections("fallback_providers"), config.sections("fallback_model")) {
		if m := entry.model(); m.Provider != "" && m.Name != "" && !slices.Contains(models.Fallbacks, m) {
			models.Fallbacks = append(models.Fallbacks, m)
		}
	}
	return models
}

func aliasName(key string) string { return strings.ToLower(strings.TrimSpace(key)) }

func (s settings) model() Model {
	return Model{Provider: s.text("provider"), Name: s.text("model"), OwnEndpoint: s.text("base_url") != ""}
}

// sections reads a setting that is one mapping or a list of them.
func (s settings) sections(key string) []settings {
	items, ok := s.values[key].([]any)
	if !ok {
		items = []any{s.values[key]}
	}
	var out []settings
	for _, item := range items {
		if values, ok := item.(map[string]any); ok {
			out = append(out, settings{s.env, values})
		}
	}
	return out
}
