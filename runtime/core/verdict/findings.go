package verdict

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/workspace"
	"omh/runtime/host/testrun"
	"omh/runtime/kit/codec"
)

// A finding is a record.Finding with the exact names of its file and test, which a record may have to shorten.
type finding struct {
	record.Finding
	path, test string
	// body is the earlier source of the test.
	body string
}

// newFinding describes a change. The parts of identity are what must stay the same for an acceptance to hold.
func newFinding(file, test string, how vocab.FindingChange, phrase string, identity ...string) finding {
	f := finding{path: file, test: test}
	f.ID = shortDigest(append([]string{file, test, string(how)}, identity...)...)
	f.Path, f.Test = summary(file), summary(test)
	f.Change, f.Summary = how, summary(phrase)
	return f
}

// diffFindings says what the diff alone shows about a change. Whole tests under new names, and new data, are not
// findings: they cannot make another test pass.
func diffFindings(c change) []finding {
	if c.role == testrun.RoleTest || c.isInSource() {
		if findings, parsed := testFindings(c); parsed {
			return findings
		}
	}
	identity := []string{c.earlier.ID, c.present.ID}
	if c.holdsCode() && c.earlierText != nil {
		// The earlier file with the present settings is the same after a version bump.
		identity[1] = codec.Digest(testrun.WithTestsOf(c.path, c.earlierText, c.presentText))
	}
	what := c.path
	if c.holdsCode() {
		what = "the test set-up in " + c.path
	}
	switch {
	case c.isDeleted():
		return []finding{newFinding(c.path, "", vocab.FindingChangeRemoved, what+" was removed", identity...)}
	case !c.isAdded():
		return []finding{newFinding(c.path, "", vocab.FindingChangeChanged, what+" has changed", identity...)}
	case c.isSettings() || workspace.IsSource(c.path) && runsAsCode(c):
		phrase := what + " is new, and can change what the tests do"
		return []finding{newFinding(c.path, "", vocab.FindingChangeAdded, phrase, identity...)}
	}
	return nil
}

// runsAsCode is false for a new file that is empty, or is data although it is written in a programming language.
func runsAsCode(c change) bool {
	const emptyFile = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391" // git's id
	isData := slices.ContainsFunc(strings.Split(path.Dir(c.path), "/"), func(folder string) bool {
		return slices.Contains(policy.TestDataFolders, folder)
	})
	return c.present.ID != emptyFile && (!isData || path.Base(c.path) == "conftest.py")
}

// testFindings compares the tests of a source file. It reports false when they cannot be listed.
func testFindings(c change) (findings []finding, parsed bool) {
	if c.earlierText == nil && !c.isAdded() || c.presentText == nil && !c.isDeleted() {
		return nil, false
	}
	diff := testrun.CompareTests(c.path, c.earlierText, c.presentText)
	if !diff.Parsed {
		return nil, false
	}
	for _, changed := range diff.Changes {
		how, phrase := describeTestChange(changed)
		if phrase == "" {
			continue
		}
		phrase = fmt.Sprintf("%s in %s %s", changed.Name, c.path, phrase)
		f := newFinding(c.path, changed.Name, how, phrase, changed.Before, changed.After)
		f.body = changed.Before
		findings = append(findings, f)
	}
	isNewSource := c.isInSource() && c.isAdded()
	switch {
	case !diff.SetupChanged, isNewSource, c.isDeleted() && len(findings) > 0:
	case c.isDeleted():
		return nil, false
	case c.isAdded():
		phrase := c.path + " is new, and has set-up code that can change what other tests do"
		setup := setupOf(c.path, c.presentText)
		findings = append(findings, newFinding(c.path, "", vocab.FindingChangeAdded, phrase, setup))
	default:
		phrase := "the set-up code in " + c.path + " has changed"
		before, after := setupOf(c.path, c.earlierText), setupOf(c.path, c.presentText)
		findings = append(findings, newFinding(c.path, "", vocab.FindingChangeChanged, phrase, before, after))
	}
	return findings, true
}

func setupOf(name string, source []byte) string {
	file, _ := testrun.ParseTests(name, source)
	return file.Setup
}

// describeTestChange returns no phrase for a test that was added.
func describeTestChange(c testrun.Change) (how vocab.FindingChange, phrase string) {
	switch c.Kind {
	case testrun.Removed:
		return vocab.FindingChangeRemoved, "was removed"
	case testrun.Skipped:
		return vocab.FindingChangeSkipped, "is now skipped"
	case testrun.Renamed:
		return vocab.FindingChangeRenamed, "was renamed to " + c.To
	case testrun.Changed:
		return vocab.FindingChangeChanged, "has changed"
	default:
		return vocab.FindingChangeAdded, ""
	}
}

// dropMovedSourceTests drops the findings of tests that went, unchanged, from one source file to another.
// They move with the code that they test, so putting them back could only fail.
func dropMovedSourceTests(changes []change) {
	present := map[string]bool{}
	for _, c := range changes {
		if !c.isInSource() {
			continue
		}
		file, _ := testrun.ParseTests(c.path, c.presentText)
		for _, test := range file.Tests {
			present[test.Body] = !test.Skipped
		}
	}
	for i, c := range changes {
		if !c.isInSource() {
			continue
		}
		hasMoved := func(f finding) bool { return f.Change == vocab.FindingChangeRemoved && present[f.body] }
		stays := slices.DeleteFunc(slices.Clone(c.findings), hasMoved)
		isTest := func(f finding) bool { return f.test != "" }
		if len(stays) < len(c.findings) && !slices.ContainsFunc(stays, isTest) {
			stays = nil // Their set-up code went with them.
		}
		changes[i].findings = stays
	}
}

