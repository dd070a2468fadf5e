package testrun

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// A realRun is a command in one of the projects in testdata/projects, and what it must be read as.
type realRun struct {
	project, command string
	// shown is read from its output, and measured with the report that omh asks for, where that differs.
	shown, measured string
}

// Each expectation is the judgement, the counts as passed/failed/skipped, the failed tests, and what is broken.
var realRuns = []realRun{
	{"go", "go test ./good ./cmd", "passed", "passed 2/0/1"},
	{"go", "go test -v ./good", "passed 2/0/1", ""},
	{"go", "go test -json ./good ./bad", "failed 3/1/1 example.com/shop/bad::TestOdd/three", ""},
	{
		"go", "go test ./bad", "failed example.com/shop/bad::TestOdd/three",
		"failed 1/1/0 example.com/shop/bad::TestOdd/three",
	},
	{"go", "go test -v ./skipped", "no tests 0/0/2", ""},
	{"go", "go test ./cmd", "no tests 0/0/0", ""},
	{"go", "go test -run Nothing ./good", "no tests 0/0/0", ""},
	{"go", "go test ./broken", "failed 0/0/0 !example.com/shop/broken", ""},
	{"go", "go test ./exits", "failed 0/0/0", "failed 0/1/0 example.com/shop/exits::TestExits"},
	{"go", "go test ./mistyped", "misused", "misused 0/0/0"},
	{"go", "make test ARGS=./good", "passed", ""},
	{"go", "make masked", "failed example.com/shop/bad::TestOdd/three", ""},
	{"go", "make tset", "misused", ""},

	{"pytest", "pytest", "failed 4/2/2 tests.test_bad::test_odd, tests.test_bad::test_stored", ""},
	{"pytest", "pytest -v -n2", "failed 4/2/2 tests.test_bad::test_odd, tests.test_bad::test_stored", ""},
	{"pytest", "pytest -q tests/test_good.py", "passed 4/0/0", ""},
	{"pytest", "pytest -qq tests/test_good.py", "silent", "passed 4/0/0"},
	{"pytest", "pytest -qq tests/test_skipped.py", "silent", "no tests 0/0/2"},
	{"pytest", "pytest -qq --junitxml=own.xml tests/test_good.py", "silent", "passed 4/0/0"},
	{"pytest", "pytest -k database", "no tests 0/0/1", ""},
	{"pytest", "pytest -k nothing", "no tests 0/0/0", ""},
	{"pytest", "pytest --collect-only", "no tests 0/0/0", ""},
	{"pytest", "pytest broken", "failed 0/0/0 !broken.test_broken", ""},
	{"pytest", "pytest mistyped.py", "misused 0/0/0", ""},
	{"pytest", "pytest --mistyped", "misused", ""},
	{"pytest", "make -s test ARGS=tests/test_skipped.py", "silent", ""},
	{"pytest", "make masked", "failed 0/2/0 tests.test_bad::test_odd, tests.test_bad::test_stored", ""},

	{"unittest", "python3 -m unittest test_good", "passed 2/0/0", ""},
	{"unittest", "python3 -m unittest", "failed 2/3/2 " + unittestFailures, ""},
	{"unittest", "python3 -m unittest -v", "failed 2/3/2 " + unittestFailures, ""},
	{"unittest", "python3 -m unittest test_skipped", "no tests 0/0/2", ""},
	{"unittest", "python3 -m unittest -k nothing", "no tests 0/0/0", ""},
	{"unittest", "python3 -m unittest discover -s broken", "failed 0/0/0 !test_broken", ""},
	{"unittest", "python3 -m unittest mistyped", "misused 0/0/0", ""},
	{"unittest", "python3 -m unittest test_good.Cart.test_mistyped", "misused 0/0/0", ""},

	{"node", "node --test good.test.js bad.test.js skipped.test.js", "failed 4/1/1 half > of an odd number", ""},
	{"node", "node --test --test-reporter=spec good.test.js bad.test.js", "failed 4/1/0 half > of an odd number", ""},
	{"node", "node --test --test-reporter=dot good.test.js", "silent", "passed 3/0/0"},
	{"node", "node --test-reporter=dot --test skipped.test.js", "silent", "no tests 0/0/1"},
	{"node", "npm test -- skipped.test.js", "no tests 0/0/1", ""},
	{"node", "node --test mistyped.js", "misused", ""},
	{"node", "npm run tset", "misused", ""},

	{"jest", "jest", "failed 4/1/1 bad.test.js::half > of an odd number !broken.test.js !empty.test.js", ""},
	{"jest", "npm test -- --verbose good bad", "failed 4/1/0 bad.test.js::half > of an odd number", ""},
	{"jest", "jest skipped", "no tests 0/0/1", ""},
	{"jest", "jest mistyped", "no tests 0/0/0", ""},

	{"vitest", "vitest run", "failed 4/1/1 bad.test.js::half > of an odd number !broken.test.js !empty.test.js", ""},
	{"vitest", "npm test -- --reporter=verbose good", "passed 3/0/0", ""},
	{"vitest", "vitest run --reporter=dot skipped", "no tests 0/0/1", ""},

	{"mocha", "mocha good.test.js bad.test.js skipped.test.js", "failed 4/1/1", ""},
	{"mocha", "mocha skipped.test.js", "no tests 0/0/1", ""},

	{"cargo", "cargo test --offline --no-fail-fast", "failed 3/1/1 bad_odd", ""},
	{"cargo", "cargo test --offline -q --tests", "failed 2/1/1 bad_odd", ""},
	{"cargo", "cargo test --offline --lib skipped", "no tests 0/0/1", ""},
	{"cargo", "cargo test --offline --lib --features broken", "failed 0/0/0 !shop", ""},
	{"cargo", "cargo test --offline --test mistyped", "misused", ""},

	{"other", "ruby test/shop_test.rb", "failed 1/1/1 ShopTest::test_odd", ""},
	{"other", "ctest", "failed 1/1/0 odd", ""},
	{"other", "ctest -R even", "passed 1/0/0", ""},
	{"other", "ctest -R nothing", "no tests 0/0/0", ""},
	{"other", "ctest -Q --output-junit results.xml", "failed", "failed 1/1/0 odd::odd"},
}

