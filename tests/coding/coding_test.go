package coding

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/tests/harness"
)

func TestScripts(t *testing.T) { harness.Scripts(t) }

func TestOutputIsSmallAndRepeatable(t *testing.T) {
	u := harness.NewUser(t)
	u.Env = append(u.Env, "OMH_NOW=2027-01-02T08:00:00Z")
	message := "implement in parallel"
	for i := range 32 {
		message += fmt.Sprintf(" src/%s/file%d.py", strings.Repeat("folder", 15), i)
	}
	message += "\n" + strings.Repeat("and more words ", 200_000)
	for _, executor := range vocab.ExecutorValues {
		args := []string{"coding", "delegate", "--stdin", "--include-message", "--executor", string(executor)}
		first, second := u.Run(message, args...), u.Run(message, args...)
		if first.Code != 0 || first != second || len(first.Stdout) > 16<<10 ||
			!strings.Contains(first.Stdout, "file31.py") {
			t.Errorf("%s: exit %d, %d bytes, repeatable %v: %s",
				executor, first.Code, len(first.Stdout), first == second, first.Stderr)
		}
	}
}

func TestRecordingIsRepeatableAndNeverReusesARun(t *testing.T) {
	u := harness.NewUser(t)
	u.Env = append(u.Env, "OMH_NOW=2027-01-02T08:00:00Z")
	recordIn := func(home string) harness.Result {
		return u.Run("", "--omh-home", home, "coding", "delegate", "--executor", "codex", "--record", request)
	}
	first, elsewhere, again := recordIn("a"), recordIn("b"), recordIn("a")
	if first != elsewhere || first == again || again.Code != 0 {
		t.Fatalf("%+v\n%+v\n%+v", first, elsewhere, again)
	}
}

func TestTwoHandoffsRaceForOneWorkspace(t *testing.T) {
	p := newProject(t)
	p.link("alias", p.Dir)
	for range 5 {
		runs := []string{p.start("--project-root", "."), p.start("--project-root", "src/../alias/src")}
		results := make([]harness.Result, 2)
		var racing sync.WaitGroup
		for i, run := range runs {
			racing.Go(func() { results[i] = p.Run("", "coding", "lifecycle", "dispatch", "--run", run) })
		}
		racing.Wait()
		if results[0].Code != 0 {
			results[0], results[1], runs[0], runs[1] = results[1], results[0], runs[1], runs[0]
		}
		_, release, printed := strings.Cut(results[1].Stderr, "`omh ")
		if results[0].Code != 0 || results[1].Code != 2 || !printed {
			t.Fatalf("%+v", results)
		}
		p.Refuses("holds this workspace", "coding", "lifecycle", "dispatch", "--run", p.start())
		p.Refuses("holds this workspace", "worktree", "bind", "--path", "alias", "--executor", "codex", "--run",
			runs[1])
		p.OK(strings.Fields(strings.TrimRight(release, "`\n"))...)
		p.OK("coding", "lifecycle", "dispatch", "--run", runs[1])
		p.OK("coding", "lifecycle", "result", "--run", runs[1], "--result", "failed")
	}
}

func TestReadinessProbesOnceUntilTheProgramChanges(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in is a shell script")
	}
	u := harness.NewUser(t)
	for _, step := range []struct{ script, status, cache string }{
		{"", "missing", "probed"}, {"echo codex 1.0", "ready", "probed"}, {"", "ready", "cached"},
		{"exit 3", "blocked", "probed"},
	} {
		if step.script != "" {
			err := os.WriteFile(filepath.Join(u.Bin, "codex"), []byte("#!/bin/sh\n"+step.script+"\n"), 0o700)
			if err != nil {
				t.Fatal(err)
			}
		}
		var got record.ExecutorReadiness
		u.JSON(&got, "coding", "executor-readiness", "--executor", "codex")
		if string(got.Status) != step.status || string(got.CacheStatus) != step.cache {
			t.Fatalf("%+v: %+v", step, got)
		}
	}
}

func BenchmarkDelegate(b *testing.B) {
	for _, mode := range []string{"--include-message", "--record"} {
		b.Run(mode[2:], func(b *testing.B) {
			u := harness.NewUser(b)
			for b.Loop() {
				r := u.Run("", "coding", "delegate", "--executor", "codex",
					mode, "fix the login timeout in src/auth.py")
				if r.Code != 0 {
					b.Fatal(r.Stderr)
				}
			}
		})
	}
}
