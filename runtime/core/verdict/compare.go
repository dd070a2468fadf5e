package verdict

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"
	"time"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/workspace"
	"omh/runtime/host/git"
	"omh/runtime/host/testrun"
	"omh/runtime/kit/codec"
)

// compareAll runs the earlier tests of each check for which they differ, and pins what is left open.
// Unless all checks pass, it does so only for those that this session ran. It returns the tree as it is afterwards.
func (s *session) compareAll(rv *review, allPass bool) (*workspace.Version, error) {
	now := s.now
	// First, so that a finding is not lost if omh is stopped during a long comparison.
	if err := rv.pin(s.w); err != nil || !s.run.OK {
		return now, err
	}
	for _, d := range rv.differences {
		for _, judge := range d.judges {
			changes := filter(d.changesFor(judge), change.needsRun)
			isWanted := judge.compare && (allPass || successorOf(judge, s.ran) != nil)
			if !isWanted || !slices.ContainsFunc(changes, change.mayHideAFailure) {
				continue
			}
			t := &trial{session: s, review: rv, difference: d, judge: judge, changes: changes}
			if t.isOnRecord() {
				continue
			}
			comparison, err := t.compare()
			if err != nil {
				return nil, err
			}
			if now, _, err = s.now.ReadAgain(s.r); err != nil {
				return nil, err
			}
			// The copy may hold a file as it was edited meanwhile, so the run would not speak for this version.
			if slices.ContainsFunc(git.Paths(git.Diff(s.now.Files, now.Files)), judge.scope.holds) {
				continue
			}
			s.run.Comparisons = append(s.run.Comparisons, comparison)
			if err := s.addComparisons(s.w, comparison); err != nil {
				return nil, err
			}
		}
	}
	return now, rv.pin(s.w)
}

// A trial is the run of one check's earlier tests on the present code.
type trial struct {
	*session
	review     *review
	difference *difference
	judge      check
	// changes are those that affect the check.
	changes []change
}

func (t *trial) restored() (keys []string) {
	for _, c := range t.changes {
		keys = append(keys, c.key())
	}
	slices.Sort(keys)
	return keys
}

// isOnRecord reports whether the same run has been made on these files. One that did not pass is made again, as its
// cause may have been a service that was down, unless only what is needed is to run.
func (t *trial) isOnRecord() bool {
	restored := t.restored()
	same := lastMatch(t.review.comparisons(t.difference, t.judge), func(c record.Comparison) bool {
		return slices.Equal(c.Restored, restored)
	})
	if same == nil {
		return false
	}
	madeNow := slices.ContainsFunc(t.run.Comparisons, func(c record.Comparison) bool {
		return c.CommandID == t.judge.id && slices.Equal(c.Restored, restored)
	})
	return same.Outcome == vocab.ComparisonOutcomePassed || madeNow ||
		t.Needed && same.Outcome == vocab.ComparisonOutcomeFailed
}

func (t *trial) compare() (record.Comparison, error) {
	began := time.Now()
	comparison := record.Comparison{
		Name:        summary(cmp.Or(t.judge.Name, t.judge.invocation.Line)),
		CommandID:   t.judge.id,
		Fingerprint: t.now.Fingerprint,
		Inputs:      t.review.comparedInputs(t.difference, t.judge),
		Restored:    t.restored(),
		Outcome:     vocab.ComparisonOutcomePassed,
	}
	var paths []string
	for _, c := range t.changes {
		paths = append(paths, c.path)
	}
	changed := firstFew(slices.Compact(paths))
	t.say("Running the earlier tests on the present code, in a scratch copy. Changed: %s", changed)

	ended, err := t.runEarlierTests()
	if cause, isUnusable := errors.AsType[unusableCopy](err); isUnusable {
		comparison.Outcome, comparison.Cause = vocab.ComparisonOutcomeUnknown, summary(cause.Error())
		t.say("They could not be run, as %s. Findings from the diff stand in.", cause)
	} else if err != nil {
		return comparison, err
	} else if ended.failed() {
		comparison.Outcome = vocab.ComparisonOutcomeFailed
		comparison.Findings = abridge(explainFailure(t.changes, ended))
	}
	comparison.DurationMs = int(time.Since(began).Milliseconds())
	return comparison, codec.Scrub(&comparison)
}

// runEarlierTests tries only the changed tests first, where the runner allows. Some suites do not work in parts,
// and those run whole.
func (t *trial) runEarlierTests() (ending, error) {
	earlier := withEarlierTests(t.now, t.difference.files, t.restorable())
	argv, narrowed := t.narrowed(earlier)
	if narrowed && argv == nil {
		return ending{}, nil // The changed tests are all new, and run apart from the others.
	}
	if narrowed {
		ended, err := t.cross(earlier, t.judge, argv)
		if err == nil && ended.judgement != testrun.Misused {
			ended, err = t.confirm(earlier, argv, true, ended)
		}
		if _, isUnusable := errors.AsType[unusableCopy](err); !isUnusable && ended.judgement != testrun.Misused {
			return ended, err
		}
	}
	ended, err := t.cross(earlier, t.judge, t.judge.Command)
	if err == nil && ended.judgement == testrun.Misused && !t.difference.declared {
		// The check is new, with its target or script. The earlier tests can only be run through those.
		tests := filter(t.difference.changes, func(c change) bool { return !c.isSettings() })
		earlier = withEarlierTests(t.now, t.difference.files, tests)
		ended, err = t.cross(earlier, t.judge, t.judge.Command)
	}
	if err != nil {
		return ended, err
	}
	return t.confirm(earlier, t.judge.Command, false, ended)
}

