package models

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/host/hermes"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/managed/splice"
)

// Discover reads the models that other programs' settings name. It looks where each program
// would, or with a root, in their default places below that.
func Discover(root string) (found []record.DiscoveredModels) {
	for _, source := range sources() {
		models := record.DiscoveredModels{Source: source, State: vocab.DiscoveryStateUnobserved}
		for _, place := range policy.DiscoveryPlaces {
			if place.Source != source {
				continue
			}
			if paths := filesOf(place, root); len(paths) > 0 {
				models = readPlace(place, paths)
				break
			}
		}
		found = append(found, models)
	}
	return found
}

// sources lists the programs whose settings are read.
func sources() (names []string) {
	for _, place := range policy.DiscoveryPlaces {
		names = append(names, place.Source)
	}
	return slices.Compact(names)
}

func filesOf(place record.DiscoveryPlace, root string) (paths []string) {
	folder := strings.TrimSpace(os.Getenv(place.FolderVariable))
	if root != "" || folder == "" {
		root = cmp.Or(root, hermes.ProcessEnv().UserHome())
		if root == "" {
			return nil
		}
		folder = filepath.Join(root, place.Folder)
	}
	for _, pattern := range place.Files {
		names, _ := fs.Glob(os.DirFS(folder), pattern) // the patterns are well formed
		for _, name := range names {
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	return paths
}

func readPlace(place record.DiscoveryPlace, paths []string) record.DiscoveredModels {
	found := record.DiscoveredModels{Source: place.Source}
	for _, path := range paths[:min(len(paths), policy.DiscoveryModels)] {
		values, fault := readSettings(path)
		found.State = cmp.Or(found.State, fault)
		for _, key := range place.Keys {
			found.Models = append(found.Models, valuesAt(values, strings.Split(key, "."))...)
		}
	}
	found.Models = distinctModels(found.Models)
	switch {
	case len(found.Models) > policy.DiscoveryModels || len(paths) > policy.DiscoveryModels:
		found.Models = found.Models[:min(len(found.Models), policy.DiscoveryModels)]
		found.State = vocab.DiscoveryStateTruncated
	case len(found.Models) > 0:
		found.State = cmp.Or(found.State, place.State)
	default:
		found.State = cmp.Or(found.State, vocab.DiscoveryStateUnobserved)
	}
	return found
}

// readSettings gives a fault as a state, because an error could quote the file.
func readSettings(path string) (values map[string]any, fault vocab.DiscoveryState) {
	// A link is followed, as dotfiles need, but not to a file of credentials.
	name := strings.ToLower(filepath.Base(disk.Resolve(path)))
	isSecret := strings.Contains(name, "auth") || strings.Contains(name, "credential") || strings.Contains(name, ".env")
	if isSecret && name != strings.ToLower(filepath.Base(path)) {
		return nil, vocab.DiscoveryStateLayoutUnverified
	}
	data, err := disk.Head(path, policy.DiscoveryFileBytes+1)
	if len(data) > policy.DiscoveryFileBytes {
		return nil, vocab.DiscoveryStateTruncated
	}
	format := splice.JSON
	if filepath.Ext(path) == ".toml" {
		format = splice.TOML
	}
	if err == nil {
		values, err = format.Decode(data)
	}
	if err != nil {
		return nil, vocab.DiscoveryStateLayoutUnverified
	}
	return values, ""
}

// valuesAt returns the strings at a path of keys, in which * is any key or item.
func valuesAt(value any, path []string) (found []string) {
	if len(path) == 0 {
		if text, ok := value.(string); ok {
			return []string{text}
		}
		return nil
	}
	object, _ := value.(map[string]any)
	inside := []any{object[path[0]]}
	if path[0] == "*" {
		items, _ := value.([]any)
		inside = slices.AppendSeq(slices.Clip(items), maps.Values(object))
	}
	for _, inner := range inside {
		found = append(found, valuesAt(inner, path[1:])...)
	}
	return found
}

// isModel reports whether a value from a config is fit to show: a key pasted in its place is not.
func isModel(id string) bool { return record.ModelID.Accepts(id) && !codec.HasSecret(id) }

func distinctModels(ids []string) []string {
	slices.Sort(ids)
	return slices.DeleteFunc(slices.Compact(ids), func(id string) bool { return !isModel(id) })
}

// ConfirmedBy returns the models that discovery may treat as active. It is never nil.
func ConfirmedBy(found []record.DiscoveredModels) []string {
	models := []string{}
	for _, source := range found {
		if source.State == vocab.DiscoveryStateConfirmedActive {
			models = append(models, source.Models...)
		}
	}
	// A name without a provider only stands for another entry of the file.
	return slices.DeleteFunc(models, func(id string) bool { return !hasProvider(id) })
}
