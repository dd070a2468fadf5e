package verdict

import (
	"cmp"
	"slices"
	"time"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/workspace"
	"omh/runtime/host/git"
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
	if err != nil {
		return nil, err
	}
	fingerprints := map[string]string{}
	for _, t := range trees {
		now, err := t.place.Read(&w.Reader)
		if err != nil {
			return nil, err
		}
		if err := now.Keep(w); err != nil {
			return nil, err
		}
		if now.Fingerprint != "" {
			fingerprints[t.place.Key()] = now.Fingerprint
		}
	}
	return fingerprints, nil
}

// Observe records, as host_observed, what a line's exit status and output show about the checks in it.
// Most lines show nothing, and then it writes nothing and starts no process.
func Observe(w *env.Writer, o Observation) error {
	saysNothing := []int{exitTimedOut, exitNotExecutable, exitNotFound, exitInterrupted}
	if o.ExitCode < 0 || slices.Contains(saysNothing, o.ExitCode) {
		return nil
	}
	reading := Classify(o.ShellLine)
	invocations := reading.Suspects
	if o.ExitCode == 0 {
		invocations = reading.Passed
	}
	if len(invocations) == 0 {
		return nil
	}
	report := reading.Report(o.Output)
	if invocations[0].Judge(o.ExitCode, report) == testrun.Misused {
		return nil
	}
	trees, err := byTree(invocations)
	if err != nil {
		return err
	}
	isChain := o.ExitCode != 0 && (reading.Shared || len(invocations) > 1)
	for _, t := range trees {
		e, disturbed, err := o.readTree(&w.Reader, t.place)
		if err != nil {
			return err
		}
		results := o.results(w, e.now, t.invocations, report)
		if isChain {
			results = []*record.CommandResult{joinSuspects(results, reading.Shared)}
		}
		for _, result := range results {
			e.bind(result, o.Before[t.place.Key()], disturbed)
		}
		if err := e.addResults(w, results...); err != nil {
			return err
		}
	}
	return nil
}

// readTree returns the evidence of a tree as the line left it, and the files that changed while the line ran.
func (o Observation) readTree(r *env.Reader, place workspace.Place) (*evidence, []git.Change, error) {
	checks, _ := checksAt(place) // a broken file declares nothing here; the status reports it
	e, err := loadWith(r, place, checks)
	if err != nil {
		return nil, nil, err
	}
	if before := place.Recall(r.Home, o.Before[place.Key()]); before != nil {
		now, disturbed, err := before.ReadAgain(r)
		return e.at(now), disturbed, err
	}
	now, err := place.Read(r)
	return e.at(now), nil, err
}

// results describes the commands of the line that ran in one tree. They share one output.
func (o Observation) results(
	w *env.Writer, now *workspace.Version, invocations []testrun.Invocation, report testrun.Report,
) (results []*record.CommandResult) {
	counted := false
	for _, in := range invocations {
		result := newResult(now, in)
		ending{exitCode: o.ExitCode, report: report, judgement: in.Judge(o.ExitCode, report)}.fill(result)
		if counted || in.Runner != nil && !in.IsTest() {
			result.Tests = nil
		}
		counted = counted || result.Tests != nil
		result.Basis = vocab.BasisHostObserved
		result.DurationMs = max(0, int(o.Duration.Milliseconds()))
		result.OutputDigest = codec.Digest(o.Output)
		result.FinishedAt = w.Stamp()
		results = append(results, result)
	}
	return results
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
			i = len(trees)
			trees = append(trees, treeInvocations{place: place})
		}
		trees[i].invocations = append(trees[i].invocations, in)
	}
	return trees, nil
}

// sharedBlame ends the command of a failure that an unrecognised command may have caused.
const sharedBlame = " (or a command chained with it)"

// joinSuspects makes one result of the commands of a failed line, which blames none of them alone.
func joinSuspects(suspects []*record.CommandResult, shared bool) *record.CommandResult {
	result := *suspects[0]
	for _, next := range suspects[1:] {
		result.Command += " && " + next.Command
		result.CommandIDs = append(result.CommandIDs, next.CommandIDs...)
		result.Runner, result.Kind = "", ""
		result.Project, result.Whole = "", false
		result.Tests = cmp.Or(result.Tests, next.Tests)
	}
	if shared {
		result.Command += sharedBlame
	}
	return &result
}
