package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/runtime/host/git"
	"omh/runtime/kit/store"
)

// snapshotDir holds the file lists of recent versions, named by fingerprint. They are a
// cache: without one, evidence is as fresh or stale as before, and only the names are lost.
func (p Place) snapshotDir(home store.Reader) string {
	path, _ := registry.TreeMemories.Path(home, p.Key()) // a key is hexadecimal, so it is never refused
	return filepath.Join(filepath.Dir(path), "snapshots")
}

func (v *Version) keep(home store.Writer) {
	dir := v.snapshotDir(home.Reader)
	path := filepath.Join(dir, v.Fingerprint)
	if os.Chtimes(path, time.Time{}, time.Now()) == nil {
		return
	}
	if data, err := v.content.MarshalBinary(); err == nil && store.WriteCache(path, data) == nil {
		keepNewest(dir, policy.TreeVersions)
	}
}

func keepNewest(dir string, count int) {
	entries, _ := os.ReadDir(dir)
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

// Recall returns a version that [Place.Mark] kept, without its by-products, or nil when it is no longer known.
func (p Place) Recall(home store.Reader, fingerprint string) *Version {
	if !record.Digest.Accepts(fingerprint) {
		return nil
	}
	var earlier git.Snapshot
	if data, err := os.ReadFile(filepath.Join(p.snapshotDir(home), fingerprint)); err != nil || earlier.UnmarshalBinary(data) != nil {
		return nil
	}
	return &Version{Place: p, Fingerprint: fingerprint, all: earlier, content: earlier}
}

// Changes lists the files that differ from an earlier version, or none when that is no longer known.
func (v *Version) Changes(home store.Reader, fingerprint string) []git.Change {
	if earlier := v.Recall(home, fingerprint); earlier != nil {
		return git.Diff(earlier.content, v.content)
	}
	return nil
}

// Describe returns the first few changes as records hold them.
func Describe(changes []git.Change) []record.ChangedFile {
	var files []record.ChangedFile
	for _, c := range changes[:min(len(changes), policy.ChangedFilesShown)] {
		files = append(files, record.ChangedFile{Change: string(c.Kind), Path: record.Summary.Clean(Text(c.Path))})
	}
	return files
}

// Text makes a path or an argument, which may be any bytes, fit for a record.
func Text(s string) string { return strings.ToValidUTF8(s, "\uFFFD") }
