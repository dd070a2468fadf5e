package testrun

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"omh/generated/policy"
)

func TestEveryPatternCompiles(t *testing.T) {
	for _, sign := range policy.OutputSigns {
		if _, err := regexp.Compile(sign.Pattern); err != nil {
			t.Error(err)
		}
		for _, cue := range sign.Cues {
			if len(cue) < shortestCue {
				t.Errorf("the cue %q is too short for the index", cue)
			}
		}
	}
}

// These lines are written from the runners' documentation, and each command exits with 0.
func TestTotalsOfOtherRunners(t *testing.T) {
	const noGoTests = "?   \tapp/cmd\t[no test files]\n"
	for _, c := range []struct{ command, output, want string }{
		{"mvn test", "[INFO] Tests run: 2, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: 0.1 s\n" +
			"[WARNING] Tests run: 4, Failures: 0, Errors: 0, Skipped: 1\n", "passed 3/0/1"},
		{"mvn test", "[WARNING] Tests run: 2, Failures: 0, Errors: 0, Skipped: 2\n", "no tests 0/0/2"},
		{"mvn test", "[INFO] No tests to run.\n", "no tests 0/0/0"},
		{"mvn -q test", "", "silent"},
		{"gradle test", "> Task :test NO-SOURCE\n", "no tests 0/0/0"},
		{"gradle test", "> Task :a:test NO-SOURCE\n> Task :b:test\n", "passed"},
		{"gradle test", "Shop > odd() FAILED\n3 tests completed, 1 failed\n", "failed 2/1/0 Shop::odd()"},
		{"dotnet test", "Passed!  - Failed:     0, Passed:     3, Skipped:     1, Total:     4", "passed 3/0/1"},
		{"rspec", "2 examples, 0 failures, 2 pending\n", "no tests 0/0/2"},
		{"phpunit", "OK (3 tests, 5 assertions)\n", "passed 3/0/0"},
		{"phpunit", "Tests: 3, Assertions: 5, Failures: 1, Skipped: 1.\n", "failed 1/1/1"},
		{"mix test", "1 doctest, 2 tests, 0 failures\n", "passed 3/0/0"},
		{"swift test", "\t Executed 0 tests, with 0 failures (0 unexpected) in 0.0 seconds\n", "no tests 0/0/0"},
		{"deno test", "ok | 2 passed | 0 failed | 1 ignored (4ms)\n", "passed 2/0/1"},
		{"bun test", " 2 pass\n 0 fail\n", "passed 2/0/0"},
		{"./run-tests", "1..2\nok 1 even\nnot ok 2 odd\n", "failed 1/1/0 odd"},
		{"make check", "# TOTAL: 2\n# PASS:  2\n# SKIP:  0\n# FAIL:  0\n", "passed 2/0/0"},
		{"make test", "make: Nothing to be done for 'test'.\n", "no tests 0/0/0"},
		{"make test", "make[1]: 'test' is up to date.\n", "no tests 0/0/0"},
		{"make test", "make[1]: Nothing to be done for 'test'.\n", "passed"},
		{"make test", noGoTests + "ok  \tapp\t0.1s\tcoverage: 80.0% of statements\n", "passed"},
		{"make test", "\tapp\t\tcoverage: 0.0% of statements\n", "no tests 0/0/0"},
		{"make test", "--- FAIL: TestA (0.00s)\nFAIL\nok  \tapp\t0.1s\n", "failed app::TestA"},
		{"make test", "all good\n5 files checked in 0.3s\n✖ 3 problems (0 errors, 3 warnings)\n", "passed"},
		{"make test", "test_a (m.T)\ntest that it adds ... ok\nRan 1 test in 0.1s\n\nOK\n", "passed 1/0/0"},
		{"make test", "", "passed"},
		{"make -s test", "", "silent"},
		{"make -s test", "all good\n", "passed"},
		{"make lint", "1 failed in 0.1s\n", "passed 0/1/0"},
		{"npm test", "> node --test --test-reporter=dot\n\n..\n", "silent"},
		{"python3 -m unittest", "..", "silent"},
		{"python3 -m unittest", ".s\n---\nRan 1 test in 0.000s\n\nOK (skipped=1)\n", "passed 1/0/1"},
	} {
		if got := describe(c.command, 0, ReadOutput(c.output)); got != c.want {
			t.Errorf("%s, %q: got %s, want %s", c.command, c.output, got, c.want)
		}
	}
}