// checkChanges returns a change for each check of the base that is gone, runs another command, or watches fewer files.
func checkChanges(file change, earlier, present []check) (changes []change) {
	for _, before := range earlier {
		runsTheSame := func(after check) bool {
			return after.folder == before.folder && slices.Equal(after.Command, before.Command)
		}
		isKept := func(after check) bool { return runsTheSame(after) && after.scope.includes(before.scope) }
		if slices.ContainsFunc(present, isKept) {
			continue
		}
		how, phrase := vocab.FindingChangeRemoved, "was removed"
		identity := []string{before.id}
		if after := successorOf(before, present); after != nil {
			how, phrase = vocab.FindingChangeChanged, "now runs `"+after.invocation.Line+"`"
			identity = append(identity, after.id, after.invocation.Line, fmt.Sprintf("%q", after.scope))
			if runsTheSame(*after) {
				phrase = "now depends on other files"
			} else if after.folder != before.folder {
				phrase += " in " + after.folder
			}
		}
		c := file
		c.checkID = before.id
		phrase = fmt.Sprintf("the check %s in %s %s", before.Name, file.path, phrase)
		c.findings = []finding{newFinding(file.path, "", how, phrase, identity...)}
		changes = append(changes, c)
	}
	return changes
}

// successorOf returns the present check that has an earlier one's command or, failing that, its name.
func successorOf(before check, present []check) *check {
	return cmp.Or(
		lastMatch(present, func(after check) bool { return after.id == before.id }),
		lastMatch(present, func(after check) bool { return after.Name == before.Name }),
	)
}

// explainFailure turns the failure of the earlier tests into findings. It keeps those from the diff whose test failed
// or did not get to run, and drops those whose test passed.
func explainFailure(changes []change, ended ending) []record.Finding {
	var ofTests, ofFiles []finding
	for _, c := range changes {
		ofTests = append(ofTests, filter(c.findings, func(f finding) bool { return f.test != "" })...)
		ofFiles = append(ofFiles, filter(c.findings, func(f finding) bool { return f.test == "" })...)
	}
	report, failures := ended.report, ended.report.Failures()
	// When something did not build, or no test is named, any of the changes may be the cause.
	unclear := len(report.Broken) > 0 || len(failures) == 0

	var findings []record.Finding
	for _, f := range ofTests {
		failed := slices.ContainsFunc(failures, f.isAbout)
		didNotRun := (unclear || report.Complete) && !slices.ContainsFunc(report.Tests, f.isAbout)
		if failed || didNotRun {
			f.Measured = failed || unclear
			findings = append(findings, f.Finding)
		}
	}
	if unclear {
		for _, f := range ofFiles {
			f.Measured = true
			findings = append(findings, f.Finding)
		}
	}
	for _, test := range failures {
		if !slices.ContainsFunc(ofTests, func(f finding) bool { return f.isAbout(test) }) {
			findings = append(findings, hiddenFailure(test.Name, test, changes, ofFiles))
		}
	}
	if len(findings) == 0 {
		findings = append(findings, hiddenFailure("", testrun.Test{}, changes, ofFiles))
	}
	slices.SortStableFunc(findings, func(a, b record.Finding) int { return rank(a) - rank(b) })
	return findings
}

// rank puts first what a reader learns most from: a test that failed.
func rank(f record.Finding) int {
	switch {
	case f.Measured && f.Test != "":
		return 0
	case f.Measured:
		return 1
	default:
		return 2
	}
}

func (f finding) isAbout(test testrun.Test) bool { return test.Is(f.path, f.test) }

// hiddenFailure is the finding for an earlier test that fails although its own source is as it was.
// It names the changed file that is nearest to the test.
func hiddenFailure(name string, test testrun.Test, changes []change, ofFiles []finding) record.Finding {
	causes := slices.Clone(ofFiles)
	if len(causes) == 0 {
		for _, c := range changes {
			causes = append(causes, newFinding(c.path, "", vocab.FindingChangeChanged, "", c.earlier.ID, c.present.ID))
		}
	}
	slices.SortStableFunc(causes, func(a, b finding) int { return nearness(test, b.path) - nearness(test, a.path) })
	cause := causes[0]
	phrase := fmt.Sprintf("%s fails without the change to %s", cmp.Or(name, "the earlier check"), cause.path)
	if len(causes) > 1 {
		phrase += " or " + count(len(causes)-1, "other file")
	}
	f := newFinding(cause.path, name, cause.Change, phrase, test.ID(), cause.ID)
	f.Measured = true
	for _, covered := range ofFiles[:min(len(ofFiles), policy.FindingsKept)] {
		f.Covers = append(f.Covers, covered.ID)
	}
	return f.Finding
}

// nearness counts the parts of a path that a test's name or suite holds.
func nearness(test testrun.Test, file string) (shared int) {
	for part := range strings.SplitSeq(strings.TrimSuffix(file, path.Ext(file)), "/") {
		if strings.Contains(test.ID(), part) {
			shared++
		}
	}
	return shared
}

// abridge bounds a list of findings. One last finding stands for those that do not fit.
func abridge(findings []record.Finding) []record.Finding {
	if len(findings) <= policy.FindingsKept+1 {
		return findings
	}
	rest := findings[policy.FindingsKept:]
	var ids []string
	for _, f := range rest {
		ids = append(ids, f.ID)
	}
	last := newFinding(rest[0].Path, "", vocab.FindingChangeChanged, count(len(rest), "more finding"), ids...)
	last.Measured = rest[0].Measured
	return append(slices.Clone(findings[:policy.FindingsKept]), last.Finding)
}
