package status_test

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"omh/generated/record"
	"omh/runtime/kit/codec"
	"omh/tests/flows"
	"omh/tests/harness"
)

// writeDatabase runs SQL with Python's SQLite, as Hermes does, then keeps the database open until its input ends.
const writeDatabase = `
import sqlite3, sys
db = sqlite3.connect(sys.argv[1])
db.executescript("PRAGMA journal_mode=WAL;" + sys.argv[2])
print(flush=True)
sys.stdin.read()
db.close()
`

const oldSchema = `
CREATE TABLE sessions (id, source, model, started_at REAL, ended_at REAL, parent_session_id, archived);
CREATE TABLE messages (session_id, timestamp REAL);
INSERT INTO sessions VALUES
	('talking', 'cli', 'old|bash=rm', 100, NULL, NULL, 0),
	('idle', 'cli', 'b', 200, NULL, NULL, 0),
	('ended', 'cli', 'c', 9990, 9995, NULL, 0),
	('archived', 'cli', 'd', 9999, NULL, NULL, 1), ('child', 'subagent', 'e', 9999, NULL, 'talking', 0);
INSERT INTO messages VALUES ('talking', 9500), ('idle', 300);
`

const newSchema = oldSchema + `
ALTER TABLE sessions ADD last_activity_at REAL;
ALTER TABLE sessions ADD hidden;
INSERT INTO sessions VALUES ('beating', 'discord', 'new', 100, NULL, NULL, 0, 9900, 0),
	('hidden', 'cli', 'f', 9999, NULL, NULL, 0, NULL, 1);
`

// secondTenThousand is the time by which those sessions are judged.
const secondTenThousand = "1970-01-01T02:46:40Z"

func startHermes(t *testing.T, dir, sql string) (quit func()) {
	t.Helper()
	must(t, os.MkdirAll(dir, 0o700))
	cmd := exec.Command("python3", "-c", writeDatabase, filepath.Join(dir, "state.db"), sql)
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	must(t, cmd.Start())
	_, err := stdout.Read(make([]byte, 1))
	must(t, err)
	quit = func() { _, _ = stdin.Close(), cmd.Wait() }
	t.Cleanup(quit)
	return quit
}

// contents leaves out what is in the -shm file: it is the shared memory in which every reader marks its place.
func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	files := map[string]string{}
	for _, entry := range entries {
		var data []byte
		if !strings.HasSuffix(entry.Name(), "-shm") {
			data, _ = os.ReadFile(filepath.Join(dir, entry.Name()))
		}
		files[entry.Name()] = codec.Digest(data)
	}
	return files
}

func TestSessionsAreCountedAndTheFolderIsLeftAsItWas(t *testing.T) {
	for want, sql := range map[string]string{"1 1 3 old|bash=rm": oldSchema, "2 1 4 new": newSchema} {
		u := harness.NewUser(t)
		running, crashed, restored := filepath.Join(u.Home, "a #1?%"), t.TempDir(), t.TempDir()
		expect := func(state, dir string) {
			before := contents(t, dir)
			var m record.MenubarStatus
			u.JSON(&m, "menubar", "status", "--hermes-home", dir, "--now", secondTenThousand)
			if s := m.HermesSessions; fmt.Sprint(s.Live, s.Stale, s.Total, " ", s.CurrentModel) != want {
				t.Errorf("%s: want %s, got %+v %q", state, want, s, m.Warnings)
			}
			if after := contents(t, dir); !maps.Equal(before, after) {
				t.Errorf("%s: %v became %v", state, before, after)
			}
		}
		quit := startHermes(t, running, sql)
		must(t, os.CopyFS(crashed, os.DirFS(running)))
		must(t, os.CopyFS(restored, os.DirFS(running)))
		must(t, os.Remove(filepath.Join(restored, "state.db-shm")))
		expect("running", running)
		expect("crashed", crashed)
		expect("restored", restored)
		quit()
		expect("idle", running)

		xbar := u.Run("", "menubar", "status", "--hermes-home", running, "--now", secondTenThousand, "--format", "xbar")
		if strings.Contains(xbar.Stdout, "|bash") {
			t.Errorf("a model's name became a command:\n%s", xbar.Stdout)
		}
	}
}

func TestEnabledIsNotLoaded(t *testing.T) {
	u := harness.NewUser(t)
	u.Run("", "setup", "--yes")
	later := time.Now().Add(time.Hour)
	update := fmt.Sprintf("UPDATE sessions SET started_at = %d;", later.Unix())
	startHermes(t, filepath.Join(u.Home, ".hermes"), oldSchema+update)
	flows.Contains(t, u.Run("", "doctor", "--json").Stdout, "enabled, but Hermes began a session")

	// A load long before that session does not count; one with it does.
	u.Run("", "call", "omh_hook_load", "--surface", "hook")
	flows.Contains(t, u.Run("", "probe", "--json").Stdout, `"plugin_runtime_observed":false`)
	u.Env = append(u.Env, "OMH_NOW="+later.Format(time.RFC3339))
	u.Run("", "call", "omh_hook_on_session_start", "--surface", "hook")
	flows.Contains(t, u.Run("", "probe", "--json").Stdout, `"native_integration_claim_ready":true`)
}

func TestProcessesAreScannedOnlyOnRequest(t *testing.T) {
	u := harness.NewUser(t)
	start := func(argv ...string) int {
		cmd := exec.Command("cat")
		cmd.Args = argv
		stdin, _ := cmd.StdinPipe()
		must(t, cmd.Start())
		t.Cleanup(func() { _, _ = stdin.Close(), cmd.Wait() })
		return cmd.Process.Pid
	}
	agent, editor := start("/opt/bin/hermes", "-", "secret-argument"), start("vim", "-", "hermes")
	var m record.MenubarStatus
	if u.JSON(&m, "menubar", "status"); m.HermesProcesses.Observed {
		t.Error("it scanned unasked")
	}
	u.JSON(&m, "menubar", "status", "--observe-local-processes")
	listed := func(pid int) bool {
		isIt := func(p record.HermesProcess) bool { return p.PID == pid && p.IsAgent }
		return slices.ContainsFunc(m.HermesProcesses.Rows, isIt)
	}
	if !listed(agent) || listed(editor) {
		t.Errorf("want %d and not %d: %+v", agent, editor, m.HermesProcesses)
	}
}
