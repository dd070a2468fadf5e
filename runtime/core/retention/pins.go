package retention

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"omh/generated/policy"
	"omh/generated/registry"
	"omh/runtime/core/bindings"
	"omh/runtime/kit/codec"
)

// words splits text where an id or a file's name could not go on.
func words(text string) []string {
	found := strings.FieldsFunc(strings.NewReplacer(`\n`, " ", `\t`, " ").Replace(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-", r)
	})
	for i, word := range found {
		found[i] = strings.Trim(word, "._-")
	}
	return found
}

// pin keeps every item that another file names. It searches text and not records, so a
// reference counts under any key, and in a file that is damaged or from a newer omh.
func (p *Plan) pin(sources []string) {
	candidates := map[string][]*item{}
	for _, it := range p.items {
		for _, name := range it.names {
			if parts := words(name); it.Reason == "" && len(parts) > 0 {
				longest := slices.MaxFunc(parts, func(a, b string) int { return len(a) - len(b) })
				candidates[longest] = append(candidates[longest], it)
			}
		}
	}
	if len(candidates) == 0 {
		return
	}
	keep := func(word, source, reason string) {
		for _, it := range candidates[word] {
			holds := func(path string) bool {
				return strings.HasPrefix(source+string(filepath.Separator), path+string(filepath.Separator))
			}
			if it.Reason == "" && !holds(it.Path) && !slices.ContainsFunc(it.kin, holds) {
				it.Reason = reason
			}
		}
	}
	for _, source := range append(sources, p.storedFiles()...) {
		data, err := os.ReadFile(source)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			p.errors = append(p.errors, err.Error())
		}
		text, err := codec.Text(data)
		if err != nil {
			text = string(data)
		}
		for _, word := range words(text) {
			if candidates[word] != nil {
				keep(word, source, source+" refers to it")
			}
		}
	}
	held, err := bindings.Held(p.Home)
	if err != nil {
		p.errors = append(p.errors, err.Error())
	}
	for _, binding := range held {
		keep(binding.HandoffRef, "", "it holds a workspace")
	}
	if len(p.errors) > 0 {
		for word := range candidates {
			keep(word, "", "a file that may refer to it cannot be read")
		}
	}
}

// storedFiles lists the files of every store that is not mere history.
func (p *Plan) storedFiles() (paths []string) {
	for _, family := range registry.All {
		layout := family.Where()
		if slices.Contains(policy.HistoryStores, layout.Pattern) {
			continue
		}
		keys, err := layout.Keys(p.Home)
		if err != nil {
			p.errors = append(p.errors, err.Error())
		}
		for _, key := range keys {
			if path, err := layout.Path(p.Home, key); err == nil {
				paths = append(paths, path)
			}
		}
	}
	return paths
}
