//go:build unix

package fanout_test

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/host/sandbox"
	"omh/runtime/kit/disk"
	"omh/tests/harness"
)

func checksFile(words ...string) []string {
	return []string{".omh/checks.json",
		`{"checks": [{"name": "all", "command": ["` + strings.Join(words, `", "`) + `"]}]}`}
}

func TestUnitsRunInOrderAndLeaveTheCheckoutAlone(t *testing.T) {
	t.Parallel()
	p := newProject(t, checksFile("check", "has", "c/out")...)
	for _, hook := range []string{"pre-commit", "post-commit", "post-checkout", "reference-transaction"} {
		p.Write(filepath.Join(p.Dir, ".git/hooks", hook), "#!/bin/sh\necho ran >>"+p.file("hooks")+"\n")
	}
	p.Write(filepath.Join(p.Dir, "README"), "unsaved\n")
	checkout := func() string { return p.Git("status", "--porcelain=v2", "--branch", "--ignored") }
	before := checkout()

	p.prepare(honest("c").after("a", "b").checked("check has a/out", "A=1 check has 'b/out'"), honest("a"),
		honest("b").by("claude-code"))
	s := p.do(0, "dispatch", "--dry-run")
	if !slices.Equal(s.WouldStart, []string{"a", "b", "c"}) || p.Git("branch", "--list", "omh/*") != "" {
		t.Errorf("the dry run would start %v, or made a branch", s.WouldStart)
	}
	s = p.do(0, "dispatch", "--run-verification").is("a", verified).is("b", verified).is("c", verified)
	if s.FinalGate.Verification != vocab.UnitVerificationPassed || s.Complete {
		t.Errorf("gate %+v, complete %v", s.FinalGate, s.Complete)
	}
	if got := s.unit("c").ChangedFiles; !slices.Equal(got, []string{"c/out"}) {
		t.Errorf("c changed %v", got)
	}
	if got := p.Git("diff", "--name-only", "main", s.FinalGate.Branch); got != "a/out\nb/out\nc/out" {
		t.Errorf("the merged branch changes %q", got)
	}
	if checkout() != before || len(p.lines("hooks")) > 0 {
		t.Errorf("the checkout changed, or a hook ran: %s", checkout())
	}
	if again := p.do(0, "dispatch", "--unit", "a"); again.unit("a").ResultHash != s.unit("a").ResultHash {
		t.Error("a verified unit ran again")
	}

	var board record.FanoutBoard
	p.run(0, &board, "show", "--limit", "1")
	if a := board.Units["a"]; a.ObservedRunStatus != "completed" || a.EventCount < 4 ||
		len(board.Events) != len(board.Units) ||
		board.Events[0].Event != vocab.JournalEventVerificationResultObserved ||
		board.Events[0].Basis != vocab.BasisMeasured {
		t.Errorf("the journal of a is %+v", a)
	}
}

func TestSayingDoneIsNotEnough(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	want := map[string]string{
		"liar":    "completed failed check_failed",
		"idle":    "failed unverified empty_diff",
		"stray":   "completed unverified out_of_scope",
		"pointer": "completed unverified out_of_scope",
		"mute":    "failed unverified no_final_event",
		"broken":  "failed unverified executor_failed",
		"limited": "blocked unverified executor_blocked",
		"bare":    "completed unverified no_checks",
		"fixer":   "completed failed check_changed_files",
		"absent":  "completed failed check_failed",
		"other":   "blocked unverified not_dispatchable",
	}
	units := []unit{
		does("liar", "write liar/other"), does("idle", "sleep 1ms"), honest("stray", "write README"),
		honest("pointer", "replace .git gitdir: nowhere"),
		does("mute", "write mute/out", "vanish"), does("broken", "fail no such model").by("claude-code"),
		does("limited", "fail usage limit reached"),
		honest("bare").checked(), honest("fixer").checked("check write fixer/out"),
		honest("absent").checked("no-such-program"), honest("other").by("hermes"),
	}
	for id := range want {
		units = append(units, honest("after-"+id).after(id))
	}
	p.prepare(units...)
	s := p.do(1, "dispatch", "--concurrency", "4", "--run-verification")
	for id, outcome := range want {
		s.is(id, outcome).is("after-"+id, "blocked unverified dependency_not_verified")
	}
	got := s.unit("stray").OutOfScope
	if !slices.Equal(got, []string{"README"}) || s.FinalGate.Result != vocab.TerminalResultBlocked {
		t.Errorf("out of scope: %v; gate: %+v", got, s.FinalGate)
	}
	if again := p.do(1, "dispatch"); again.unit("liar").Attempt != 1 {
		t.Error("a failed unit ran again without --unit")
	}
	p.do(0, "decide", "--unit", "bare", "accept")
	p.do(1, "dispatch").is("after-bare", verified)
}