// restorable returns the changes to put back. A new script that is itself a new check stays, as nothing ran before it.
func (t *trial) restorable() []change {
	return filter(t.difference.changes, func(c change) bool {
		isTheCheck := slices.ContainsFunc(t.judge.Command, func(word string) bool {
			return path.Join(t.judge.folder, word) == c.path
		})
		return t.difference.declared || !c.isAdded() || !isTheCheck
	})
}

// narrowed returns the words that run only the changed tests in a mix, or false if the check must run whole.
// It returns no words if the mix has none of these tests.
func (t *trial) narrowed(mix workspace.Mix) (argv []string, ok bool) {
	needsWholeRun := func(c change) bool {
		isOwnSnapshot := strings.Contains(c.path, "__snapshots__/")
		return c.role != testrun.RoleTest && !isOwnSnapshot || c.reachesOtherFiles()
	}
	if slices.ContainsFunc(t.changes, needsWholeRun) {
		return nil, false
	}
	return t.narrow(mix, t.judge, t.changes)
}

// reachesOtherFiles reports whether a change to a test file may alter tests in other files. It can where they all run
// in one process, if it is more than a change within whole tests.
func (c change) reachesOtherFiles() bool {
	shareProcess := slices.Contains([]string{".py", ".rb", ".php"}, path.Ext(c.path))
	changesSetup := slices.ContainsFunc(c.findings, func(f finding) bool { return f.test == "" })
	return shareProcess && (c.isAdded() || changesSetup)
}

// confirm makes sure that the copy does not mislead about how the earlier tests ended with these words.
func (t *trial) confirm(earlier workspace.Mix, argv []string, isNarrowed bool, ended ending) (ending, error) {
	if !ended.failed() {
		return ended, t.confirmPass(earlier, isNarrowed, ended)
	}
	present, err := t.runPresentTests(isNarrowed)
	if err != nil {
		return ended, err
	}
	if t.isExplained(ended) && ended.hindrance == "" {
		return ended, nil
	}
	// Nothing that failed has changed itself, or a port was in use. It may be a flaky test, or a slow first build.
	again, err := t.cross(earlier, t.judge, argv)
	if err == nil && !again.failed() {
		err = t.confirmPass(earlier, isNarrowed, again)
	}
	return again, cmp.Or(err, requireUnhindered(again, present))
}

// runPresentTests shows that the copy is sound, with the check that has taken the place of the earlier one.
func (t *trial) runPresentTests(isNarrowed bool) (ending, error) {
	successor := successorOf(t.judge, t.review.present)
	if others := t.review.testChecks(t.review.present); successor == nil && len(others) > 0 {
		successor = &others[0]
	}
	if successor == nil {
		return ending{}, unusableCopy("no present check runs tests")
	}
	if argv, narrowed := t.narrowed(workspace.Mix{Files: t.now.Files}); isNarrowed && narrowed && argv != nil {
		// It may find no test, if the changed ones are all skipped or gone.
		if ended, err := t.requireSoundCopy(*successor, argv); ended.judgement != testrun.NoTests {
			return ended, err
		}
	}
	return t.requireSoundCopy(*successor, successor.Command)
}

// isExplained reports whether a failure is that of a test that has changed, or of something that does not build.
func (t *trial) isExplained(ended ending) bool {
	failures := ended.report.Failures()
	hasFailed := func(f finding) bool { return f.test != "" && slices.ContainsFunc(failures, f.isAbout) }
	return len(ended.report.Broken) > 0 || slices.ContainsFunc(t.changes, func(c change) bool {
		return slices.ContainsFunc(c.findings, hasFailed)
	})
}

// confirmPass makes sure that the earlier tests did run in the copy, before their pass clears a finding.
func (t *trial) confirmPass(earlier workspace.Mix, isNarrowed bool, ended ending) error {
	if !slices.ContainsFunc(t.changes, func(c change) bool { return len(c.findings) > 0 }) {
		return nil
	}
	if err := t.confirmSkips(isNarrowed, ended); err != nil {
		return err
	}
	restoresTests := slices.ContainsFunc(t.changes, func(c change) bool { return !c.isSettings() && !c.isAdded() })
	if isNarrowed || !restoresTests || ended.judgement == testrun.NoTests {
		return nil // The runner was given the files by name, or there are none that it could have missed.
	}
	return t.requireOwnFiles(earlier, t.judge, ended, func(name string) bool {
		isRestored := slices.ContainsFunc(t.changes, func(c change) bool { return c.path == name && !c.isSettings() })
		return isRestored || testrun.RoleOf(name) == testrun.RoleTest
	})
}

// confirmSkips is for tests that skip themselves when a file or a service is missing, as it may be in the copy.
// Then the present tests skip there too, although they pass in the working tree.
func (t *trial) confirmSkips(isNarrowed bool, ended ending) error {
	inTree := t.endings[t.judge.id].report
	passInTree := map[string]bool{}
	for _, test := range inTree.Tests {
		passInTree[test.ID()] = test.Outcome == vocab.TestOutcomePassed
	}
	suspects := func(report testrun.Report) []testrun.Test {
		return filter(report.Tests, func(test testrun.Test) bool {
			return test.Outcome == vocab.TestOutcomeSkipped && passInTree[test.ID()]
		})
	}
	skipsMore := !ended.report.Complete && inTree.Counted && ended.report.Skipped > inTree.Skipped
	if ended.judgement != testrun.NoTests && !skipsMore && len(suspects(ended.report)) == 0 {
		return nil
	}
	present, err := t.runPresentTests(isNarrowed)
	if err != nil {
		return err
	}
	if len(suspects(present.report)) > 0 || inTree.Counted && present.report.Skipped > inTree.Skipped {
		return unusableCopy("tests that pass in the working tree are skipped in a scratch copy")
	}
	return nil
}
