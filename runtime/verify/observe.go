package verify

import (
	"slices"
	"time"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/env"
	"omh/runtime/tree"
)

// An Observation is a shell line that has just ended in Hermes' terminal on this machine.
// One that was denied, or went on in the background, is not an observation.
type Observation struct {
	ShellLine
	ExitCode int
	Duration time.Duration
	// OutputDigest is optional.
	OutputDigest string
}

// Exit statuses that say nothing about the code.
const (
	exitTimedOut      = 124
	exitNotExecutable = 126
	exitNotFound      = 127
	exitInterrupted   = 130
)

// Observe records, as host_observed, what a line's exit status shows about the checks in it, and
// returns those results. Most lines show nothing, and then it writes nothing and starts no process.
func Observe(w *env.Writer, o Observation) ([]*record.CommandResult, error) {
	if o.ExitCode < 0 || slices.Contains([]int{exitTimedOut, exitNotExecutable, exitNotFound, exitInterrupted}, o.ExitCode) {
		return nil, nil
	}
	reading := Classify(o.ShellLine)
	invocations := reading.Suspects
	if o.ExitCode == 0 {
		invocations = reading.Passed
	}
	uncertain := o.ExitCode != 0 && (reading.Shared || len(invocations) > 1)

	trees, err := byTree(invocations)
	if err != nil {
		return nil, err
	}
	var all []*record.CommandResult
	for _, t := range trees {
		if uncertain {
			t.results = []*record.CommandResult{chain(t.results, reading.Shared)}
		}
		now, _, err := t.place.Mark(w, nil)
		if err != nil {
			return all, err
		}
		for _, result := range t.results {
			result.Basis, result.Outcome, result.ExitCode = vocab.BasisHostObserved, outcomeOf(o.ExitCode), &o.ExitCode
			result.DurationMs, result.OutputDigest = max(0, int(o.Duration.Milliseconds())), o.OutputDigest
			result.Fingerprint, result.FinishedAt = now.Fingerprint, w.Stamp()
		}
		if err := save(w, t.place, t.results...); err != nil {
			return all, err
		}
		all = append(all, t.results...)
	}
	return all, nil
}

type treeResults struct {
	place   tree.Place
	results []*record.CommandResult
}

// byTree starts a result for each invocation, and groups them: one line can visit several repositories.
func byTree(invocations []Invocation) ([]treeResults, error) {
	var trees []treeResults
	for _, in := range invocations {
		place, err := tree.Locate(in.Dir)
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(trees, func(t treeResults) bool { return t.place.Root == place.Root })
		if i < 0 {
			i, trees = len(trees), append(trees, treeResults{place: place})
		}
		trees[i].results = append(trees[i].results, describe(place, in))
	}
	return trees, nil
}

// sharedBlame ends the command of a failure that an unrecognised command may have caused.
const sharedBlame = " (or a command chained with it)"

// chain folds the suspects of a failed line into one result, which blames none of them alone.
func chain(suspects []*record.CommandResult, shared bool) *record.CommandResult {
	result := *suspects[0]
	for _, next := range suspects[1:] {
		result.Command += " && " + next.Command
		result.CommandIDs = append(result.CommandIDs, next.CommandIDs...)
		result.Runner, result.Kind, result.Project, result.Whole = "", "", "", false
	}
	if shared {
		result.Command += sharedBlame
	}
	return &result
}
