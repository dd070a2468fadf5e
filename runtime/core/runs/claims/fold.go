// Package claims decides what a journal supports. It interprets the claim ladder of the
// spec: what may be recorded next, and what may be claimed. It reads and writes nothing.
package claims

import (
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/table"
)

// Evidence is all that is known of one target.
type Evidence struct {
	Type     vocab.TargetType
	ID       string
	Events   []*record.Observation
	Receipts []*record.EffectReceipt
	// Fingerprint returns that of the working tree at root as it is now, or "" if there is none.
	Fingerprint func(root string) string
	// Warnings name what could not be read.
	Warnings []string
}

// Row returns the ladder's row for a rung.
func Row(rung vocab.Rung) *record.LadderRung {
	return table.Find(policy.Ladder, func(r record.LadderRung) bool { return r.Rung == rung })
}

// RowOf returns the row that an event speaks for, or nil. An event that ends the whole of
// the work stands where the executor's result would.
func RowOf(event vocab.JournalEvent) *record.LadderRung {
	if endsWork(event) {
		return Row(vocab.RungWorkerResult)
	}
	return table.Find(policy.Ladder, func(r record.LadderRung) bool { return r.Event == event })
}

func endsWork(event vocab.JournalEvent) bool {
	return event == vocab.JournalEventBlocked || event == vocab.JournalEventFailed || event == vocab.JournalEventCancelled
}

// IsResult reports whether an observation is one of the four terminal results.
func IsResult(o *record.Observation) bool {
	return RowOf(o.Event) == Row(vocab.RungWorkerResult) && IsVerdict(o.Status)
}

// IsVerdict reports whether a status says how something ended.
func IsVerdict(s vocab.ObservationStatus) bool {
	return s == vocab.ObservationStatusObserved || isSetback(s)
}

func isSetback(s vocab.ObservationStatus) bool {
	return s == vocab.ObservationStatusBlocked || s == vocab.ObservationStatusFailed || s == vocab.ObservationStatusCancelled
}

func passed(o *record.Observation) bool {
	return o != nil && o.Status == vocab.ObservationStatusObserved
}

func seen(o *record.Observation) bool { return o.Basis != vocab.BasisReported }

// A journal holds what still counts of the events so far.
type journal struct {
	rungs               map[vocab.Rung][]*record.Observation // oldest first
	workers             []string                             // dispatched by name, with no result yet
	attempt             map[string]bool                      // the ids of the events since passes were last withdrawn
	handoff             *record.PreparedWork
	turn, delegation    *record.Observation
	dispatched, settled bool // settled: the merge was recorded
}

func fold(events []*record.Observation) *journal {
	j := &journal{rungs: map[vocab.Rung][]*record.Observation{}, attempt: map[string]bool{}}
	for _, o := range events {
		j.attempt[o.EventID] = true
		switch row := RowOf(o.Event); {
		case o.Event == vocab.JournalEventPreparedHandoffCreated:
			j.handoff = o.Handoff
		case o.Event == vocab.JournalEventWrapperReported:
			j.turn = o
		case row == nil:
			j.delegation = o
		case j.settled && row.Measurable, o.Status == vocab.ObservationStatusNotObserved:
			// The tree moves on after a merge, and not seeing a thing takes nothing back.
		default:
			j.add(row, o)
		}
	}
	return j
}

func (j *journal) add(row *record.LadderRung, o *record.Observation) {
	switch row.Rung { //nolint:exhaustive // The other rungs only keep their verdicts.
	case vocab.RungWorkerDispatch:
		if passed(o) {
			j.redo(o.WorkerRef)
		}
	case vocab.RungWorkerResult:
		if IsVerdict(o.Status) {
			j.workers = slices.DeleteFunc(j.workers, func(w string) bool { return o.WorkerRef == "" || w == o.WorkerRef })
		}
		if isSetback(o.Status) {
			j.withdrawPasses()
		}
	case vocab.RungMerge:
		j.settled = passed(o)
	}
	j.rungs[row.Rung] = append(slices.DeleteFunc(j.rungs[row.Rung], func(old *record.Observation) bool { return replaces(row, o, old) }), o)
}

// replaces reports whether o takes the place of an earlier observation of the same rung.
func replaces(row *record.LadderRung, o, old *record.Observation) bool {
	switch {
	case row.Measurable:
		// A report never replaces a measurement, nor does a partial check replace a verdict.
		return seen(o) == seen(old) && (!seen(o) || sameTree(o, old) && (IsVerdict(o.Status) || !IsVerdict(old.Status)))
	case row.Rung == vocab.RungWorkerResult:
		return o.WorkerRef == "" || old.WorkerRef == "" || o.WorkerRef == old.WorkerRef
	case row.Rung == vocab.RungReview:
		return strings.EqualFold(o.Actor, old.Actor) || o.Status == vocab.ObservationStatusNotRequired || old.Status == vocab.ObservationStatusNotRequired
	}
	return true
}