func TestWorkThatTheCommitDoesNotCarryIsNotVerified(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.Must(os.Symlink(standin, filepath.Join(p.Bin, "pytest")))
	p.prepare(
		honest("committer", "write committer/first", "git add -A", "git commit -m mine"),
		honest("cloner", "git init cloner/lib", "git -C cloner/lib commit --allow-empty -m lib"),
		honest("amender", "git commit --amend -m other"),
		does("linker", "write linker/__pycache__/real", "link linker/out linker/__pycache__/real"),
		does("wiper", "wipe"),
		honest("skipper").checked("pytest say 3 skipped in 0.01s"))
	const stray = "completed unverified out_of_scope"
	p.do(1, "dispatch").is("committer", verified).is("cloner", stray).is("amender", stray).is("linker", stray).
		is("wiper", "failed unverified empty_diff").is("skipper", "completed unverified no_checks")
}

func TestTheGateUsesTheChecksOfTheBaseCommit(t *testing.T) {
	t.Parallel()
	p := newProject(t, checksFile("check", "has", "missing")...)
	p.prepare(honest("a", "replace "+strings.Join(checksFile("true"), " ")).owning("a/", ".omh/"))
	s := p.do(1, "dispatch", "--run-verification")
	if s.FinalGate.Verification != vocab.UnitVerificationFailed {
		t.Errorf("the gate is %+v", s.FinalGate)
	}
}

func TestOnlyTheCommitIsWork(t *testing.T) {
	t.Parallel()
	p := newProject(t, ".gitignore", "ignored/out\n")
	p.prepare(honest("ignored", "write ignored/other"),
		honest("cached", "write __pycache__/x.pyc").checked("check write report.xml"))
	s := p.do(1, "dispatch").is("ignored", "completed failed check_failed").is("cached", verified)
	p.do(0, "decide", "--unit", "cached", "accept")
	p.run(0, nil, "clean")
	if listed := p.Git("worktree", "list"); strings.Count(listed, "\n") != 1 || disk.Exists(s.unit("cached").Worktree) {
		t.Errorf("want the checkout and the undecided unit:\n%s", listed)
	}
}

func TestAFanoutStaysInItsRepository(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.prepare(honest("a"))
	p.do(0, "dispatch")
	p.Git("init", "-q", "other")
	p.Dir = filepath.Join(p.Dir, "other")
	p.refused("belongs to", "dispatch")
}

func TestRejectedWorkIsNotAcceptedWithItsDependent(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.prepare(honest("a"), honest("b").after("a"))
	p.do(0, "dispatch")
	p.do(0, "decide", "--unit", "a", "reject")
	p.refused("would bring in", "decide", "--unit", "b", "accept")
}

func TestAConflictBlocks(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.prepare(honest("a", "write README a"), honest("b", "write README b"), honest("c").after("a", "b"))
	p.do(1, "dispatch")
	p.do(0, "decide", "--unit", "a", "accept")
	p.do(0, "decide", "--unit", "b", "accept")
	p.do(1, "dispatch").is("c", "blocked unverified merge_conflict")
	p.do(0, "decide", "--unit", "c", "reject")
	gate := p.do(1, "dispatch", "--run-verification").FinalGate
	if gate.Result != vocab.TerminalResultBlocked || gate.Reason != vocab.UnitReasonMergeConflict {
		t.Errorf("the gate is %+v", gate)
	}
}

