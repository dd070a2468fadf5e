package testrun

import (
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
)

// counts are numbers of tests by outcome.
type counts struct{ passed, failed, skipped int }

func (c *counts) add(outcome vocab.TestOutcome, n int) {
	switch outcome {
	case vocab.TestOutcomePassed:
		c.passed += n
	case vocab.TestOutcomeFailed:
		c.failed += n
	case vocab.TestOutcomeSkipped:
		c.skipped += n
	}
}

func (c *counts) addAll(other counts) {
	c.passed += other.passed
	c.failed += other.failed
	c.skipped += other.skipped
}

func (c counts) sum() int { return c.passed + c.failed + c.skipped }

// A tally collects what was said in one format.
type tally struct {
	// totals is the sum of the runner's own totals, last is the last of them, and runs says how often it gave them.
	totals, last counts
	runs         int
	// brokenCountsAsFailed is true when the totals count each file that did not load as a failed test.
	brokenCountsAsFailed bool
	// named counts the tests that were reported one by one. It stands in where there are no totals.
	named counts
	tests []Test
	// failures holds the IDs of failed tests, because runners name a failure more than once.
	failures map[string]bool
	broken   []string
	// known is true when the runner said anything about its tests, even that it has none.
	known bool
	// started is true when it began, so that totals are due.
	started bool
}

func (t *tally) add(test Test) {
	test.Suite, test.Name = clipName(test.Suite), clipName(test.Name)
	limit := policy.ReportedTests
	if test.Outcome == vocab.TestOutcomeFailed {
		if t.failures[test.ID()] {
			return
		}
		if t.failures == nil {
			t.failures = map[string]bool{}
		}
		if len(t.failures) < policy.ReportedTests {
			t.failures[test.ID()] = true
		}
		limit *= 2 // so that passes cannot crowd the failures out
	}
	t.known = true
	t.named.add(test.Outcome, 1)
	if len(t.tests) < limit {
		t.tests = append(t.tests, test)
	}
}

// maxBroken bounds the list of what did not load.
const maxBroken = 1000

// addBroken notes a file or package that did not load.
func (t *tally) addBroken(name string) {
	name = clipName(name)
	if len(t.broken) >= maxBroken || slices.Contains(t.broken, name) {
		return
	}
	t.known = true
	t.broken = append(t.broken, name)
}

func (t *tally) addTotals(c counts) {
	t.totals.addAll(c)
	t.last = c
	t.runs++
	t.known = true
}

// clipName also copies the name, so that it keeps no long line in memory.
func clipName(name string) string {
	return strings.Clone(codec.Clip(strings.ToValidUTF8(name, "\uFFFD"), policy.TestNameBytes))
}

// results collects what one command said, in any number of formats.
type results struct {
	tallies map[vocab.TestFormat]*tally
	signs
	// cut is true when a part of the output is missing.
	cut bool
	// only is the format of the runner, when the command is one.
	only vocab.TestFormat
}

// reads reports whether lines in a format are taken for results.
func (r *results) reads(format vocab.TestFormat) bool { return r.only == "" || r.only == format }

// totalsOf returns the totals in a format. A Python runner gives them once, at its end; any before came from a test.
func (r *results) totalsOf(format vocab.TestFormat) counts {
	t := r.of(format)
	totals := t.totals
	if format == r.only && (format == vocab.TestFormatPytest || format == vocab.TestFormatUnittest) {
		totals = t.last
	}
	if t.brokenCountsAsFailed {
		totals.failed -= len(t.broken)
	}
	return counts{max(0, totals.passed), max(0, totals.failed), max(0, totals.skipped)}
}

func (r *results) of(format vocab.TestFormat) *tally {
	if r.tallies[format] == nil {
		r.replace(format, &tally{})
	}
	return r.tallies[format]
}

// replace puts a runner's own report in the place of what was read from its output.
func (r *results) replace(format vocab.TestFormat, t *tally) {
	if r.tallies == nil {
		r.tallies = map[vocab.TestFormat]*tally{}
	}
	r.tallies[format] = t
}

func (r *results) report() Report {
	report := Report{signs: r.signs}
	var all counts
	mayLackTests := r.uncountedPass
	for _, format := range vocab.TestFormatValues {
		t := r.of(format)
		onlyNames := t.runs == 0 && len(t.broken) == 0
		if format == vocab.TestFormatCargo && onlyNames && r.of(vocab.TestFormatUnittest).runs > 0 {
			continue // With -v, unittest prints a docstring such as "test that ..." as Cargo prints a test.
		}
		report.Known = report.Known || t.known
		report.unfinished = report.unfinished || t.started && t.runs == 0 && !t.known
		if isFromATest := t.brokenCountsAsFailed && t.runs > 0 && r.only != "" && t.last.failed == 0; !isFromATest {
			report.Broken = append(report.Broken, t.broken...)
		}
		if t.runs == 0 {
			all.addAll(t.named)
			report.Tests = append(report.Tests, t.tests...)
			// Go and TAP name every test and need no totals.
			listsAll := format == vocab.TestFormatGo || format == vocab.TestFormatNode
			mayLackTests = mayLackTests || t.named.sum() > 0 && (r.cut || !listsAll)
			report.unfinished = report.unfinished || t.started && t.named.sum() > 0
			continue
		}
		// The totals decide. A failure that they do not count was printed by a test, or passed when it was retried.
		totals := r.totalsOf(format)
		all.addAll(totals)
		for _, test := range t.tests {
			if test.Outcome != vocab.TestOutcomeFailed || totals.failed > 0 {
				report.Tests = append(report.Tests, test)
			}
		}
	}
	report.Passed, report.Failed = all.passed, all.failed
	report.Skipped = all.skipped
	report.Counted = report.Known && !mayLackTests
	report.Complete = report.Counted && !r.cut && len(report.Tests) >= all.sum()
	return report
}

// merge adds the tally of another report file.
func (t *tally) merge(other *tally) {
	for _, test := range other.tests {
		t.add(test)
	}
	for _, name := range other.broken {
		t.addBroken(name)
	}
	t.addTotals(other.totals)
}
