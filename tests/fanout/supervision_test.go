//go:build unix

package fanout_test

import (
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"omh/generated/vocab"
	"omh/runtime/kit/disk"
)

const cancelled = "cancelled unverified cancel_requested"

// allGone requires the end of the processes that noted their ids in a file.
func (p *project) allGone(name string) {
	p.T.Helper()
	for _, word := range p.lines(name) {
		pid, _ := strconv.Atoi(word)
		p.await("the end of process "+word, func() bool {
			stat, _ := os.ReadFile("/proc/" + word + "/stat")
			return syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z ")
		})
	}
}

func TestATimeoutIsNotACancel(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.prepare(honest("a", "sleep 1m"))
	p.do(1, "dispatch", "--timeout", "1").is("a", "failed unverified timed_out")
	p.refused("--timeout is above", "dispatch", "--timeout", "90000")
}

func TestCancelCascadesAndEndsTheWholeGroup(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.prepare(does("a", "write a/half", "fork "+p.file("pids"), "stubborn "+p.file("pids")), honest("b").after("a"),
		honest("c").after("b"),
		honest("free", "await "+p.file("go")))
	cmd := p.start()
	p.awaitLines("pids", 2)
	p.refused("is at work", "dispatch")
	s := p.do(0, "cancel", "--unit", "a").is("a", cancelled).is("b", cancelled).is("c", cancelled)
	p.allGone("pids")
	if got := s.unit("a").ChangedFiles; !slices.Equal(got, []string{"a/half"}) {
		t.Errorf("the work so far is %v", got)
	}
	p.Write(p.file("go"), "")
	_ = cmd.Wait()
	p.do(1, "dispatch").is("free", verified).is("a", cancelled).is("b", cancelled)
}

func TestCompletionWinsOverALateCancel(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.prepare(does("a", "write a/out", "finish", "write "+p.file("said")+" done", "sleep 1m"),
		honest("b").checked("check await "+p.file("go")))
	cmd := p.start()
	p.awaitLines("said", 1)
	p.await("the check of b", func() bool { return p.do(0, "status").unit("b").Phase == vocab.UnitPhaseChecking })
	p.do(0, "cancel").is("b", "checking")
	p.Write(p.file("go"), "")
	p.Must(cmd.Wait())
	if a := p.do(0, "cancel").is("a", verified).is("b", verified).unit("a"); a.CancelRequestedAt == "" {
		t.Error("the request was not kept")
	}
}

func TestAnInterruptStopsWhatRunsAndStartsNothing(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.prepare(honest("a", "write "+p.file("runs")+" a", "sleep 1m"), honest("b"))
	cmd := p.start("--concurrency", "1")
	p.awaitLines("runs", 1)
	p.Must(cmd.Process.Signal(syscall.SIGTERM))
	_ = cmd.Wait()
	p.do(0, "status").is("a", "cancelled unverified interrupted").is("b", "waiting")
}

func TestResumingAfterACrash(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	run := "write " + p.file("runs") + " run"
	p.prepare(honest("lost", run, "await "+p.file("go")), honest("stuck", run, "sleep 1m"),
		honest("late", run, "sleep 1m"),
		honest("checked", run).checked("check write report.xml", "check await "+p.file("check")))
	cmd := p.start("--concurrency", "4")
	p.awaitLines("runs", 4)
	p.await("the check", func() bool { return p.do(0, "status").unit("checked").Phase == vocab.UnitPhaseChecking })
	crash(cmd)

	p.Write(p.file("check"), "")
	p.do(1, "dispatch").is("checked", verified).is("lost", "detached")
	p.do(1, "dispatch", "--unit", "lost").is("lost", "detached")
	p.do(0, "cancel", "--unit", "stuck").is("stuck", cancelled)
	p.Write(p.file("go"), "")
	p.await("the end of lost", func() bool { return p.do(0, "status").unit("lost").Phase == vocab.UnitPhaseUnknown })
	p.Env = append(p.Env, "OMH_NOW="+time.Now().Add(time.Hour).Format(time.RFC3339))
	lost := p.do(1, "dispatch").is("lost", "unknown").is("late", "failed unverified timed_out").unit("lost")
	if got := len(p.lines("runs")); got != 4 {
		t.Errorf("4 units ran %d times", got)
	}
	p.do(1, "dispatch", "--unit", "lost").is("lost", verified)
	if !disk.Exists(lost.Worktree + "/lost/out") {
		t.Error("the work of the first attempt is gone")
	}
}