func TestWhatTestsPrintIsNoResult(t *testing.T) {
	const printed = "FAIL: test_odd (test_a.Half)\nRan 1 test in 0.0s\n\nFAILED (failures=1)\nnot ok 1 - odd\n" +
		"FAILED test_a.py::test_odd\nERROR test_b.py\n1 failed, 1 error in 0.1s\nFAIL\tapp\t0.1s\n"
	for command, own := range map[string]string{
		"python3 -m unittest": "Ran 2 tests in 0.0s\n\nOK\n",
		"pytest -s":           "2 passed in 0.1s\n",
		"cargo test":          "test result: ok. 2 passed; 0 failed\n",
	} {
		report := Recognise(strings.Fields(command)).ReadOutput(printed + own)
		if got := describe(command, 0, report); got != "passed 2/0/0" {
			t.Errorf("%s: %s", command, got)
		}
	}
}

func TestAFloodOfTestsKeepsTheFailure(t *testing.T) {
	results := &results{}
	reader := newOutputReader(results, "")
	fmt.Fprintln(reader, strings.Repeat("x", 3*policy.OutputLineBytes))
	for range policy.ReportedTests + 1 {
		reader.node.tally.add(Test{Name: "even", Outcome: outcomeOf(false, false)})
	}
	fmt.Fprintln(reader, "not ok 1 - odd")
	reader.finish()
	report := results.report()
	if report.Passed != policy.ReportedTests+1 || len(report.Failures()) != 1 || report.Complete {
		t.Errorf("%d passed, %d are named, failures %v", report.Passed, len(report.Tests), report.Failures())
	}
}

func TestAReportPastItsLimitsIsRefused(t *testing.T) {
	const pieces = policy.ReportPieceBytes
	for name, c := range map[string]struct {
		read reportFormat
		text string
	}{
		"attributes": {readJUnit, "<testsuite" + strings.Repeat(` a=""`, pieces/4) + "/>"},
		"nesting":    {readJUnit, strings.Repeat("<testsuite>", 40) + strings.Repeat("</testsuite>", 40)},
		"one file":   {readJestJSON, `{"testResults":[{"name":"` + strings.Repeat("a", 2*pieces) + `"}]}`},
	} {
		if c.read(strings.NewReader(c.text), "", &tally{}) == nil {
			t.Errorf("%s: it was read", name)
		}
	}
}

func FuzzReadOutput(f *testing.F) {
	for _, run := range realRuns {
		_, output := captured(f, run)
		f.Add(output, uint16(len(output)/2))
	}
	f.Fuzz(func(t *testing.T, output string, cut uint16) {
		whole := ReadOutput(output)
		checkReport(t, whole)

		// How the output is cut into writes must not matter.
		results := &results{}
		reader := newOutputReader(results, "")
		reader.printer = newGoPrinter(io.Discard, io.Discard, false)
		at := min(int(cut), len(output))
		for _, piece := range []string{output[:at], output[at:]} {
			fmt.Fprint(reader, piece)
		}
		reader.finish()
		if got, want := describe("make test", 0, results.report()), describe("make test", 0, whole); got != want {
			t.Errorf("in two writes: %s; in one: %s", got, want)
		}
	})
}

func FuzzReportFiles(f *testing.F) {
	f.Add(`<testsuite><testcase classname="a" name="b"><error message="x"/></testcase></testsuite>`)
	f.Add(`{"a":{},"testResults":[{"name":"a.js","assertionResults":[{"ancestorTitles":["g"],"status":"failed"}]}]}`)
	f.Add("# Subtest: a\n    not ok 1 - b\nnot ok 1 - a\n# tests 1\n# fail 1\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, read := range []reportFormat{readJUnit, readJestJSON, readTAP} {
			results := &results{}
			_ = read(strings.NewReader(text), "", results.of("other"))
			checkReport(t, results.report())
		}
	})
}

func checkReport(t *testing.T, r Report) {
	t.Helper()
	if min(r.Passed, r.Failed, r.Skipped) < 0 {
		t.Errorf("a count is negative: %+v", r)
	}
	if len(r.Failures()) > 0 && Recognise([]string{"pytest"}).Judge(0, r) != Failed {
		t.Errorf("a failed test did not fail the run: %+v", r)
	}
	for _, test := range r.Tests {
		if !utf8.ValidString(test.ID()) || len(test.ID()) > 3*policy.TestNameBytes {
			t.Errorf("the name %q cannot be stored", test.ID())
		}
	}
}

func BenchmarkReadOutput(b *testing.B) {
	var output strings.Builder
	for _, run := range realRuns {
		_, text := captured(b, run)
		output.WriteString(text)
	}
	b.SetBytes(int64(output.Len()))
	for b.Loop() {
		ReadOutput(output.String())
	}
}
