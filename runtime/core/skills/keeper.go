package skills

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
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

const indexEnding = ".index"

// An indexKeeper keeps the stored index of some skill roots in step with the files under them.
type indexKeeper struct {
	reader  *env.Reader
	roots   []string
	library *Library // what the keeper returns is valid for as long as this is in use
}

func (k indexKeeper) path() string {
	name := codec.Digest(strings.Join(k.roots, "\n"))[:16] + indexEnding
	return filepath.Join(k.reader.Home.Root, "cache", "skills", name)
}

func (k indexKeeper) stored() snapshot {
	data, release := disk.Map(k.path())
	runtime.AddCleanup(k.library, func(release func()) { release() }, release)
	return decodeSnapshot(data)
}

// current returns the skills as they are now, and reads only the files that have changed. The error is that of saving.
func (k indexKeeper) current() (snapshot, error) {
	stored := k.stored()
	if stored.isCurrent() {
		return stored, nil
	}
	keeps := disk.IsDir(k.reader.Home.Root) // reading makes no omh home
	if keeps {
		store.Sweep(k.path())
		// Of several processes, one does the work and the others find it done. Without the lock each does it.
		if unlock, err := store.Lock(k.path()); err == nil {
			defer unlock()
			if stored = k.stored(); stored.isCurrent() {
				return stored, nil
			}
		}
	}
	walk := &hermes.SkillWalk{MaxNames: policy.SkillFolderNames, MaxSkills: policy.InstalledSkills}
	walk.Run(k.roots)
	// Stamps are taken at once: a folder that changed during the walk has not settled, so its stamp is not kept.
	folders := foldersAt(slices.Concat(k.roots, walk.Folders))
	fresh := k.read(walk, stored)
	fresh.folders = folders
	if !keeps {
		return fresh, nil
	}
	return fresh, k.save(fresh)
}

// forTurn returns the skills in a bounded time. When a few have changed, it returns those beside the stored ones, and
// leaves the stored index to another process.
func (k indexKeeper) forTurn(updateLater func()) (stored, recent snapshot) {
	stored = k.stored()
	folders, changed := stored.changes(k.reader.Now.Nanosecond()/int(time.Microsecond), policy.SkillsCheckedInTurn)
	if len(stored.folders) > 0 && folders == nil && changed == nil {
		return stored, recent
	}
	shortWalk := func(roots []string, skip map[string]bool) *hermes.SkillWalk {
		walk := &hermes.SkillWalk{MaxNames: policy.SkillNamesInTurn, MaxSkills: policy.SkillsReadInTurn, Skip: skip}
		walk.Run(roots)
		return walk
	}
	if len(stored.entries) <= policy.SkillsReadInTurn && shortWalk(k.roots, nil).StoppedAt == "" {
		stored, _ = k.current() // an index that is not saved still serves
		return stored, recent
	}
	updateLater()
	if len(changed) > policy.SkillsReadInTurn {
		return stored, recent
	}
	walk := shortWalk(folders, stored.knownFolders())
	if walk.StoppedAt != "" { // a part of many new skills would only mislead
		walk = &hermes.SkillWalk{}
	}
	for _, i := range changed {
		walk.Skills = append(walk.Skills, stored.entries[i].path)
		stored.entries[i] = entry{}
	}
	return stored, k.read(walk, snapshot{})
}

// read indexes what a walk found, and takes from an earlier snapshot what has not changed. Of two skills with one name
// the first is routed, as the first is the one that Hermes lists.
func (k indexKeeper) read(walk *hermes.SkillWalk, earlier snapshot) (fresh snapshot) {
	type result struct {
		entry  entry
		vector index.Vector
		kept   bool
	}
	numbers := make(map[string]int, len(earlier.entries))
	for i, e := range earlier.entries {
		numbers[e.path] = i
	}
	readOne := func(path string) result {
		if i, known := numbers[path]; known && earlier.entries[i].fault == "" && earlier.entries[i].isCurrent() {
			return result{entry: earlier.entries[i], kept: true}
		}
		e, vector := readEntry(path, k.library.language)
		return result{entry: e, vector: vector}
	}
	builder := index.Builder{Earlier: earlier.index}
	bundled, taken := k.library.chat.Home.BundledSkills(), map[string]bool{}
	for path, found := range store.Each(walk.Skills, readOne) {
		e := &found.entry
		if e.lostName != "" && !taken[e.lostName] {
			*e, found.vector = readEntry(path, k.library.language)
			found.kept = false
		}
		switch {
		case e.routed() && taken[e.name]:
			e.name, e.lostName = "", e.name
			builder.Add(nil)
		case found.kept:
			builder.Keep(numbers[path])
		default:
			builder.Add(found.vector)
		}
		taken[e.name] = true
		e.bundled = e.routed() && bundled[e.name]
		fresh.entries = append(fresh.entries, *e)
	}
	if path := walk.StoppedAt; path != "" {
		fault := fmt.Sprintf("it and what follows it are past the limit of %d skills, or of %d files and folders",
			walk.MaxSkills, walk.MaxNames)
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
	stored = slices.DeleteFunc(stored, func(file os.DirEntry) bool { return filepath.Ext(file.Name()) != indexEnding })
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
