package models

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/check"
	"omh/runtime/disk"
	"omh/runtime/hermes"
	"omh/runtime/managed/splice"
)

// discover reads the models named in the files of policy.DiscoveryFiles, below a folder or else the user's home.
func discover(root string) (found []record.DiscoveredModels) {
	root = cmp.Or(root, hermes.ProcessEnv().UserHome())
	for _, file := range policy.DiscoveryFiles {
		if len(found) == 0 || found[len(found)-1].Source != file.Source {
			found = append(found, record.DiscoveredModels{Source: file.Source, State: vocab.DiscoveryStateUnobserved})
		}
		if source := &found[len(found)-1]; source.State == vocab.DiscoveryStateUnobserved && root != "" {
			source.Models, source.State = readModels(filepath.Join(root, file.Path), file)
		}
	}
	return found
}

func readModels(path string, file record.DiscoveryFile) ([]string, vocab.DiscoveryState) {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, vocab.DiscoveryStateUnobserved
	}
	// A link is followed, as dotfiles need, but not to a file of credentials.
	name := strings.ToLower(filepath.Base(target))
	info, err := os.Stat(target)
	if err != nil || !info.Mode().IsRegular() || strings.Contains(name, "auth") || strings.Contains(name, "credential") || strings.Contains(name, ".env") {
		return nil, vocab.DiscoveryStateLayoutUnverified
	}
	if info.Size() > policy.DiscoveryFileBytes {
		return nil, vocab.DiscoveryStateTruncated
	}
	values, err := decode(target, filepath.Ext(path))
	if err != nil {
		return nil, vocab.DiscoveryStateLayoutUnverified // the cause could quote the file
	}
	var models []string
	for _, key := range file.Keys {
		models = append(models, valuesAt(values, strings.Split(key, "."))...)
	}
	switch models = distinctModels(models); {
	case len(models) == 0:
		return nil, vocab.DiscoveryStateUnobserved
	case len(models) > policy.DiscoveryModels:
		return models[:policy.DiscoveryModels], vocab.DiscoveryStateTruncated
	}
	return models, file.State
}

func decode(path, extension string) (map[string]any, error) {
	data, err := disk.Head(path, policy.DiscoveryFileBytes)
	if err != nil {
		return nil, err
	}
	if extension == ".toml" {
		return splice.TOML.Decode(data)
	}
	return splice.JSON.Decode(data)
}

// valuesAt returns the strings at a path of keys, in which * is any key.
func valuesAt(value any, path []string) (found []string) {
	if text, ok := value.(string); ok && len(path) == 0 {
		return []string{text}
	}
	object, _ := value.(map[string]any)
	for key, inner := range object {
		if len(path) > 0 && (path[0] == "*" || path[0] == key) {
			found = append(found, valuesAt(inner, path[1:])...)
		}
	}
	return found
}

// isModel reports whether a value from a config is fit to show: a key pasted in its place is not.
func isModel(id string) bool { return record.ModelID.Accepts(id) && !check.HasSecret(id) }

func distinctModels(ids []string) []string {
	slices.Sort(ids)
	return slices.DeleteFunc(slices.Compact(ids), func(id string) bool { return !isModel(id) })
}

// confirmedBy returns the models that discovery may treat as active. It is never nil.
func confirmedBy(found []record.DiscoveredModels) []string {
	models := []string{}
	for _, source := range found {
		if source.State == vocab.DiscoveryStateConfirmedActive {
			models = append(models, source.Models...)
		}
	}
	return models
}

func readHermes(dir string) (hermes.Config, error) {
	return hermes.ProcessEnv().ReadConfig(hermes.Home{Dir: dir})
}

func qualified(m hermes.Model) string { return strings.TrimPrefix(m.Provider+"/"+m.Name, "/") }

// configured lists the models that a Hermes config is set to chat with.
func configured(m hermes.Models) (ids []string) {
	m.Delegation.Provider = cmp.Or(m.Delegation.Provider, m.Default.Provider)
	for _, model := range slices.Concat([]hermes.Model{m.Default, m.Delegation}, m.Fallbacks, slices.Collect(maps.Values(m.Aliases))) {
		if model.Name != "" {
			ids = append(ids, qualified(model))
		}
	}
	return distinctModels(ids)
}