func TestWorkThatCannotBeCommittedIsNoDeadEnd(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.prepare(honest("a", "write "+p.file("runs")+" a", "await "+p.file("go")))
	cmd := p.start()
	p.awaitLines("runs", 1)
	gitDir := p.Git("-C", p.do(0, "status").unit("a").Worktree, "rev-parse", "--absolute-git-dir")
	p.Write(gitDir+"/index.lock", "")
	p.Write(p.file("go"), "")
	_ = cmd.Wait()
	if a := p.do(0, "status").is("a", "checking").unit("a"); a.Reason != vocab.UnitReasonNotMeasured {
		t.Errorf("a is %+v", a)
	}
	p.do(1, "dispatch").is("a", "checking")
	p.do(0, "dispatch", "--unit", "a").is("a", verified)
}

func TestAMissingExecutorBlocksUntilItIsInstalled(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.prepare(honest("a"))
	p.Must(os.Remove(filepath.Join(p.Bin, "codex")))
	p.do(1, "dispatch").is("a", "blocked unverified not_started")
	p.Must(os.Symlink(standin, filepath.Join(p.Bin, "codex")))
	p.do(0, "dispatch")
	p.Git("commit", "-qm", "later", "--allow-empty")
	p.refused("first dispatched from commit", "dispatch", "--base-ref", "HEAD")
}

func TestExecutorsGetOnlyWhatTheyNeed(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.Env = append(p.Env, "OPENAI_API_KEY=o", "ANTHROPIC_API_KEY=a", "GITHUB_TOKEN=g", "EXTRA=e",
		"GOCACHE="+p.outside) // A check can write there.
	a := does("a", "report a/out").checked("check report " + p.file("check"))
	a.Model, a.Effort = "gpt-x", "off"
	b := does("b", "report b/out", "quiet").by("claude-code")
	b.Effort = "hard"
	p.neverPrepares("has no effort", "goal", b)
	b.Effort = "minimal"
	p.prepare(a, b)
	s := p.do(0, "dispatch", "--pass-env", "EXTRA")
	for _, c := range []struct{ file, with, without string }{
		{
			s.unit("a").Worktree + "/a/out",
			"OPENAI_API_KEY=o EXTRA=e OMH_UNIT=a workspace-write sandbox_workspace_write.exclude_slash_tmp=true " +
				"gpt-x model_reasoning_effort=none --add-dir /omh-unit-",
			"ANTHROPIC GITHUB",
		},
		{p.file("check"), "EXTRA=e /omh-scratch-", "OPENAI ANTHROPIC GITHUB"},
		{s.unit("b").Worktree + "/b/out", "ANTHROPIC_API_KEY=a stream-json --effort", "OPENAI GITHUB --model minimal"},
	} {
		seen, err := os.ReadFile(c.file)
		p.Must(err)
		for _, word := range strings.Fields(c.with + " " + c.without) {
			if strings.Contains(string(seen), word) != slices.Contains(strings.Fields(c.with), word) {
				t.Errorf("%s is wrong about %s:\n%s", c.file, word, seen)
			}
		}
	}
	var brief record.FanoutBrief
	p.run(0, &brief, "brief")
	first, second := brief.Units[0], brief.Units[1]
	if first.Tokens != "550" || first.Cost != "unknown" || second.Tokens != "unknown" || s.unit("b").Usage != nil {
		t.Errorf("the usage is %+v", brief.Units)
	}
}

func TestConfinementIsClaimedOnlyWhenMeasured(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.prepare(honest("a"), honest("b").by("claude-code"))
	s := p.do(0, "dispatch")
	c := s.unit("a").Confinement
	if c.State != vocab.ConfinementStateRequested || c.Network != vocab.NetworkConfinementDenialRequested {
		t.Errorf("a Codex without a sandbox has %+v", c)
	}
	want := vocab.ConfinementStateNoBackend
	if sandbox.Available() {
		want = vocab.ConfinementStateMeasured
	}
	b := s.unit("b")
	if b.Confinement.State != want || b.CheckConfinement.State != want ||
		b.Confinement.Network != vocab.NetworkConfinementOpen {
		t.Errorf("Claude Code has %+v and its checks %+v", b.Confinement, b.CheckConfinement)
	}
}

