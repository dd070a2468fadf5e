package coding

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/runs"
	"omh/runtime/core/runs/claims"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// RuntimeProgressStatus implements op.CodingHandler.
func (Area) RuntimeProgressStatus(r *env.Reader, args *op.RuntimeProgressStatusArgs) (*record.ProgressStatus, error) {
	ids, err := registry.RunEvents.Keys(r.Home)
	if err != nil {
		return nil, err
	}
	if !args.All {
		ids = lastChanged(r.Home, ids, max(args.Limit+1, policy.ProgressRuns))
	}
	followed, faults := followedRuns(r, ids)
	status := &record.ProgressStatus{Errors: store.Messages(faults), Truncated: !args.All && len(followed) > args.Limit}
	if status.Truncated {
		followed = followed[:args.Limit]
	}
	for _, b := range followed {
		line := record.ProgressLine{
			TargetType: b.TargetType, TargetID: b.TargetID, ExecutorProfile: b.ExecutorProfile,
			State: b.State, LastObservedAt: b.LastObservedAt,
		}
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

// lastChanged returns the n runs whose journals were written last.
func lastChanged(home store.Reader, ids []string, n int) []string {
	if len(ids) <= n {
		return ids
	}
	type journal struct {
		id      string
		written time.Time
	}
	var all []journal
	for _, id := range ids {
		if info, err := os.Stat(filepath.Join(runs.Dir(home, id), path.Base(registry.RunEvents.Pattern))); err == nil {
			all = append(all, journal{id, info.ModTime()})
		}
	}
	slices.SortFunc(all, func(a, b journal) int { return b.written.Compare(a.written) })
	var latest []string
	for _, j := range all[:min(n, len(all))] {
		latest = append(latest, j.id)
	}
	return latest
}

// followedRuns returns the progress of those runs that have any, the one last heard from first.
func followedRuns(r *env.Reader, ids []string) (followed []*record.ProgressBinding, faults []*store.Fault) {
	for _, id := range ids {
		// Most runs have no progress, and this finds that out without decoding their journals.
		reports, damaged := registry.RunEvents.Mentioning(r.Home, id, string(vocab.JournalEventProgressReported))
		if len(reports)+len(damaged) == 0 {
			continue
		}
		e := claims.Evidence{RunID: id}
		faults = append(faults, registry.RunEvents.Scan(r.Home, id, e.Add)...)
		if e.Progress != nil {
			e.Progress.State = stateNow(e, r.Now)
			followed = append(followed, e.Progress)
		}
	}
	slices.SortStableFunc(followed, func(a, b *record.ProgressBinding) int {
		return cmp.Compare(b.LastObservedAt, a.LastObservedAt)
	})
	return followed, faults
}

func stateNow(e claims.Evidence, now time.Time) vocab.ProgressState {
	switch heard := e.Progress.LastObservedAt; {
	case e.Progress.State == vocab.ProgressStateClosed || claims.Ended(e):
		return vocab.ProgressStateClosed
	case heard.Fresh(now, policy.ProgressFresh):
		return vocab.ProgressStateActive
	case heard.Fresh(now, policy.ProgressExpiry):
		return vocab.ProgressStateStale
	}
	return vocab.ProgressStateExpired
}
