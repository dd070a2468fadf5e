package upgrade_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// requireWhole compares what omh says of the home with what 3.0.0 said of it.
func (u oldUser) requireWhole() {
	u.T.Helper()
	for _, name := range []string{"prepared", "reviewed", "moved", "codex", "running"} {
		old := u.said(name)
		paths := []string{"record_revision", "session_status", "next_action", "chat_response.state.phase"}
		for step := range 7 {
			if name != "moved" { // its new executor has a run of its own, without the first one's failure
				paths = append(paths, fmt.Sprintf("status_card.steps.%d.state", step))
			}
		}
		u.omh("chat", "session", "status", old.at("session_id")).agreesWith(old, paths...)
	}
	run := u.said("run")
	u.omh("coding", "lifecycle", "report", "--run", run.at("run_id")).agreesWith(run, "lifecycle_status", "steps")

	ids := func(list answer) (all []string) {
		for i := range 3 {
			all = append(all, list.at(fmt.Sprintf("receipts.%d.receipt_id", i)))
		}
		return slices.Sorted(slices.Values(all))
	}
	receipts := u.omh("runtime", "receipts").has("receipt_count", "3")
	if got, want := ids(receipts), ids(u.said("receipts")); !slices.Equal(got, want) {
		u.T.Errorf("the receipts are %v, want %v", got, want)
	}
	u.omh("runtime", "progress", "status").agreesWith(u.said("progress"), "active_executors.length")
	u.omh("runtime", "validate")

	old := []string{"runtime_observations.jsonl", "executor_progress.json", "external_effect_receipts"}
	u.Must(filepath.WalkDir(u.Store().Root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && slices.Contains(old, entry.Name()) {
			u.T.Errorf("%s is left", path)
		}
		return err
	}))
}

func (u oldUser) press(session, button string, flags ...string) answer {
	u.T.Helper()
	return u.omh(append([]string{"chat", "session", "act", u.said(session).at("session_id"), button}, flags...)...)
}

const phase = "status.chat_response.state.phase"

func TestSessionsAndRunsAreCarriedOn(t *testing.T) {
	t.Parallel()
	u := newOldUser(t)
	u.requireWhole()

	// The session that held the project holds it still, and its result frees it.
	running := u.said("running").at("session_id")
	runID := u.omh("chat", "session", "status", running).at("current_run_id")
	u.omh("worktree", "list").has("records.0.handoff_ref", runID).has("records.0.path", u.Dir)
	u.omh("runtime", "progress", "observe", "--session", running, "--event", "diff_started").has("reported", "false")
	u.press("running", "record_executor_completed")
	u.omh("worktree", "list").has("records.length", "0")

	// A card that was posted before the upgrade still has working buttons.
	revision := u.said("prepared").at("record_revision")
	u.press("prepared", "open_executor_session", "--expected-revision", revision).has(phase, "running")
	u.press("moved", "open_executor_session").has(phase, "running")
	u.press("reviewed", "record_ci_passed").has(phase, "awaiting_merge").
		has("status.status_card.steps.2.basis", "measured")
	u.press("codex", "record_merged", "--value", u.Git("rev-parse", "HEAD")).has(phase, "merged")

	u.omh("coding", "lifecycle", "result", "--run", u.said("run").at("run_id"), "--result", "completed")
	u.omh("coding", "lifecycle", "dispatch", "--run", u.said("unsent").at("run.run_id"))

	code := u.said("withheld").at("chat_response.state.approval_code")
	if r := u.Run(`{"words": "approve `+code+`"}`, "call", "omh", "--surface=slash"); r.Code != 0 {
		t.Fatalf("the code of 3.0.0 is not taken: %s", r.Stderr)
	}
	u.press("withheld", "confirm_risky_action").has(phase, "runtime_handoff_prepared")
	u.omh("runtime", "validate")
}

func TestALoopIsCarriedOn(t *testing.T) {
	t.Parallel()
	u := newOldUser(t)
	u.press("running", "record_executor_completed")
	u.omh("loop", "status", "--loop", "types")
	u.omh("loop", "queue", "observe", "--loop", "types", "--queue", "queue-1", "--evidence-ref", "log:round-1")
	u.omh("loop", "tick", "--loop", "types")
	u.omh("loop", "queue", "dispatch", "--loop", "types", "--queue", "queue-2",
		"--executor", "codex", "--session-ref", "s-2")
	u.omh("goal", "status", "--goal", "types")
	u.omh("runtime", "validate")
}

