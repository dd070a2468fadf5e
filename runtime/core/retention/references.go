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
	"omh/runtime/kit/store"
)

// words splits text where an id or a file's name could not go on.
func words(text string) []string {
	text = strings.ReplaceAll(strings.ReplaceAll(text, `\n`, " "), `\t`, " ") // as JSON spells them
	found := strings.FieldsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-", r)
	})
	for i, word := range found {
		found[i] = strings.Trim(word, "._-")
	}
	return found
}

// candidates holds the items that nothing keeps so far, by the longest word of each of their names.
type candidates map[string][]*item

func candidatesOf(items []*item) candidates {
	found := candidates{}
	for _, it := range items {
		for _, name := range it.names {
			if parts := words(name); it.Reason == "" && len(parts) > 0 {
				longest := slices.MaxFunc(parts, func(a, b string) int { return len(a) - len(b) })
				found[longest] = append(found[longest], it)
			}
		}
	}
	return found
}

// keep gives a reason to the items that a word names, unless the word is in a file of their own.
func (c candidates) keep(word, file, reason string) {
	const separator = string(filepath.Separator)
	holdsFile := func(path string) bool { return strings.HasPrefix(file+separator, path+separator) }
	for _, it := range c[word] {
		if it.Reason == "" && !holdsFile(it.Path) && !slices.ContainsFunc(it.own, holdsFile) {
			it.Reason = reason
		}
	}
}

// keepReferenced keeps every item that another file names. It searches text and not records, so a
// reference counts under any key, and in a file that is damaged or from a newer omh.
func (p *Plan) keepReferenced(artifactFiles []string) {
	unkept := candidatesOf(p.items)
	if len(unkept) == 0 {
		return
	}
	for file, found := range store.Each(append(artifactFiles, p.storedFiles()...), unkept.namedIn) {
		p.noteError(found.err)
		for _, word := range found.words {
			unkept.keep(word, file, file+" refers to it")
		}
	}
	held, err := bindings.Held(p.Home)
	p.noteError(err)
	for _, binding := range held {
		unkept.keep(binding.HandoffRef, "", "it holds a workspace")
	}
	if len(p.errors) > 0 {
		for word := range unkept {
			unkept.keep(word, "", "a file that may refer to it cannot be read")
		}
	}
}

// mentions are the words of one file that name a candidate, or why the file cannot be read.
type mentions struct {
	words []string
	err   error
}

func (c candidates) namedIn(file string) mentions {
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return mentions{}
	}
	text, damaged := codec.Text(data)
	if damaged != nil {
		text = string(data) // an id in a damaged file still counts
	}
	return mentions{slices.DeleteFunc(words(text), func(word string) bool { return c[word] == nil }), err}
}

// storedFiles lists the files of every store that is not mere history.
func (p *Plan) storedFiles() (paths []string) {
	for _, family := range registry.All {
		layout := family.Where()
		if slices.Contains(policy.HistoryStores, layout.Pattern) {
			continue
		}
		keys, err := layout.Keys(p.Home)
		p.noteError(err)
		for _, key := range keys {
			if path, err := layout.Path(p.Home, key); err == nil {
				paths = append(paths, path)
			}
		}
	}
	return paths
}
