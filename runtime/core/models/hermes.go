package models

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"omh/runtime/host/hermes"
	"omh/runtime/kit/codec"
)

func readHermes(dir string) (hermes.Config, error) {
	return hermes.ProcessEnv().ReadConfig(hermes.Home{Dir: dir})
}

// qualified spells a model as an alias does. Hermes takes what precedes the first slash for the
// provider, so a name with a publisher needs one, and "auto" is what Hermes assumes.
func qualified(m hermes.Model) string {
	if m.Provider == "" && !strings.Contains(m.Name, "/") {
		return m.Name
	}
	return cmp.Or(m.Provider, "auto") + "/" + m.Name
}

// configured lists the models that a Hermes config is set to chat with, but for those that skip picks.
func configured(m hermes.Models, skip func(hermes.Model) bool) (ids []string) {
	m.Delegation.Provider = cmp.Or(m.Delegation.Provider, m.Default.Provider)
	for _, model := range slices.Concat([]hermes.Model{m.Default, m.Delegation}, m.Fallbacks, slices.Collect(maps.Values(m.Aliases))) {
		if model.Name != "" && (skip == nil || !skip(model)) {
			ids = append(ids, qualified(model))
		}
	}
	return distinctModels(ids)
}

// shown returns an alias's target, unless it is something other than a model's id.
func shown(m hermes.Model) string {
	if id := qualified(m); isModel(id) {
		return id
	}
	return codec.Redacted
}
