package workspace

import (
	"errors"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/runtime/host/git"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

func withoutByproducts(all git.Snapshot, created git.Byproducts) git.Snapshot {
	return all.Without(func(name string, tracked bool) bool {
		return !tracked && (git.InCache(name) || created.Covers(name) && !isSource(name))
	})
}

func isSource(name string) bool {
	return strings.HasSuffix(name, ChecksFile) ||
		slices.Contains(policy.SourceExtensions, strings.ToLower(path.Ext(name)))
}

// Disown takes the file that a stream is redirected to for one that the coming command creates.
// It is there already only because the shell opens it first.
func (v *Version) Disown(stream io.Writer) {
	file, _ := stream.(*os.File)
	if output, err := file.Stat(); err == nil && output.Mode().IsRegular() {
		v.all = v.all.Without(func(name string, tracked bool) bool {
			if tracked {
				return false
			}
			info, err := os.Lstat(filepath.Join(v.Root, name))
			return err == nil && os.SameFile(info, output)
		})
	}
}

// Mark reads the tree for evidence that is about to be recorded, and keeps what lets
// [Version.Changes] name the files that differ later.
//
// When the evidence is a command, before is the version on which it started, and otherwise nil.
// What the command created is then learnt as its by-products, and disturbed lists the other
// files that changed while it ran.
func (p Place) Mark(w *env.Writer, before *Version) (now *Version, disturbed []git.Change, err error) {
	memory, err := registry.TreeMemories.GetOrDefault(w.Home, p.Key())
	if err != nil {
		return nil, nil, err
	}
	all, err := p.snapshot(&w.Reader, memory)
	if errors.Is(err, errTooManyFiles) {
		return &Version{Place: p}, nil, p.register(w)
	} else if err != nil {
		return nil, nil, err
	}
	_, _, err = registry.TreeMemories.Upsert(w.Store, p.Key(), store.Guard{}, func(memory *record.TreeMemory, exists bool) error {
		known, ids := memory.Byproducts, all.KnownIDs()
		if before != nil {
			memory.Byproducts = storable(git.Byproducts(known).Extend(before.all, all))
		}
		now = p.version(all, memory)
		if before != nil {
			disturbed = git.Disturbed(withoutByproducts(before.all, memory.Byproducts), now.content)
		}
		if !addAlias(memory, now) && slices.Equal(known, memory.Byproducts) && maps.Equal(ids, memory.LargeFiles) && exists {
			return store.Unchanged
		}
		memory.Root, memory.LargeFiles = Text(p.Root), ids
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
