package goal

import (
	"bytes"
	"encoding/csv"
	"errors"
	"os"
	"path/filepath"
	"strconv"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/store"
)

// Listing the goals, or finding the only open one, needs a line about each. Decoding a goal takes ten times as long
// as asking whether its file has changed, so those lines are kept in a cache.

// An entry is what a goal's own file says of it, in brief.
type entry struct {
	record.GoalCard
	repository string
	// restsOnWorld means that the card's progress also depends on a working tree, a branch or a run.
	restsOnWorld bool
	// stamp names the version of the file. It is empty for one so new that another write could get the same.
	stamp string
}

func entryOf(g *record.Goal, stamp string) entry {
	e := entry{repository: g.Repository, stamp: stamp}
	e.restsOnWorld = len(g.LinkedRuntimeRuns) > 0 || hasUnlandedWork(g) && !Ended(g.Status)
	e.GoalCard = newAssessment(g, nil, func(*record.GoalMeasurement) bool {
		e.restsOnWorld = true
		return true
	}).Card()
	e.restsOnWorld = e.restsOnWorld && !wasCompleted(g) // that is judged as of its end
	return e
}

// readIndex returns an entry for each goal, in the order of their ids.
func readIndex(home store.Reader) (entries []entry, faults []*store.Fault) {
	// worthCaching is the number of goals at which decoding them costs more than writing the cache.
	const worthCaching = 16
	ids, err := registry.Goals.Keys(home)
	if err != nil {
		return nil, []*store.Fault{{Path: registry.Goals.Dir(home), Err: err}}
	}
	type result struct {
		entry
		err error
	}
	cache := readCache(home)
	read := func(id string) result {
		stamp := stampOf(home, id) // first, so that a write meanwhile leaves the entry out of date
		if cached := cache[id]; cached != nil && cached.stamp == stamp {
			return result{entry: *cached}
		}
		g, err := registry.Goals.Get(home, id)
		if err != nil {
			return result{err: err}
		}
		return result{entry: entryOf(g, stamp)}
	}
	entries = make([]entry, 0, len(ids))
	var used, missed int
	for id, found := range store.Each(ids, read) {
		if fault, isDamaged := errors.AsType[*store.Fault](found.err); isDamaged {
			faults = append(faults, fault)
		} else if found.err == nil {
			entries = append(entries, found.entry)
		}
		if cached := cache[id]; cached != nil && cached.stamp == found.stamp {
			used++
		} else if found.stamp != "" {
			missed++
		}
	}
	if missed >= worthCaching || used < len(cache) { // so that no text outlasts its goal
		writeCache(home, entries)
	}
	return entries, faults
}

func stampOf(home store.Reader, id string) string {
	path, _ := registry.Goals.Path(home, id) // without one there is no file
	info, err := os.Stat(path)
	if err != nil || !disk.Settled(info) {
		return ""
	}
	return disk.Stamp(info) + " " + policy.Version
}

func cachePath(home store.Reader) string { return filepath.Join(home.Root, "cache", "goals.csv") }

// writeCache puts each stamp last, so that a row that is cut short matches no goal.
func writeCache(home store.Reader, entries []entry) {
	var rows [][]string
	for _, e := range entries {
		if e.stamp == "" {
			continue
		}
		rows = append(rows, []string{
			e.GoalID, e.Title, e.ObjectiveSummary, e.Branch, string(e.Verdict), string(e.Status), string(e.Stage),
			strconv.Itoa(e.CriteriaSatisfied), strconv.Itoa(e.CriteriaTotal), string(e.NextAction),
			string(e.UpdatedAt), e.Standing, e.repository, strconv.FormatBool(e.restsOnWorld), e.stamp,
		})
	}
	var text bytes.Buffer
	if csv.NewWriter(&text).WriteAll(rows) == nil {
		_ = store.WriteCache(cachePath(home), text.Bytes()) // a home that cannot be written is only slower
	}
}

// readCache returns the entries by their goals' ids. It stops at a row that is damaged.
func readCache(home store.Reader) map[string]*entry {
	cache := map[string]*entry{}
	file, err := disk.Open(cachePath(home))
	if err != nil {
		return cache
	}
	defer file.Close()
	rows := csv.NewReader(file)
	rows.FieldsPerRecord, rows.ReuseRecord = 15, true
	for f, err := rows.Read(); err == nil && f[14] != ""; f, err = rows.Read() {
		card := record.GoalCard{
			GoalID: f[0], Title: f[1], ObjectiveSummary: f[2], Branch: f[3], Verdict: vocab.VerifyState(f[4]),
			Status: vocab.GoalStatus(f[5]), Stage: vocab.GoalStage(f[6]), Progress: f[7] + "/" + f[8],
			NextAction: vocab.GoalAction(f[9]), UpdatedAt: codec.Time(f[10]), Standing: f[11],
		}
		card.CriteriaSatisfied, _ = strconv.Atoi(f[7])
		card.CriteriaTotal, _ = strconv.Atoi(f[8])
		cache[card.GoalID] = &entry{GoalCard: card, repository: f[12], restsOnWorld: f[13] != "false", stamp: f[14]}
	}
	return cache
}
