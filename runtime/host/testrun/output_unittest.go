package testrun

import (
	"strconv"
	"strings"

	"omh/generated/vocab"
)

// A unittestReader reads the output of Python's unittest.
type unittestReader struct {
	results *results
	run     unittestRun
}

// A unittestRun is what has been read since the last totals.
type unittestRun struct {
	// current is the test whose outcome comes next, with -v.
	current Test
	// shownPasses counts the passes that were shown, as "ok" or as dots.
	shownPasses int
	// failed and broken count what was newly named as such.
	failed, broken int
	// unloaded is the module that could not be imported last.
	unloaded string
	// ran is the number in "Ran 7 tests", once hasRan is true.
	ran    int
	hasRan bool
}

// unittestName matches "test_odd (test_bad.Half.test_odd)". Before Python 3.11 the brackets lack the method.
const unittestName = `(\S+) \(([^\s()]+)\)`

func (u *unittestReader) read(line string) {
	switch {
	case u.run.hasRan:
		u.readTotals(line)
	case strings.HasPrefix(line, "Ran "):
		if match := pattern(`^Ran (\d{1,9}) tests?( in [\d.]+s)?$`).FindStringSubmatch(line); match != nil {
			u.run.ran, _ = strconv.Atoi(match[1])
			u.run.hasRan = true
		}
	case strings.HasPrefix(line, "FAIL: "), strings.HasPrefix(line, "ERROR: "), strings.HasPrefix(line, "UNEXPECTED "):
		u.readFailure(line)
	case u.run.unloaded != "":
		u.readImportError(line)
	case strings.Trim(line, ".sxuFE") == "":
		u.run.shownPasses += strings.Count(line, ".")
	default:
		u.readVerbose(line)
	}
}

func (u *unittestReader) tally() *tally { return u.results.of(vocab.TestFormatUnittest) }

func unittestTest(method, place string) Test {
	return Test{Suite: strings.TrimSuffix(place, "."+method), Name: method}
}

func (u *unittestReader) readVerbose(line string) {
	if strings.HasPrefix(line, "test") {
		if match := pattern(`^` + unittestName + `( \.\.\.|$)`).FindStringSubmatch(line); match != nil {
			u.run.current = unittestTest(match[1], match[2])
		}
	}
	test := u.run.current
	switch {
	case test.Name == "":
		return
	case line == "ok" || strings.HasSuffix(line, " ... ok"):
		test.Outcome = vocab.TestOutcomePassed
		u.run.shownPasses++
	case strings.Contains(line, " ... skipped ") || strings.HasSuffix(line, " ... expected failure"):
		test.Outcome = vocab.TestOutcomeSkipped
	default:
		return // Failures are named again at the end.
	}
	u.tally().add(test)
	u.run.current = Test{}
}

func (u *unittestReader) readFailure(line string) {
	match := pattern(`^(?:FAIL|ERROR|UNEXPECTED SUCCESS): ` + unittestName).FindStringSubmatch(line)
	if match == nil {
		return
	}
	u.run.current = Test{}
	u.endImportError()
	if strings.HasPrefix(match[2], "unittest.loader._FailedTest") {
		u.run.unloaded = match[1]
		u.run.broken++
		return
	}
	test := unittestTest(match[1], match[2])
	test.Outcome = vocab.TestOutcomeFailed
	before := u.tally().named.failed
	u.tally().add(test)
	u.run.failed += u.tally().named.failed - before // Each failed subtest names its test again.
}

// readImportError tells a name that was mistyped from a module that is there and does not load.
func (u *unittestReader) readImportError(line string) {
	name := u.run.unloaded
	isMissingModule := strings.HasPrefix(line, "ModuleNotFoundError: ") &&
		(strings.Contains(line, "named '"+name+"'") || strings.HasSuffix(line, "."+name+"'"))
	isMissingTest := strings.HasPrefix(line, "AttributeError: ") && strings.Contains(line, "no attribute '"+name+"'")
	if isMissingModule || isMissingTest {
		u.results.misused = true
		u.run.unloaded = ""
	}
}

func (u *unittestReader) endImportError() {
	if u.run.unloaded != "" {
		u.tally().addBroken(u.run.unloaded)
		u.run.unloaded = ""
	}
}

// readTotals reads the line after "Ran 7 tests", such as "FAILED (failures=3, skipped=1)".
func (u *unittestReader) readTotals(line string) {
	match := pattern(`^(OK|FAILED|NO TESTS RAN)(?: \((.*)\))?$`).FindStringSubmatch(line)
	if match == nil {
		u.run.hasRan = false
		return
	}
	u.endImportError()
	var c counts
	for item := range strings.SplitSeq(match[2], ", ") {
		word, number, _ := strings.Cut(item, "=")
		n, _ := strconv.ParseInt(number, 10, 32)
		if word == "skipped" || word == "expected failures" {
			c.skipped += max(0, int(n))
		} else {
			c.failed += max(0, int(n))
		}
	}
	// The totals count subtests and whole classes as well, so what was shown one by one is more exact.
	if named := u.run.failed + u.run.broken; named > 0 && c.failed > 0 && !u.results.cut {
		c.failed = u.run.failed
	}
	c.passed = max(u.run.ran-u.run.broken-c.failed-c.skipped, min(u.run.shownPasses, u.run.ran), 0)
	u.tally().addTotals(c)
	u.results.refused = u.results.refused || match[1] == "NO TESTS RAN"
	failedEarlier := u.results.uncountedFailure && u.results.only == ""
	u.results.uncountedFailure = failedEarlier || match[1] == "FAILED" && !u.results.misused
	u.run = unittestRun{}
}
