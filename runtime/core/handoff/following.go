package handoff

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/runs"
	"omh/runtime/core/runs/claims"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// RuntimeProgressStatus implements op.CodingHandler.
func (Area) RuntimeProgressStatus(r *env.Reader, args *op.RuntimeProgressStatusArgs) (*record.ProgressStatus, error) {
	list := everyTarget
	if !args.All && args.Limit < policy.RecentBindings {
		list = lastHeard
	}
	followed, faults := bindingsOf(r.Home, list(r.Home))
	status := &record.ProgressStatus{Errors: store.Messages(faults), Truncated: !args.All && len(followed) > args.Limit}
	if status.Truncated {
		followed = followed[:args.Limit]
	}
	for _, b := range followed {
		b.State = stateNow(r, b)
		line := record.ProgressLine{TargetType: b.TargetType, TargetID: b.TargetID, ExecutorProfile: b.ExecutorProfile, State: b.State, LastObservedAt: b.LastObservedAt}
		if e := b.LatestEvent; e != nil {
			line.EventType, line.Summary = e.EventType, e.Summary
			status.LatestProgressEvents = append(status.LatestProgressEvents, line)
		}
		if b.State == vocab.ProgressStateActive {
			status.ActiveExecutors = append(status.ActiveExecutors, line)
		} else if b.State != vocab.ProgressStateClosed {
			status.StaleExecutors = append(status.StaleExecutors, line)
		}
		if args.Full {
			status.Bindings = append(status.Bindings, *b)
		}
	}
	return status, nil
}

func stateNow(r *env.Reader, b *record.ProgressBinding) vocab.ProgressState {
	if b.State == vocab.ProgressStateClosed {
		return b.State
	}
	switch evidence, err := runs.Load(r, runs.Target{Type: b.TargetType, ID: b.TargetID}); {
	case err == nil && claims.Ended(evidence):
		return vocab.ProgressStateClosed
	case b.LastObservedAt.Fresh(r.Now, policy.ProgressFresh):
		return vocab.ProgressStateActive
	case b.LastObservedAt.Fresh(r.Now, policy.ProgressExpiry):
		return vocab.ProgressStateStale
	}
	return vocab.ProgressStateExpired
}

// bindingsOf returns the bindings of the runs and sessions that have some ids, the one last heard from first.
func bindingsOf(home store.Reader, ids []string) (all []*record.ProgressBinding, faults []*store.Fault) {
	for _, kind := range vocab.TargetTypeValues {
		found, unread := progressStore(kind).GetEach(home, ids)
		all, faults = append(all, found...), append(faults, unread...)
	}
	slices.SortStableFunc(all, func(a, b *record.ProgressBinding) int { return cmp.Compare(b.LastObservedAt, a.LastObservedAt) })
	return all, faults
}

// everyTarget returns the id of every run and session.
func everyTarget(home store.Reader) (ids []string) {
	for _, kind := range vocab.TargetTypeValues {
		keys, _ := progressStore(kind).Keys(home)
		ids = append(ids, keys...)
	}
	return ids
}

// heardPath is a cache of the ids whose executors were last heard from, the latest first.
func heardPath(home store.Reader) string {
	return filepath.Join(runs.RuntimeDir(home), ".recent-progress")
}

// lastHeard reads the cache. Without one it lists everything, and makes the cache if that was a lot.
func lastHeard(home store.Reader) []string {
	if cached, err := os.ReadFile(heardPath(home)); err == nil {
		return strings.Fields(string(cached))
	}
	all := everyTarget(home)
	if len(all) > policy.RecentBindings {
		noteHeard(home)
	}
	return all
}

// noteHeard puts some ids at the front of the cache. A cache that it cannot write, it removes.
func noteHeard(home store.Reader, ids ...string) {
	path := heardPath(home)
	unlock, err := store.Lock(path)
	if err != nil {
		_ = os.Remove(path)
		return
	}
	defer unlock()
	cached, err := os.ReadFile(path)
	earlier := strings.Fields(string(cached))
	if err != nil {
		all, _ := bindingsOf(home, everyTarget(home))
		for _, b := range all {
			earlier = append(earlier, b.TargetID)
		}
	}
	ids = append(ids, without(earlier, ids)...)
	if store.WriteCache(path, []byte(strings.Join(ids[:min(len(ids), policy.RecentBindings)], "\n"))) != nil {
		_ = os.Remove(path)
	}
}