func TestAHugeLineIsReadInLittleMemory(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.prepare(honest("a", "flood"))
	cmd := p.start()
	p.Must(cmd.Wait())
	if peak := peakMegabytes(cmd.ProcessState); peak >= 50 && !harness.Race() {
		t.Errorf("the dispatcher took %.0f MB", peak)
	}
}

func peakMegabytes(state *os.ProcessState) float64 {
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" { // It counts in bytes.
		peak /= 1024
	}
	return peak
}

func TestDecisionsBindToTheResult(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.prepare(honest("a"), honest("b").after("a"), honest("c"), does("d", "sleep 1ms"))
	p.refused("no result to decide", "decide", "--unit", "a", "accept")
	first := p.do(1, "dispatch")
	p.refused("has changed", "decide", "--unit", "a", "accept", "--result-hash", "abc")
	p.refused("no committed work", "decide", "--unit", "d", "accept")

	p.do(0, "decide", "--unit", "b", "accept", "--result-hash", first.unit("b").ResultHash)
	b := p.do(0, "decide", "--unit", "a", "reject").is("b", "completed unverified dependency_changed").unit("b")
	if !b.DecisionLapsed {
		t.Error("the decision on b outlived what b was built on")
	}
	s := p.do(1, "dispatch", "--unit", "a", "--unit", "b").is("a", verified).is("b", verified)
	a := s.unit("a")
	if a.Decision != "" || !a.DecisionLapsed || a.Attempt != 2 || !disk.Exists(first.unit("a").Worktree) {
		t.Errorf("after a retry, a is %+v", a)
	}
	earlier := p.Git("-C", first.unit("a").Worktree, "branch", "--show-current")
	if documented := "omh/" + p.id + "/a"; a.Branch != documented || earlier != documented+"+1" {
		t.Errorf("the attempts are on %s and %s", earlier, a.Branch)
	}

	p.do(0, "decide", "--unit", "c", "accept")
	p.Git("-C", s.unit("c").Worktree, "commit", "-qm", "more", "--allow-empty")
	p.do(0, "status").is("c", "completed unverified branch_moved")
	for _, decision := range [][2]string{{"a", "accept"}, {"b", "accept"}, {"d", "reject"}, {"c", "defer"}} {
		if got := p.do(0, "decide", "--unit", decision[0], decision[1]).Complete; got != (decision[0] == "c") {
			t.Errorf("after %v, complete is %v", decision, got)
		}
	}
}

func TestCleanKeepsUndecidedAndUnsavedWork(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.prepare(honest("saved"), honest("edited"), honest("open"))
	s := p.do(0, "dispatch")
	p.do(0, "decide", "--unit", "saved", "accept")
	p.do(0, "decide", "--unit", "edited", "reject")
	p.Write(filepath.Join(s.unit("edited").Worktree, "notes"), "mine")
	var cleanup record.FanoutCleanup
	p.run(1, &cleanup, "clean")
	for id, kept := range map[string]bool{"saved": false, "edited": true, "open": true} {
		if disk.Exists(s.unit(id).Worktree) != kept {
			t.Errorf("%s: %+v", id, cleanup)
		}
	}
	u := p.do(0, "status").is("saved", verified).unit("saved")
	if u.Decision != vocab.UnitDecisionAccept || p.Git("rev-parse", u.Branch) != u.Commit {
		t.Errorf("after the clean, saved is %+v", u)
	}
}

func BenchmarkTwentyOneSecondUnits(b *testing.B) {
	peak := 0.0
	for b.Loop() {
		b.StopTimer()
		p := newProject(b)
		var units []unit
		for i := range 20 {
			units = append(units, honest(string(rune('a'+i)), "sleep 1s").by([]string{"codex", "claude-code"}[i%2]))
		}
		p.prepare(units...)
		b.StartTimer()
		cmd := p.start("--concurrency", "20")
		p.Must(cmd.Wait())
		peak = max(peak, peakMegabytes(cmd.ProcessState))
	}
	b.ReportMetric(peak, "peak-MB")
}
