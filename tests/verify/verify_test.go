//go:build unix

package verify_test

import (
	"bufio"
	"os"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/runs"
	"omh/runtime/core/runs/claims"
	"omh/runtime/host/git/gittest"
	"omh/tests/harness"
)

func TestScripts(t *testing.T) { harness.Scripts(t) }

// inRepository returns a user whose working directory is a project in which `make test` passes.
func inRepository(t testing.TB) (*harness.User, gittest.Tree) {
	u, project := harness.NewUser(t), gittest.New(t)
	project.Write("Makefile", "test:\n\t@true\n")
	u.Dir = project.Dir
	return u, project
}

func TestARunIsVerifiedOnlyWhileItsTreeIs(t *testing.T) {
	u, project := inRepository(t)
	project.Write("Makefile", "test:\n\t@echo run >> cache.bin; test ! -e broken\n")
	w := u.Writer()
	run := &record.Run{Skill: "implement", Harness: "coding-handling"}
	project.Must(runs.Create(w, run, &record.PreparedWork{}))
	target := run.RunID
	_, err := runs.Dispatch(w, target, record.Observation{})
	project.Must(err)
	_, err = runs.Result(w, target, vocab.TerminalResultCompleted, record.Observation{})
	project.Must(err)

	expect := func(when string, want bool) {
		t.Helper()
		evidence, err := runs.Load(&w.Reader, target)
		project.Must(err)
		if got := claims.Passed(evidence, vocab.RunStepVerification); got != want {
			t.Errorf("%s: verified is %t", when, got)
		}
	}
	u.Run("", "verify", "run", "--run", run.RunID, "--", "true")
	expect("after a pass that proves nothing", false)
	u.Run("", "verify", "run", "--run", run.RunID, "--", "make", "test")
	expect("after the tests", true)
	project.Write("cache.bin", "rewritten")
	expect("after the cache changed", true)
	project.Write("broken", "")
	expect("after an edit", false)
	u.Run("", "verify", "run", "--run", run.RunID, "--", "make", "test")
	expect("after a failure", false)
}

func TestConcurrentRunsLoseNoResult(t *testing.T) {
	u, _ := inRepository(t)
	var all sync.WaitGroup
	for i := range 12 {
		all.Go(func() { u.Run("", "verify", "run", "--", "true", strconv.Itoa(i)) })
	}
	all.Wait()
	var run record.VerifyRun
	u.JSON(&run, "verify", "run", "--", "make", "test")
	if run.Status.State != vocab.VerifyStateVerified || len(run.Status.Commands) != 13 {
		t.Errorf("%s with %d results, want verified with 13", run.Status.State, len(run.Status.Commands))
	}
}

func TestStoppedRunRecordsNothing(t *testing.T) {
	u, _ := inRepository(t)
	cmd := u.Command("verify", "run", "--", "sh", "-c", `trap 'exit 0' TERM; echo ready; sleep 60 & wait`)
	stdout, err := cmd.StdoutPipe()
	if err != nil || cmd.Start() != nil {
		t.Fatal("omh did not start", err)
	}
	// The line arrives while the command still runs, so output is streamed.
	if line, err := bufio.NewReader(stdout).ReadString('\n'); line != "ready\n" {
		t.Fatal(line, err)
	}
	_ = cmd.Process.Signal(syscall.SIGTERM)
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 2 {
		t.Errorf("omh ended with %s", cmd.ProcessState)
	}
	if status := u.Run("", "verify", "status"); !strings.HasPrefix(status.Stdout, "none:") {
		t.Errorf("status: %s", status.Stdout)
	}
}

func TestOddFileNamesStayText(t *testing.T) {
	u, project := inRepository(t)
	u.Run("", "verify", "run", "--", "make", "test")
	project.Write("a\x1b[2J\nb.txt", "")
	_ = os.WriteFile(project.Path("not-utf8-\xff"), nil, 0o600) // some file systems refuse the name
	for _, args := range [][]string{{"verify", "status"}, {"verify", "status", "--json"}} {
		got := u.Run("", args...)
		if got.Code != 1 || strings.Contains(got.Stdout, "\x1b") || !strings.Contains(got.Stdout, "b.txt") {
			t.Errorf("%q: %+v", args, got)
		}
	}
}
