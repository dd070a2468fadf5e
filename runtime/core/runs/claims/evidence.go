// Package claims decides what a run's journal supports: what may be recorded next, and what may be
// said of the work. The steps and their order are the spec's table RunSteps. It reads and writes no file.
package claims

import (
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
)

// Evidence is all that is known of one run.
type Evidence struct {
	RunID, Harness string
	// OperatingModel is the id of the way of working that the user has chosen, which words the status.
	OperatingModel string
	// Events is the journal, oldest first, without the executor's progress.
	Events []*record.Observation
	// Progress is the last report of what the executor is doing, or nil. It supports no claim.
	Progress *record.ProgressBinding
	// Fingerprint returns that of the working tree at root as it is now, or "" if there is none.
	Fingerprint func(root string) string
	// InWorkspace reports whether a working tree is the run's own. When it is nil, every tree is.
	InWorkspace func(root string) bool
	// Warnings name what could not be read.
	Warnings []string
}

// Add takes in one more line of the journal.
func (e *Evidence) Add(o *record.Observation) {
	if o.Event == vocab.JournalEventProgressReported {
		e.Progress = o.Progress
		return
	}
	e.Events = append(e.Events, o)
}

// Last returns the latest event, or nil.
func (e *Evidence) Last() *record.Observation {
	if len(e.Events) == 0 {
		return nil
	}
	return e.Events[len(e.Events)-1]
}

// IsForeign reports whether an observation is about a working tree that is not the run's.
func (e *Evidence) IsForeign(o *record.Observation) bool {
	return o.Tree != nil && e.InWorkspace != nil && !e.InWorkspace(o.Tree.Root)
}

// RuleOf returns the rule of the step that an event reports on, or nil. An event that ends the whole
// work counts as the executor's result.
func RuleOf(event vocab.JournalEvent) *record.RunStepRule {
	if EndsWork(event) {
		return policy.RunStepsRow(vocab.RunStepWorkerResult)
	}
	for i := range policy.RunSteps {
		if policy.RunSteps[i].Event == event {
			return &policy.RunSteps[i]
		}
	}
	return nil
}

// FindEnding returns the terminal result that matches, or nil.
func FindEnding(matches func(*record.RunEnding) bool) *record.RunEnding {
	for i := range policy.RunEndings {
		if matches(&policy.RunEndings[i]) {
			return &policy.RunEndings[i]
		}
	}
	return nil
}

// EndingOf returns the terminal result that a status stands for, or nil if it is no verdict.
func EndingOf(status vocab.ObservationStatus) *record.RunEnding {
	return FindEnding(func(e *record.RunEnding) bool { return e.Status == status })
}

// EndingBy returns the terminal result of an event that ends the whole work, or nil for any other event.
func EndingBy(event vocab.JournalEvent) *record.RunEnding {
	return FindEnding(func(e *record.RunEnding) bool { return e.Event != "" && e.Event == event })
}

// EndsWork reports whether an event says that the whole work is blocked, has failed or was cancelled.
func EndsWork(event vocab.JournalEvent) bool { return EndingBy(event) != nil }

// Verdict returns the status that records a terminal result.
func Verdict(result vocab.TerminalResult) vocab.ObservationStatus {
	return policy.RunEndingsRow(result).Status
}

// IsResult reports whether an observation is one of the four terminal results.
func IsResult(o *record.Observation) bool {
	return RuleOf(o.Event) == policy.RunStepsRow(vocab.RunStepWorkerResult) && IsVerdict(o.Status)
}

// IsVerdict reports whether a status says how something ended.
func IsVerdict(status vocab.ObservationStatus) bool { return EndingOf(status) != nil }

// judgesTree reports whether a result of checks speaks for the whole of its tree, and not for a part of it.
func judgesTree(o *record.Observation) bool { return IsVerdict(o.Status) || o.NeedsReview }

// isSetback reports whether a status says that something ended badly.
func isSetback(status vocab.ObservationStatus) bool {
	return IsVerdict(status) && status != vocab.ObservationStatusObserved
}

func isPass(o *record.Observation) bool {
	return o != nil && o.Status == vocab.ObservationStatusObserved
}

// isFirstHand reports whether omh or the host saw it, as opposed to being told.
func isFirstHand(o *record.Observation) bool { return o.Basis != vocab.BasisReported }
