//go:build unix

package testrun

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"omh/runtime/kit/proc"
)

// measure runs a command as omh does, and returns also what a person is shown.
func measure(t *testing.T, dir string, argv []string) (exitCode int, report Report, shown string) {
	t.Helper()
	var output strings.Builder
	c, err := Watch(argv, nil, dir, &output, &output)
	if err != nil {
		t.Fatal(err)
	}
	ran := proc.Run(t.Context(), proc.Command{
		Argv: c.Argv, Env: c.Env, Dir: dir, Stdout: c.Stdout, Stderr: c.Stderr, Timeout: 5 * time.Minute,
	})
	report = c.Finish()
	if ran.Err != nil {
		t.Fatalf("%s: %v", argv, ran.Err)
	}
	return ran.ExitCode, report, output.String()
}

func TestAPersonSeesGoTestAsUsual(t *testing.T) {
	_, report, shown := measure(t, writeProject(t, "go"), strings.Fields("go test -p=1 ./bad ./good"))
	const want = `--- FAIL: TestOdd ()
    --- FAIL: TestOdd/three ()
    bad_test.go:8: got 1, want 1.5
FAIL
FAIL	example.com/shop/bad	
ok  	example.com/shop/good	
`
	if got := regexp.MustCompile(`[\d.]+s\b|\(cached\)`).ReplaceAllString(shown, ""); got != want || !report.Complete {
		t.Errorf("got %+v and\n%s", report, got)
	}
}

func TestOnlyTheJUnitFilesOfThisRunCount(t *testing.T) {
	const failing = `<testsuite><testcase classname="Shop" name="odd"><failure/></testcase></testsuite>`
	const passing = `<?xml version="1.0" encoding="ISO-8859-1"?><testsuites><testsuite><testcase name="even"/>` +
		`<testcase name="stored"><skipped/></testcase></testsuite></testsuites>`
	for script, want := range map[string]string{
		"true":                 "passed",
		"cp passing junit.xml": "passed 1/0/1",
		"cp passing junit.xml; cp failing api/target/surefire-reports/TEST-Shop.xml": "failed 1/1/1 Shop::odd",
		"head -c 90 passing > junit.xml":                                             "silent",
		"echo '<coverage/>' > report.xml":                                            "passed",
		"cp passing junit.xml; echo '3 examples, 1 failure'":                         "failed 2/1/0",
	} {
		dir := writeFiles(t, map[string]string{
			"passing": passing, "failing": failing, "api/target/surefire-reports/TEST-Earlier.xml": failing,
		})
		exitCode, report, _ := measure(t, dir, []string{"sh", "-c", script})
		if got := describe("sh", exitCode, report); got != want {
			t.Errorf("%s: got %s, want %s", script, got, want)
		}
	}
}

func TestAProjectKeepsTheReportThatItAskedFor(t *testing.T) {
	dir := writeFiles(t, map[string]string{
		"pytest.ini":        "[pytest]\naddopts = --junit-xml=own.xml\n",
		"vitest.config.ts":  "export default {test: {reporters: ['junit']}}",
		"tests/__init__.py": "",
	})
	for _, command := range []string{"pytest", "vitest run", "jest --json", "go test -bench=. ./...", "make test"} {
		c, err := Watch(strings.Fields(command), nil, dir+"/tests", nil, nil)
		if err != nil || strings.Join(c.Argv, " ") != command {
			t.Errorf("%s became %+v, %v", command, c.Argv, err)
		}
	}
}