func TestADeadlineOutlivesTheDispatch(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.prepare(honest("a", "write "+p.file("runs")+" a", "sleep 10m"))
	cmd := p.start("--timeout", "2")
	p.awaitLines("runs", 1)
	crash(cmd)
	p.await("the end of the executor", func() bool {
		return p.do(0, "status").unit("a").Phase != vocab.UnitPhaseDetached
	})
}

func TestADispatchOutlivesTheReaderOfItsProgress(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.prepare(honest("a"))
	reader, writer, err := os.Pipe()
	p.Must(err)
	p.Must(reader.Close())
	defer writer.Close()
	cmd := p.Command(p.words("dispatch")...)
	cmd.Stderr = writer
	p.Must(cmd.Run())
	p.do(0, "status").is("a", verified)
}

func TestAReusedProcessIDIsNotOurs(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.prepare(honest("a", "write "+p.file("runs")+" a", "await "+p.file("go")))
	cmd := p.start()
	p.awaitLines("runs", 1)
	crash(cmd)
	// With another start on record, the living process is a stranger that got the same id.
	path := p.Home + "/.omh/coding/fanout/" + p.id + "/state.json"
	state, err := os.ReadFile(path)
	p.Must(err)
	before, after, _ := strings.Cut(string(state), `"start":`)
	p.Write(path, before+`"start":`+strings.Replace(after, `"`, `"1`, 1))
	a := p.do(0, "cancel").is("a", "unknown").unit("a")
	p.Write(p.file("go"), "")
	p.await("the stranger's work", func() bool { return disk.Exists(a.Worktree + "/a/out") })
}

// Each round kills dispatch after dispatch of one fanout, ever later, until one gets through.
func TestFiftyKillsLoseNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for kills := 0; kills < 50; {
		p := newProject(t)
		counted := func(id string) unit { return honest(id, "write "+p.file("runs")+" "+id) }
		p.prepare(counted("a"), counted("b"), counted("c"), counted("d").after("a", "b"))
		results, worktrees := map[string]string{}, map[string]bool{}
		inspect := func(s status) {
			for _, u := range s.Units {
				was, recorded := results[u.UnitID]
				if recorded && was != u.ResultHash || worktrees[u.UnitID] && !disk.Exists(u.Worktree) {
					t.Fatalf("after %d kills, the result or the worktree of %s is lost: %+v", kills, u.UnitID, u)
				}
				if u.Phase == vocab.UnitPhaseEnded && u.StartedAt != "" {
					results[u.UnitID] = u.ResultHash
				}
				// Until an executor has started, a worktree holds no work, and git may take a half-made one back.
				worktrees[u.UnitID] = u.StartedAt != "" && disk.Exists(u.Worktree)
			}
			runs := slices.Sorted(slices.Values(p.lines("runs")))
			if len(slices.Compact(slices.Clone(runs))) != len(runs) {
				t.Fatalf("after %d kills, a unit has run twice: %v", kills, runs)
			}
		}
		for window := 40 * time.Millisecond; ; window += window / 4 {
			cmd := p.start()
			timer := time.AfterFunc(time.Duration(random.Int64N(int64(window))), func() { _ = cmd.Process.Kill() })
			_ = cmd.Wait()
			timer.Stop()
			inspect(p.do(0, "status"))
			if cmd.ProcessState.Exited() {
				break
			}
			kills++
		}
		// No kill leaves a state that an explicit retry cannot finish.
		p.await("every unit to be verified", func() bool {
			return p.Run("",
				p.words("dispatch", "--unit", "a", "--unit", "b", "--unit", "c", "--unit", "d")...).Code == 0
		})
	}
}
