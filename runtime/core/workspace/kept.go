package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/runtime/host/git"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// The folders beside a tree's record in the omh home. Each holds files that are named by a hash, and keeps the
// newest. Without one of them, evidence is as fresh or stale as before.
const (
	snapshotFolder = "snapshots" // the file lists of recent versions
	baseFolder     = "bases"     // the same, for versions that serve as a base
	contentFolder  = "contents"  // the uncommitted tests of those versions
)

// surveyFile lies there too. It lets a tree be read again without git.
const surveyFile = "survey.cache"

// readRepository takes the snapshot of a tree in git. It keeps a survey only for a tree that has a record, from which
// gc can tell when the tree is gone.
func (p Place) readRepository(r *env.Reader) (git.Snapshot, error) {
	if !registry.TreeMemories.Has(r.Home, p.Key()) {
		return p.repo.Snapshot(r.Context)
	}
	path := p.keptPath(r.Home, ".", surveyFile)
	earlier, _ := os.ReadFile(path)
	files, survey, err := p.repo.QuickSnapshot(r.Context, earlier)
	if survey != nil {
		_ = store.WriteCache(path, survey) // without it, the next reading is only slower
	}
	return files, err
}

func (p Place) keptPath(home store.Reader, folder, name string) string {
	path, _ := registry.TreeMemories.Path(home, p.Key()) // a key is hexadecimal, so it is never refused
	return filepath.Join(filepath.Dir(path), folder, name)
}

// Keep stores what has been learnt about the tree's by-products, and the list of this version's files,
// with which [Version.Changes] can name those that differ later.
func (v *Version) Keep(w *env.Writer) error {
	update := func(stored *record.TreeMemory, exists bool) error {
		before := *stored
		stored.Root = Text(v.Root) // from which gc can tell that the tree is gone
		if v.Fingerprint != "" {
			stored.Byproducts = v.untrackedAmong(slices.Concat(stored.Byproducts, v.memory.Byproducts))
			stored.Appeared = v.untrackedAmong(slices.Concat(stored.Appeared, v.memory.Appeared))
			stored.Aliases = v.withAlias(stored.Aliases)
		}
		if exists && slices.Equal(before.Byproducts, stored.Byproducts) &&
			slices.Equal(before.Appeared, stored.Appeared) && slices.Equal(before.Aliases, stored.Aliases) {
			return store.Unchanged
		}
		return nil
	}
	if _, _, err := registry.TreeMemories.Upsert(w.Store, v.Key(), store.Guard{}, update); err != nil {
		return err
	}
	if v.Fingerprint == "" {
		return nil
	}
	path := v.keptPath(w.Home, snapshotFolder, v.Fingerprint)
	if renew(path) {
		return nil
	}
	if data, err := v.Files.MarshalBinary(); err == nil && store.WriteCache(path, data) == nil {
		keepNewest(filepath.Dir(path), policy.TreeVersions)
	}
	return nil
}

// withAlias notes that v keeps its fingerprint if its by-products are committed.
func (v *Version) withAlias(aliases []record.TreeAlias) []record.TreeAlias {
	alias := record.TreeAlias{WithByproducts: v.allFingerprint, Fingerprint: v.Fingerprint}
	if v.allFingerprint == v.Fingerprint || slices.Contains(aliases, alias) {
		return aliases
	}
	newest := aliases[max(0, len(aliases)+1-policy.TreeVersions):]
	return append(slices.Clone(newest), alias)
}

// renew makes a kept file the newest, and reports whether it is there.
func renew(path string) bool { return os.Chtimes(path, time.Time{}, time.Now()) == nil }

func keepNewest(dir string, count int) {
	entries, _ := os.ReadDir(dir)
	if len(entries) <= count {
		return
	}
	var files []os.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, old := range files[min(len(files), count):] {
		_ = os.Remove(filepath.Join(dir, old.Name()))
	}
}

// Recall returns a version that was kept, without its by-products, or nil when it is no longer known.
func (p Place) Recall(home store.Reader, fingerprint string) *Version {
	if !record.Digest.Accepts(fingerprint) {
		return nil
	}
	memory, err := registry.TreeMemories.GetOrDefault(home, p.Key())
	if err != nil {
		return nil
	}
	var files git.Snapshot
	data, _ := os.ReadFile(p.keptPath(home, snapshotFolder, fingerprint))
	if files.UnmarshalBinary(data) != nil {
		base, err := p.readBase(home, fingerprint)
		if err != nil {
			return nil
		}
		files = base.files
	}
	return &Version{Place: p, Fingerprint: fingerprint, Files: files, all: files, memory: memory}
}

// Changes lists the files that differ from an earlier version, or none when that is no longer known.
func (v *Version) Changes(home store.Reader, fingerprint string) []git.Change {
	if fingerprint == v.Fingerprint {
		return nil
	}
	if earlier := v.Recall(home, fingerprint); earlier != nil {
		return git.Diff(earlier.Files, v.Files)
	}
	return nil
}

// Describe returns the first few changes as records hold them.
func Describe(changes []git.Change) []record.ChangedFile {
	var files []record.ChangedFile
	for _, c := range changes[:min(len(changes), policy.ChangedFilesShown)] {
		path := record.Summary.Clean(Text(c.Path))
		files = append(files, record.ChangedFile{Change: string(c.Kind), Path: path})
	}
	return files
}
