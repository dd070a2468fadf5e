package claims

import (
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
)

// A journal holds the events that still count, once later ones have replaced or withdrawn earlier ones.
type journal struct {
	byStep  map[vocab.RunStep][]*record.Observation // oldest first
	workers []string                                // dispatched by name, with no result yet
	attempt map[string]bool                         // the ids of the events of the latest attempt

	harnessSteps map[string]*record.Observation // the last report of each

	handoff       *record.PreparedWork
	wrapperReport *record.Observation
	delegation    *record.Observation
	dispatched    bool
	merged        bool
}

func replay(e Evidence) *journal {
	j := &journal{
		byStep:       map[vocab.RunStep][]*record.Observation{},
		attempt:      map[string]bool{},
		harnessSteps: map[string]*record.Observation{},
	}
	for _, o := range e.Events {
		j.attempt[o.EventID] = true
		rule := RuleOf(o.Event)
		switch {
		case o.Event == vocab.JournalEventPreparedHandoffCreated:
			j.handoff = o.Handoff
		case o.Event == vocab.JournalEventWrapperReported:
			j.wrapperReport = o
		case o.Event == vocab.JournalEventDelegationReported:
			j.delegation = o
		case o.Step != "" && o.Status != vocab.ObservationStatusNotObserved:
			j.harnessSteps[o.Step] = o
		case rule == nil, e.IsForeign(o):
		case o.Status == vocab.ObservationStatusNotObserved: // not seeing a thing takes nothing back
		case j.merged && rule.Measurable: // the working tree moves on after a merge
		default:
			j.add(rule, o)
		}
	}
	return j
}

func (j *journal) add(rule *record.RunStepRule, o *record.Observation) {
	switch {
	case rule.Step == vocab.RunStepWorkerDispatch && isPass(o):
		j.startAttempt(o.WorkerRef)
	case rule.Step == vocab.RunStepWorkerResult && IsVerdict(o.Status):
		j.workers = slices.DeleteFunc(j.workers, func(worker string) bool { return sameWorker(o.WorkerRef, worker) })
		if isSetback(o.Status) {
			j.withdrawPasses()
		}
	case rule.Step == vocab.RunStepMerge:
		j.merged = isPass(o)
	}
	kept := slices.DeleteFunc(j.byStep[rule.Step], func(old *record.Observation) bool { return replaces(rule, o, old) })
	j.byStep[rule.Step] = append(kept, o)
}

// replaces reports whether o takes the place of an earlier observation of the same step.
func replaces(rule *record.RunStepRule, o, old *record.Observation) bool {
	switch {
	case rule.Measurable && isFirstHand(o):
		// A check of part of the tree does not replace a verdict on all of it.
		return isFirstHand(old) && sameTree(o, old) && (judgesTree(o) || !judgesTree(old))
	case rule.Measurable:
		return !isFirstHand(old)
	case rule.Step == vocab.RunStepWorkerResult:
		return sameWorker(o.WorkerRef, old.WorkerRef)
	case rule.Step == vocab.RunStepReview:
		waived := o.Status == vocab.ObservationStatusNotRequired || old.Status == vocab.ObservationStatusNotRequired
		return waived || strings.EqualFold(o.Actor, old.Actor)
	}
	return true
}

// sameWorker compares two workers' names. An empty name stands for every worker.
func sameWorker(a, b string) bool { return a == "" || b == "" || a == b }

func sameTree(a, b *record.Observation) bool {
	if a.Tree == nil || b.Tree == nil {
		return a.Tree == b.Tree
	}
	return a.Tree.Fingerprint == b.Tree.Fingerprint
}

// startAttempt forgets the last result of one worker, or of all when the name is empty.
func (j *journal) startAttempt(worker string) {
	const result = vocab.RunStepWorkerResult
	j.dispatched = true
	j.byStep[result] = slices.DeleteFunc(j.byStep[result], func(o *record.Observation) bool {
		return sameWorker(worker, o.WorkerRef)
	})
	if worker == "" {
		j.workers = nil
	} else if !slices.Contains(j.workers, worker) {
		j.workers = append(j.workers, worker)
	}
	j.withdrawPasses()
}

// withdrawPasses makes the steps after the executor's result wait again, so they stay required.
// A failure stands. So does a measurement, which counts for as long as its tree is unchanged.
func (j *journal) withdrawPasses() {
	clear(j.attempt)
	afterResult := false
	for _, rule := range policy.RunSteps {
		for i, o := range j.byStep[rule.Step] {
			measured := isFirstHand(o) && o.Tree != nil
			if afterResult && isPass(o) && !measured {
				withdrawn := *o
				withdrawn.Status = vocab.ObservationStatusNotObserved
				j.byStep[rule.Step][i] = &withdrawn
			}
		}
		afterResult = afterResult || rule.Step == vocab.RunStepWorkerResult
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

// verdict returns the observation that decides a step, or nil.
func (j *journal) verdict(step vocab.RunStep) *record.Observation {
	all := j.byStep[step]
	var decisive *record.Observation
	switch step { //nolint:exhaustive // The other steps keep one observation.
	case vocab.RunStepWorkerResult:
		decisive = latest(all,
			vocab.ObservationStatusFailed, vocab.ObservationStatusBlocked, vocab.ObservationStatusCancelled)
		if decisive == nil && len(j.workers) > 0 {
			return nil
		}
	case vocab.RunStepReview:
		// Any failure fails and one pass is enough, so a blocked reviewer abstains.
		decisive = latest(all,
			vocab.ObservationStatusFailed, vocab.ObservationStatusObserved, vocab.ObservationStatusPending)
	}
	if decisive == nil && len(all) > 0 {
		return all[len(all)-1]
	}
	return decisive
}
