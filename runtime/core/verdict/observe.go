package verdict

import (
	"slices"
	"time"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/workspace"
	"omh/runtime/host/testrun"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// An Observation is a shell line that has just ended in Hermes' terminal on this machine.
// One that was denied, or went on in the background, is not an observation.
type Observation struct {
	ShellLine
	ExitCode int
	Duration time.Duration
	Output   string
	// Before is what [Anticipate] returned for it, if it was asked.
	Before map[string]string
}

// Exit statuses that say nothing about the code.
const (
	exitTimedOut      = 124
	exitNotExecutable = 126
	exitNotFound      = 127
	exitInterrupted   = 130
)

// Anticipate notes the trees on which a line's checks are about to run, and returns their fingerprints by
// key. It leaves them out when the line itself may edit files first.
func Anticipate(w *env.Writer, line ShellLine) (map[string]string, error) {
	reading := Classify(line)
	if reading.Prepared {
		return nil, nil
	}
	trees, err := byTree(reading.Passed)
	fingerprints := map[string]string{}
	for _, t := range trees {
		now, _, err := t.place.Mark(w, nil)
		if err != nil {
			return nil, err
		}
		if now.Fingerprint != "" {
			fingerprints[t.place.Key()] = now.Fingerprint
		}
	}
	return fingerprints, err
}

// Observe records, as host_observed, what a line's exit status shows about the checks in it.
// Most lines show nothing, and then it writes nothing and starts no process.
func Observe(w *env.Writer, o Observation) error {
	if o.ExitCode < 0 || slices.Contains([]int{exitTimedOut, exitNotExecutable, exitNotFound, exitInterrupted}, o.ExitCode) {
		return nil
	}
	reading := Classify(o.ShellLine)
	invocations := reading.Suspects
	if o.ExitCode == 0 {
		invocations = reading.Passed
	} else if len(invocations) > 0 && holdsSign(o.Output, policy.NotStartedSigns) {
		return nil
	}
	trees, err := byTree(invocations)
	if err != nil {
		return err
	}
	for _, t := range trees {
		before := o.Before[t.place.Key()]
		now, disturbed, err := t.place.Mark(w, t.place.Recall(w.Home, before))
		if err != nil {
			return err
		}
		var results []*record.CommandResult
		for _, in := range t.invocations {
			results = append(results, describe(now, in))
		}
		if o.ExitCode != 0 && (reading.Shared || len(invocations) > 1) {
			results = []*record.CommandResult{chain(results, reading.Shared)}
		}
		for _, result := range results {
			result.Basis, result.Outcome, result.ExitCode = vocab.BasisHostObserved, outcomeOf(o.ExitCode), &o.ExitCode
			result.DurationMs, result.OutputDigest, result.FinishedAt = max(0, int(o.Duration.Milliseconds())), codec.Digest(o.Output), w.Stamp()
			readOutput(result, o.Output)
			bind(result, before, now, disturbed)
		}
		if err := save(w, t.place, results...); err != nil {
			return err
		}
	}
	return nil
}

type treeInvocations struct {
	place       workspace.Place
	invocations []testrun.Invocation
}

// byTree groups invocations: one line can visit several repositories.
func byTree(invocations []testrun.Invocation) ([]treeInvocations, error) {
	var trees []treeInvocations
	for _, in := range invocations {
		place, err := workspace.Locate(in.Dir)
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(trees, func(t treeInvocations) bool { return t.place.Root == place.Root })
		if i < 0 {
			i, trees = len(trees), append(trees, treeInvocations{place: place})
		}
		trees[i].invocations = append(trees[i].invocations, in)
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
