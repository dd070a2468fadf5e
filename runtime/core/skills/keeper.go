package skills

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"omh/generated/policy"
	"omh/runtime/host/hermes"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/match/index"
	"omh/runtime/kit/store"
)

// maxIndexBytes is far above the index of the most skills that are routed.
const maxIndexBytes = 256 << 20

// An indexKeeper keeps the stored index of some skill roots in step with the files under them.
type indexKeeper struct {
	reader   *env.Reader
	roots    []string
	language index.Language
}

func (k indexKeeper) path() string {
	name := codec.Digest(strings.Join(k.roots, "\n"))[:16] + ".index"
	return filepath.Join(k.reader.Home.Root, "cache", "skills", name)
}

func (k indexKeeper) stored() snapshot {
	data, _ := disk.Head(k.path(), maxIndexBytes) // one that cannot be read is built again
	return decodeSnapshot(data)
}

// current returns the skills as they are now. It reads them all if any has changed, and the error is that of saving.
func (k indexKeeper) current() (snapshot, error) {
	if stored := k.stored(); stored.isCurrent(0, len(stored.entries)) {
		return stored, nil
	}
	files, folders := hermes.WalkSkills(k.roots)
	fresh := k.read(files)
	if len(files) <= policy.UnindexedSkills {
		return fresh, store.Remove(k.path())
	}
	if !disk.IsDir(k.reader.Home.Root) { // reading makes no omh home
		return fresh, nil
	}
	// A folder that changed during the walk has not settled, so its stamp is not kept.
	for _, path := range folders {
		fresh.folders = append(fresh.folders, folder{path: path, stamp: stateOf(path).toKeep()})
	}
	return fresh, k.save(fresh)
}

// forTurn returns the skills in a bounded time. When files have changed, it adds a small index of those to the stored
// one, and leaves the rebuilding to another process.
func (k indexKeeper) forTurn(rebuildLater func()) ([]entry, []index.Index) {
	stored := k.stored()
	if stored.isCurrent(k.reader.Now.Nanosecond()/int(time.Microsecond), policy.SkillsCheckedInTurn) {
		return stored.entries, []index.Index{stored.index}
	}
	files, _ := hermes.WalkSkills(k.roots)
	if len(files) > policy.UnindexedSkills {
		rebuildLater()
	}
	toRead := filesToRead(files, stored.entries)
	present := make(map[string]bool, len(files))
	for _, path := range files {
		present[path] = true
	}
	for i, e := range stored.entries {
		if !present[e.path] || slices.Contains(toRead, e.path) {
			stored.entries[i] = entry{}
		}
	}
	recent := k.read(toRead)
	return append(stored.entries, recent.entries...), []index.Index{stored.index, recent.index}
}

// filesToRead chooses what a turn can afford to read: new files first, and then changed ones.
func filesToRead(files []string, known []entry) []string {
	stamps := make(map[string]string, len(known))
	for _, e := range known {
		stamps[e.path] = e.stamp
	}
	var chosen []string
	var bytes int64
	for _, wantKnown := range []bool{false, true} {
		for _, path := range files {
			stamp, isKnown := stamps[path]
			if isKnown != wantKnown || len(chosen) == policy.SkillsReadInTurn {
				continue
			}
			state := stateOfSkill(path)
			if state.stamp != stamp && bytes+state.bytes <= policy.SkillBytesReadInTurn {
				chosen = append(chosen, path)
				bytes += state.bytes
			}
		}
	}
	return chosen
}

// read indexes some files. Of two skills with one name the first is routed, as the first is the one that Hermes lists.
func (k indexKeeper) read(files []string) snapshot {
	type result struct {
		entry  entry
		vector index.Vector
	}
	readOne := func(path string) result {
		e, vector := readEntry(path, k.language)
		return result{e, vector}
	}
	var fresh snapshot
	var builder index.Builder
	taken := map[string]bool{}
	for _, found := range store.Each(files[:min(len(files), policy.InstalledSkills)], readOne) {
		if taken[found.entry.name] {
			found.entry.name = ""
			found.vector = nil
		}
		taken[found.entry.name] = true
		fresh.entries = append(fresh.entries, found.entry)
		builder.Add(found.vector)
	}
	if len(files) > policy.InstalledSkills {
		path := files[policy.InstalledSkills]
		fault := fmt.Sprintf("it and those after it are past the limit of %d skills", policy.InstalledSkills)
		fresh.entries = append(fresh.entries, entry{path: path, stamp: stateOfSkill(path).toKeep(), fault: fault})
		builder.Add(nil)
	}
	fresh.index = builder.Index()
	return fresh
}

// save stores an index, and removes the oldest when there are too many.
func (k indexKeeper) save(fresh snapshot) error {
	if err := store.WriteCache(k.path(), fresh.encode()); err != nil {
		return err
	}
	dir := filepath.Dir(k.path())
	stored, err := os.ReadDir(dir)
	if err != nil || len(stored) <= policy.SkillIndexFiles {
		return err
	}
	written := func(file os.DirEntry) time.Time {
		info, err := file.Info()
		if err != nil {
			return time.Time{}
		}
		return info.ModTime()
	}
	oldest := slices.MinFunc(stored, func(a, b os.DirEntry) int { return written(a).Compare(written(b)) })
	return store.Remove(filepath.Join(dir, oldest.Name()))
}
