package tree

import (
	"errors"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/runtime/env"
	"omh/runtime/git"
	"omh/runtime/store"
)

func withoutByproducts(all git.Snapshot, created git.Byproducts) git.Snapshot {
	return all.Without(func(name string, tracked bool) bool {
		return !tracked && (inCache(name) || created.Covers(name) && !isSource(name))
	})
}

func inCache(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		if slices.Contains(policy.CacheNames, part) {
			return true
		}
	}
	return false
}

func isSource(name string) bool {
	return strings.HasSuffix(name, ChecksFile) ||
		slices.Contains(policy.SourceExtensions, strings.ToLower(path.Ext(name)))
}

// Mark reads the tree for evidence that is about to be recorded, and keeps what lets
// [Version.Changes] name the files that differ later.
//
// When the evidence is a command, before is the version on which it started, and otherwise nil.
// What the command created is then learnt as its by-products, and disturbed lists the other
// files that changed while it ran.
func (p Place) Mark(w *env.Writer, before *Version) (now *Version, disturbed []git.Change, err error) {
	if !p.InGit() {
		return &Version{Place: p}, nil, p.register(w)
	}
	all, err := p.snapshot(&w.Reader)
	if err != nil {
		return nil, nil, err
	}
	_, _, err = registry.TreeMemories.Upsert(w.Store, p.Key(), store.Guard{}, func(memory *record.TreeMemory, exists bool) error {
		known := memory.Byproducts
		if before != nil {
			memory.Byproducts = storable(git.Byproducts(known).Extend(before.all, all))
		}
		now = p.version(all, memory)
		if before != nil {
			disturbed = git.Disturbed(withoutByproducts(before.all, memory.Byproducts), now.content)
		}
		if !addAlias(memory, now) && slices.Equal(known, memory.Byproducts) && exists {
			return store.Unchanged
		}
		memory.Root = Text(p.Root)
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	now.keep(w.Store)
	return now, disturbed, nil
}

// register notes which folder a key stands for, so that gc can tell when that folder is gone.
func (p Place) register(w *env.Writer) error {
	err := registry.TreeMemories.Create(w.Store, p.Key(), &record.TreeMemory{Root: Text(p.Root)})
	if errors.Is(err, store.ErrExists) {
		return nil
	}
	return err
}

// storable drops what a record cannot hold exactly. Those files then count as content, which errs towards stale.
func storable(created git.Byproducts) []string {
	created = slices.DeleteFunc(created, func(name string) bool { return !utf8.ValidString(name) || record.Path.Clean(name) != name })
	return created[:min(len(created), policy.TreeByproducts)]
}

// addAlias notes that v keeps its fingerprint if its by-products are committed, and reports whether that is news.
func addAlias(memory *record.TreeMemory, v *Version) bool {
	alias := record.TreeAlias{WithByproducts: v.complete, Fingerprint: v.Fingerprint}
	if v.complete == v.Fingerprint || slices.Contains(memory.Aliases, alias) {
		return false
	}
	memory.Aliases = append(memory.Aliases[max(0, len(memory.Aliases)+1-policy.TreeVersions):], alias)
	return true
}
