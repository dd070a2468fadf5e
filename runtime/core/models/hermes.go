package models

import (
	"cmp"
	"maps"
	"slices"

	"omh/generated/record"
	"omh/runtime/host/hermes"
	"omh/runtime/kit/codec"
)

// ReadHermes reads the config of the Hermes home in a folder.
func ReadHermes(dir string) (hermes.Config, error) {
	return hermes.ProcessEnv().ReadConfig(hermes.Home{Dir: dir})
}

// qualified spells a model as an alias does. Hermes takes what precedes the first slash for the
// provider, so a name with a publisher needs one, and "auto" is what Hermes assumes.
func qualified(m hermes.Model) string {
	if m.Provider == "" && !hasProvider(m.Name) {
		return m.Name
	}
	return cmp.Or(m.Provider, "auto") + "/" + m.Name
}

// Configured lists the models that a Hermes config is set to chat with.
func Configured(m hermes.Models) []string { return idsOf(chatModels(m)) }

func chatModels(m hermes.Models) []hermes.Model {
	m.Delegation.Provider = cmp.Or(m.Delegation.Provider, m.Default.Provider)
	return slices.Concat([]hermes.Model{m.Default, m.Delegation}, m.Fallbacks, slices.Collect(maps.Values(m.Aliases)))
}

func idsOf(models []hermes.Model) (ids []string) {
	for _, model := range models {
		if model.Name != "" {
			ids = append(ids, qualified(model))
		}
	}
	return distinctModels(ids)
}

// Aliases lists the aliases of a Hermes config, in a form that is safe to show.
func Aliases(m hermes.Models) (aliases []record.ModelAlias) {
	for _, name := range slices.Sorted(maps.Keys(m.Aliases)) {
		aliases = append(aliases, record.ModelAlias{Alias: codec.Redact(name), Model: shown(m.Aliases[name])})
	}
	return aliases
}

// shown returns an alias's target, unless it is something other than a model's id.
func shown(m hermes.Model) string {
	if id := qualified(m); isModel(id) {
		return id
	}
	return codec.Redacted
}