const unittestFailures = "test_bad.Half::test_each, test_bad.Half::test_odd, test_bad.Half::test_raises"

func describe(command string, exitCode int, r Report) string {
	text := Recognise(strings.Fields(command)).Judge(exitCode, r).String()
	if r.Counted {
		text += fmt.Sprintf(" %d/%d/%d", r.Passed, r.Failed, r.Skipped)
	}
	var failures []string
	for _, test := range r.Failures() {
		failures = append(failures, test.ID())
	}
	slices.Sort(failures)
	text = strings.TrimSpace(text + " " + strings.Join(failures, ", "))
	for _, name := range slices.Sorted(slices.Values(r.Broken)) {
		text += " !" + name
	}
	return text
}

func capturedPath(project string) string {
	return filepath.Join("testdata", "output", project+".txtar")
}

// captured returns the exit status and the output that a command gave with the real runner.
func captured(t testing.TB, run realRun) (exitCode int, output string) {
	t.Helper()
	archive, err := txtar.ParseFile(capturedPath(run.project))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		if status, ok := strings.CutPrefix(file.Name, run.command+" # exit "); ok {
			exitCode, _ = strconv.Atoi(status)
			return exitCode, string(file.Data)
		}
	}
	t.Fatalf("no output of `%s` is on file; run the extras tests with -update", run.command)
	return 0, ""
}

func TestCapturedOutputOfRealRunners(t *testing.T) {
	for _, run := range realRuns {
		exitCode, output := captured(t, run)
		for form, text := range map[string]string{
			"as captured":        output,
			"through a terminal": strings.ReplaceAll(output, "\n", "\x1b[0m\r\n"),
			"through pnpm":       "packages/web test: " + strings.ReplaceAll(output, "\n", "\npackages/web test: "),
		} {
			for _, report := range []Report{ReadOutput(text), Recognise(strings.Fields(run.command)).ReadOutput(text)} {
				if got := describe(run.command, exitCode, report); got != run.shown {
					t.Errorf("%s, %s:\n got %s\nwant %s", run.command, form, got, run.shown)
				}
			}
		}
	}
}

func TestCapturedOutputOfMoreRunners(t *testing.T) {
	archive, err := txtar.ParseFile(capturedPath("more"))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		parts := strings.Split(file.Name, " # ")
		command, want := parts[0], parts[2]
		exitCode, _ := strconv.Atoi(parts[1])
		output := string(file.Data)
		for _, report := range []Report{ReadOutput(output), Recognise(strings.Fields(command)).ReadOutput(output)} {
			if got := describe(command, exitCode, report); got != want {
				t.Errorf("%s:\n got %s\nwant %s", command, got, want)
			}
		}
	}
}

func TestVerboseOutputNamesEveryTest(t *testing.T) {
	for command, want := range map[string]string{
		"go test -v ./good":                       "example.com/shop/good::TestTotal/two_items",
		"pytest -v -n2":                           "tests.test_good.TestCart::test_empty",
		"python3 -m unittest -v":                  "test_good.Cart::test_total",
		"npm test -- --verbose good bad":          "good.test.js::cart > is empty # at first",
		"npm test -- --reporter=verbose good":     "good.test.js::cart > adds up",
		"cargo test --offline --no-fail-fast":     "src/lib.rs - half",
		"node --test good.test.js bad.test.js ":   "cart > is empty # at first",
		"node --test --test-reporter=spec good.t": "cart > is empty # at first",
	} {
		i := slices.IndexFunc(realRuns, func(run realRun) bool { return strings.HasPrefix(run.command, command) })
		_, output := captured(t, realRuns[i])
		report := ReadOutput(output)
		if !report.Complete || !slices.ContainsFunc(report.Tests, func(test Test) bool { return test.ID() == want }) {
			t.Errorf("%s: %+v", command, report)
		}
	}
}

// writeProject unpacks a project of testdata/projects into a new folder.
func writeProject(t *testing.T, name string) string {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("testdata", "projects", name+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	return writeFiles(t, files)
}

func writeFiles(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func (j Judgement) String() string {
	return [...]string{"passed", "failed", "no tests", "silent", "misused"}[j]
}
