package testrun

import (
	"slices"
	"strings"

	"omh/generated/vocab"
)

// A Test is one test as a runner reported it.
type Test struct {
	// Suite is the Go package, the Python module and class, or the JavaScript file. Some runners name none.
	Suite string
	// Name is such as "TestTotal/two_items", "test_each[a]" or "cart > adds up".
	Name    string
	Outcome vocab.TestOutcome
}

// ID is equal for the same test in a checkout and in a copy of it.
func (t Test) ID() string {
	if t.Suite == "" {
		return t.Name
	}
	return t.Suite + "::" + t.Name
}

// A Report is what the test runners in one command said.
type Report struct {
	// Known is true when a runner's report or totals were found.
	Known bool
	// Counted is true when the three counts cover all tests. Plain `go test` names only packages and failures.
	Counted                 bool
	Passed, Failed, Skipped int
	// Tests are those that were named. At the limit, failures are kept before the others.
	Tests []Test
	// Complete is true when Tests names every test, so that two lists can be compared.
	Complete bool
	// Broken are the packages and files that did not compile or load.
	Broken []string

	signs
}

// signs are what an output shows beside the outcomes of tests.
type signs struct {
	// uncountedPass and uncountedFailure stand for tests that the counts lack.
	uncountedPass, uncountedFailure bool
	// unfinished is true when a runner began, or was asked for its report, and gave no totals.
	unfinished bool
	// refused and misused are as in [vocab.OutputMeaning].
	refused, misused bool
	// deselected is true when pytest's last totals count tests that it was told to leave out.
	deselected bool
	// hasWords is true when the command printed more than a row of dots.
	hasWords bool
}

// Failures returns the failed tests that were named.
func (r Report) Failures() []Test {
	return slices.DeleteFunc(slices.Clone(r.Tests), func(t Test) bool { return t.Outcome != vocab.TestOutcomeFailed })
}

// A Judgement is what a command's exit status and report show together.
type Judgement int

// The judgements.
const (
	// Passed means that it exited with 0, and nothing that it printed speaks against that.
	Passed Judgement = iota
	// Failed means that it exited with another status, or reported failures.
	Failed
	// NoTests means that a runner ran and no test passed or failed. Some runners exit with an error then.
	NoTests
	// Silent means that it exited with 0 without the totals that would show whether any test ran.
	Silent
	// Misused means that it names a target, script, path or option that does not exist.
	Misused
)

// Judge says what a run of the command shows. One that ran no known runner counts by its exit status.
func (in Invocation) Judge(exitCode int, r Report) Judgement {
	somePassed := r.Passed > 0 || r.uncountedPass
	someFailed := r.Failed > 0 || r.uncountedFailure || len(r.Broken) > 0
	isLintOrBuild := in.Runner != nil && !in.IsTest()
	switch {
	case exitCode != 0 && r.misused && !somePassed && !someFailed:
		return Misused
	case exitCode != 0 && r.refused && !somePassed && !someFailed:
		return NoTests
	case exitCode != 0:
		return Failed
	case isLintOrBuild:
		return Passed
	case someFailed:
		return Failed
	case r.unfinished:
		return Silent
	case r.Known && !somePassed:
		return NoTests
	case !r.Known && in.hidesTotals(r):
		return Silent
	default:
		return Passed
	}
}

// hidesTotals reports whether a command that gave no totals would have given them, but for its flags or an early exit.
func (in Invocation) hidesTotals(r Report) bool {
	if in.Runner == nil {
		return false
	}
	isQuiet := slices.ContainsFunc(in.Args, func(arg string) bool { return slices.Contains(in.Runner.Quiet, arg) })
	if in.Runner.Format != "" {
		return isQuiet || !r.hasWords
	}
	return isQuiet && !r.hasWords
}

// ReadOutput reads what a command printed, as a terminal shows it.
func ReadOutput(text string) Report { return Invocation{}.ReadOutput(text) }

// ReadOutput is like the function [ReadOutput]. If the command is a runner itself, it passes over what looks like the
// results of another run, since its tests printed that.
func (in Invocation) ReadOutput(text string) Report {
	results := in.newResults()
	lines := newOutputReader(results, in.Dir)
	for line := range strings.Lines(text) {
		_, _ = lines.Write([]byte(line))
	}
	lines.finish()
	return results.report()
}

func (in Invocation) newResults() *results {
	if in.Runner == nil {
		return &results{}
	}
	return &results{only: in.Runner.Format}
}