func TestAFanoutIsCarriedOn(t *testing.T) {
	t.Parallel()
	u := newOldUser(t)
	// It needs the work of the first unit, and so fails if that is lost or is asked for again.
	u.Write(filepath.Join(u.Bin, "codex"), `#!/bin/sh
test "$1" = exec && cat >/dev/null && test -f a/out && mkdir b && echo done >b/out || exit 1
echo '{"type":"turn.completed"}'
`)
	id := u.said("fanout").at("fanout_id")
	u.omh("coding", "fanout", "dispatch", id, "--goal-file", filepath.Join(u.root, "said", "goal.txt"))
	if files := u.Git("ls-tree", "-r", "--name-only", "omh/"+id+"/b"); !strings.Contains(files, "a/out\nb/out") {
		t.Errorf("the second unit's branch holds %s", files)
	}
	u.omh("runtime", "validate")
}

func TestTheFirstCommandsMayBeHooksAndReadsAtOnce(t *testing.T) {
	t.Parallel()
	u := newOldUser(t)
	var commands sync.WaitGroup
	for range 4 {
		commands.Go(func() {
			if r := u.Run("{}", "call", "omh_hook_on_session_start", "--surface=hook"); r.Code != 0 {
				t.Errorf("a hook: %s", r.Stderr)
			}
		})
		commands.Go(func() {
			if r := u.Run("", "runtime", "receipts"); !strings.Contains(r.Stdout, `"receipt_count":3`) {
				t.Errorf("a read saw half of the upgrade: %s%s", r.Stdout, r.Stderr)
			}
		})
	}
	commands.Wait()
	u.requireWhole()
}

func TestAKilledUpgradeIsFinishedByTheNextCommand(t *testing.T) {
	t.Parallel()
	began := time.Now()
	whole := newOldUser(t).omh("runtime", "runs", "--all")
	lifetime := time.Since(began)
	random := rand.New(rand.NewPCG(1, 2))
	for range 4 {
		u := newOldUser(t)
		// Each try lives a little longer than the last, so that they die all along the way.
		for wait := time.Duration(0); wait < lifetime; wait += time.Duration(random.Int64N(int64(lifetime)/10 + 1)) {
			cmd := u.Command("runtime", "status")
			u.Must(cmd.Start())
			time.Sleep(wait)
			_ = cmd.Process.Kill()
			if cmd.Wait() == nil {
				break
			}
		}
		u.requireWhole()
		u.omh("runtime", "runs", "--all").agreesWith(whole, "runs.length")
	}
}

func TestWhatCannotBeReadIsKept(t *testing.T) {
	t.Parallel()
	u := newOldUser(t)
	folder := func(name string) string {
		return filepath.Join(u.Store().Root, "runtime", "wrapper_sessions", u.said(name).at("session_id"))
	}
	journal := filepath.Join(folder("reviewed"), "runtime_observations.jsonl")
	lines, err := os.ReadFile(journal)
	u.Must(err)
	u.Write(journal, strings.ReplaceAll(string(lines), "\n", "\r\n")+`{"cut short`)
	u.Write(filepath.Join(folder("prepared"), "session.json"), "{")

	u.press("reviewed", "record_ci_passed").has(phase, "awaiting_merge")
	if u.Stored(`{"cut short`) == "" {
		t.Error("a damaged line was dropped")
	}
	if _, err := os.Stat(filepath.Join(folder("prepared"), "coding_delegation.json")); err != nil {
		t.Errorf("the handoff of a damaged session is gone: %v", err)
	}
}

func TestAFolderThatIsNoHomeIsLeftAlone(t *testing.T) {
	t.Parallel()
	u := newOldUser(t)
	empty := t.TempDir()
	u.omh("runtime", "runs", "--omh-home", empty)
	if entries, _ := os.ReadDir(empty); len(entries) > 0 {
		t.Errorf("a read wrote %v", entries)
	}
}
