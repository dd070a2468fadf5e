package goal

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// GoalBoard implements op.GoalHandler.
func (Area) GoalBoard(r *env.Reader, args *op.GoalBoardArgs) (*record.GoalBoard, error) {
	all, errs := cards(r)
	urgency := func(c *record.GoalCard) int {
		switch {
		case c.Stage == vocab.GoalStageBlocked:
			return 2
		case !Ended(c.Status):
			return 1
		}
		return 0
	}
	slices.SortFunc(all, func(a, b record.GoalCard) int {
		return cmp.Or(urgency(&b)-urgency(&a), cmp.Compare(b.UpdatedAt, a.UpdatedAt), cmp.Compare(a.GoalID, b.GoalID))
	})
	return &record.GoalBoard{ItemCount: len(all), Items: all[:min(len(all), args.Limit)], Errors: errs}, env.Verdict(len(errs) == 0)
}

func (s *standing) card() record.GoalCard {
	return record.GoalCard{
		GoalID: s.goal.GoalID, Status: s.goal.Status, Stage: s.stage(), ObjectiveSummary: s.goal.ObjectiveSummary,
		CriteriaSatisfied: s.satisfied(), CriteriaTotal: len(s.criteria), Progress: fmt.Sprintf("%d/%d", s.satisfied(), len(s.criteria)),
		NextAction: s.plan()[0].Action, UpdatedAt: s.goal.UpdatedAt,
	}
}

// cachedFrom is the number of ledgers at which reading them costs more than writing the cache.
const cachedFrom = 16

// cards returns every goal's card, in the order of their ids. A ledger is decoded only if the cache has no card for it as it is now.
func cards(r *env.Reader) (all []record.GoalCard, errs []string) {
	keys, err := registry.Goals.Keys(r.Home)
	if err != nil {
		return nil, []string{err.Error()}
	}
	type outcome struct {
		card  record.GoalCard
		stamp string // empty if the same ledger could give another card later
		err   error
	}
	w, cache, stamps := newWorld(r), readCache(r.Home), make([]string, 0, len(keys))
	read := func(key string) outcome {
		stamp := stampOf(r.Home, key) // first, so that a write meanwhile leaves the cache out of date
		if card, ok := cache[stamp]; ok {
			return outcome{card: *card, stamp: stamp}
		}
		g, err := registry.Goals.Get(r.Home, key)
		if err != nil {
			return outcome{err: err}
		}
		if restsOnWorld(g) {
			stamp = ""
		}
		return outcome{card: w.assess(g).card(), stamp: stamp}
	}
	all, used, missed := make([]record.GoalCard, 0, len(keys)), 0, 0
	for _, o := range store.Each(keys, read) {
		if fault, ok := errors.AsType[*store.Fault](o.err); ok {
			errs = append(errs, fault.Error())
		} else if o.err == nil {
			all, stamps = append(all, o.card), append(stamps, o.stamp)
		}
		if cache[o.stamp] != nil {
			used++
		} else if o.stamp != "" {
			missed++
		}
	}
	if missed >= cachedFrom || used < len(cache) { // so that no text outlasts its goal
		writeCache(r.Home, all, stamps)
	}
	return all, errs
}

// stampOf identifies a ledger's content, or is empty for one so new that another write could have the same time.
func stampOf(home store.Reader, key string) string {
	path, _ := registry.Goals.Path(home, key)
	info, err := os.Stat(path)
	if err != nil || time.Since(info.ModTime()) < time.Second {
		return ""
	}
	return key + " " + strconv.FormatInt(info.Size(), 36) + " " + strconv.FormatInt(info.ModTime().UnixNano(), 36) + " " + policy.Version
}

func cachePath(home store.Reader) string {
	return filepath.Join(registry.Goals.Dir(home), ".cards.cache")
}

// writeCache puts each stamp last, so that a row that is cut short matches no ledger.
func writeCache(home store.Reader, all []record.GoalCard, stamps []string) {
	var rows [][]string
	for i, c := range all {
		if stamps[i] != "" {
			rows = append(rows, []string{
				c.GoalID, string(c.Status), string(c.Stage), c.ObjectiveSummary, strconv.Itoa(c.CriteriaSatisfied), strconv.Itoa(c.CriteriaTotal),
				string(c.NextAction), string(c.UpdatedAt), stamps[i],
			})
		}
	}
	var text bytes.Buffer
	if csv.NewWriter(&text).WriteAll(rows) == nil {
		_ = store.WriteCache(cachePath(home), text.Bytes()) // a home that cannot be written is only slower
	}
}

// readCache returns cards by their stamps.
func readCache(home store.Reader) map[string]*record.GoalCard {
	data, _ := os.ReadFile(cachePath(home))
	cache, in := make(map[string]*record.GoalCard, bytes.Count(data, []byte("\n"))), csv.NewReader(bytes.NewReader(data))
	in.FieldsPerRecord, in.ReuseRecord = 9, true
	for f, err := in.Read(); err == nil && f[8] != ""; f, err = in.Read() {
		satisfied, _ := strconv.Atoi(f[4])
		total, _ := strconv.Atoi(f[5])
		cache[f[8]] = &record.GoalCard{
			GoalID: f[0], Status: vocab.GoalStatus(f[1]), Stage: vocab.GoalStage(f[2]), ObjectiveSummary: f[3], CriteriaSatisfied: satisfied,
			CriteriaTotal: total, Progress: f[4] + "/" + f[5], NextAction: vocab.GoalAction(f[6]), UpdatedAt: codec.Time(f[7]),
		}
	}
	return cache
}
