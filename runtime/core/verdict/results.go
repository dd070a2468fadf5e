package verdict

import (
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/workspace"
	"omh/runtime/host/git"
	"omh/runtime/host/testrun"
	"omh/runtime/kit/codec"
)

// shortDigest hashes some texts into an id that is short enough to store by the hundred.
func shortDigest(parts ...string) string { return codec.Digest(strings.Join(parts, "\x00"))[:24] }

// commandID is equal for runs of the same command in the same folder of a tree.
func commandID(place workspace.Place, in testrun.Invocation) string {
	return shortDigest(place.Rel(in.Dir), in.Identity)
}

// newResult starts the result of an invocation on a version of its tree.
func newResult(v *workspace.Version, in testrun.Invocation) *record.CommandResult {
	folder := v.Rel(in.Dir)
	result := &record.CommandResult{
		Command:    in.Line,
		CommandIDs: []string{commandID(v.Place, in)},
		Directory:  workspace.Text(folder),
	}
	if in.Runner == nil {
		return result
	}
	projects := slices.DeleteFunc(workspace.Upward(in.Dir, v.Root), func(dir string) bool {
		return !workspace.HoldsAny(dir, in.Runner.ProjectFiles...)
	})
	if len(projects) == 0 {
		projects = []string{v.Root}
	}
	var files testrun.Files
	if v.Fingerprint != "" {
		files = v.Files.Any
	}
	result.Runner = in.RunnerName()
	result.Kind = in.Runner.Kind
	result.Project = workspace.Text(v.Rel(projects[0]))
	// A run below the outermost project file, such as in one member of a workspace, covers only that part.
	result.Whole = in.Unnarrowed && in.Dir == projects[len(projects)-1] && !in.LeavesOutTests(folder, files)
	return result
}

// An ending is how a command ended, and what its runner said.
type ending struct {
	timedOut  bool
	exitCode  int
	report    testrun.Report
	judgement testrun.Judgement
	// hindrance is the first of [policy.Hindrances] that a run in the scratch copy printed, if any.
	hindrance string
}

// failed is false for a runner that exits with an error only because it found no test.
func (e ending) failed() bool {
	return e.timedOut || e.judgement == testrun.Failed || e.judgement == testrun.Misused
}

// isLike reports whether two runs ended in the same way, with the same tests.
func (e ending) isLike(other ending) bool {
	failures, otherFailures := e.failedTests(), other.failedTests()
	slices.Sort(failures)
	slices.Sort(otherFailures)
	return e.judgement == other.judgement && e.timedOut == other.timedOut &&
		e.report.Passed == other.report.Passed && slices.Equal(failures, otherFailures)
}

// failedTests names the tests that failed, and what did not build.
func (e ending) failedTests() (names []string) {
	for _, test := range e.report.Failures() {
		names = append(names, test.Name)
	}
	for _, name := range e.report.Broken {
		names = append(names, name+" (does not build or load)")
	}
	names = names[:min(len(names), policy.FailedTestsKept)]
	for i, name := range names {
		names[i] = summary(name)
	}
	return names
}

// summary makes a name from a project fit for a record.
func summary(text string) string { return record.Summary.Clean(workspace.Text(text)) }

// fill says in a result how its command ended.
func (e ending) fill(result *record.CommandResult) {
	switch {
	case e.timedOut:
		result.Outcome = vocab.CommandOutcomeTimedOut
	case e.failed(), e.exitCode != 0:
		result.Outcome = vocab.CommandOutcomeFailed
	default:
		result.Outcome = vocab.CommandOutcomePassed
	}
	if !e.timedOut {
		result.ExitCode = &e.exitCode
	}
	if e.failed() {
		result.FailedTests = e.failedTests()
	} else if e.judgement != testrun.Passed {
		result.NoTests = true
		result.Silent = e.judgement == testrun.Silent
		result.Whole = false
	}
	if e.report.Counted {
		result.Tests = &record.TestCounts{Passed: e.report.Passed, Failed: e.report.Failed, Skipped: e.report.Skipped}
	}
}

// bind ties a result to the version that its command left. before is the fingerprint of the one that it started on.
func (e *evidence) bind(result *record.CommandResult, before string, disturbed []git.Change) {
	scope := e.scopeOf(*result)
	disturbed = slices.DeleteFunc(slices.Clone(disturbed), func(c git.Change) bool { return !scope.holds(c.Path) })
	result.Disturbed = workspace.Describe(disturbed)
	outgrown := before != "" && e.now.Fingerprint == ""
	if passed(*result) && (len(disturbed) > 0 || outgrown) {
		// It passed on neither version for certain, so it gets a fingerprint that no tree has.
		result.Fingerprint = codec.Digest(before + e.now.Fingerprint)
		return
	}
	result.Fingerprint = e.now.Fingerprint
	result.Inputs = e.inputs(scope)
}

func passed(r record.CommandResult) bool { return r.Outcome == vocab.CommandOutcomePassed }

// covers reports whether a result is a whole run that checks all that a runner of this name does.
func covers(r record.CommandResult, runner string) bool {
	return r.Whole && runner != "" && strings.HasPrefix(r.Runner+" ", runner+" ")
}

// add appends a result and drops those on the same tree that it settles.
func add(history []record.CommandResult, latest record.CommandResult) []record.CommandResult {
	var kept []record.CommandResult
	for _, old := range history {
		if old.Fingerprint == latest.Fingerprint || old.Inputs != "" && old.Inputs == latest.Inputs {
			old.CommandIDs = unsettled(old, latest)
		}
		if len(old.CommandIDs) > 0 {
			kept = append(kept, old)
		}
	}
	return append(kept, latest)
}

// unsettled returns the commands that an old result still speaks for after a later one on its tree.
func unsettled(old, latest record.CommandResult) []string {
	switch {
	case slices.Equal(old.CommandIDs, latest.CommandIDs):
		return nil
	case passed(old) || !passed(latest):
		return old.CommandIDs
	case covers(latest, old.Runner) && latest.Project == old.Project:
		return nil
	default:
		// A failed chain stands until each of its commands has passed.
		hasPassed := func(id string) bool { return id == latest.CommandIDs[0] }
		return slices.DeleteFunc(slices.Clone(old.CommandIDs), hasPassed)
	}
}

// trim bounds a history. An earlier version of the tree goes as a whole and a failure on the
// latest never goes, so that forgetting cannot turn a failed tree into a verified one.
func trim(history []record.CommandResult, limit int) []record.CommandResult {
	current := history[len(history)-1].Fingerprint
	isEarlier := func(r record.CommandResult) bool { return r.Fingerprint != current }
	for len(history) > limit {
		if i := slices.IndexFunc(history, isEarlier); i >= 0 {
			oldest := history[i].Fingerprint
			history = slices.DeleteFunc(history, func(r record.CommandResult) bool { return r.Fingerprint == oldest })
		} else if i := slices.IndexFunc(history[:len(history)-1], passed); i >= 0 {
			history = slices.Delete(history, i, i+1)
		} else {
			break
		}
	}
	return history
}
