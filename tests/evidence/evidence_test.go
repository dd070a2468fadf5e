package evidence_test

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"omh/generated/record"
	"omh/tests/harness"
)

func TestScripts(t *testing.T) { harness.Scripts(t) }

func newRun(u *harness.User, more ...string) string {
	u.T.Helper()
	var recorded record.RunRecorded
	u.JSON(&recorded,
		append([]string{"runtime", "record", "--skill", "implement", "--harness", "coding-handling"}, more...)...)
	return recorded.Run.RunID
}

func observe(run, summary string) []string {
	return []string{"runtime", "observe", "--run", run, "--event", "runtime_start", "--summary", summary}
}

func TestKilledWritersLoseAndRepeatNothing(t *testing.T) {
	const writers, writes = 16, 1000
	u := harness.NewUser(t)
	var ids []string
	for range writers / 2 {
		ids = append(ids, newRun(u))
	}
	acknowledged := make([]bool, writes)
	var wg sync.WaitGroup
	for writer := range writers {
		wg.Go(func() {
			random, lifetime := rand.New(rand.NewPCG(1, uint64(writer))), time.Millisecond
			for i := writer; i < writes; i += writers {
				cmd, began := u.Command(observe(ids[random.IntN(len(ids))], strconv.Itoa(i))...), time.Now()
				if err := cmd.Start(); err != nil {
					t.Error(err)
					return
				}
				if random.IntN(3) == 0 { // at any point of a life as long as the last whole one
					time.Sleep(time.Duration(random.Int64N(int64(lifetime))))
					_ = cmd.Process.Kill()
					acknowledged[i] = cmd.Wait() == nil
				} else if acknowledged[i], lifetime = cmd.Wait() == nil, time.Since(began); !acknowledged[i] {
					t.Errorf("write %d failed without being killed", i)
				}
			}
		})
	}
	wg.Wait()
	stored := map[string]int{}
	for _, id := range ids {
		var detail record.RunDetail
		u.JSON(&detail, "runtime", "show", id, "--full")
		for _, o := range detail.JournalEvents {
			stored[o.Summary]++
		}
	}
	for i, acked := range acknowledged {
		if n := stored[strconv.Itoa(i)]; n > 1 || acked && n == 0 {
			t.Errorf("write %d (acknowledged: %v) is stored %d times", i, acked, n)
		}
	}
}

// A limit on the size of files stops a write part of the way, as a full disk does.
func TestAFullDiskLeavesNoPartialRecord(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there is no ulimit")
	}
	u := harness.NewUser(t)
	run, long := newRun(u), strings.Repeat("word ", 199)
	u.Run("", observe(run, "first")...)
	another := []string{"runtime", "record", "--skill", "plan", "--harness", "planning", "--trigger", long}
	for _, args := range [][]string{observe(run, long), another} {
		cmd := exec.Command("sh", append([]string{"-c", `ulimit -f 1; exec omh "$@"`, "sh"}, args...)...)
		cmd.Dir, cmd.Env = u.Dir, u.Env
		output, _ := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != 2 || !strings.Contains(string(output), "too large") {
			t.Errorf("%s: exit %d: %s", args[1], cmd.ProcessState.ExitCode(), output)
		}
	}
	var validation record.RuntimeValidation
	u.JSON(&validation, "runtime", "validate")
	folders, _ := os.ReadDir(filepath.Join(u.Home, ".omh", "runtime", "runs"))
	if len(folders) != 1 || validation.Journal.Records != 1 {
		t.Errorf("%d runs and %d events are left", len(folders), validation.Journal.Records)
	}
}

const hostile = "<script>document.title='ran'</script> \x1b[2J\x1b]0;title\x07 \"><img src=x>"

func TestASummaryStaysText(t *testing.T) {
	u := harness.NewUser(t)
	run := newRun(u, "--trigger", hostile)
	u.Run("", observe(run, hostile)...)
	u.Run("", "runtime", "report", "--html", "page.html")
	page, err := os.ReadFile(filepath.Join(u.Dir, "page.html"))
	if err != nil || strings.Count(string(page), "&lt;script&gt;") != 2 || strings.Contains(string(page), "<img") ||
		strings.ContainsAny(string(page), "\x1b\x07") {
		t.Errorf("the page (%v):\n%s", err, page)
	}
	u.Env = append(u.Env, "OMH_OUTPUT=text")
	shown := u.Run("", "runtime", "show", run).Stdout
	if !strings.Contains(shown, "<script>") || strings.ContainsAny(shown, "\x1b\x07") {
		t.Errorf("the terminal: %q", shown)
	}
}

func TestAReportReplacesOnlyAReport(t *testing.T) {
	u := harness.NewUser(t)
	if err := os.WriteFile(filepath.Join(u.Dir, "index.html"), []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, attempt := range []struct {
		file string
		code int
	}{{"page.html", 0}, {"page.html", 0}, {"index.html", 2}} {
		if r := u.Run("", "runtime", "report", "--html", attempt.file); r.Code != attempt.code {
			t.Errorf("%s: %+v", attempt.file, r)
		}
	}
}