func sameTree(a, b *record.Observation) bool {
	return a.Tree == nil && b.Tree == nil || a.Tree != nil && b.Tree != nil && a.Tree.Fingerprint == b.Tree.Fingerprint
}

// redo opens a new attempt, for one worker or for all: what was said of the last one no longer counts.
func (j *journal) redo(worker string) {
	j.dispatched = true
	j.rungs[vocab.RungWorkerResult] = slices.DeleteFunc(j.rungs[vocab.RungWorkerResult], func(o *record.Observation) bool {
		return worker == "" || o.WorkerRef == "" || o.WorkerRef == worker
	})
	if worker == "" {
		j.workers = nil
	} else if !slices.Contains(j.workers, worker) {
		j.workers = append(j.workers, worker)
	}
	j.withdrawPasses()
}

// withdrawPasses turns the passes above the executor's result back to pending, so their gates
// stay required. Failures stand, and a measurement answers to its tree instead.
func (j *journal) withdrawPasses() {
	clear(j.attempt)
	above := slices.IndexFunc(policy.Ladder, func(r record.LadderRung) bool { return r.Rung == vocab.RungWorkerResult }) + 1
	for _, row := range policy.Ladder[above:] {
		for i, o := range j.rungs[row.Rung] {
			if passed(o) && (!seen(o) || o.Tree == nil) {
				withdrawn := *o
				withdrawn.Status = vocab.ObservationStatusNotObserved
				j.rungs[row.Rung][i] = &withdrawn
			}
		}
	}
}

// latest returns the last observation with the first of the statuses that any has.
func latest(observations []*record.Observation, statuses ...vocab.ObservationStatus) *record.Observation {
	for _, status := range statuses {
		for _, o := range slices.Backward(observations) {
			if o.Status == status {
				return o
			}
		}
	}
	return nil
}

// verdict returns the observation that decides a rung, or nil.
func (j *journal) verdict(rung vocab.Rung) *record.Observation {
	all := j.rungs[rung]
	var o *record.Observation
	switch rung { //nolint:exhaustive // The other rungs keep one observation.
	case vocab.RungWorkerResult:
		if o = latest(all, vocab.ObservationStatusFailed, vocab.ObservationStatusBlocked, vocab.ObservationStatusCancelled); o == nil && len(j.workers) > 0 {
			return nil
		}
	case vocab.RungReview:
		// Any failure fails and one pass is enough, so a blocked reviewer abstains.
		o = latest(all, vocab.ObservationStatusFailed, vocab.ObservationStatusObserved, vocab.ObservationStatusPending)
	}
	if o == nil && len(all) > 0 {
		o = all[len(all)-1]
	}
	return o
}

// measurement decides a measurable rung against the tree as it is now.
func (j *journal) measurement(rung vocab.Rung, fingerprint func(root string) string) (*record.Observation, vocab.Freshness) {
	all := j.rungs[rung]
	freshness := func(o *record.Observation) vocab.Freshness {
		switch {
		case o.Tree == nil && !seen(o) || j.settled:
			return ""
		case o.Tree == nil || fingerprint(o.Tree.Root) == "":
			return vocab.FreshnessUnknown
		case fingerprint(o.Tree.Root) == o.Tree.Fingerprint:
			return vocab.FreshnessFresh
		}
		return vocab.FreshnessStale
	}
	if len(all) == 0 {
		return nil, ""
	}
	last := all[len(all)-1]
	if !seen(last) && isSetback(last.Status) && freshness(last) != vocab.FreshnessStale {
		return last, freshness(last) // a reported failure is believed, whatever was measured before it
	}
	for _, o := range slices.Backward(all) {
		// Where the tree cannot be read, only what was last seen of it can count.
		current := freshness(o) == vocab.FreshnessFresh || freshness(o) != vocab.FreshnessStale && (sameTree(o, last) || last.Tree == nil)
		if seen(o) && IsVerdict(o.Status) && current {
			return o, freshness(o)
		}
	}
	// A partial check is no verdict, so it leaves a report standing.
	for _, o := range slices.Backward(all) {
		if IsVerdict(o.Status) {
			if freshness(o) == vocab.FreshnessStale && freshness(last) != vocab.FreshnessStale {
				break
			}
			return o, freshness(o)
		}
	}
	return last, freshness(last)
}
