//go:build unix

package proc

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// family starts processes that are hard to end, and prints the id of each: the shell, a child that ignores SIGTERM,
// a daemon whose parent is gone, and a child with a session and an environment of its own.
const family = `trap '' TERM; echo $$; sleep 600 & echo $!
python3 -c "
import subprocess
print(subprocess.Popen(['sleep', '600'], start_new_session=True).pid)"
python3 -c "
import subprocess
child = subprocess.Popen(['/bin/sleep', '600'], start_new_session=True, env={})
print(child.pid, flush=True)
child.wait()"`

const familySize = 4

// TestPlaysOmh is the process that the tests below kill.
func TestPlaysOmh(t *testing.T) {
	timeout, err := time.ParseDuration(os.Getenv("PLAY_TIMEOUT"))
	if err != nil {
		t.Skip("it is started by other tests")
	}
	c := script(os.Getenv("PLAY_SCRIPT"))
	c.Timeout, c.Detached = timeout, os.Getenv("PLAY_DETACHED") != ""
	c.Stdout = os.Stdout
	Run(t.Context(), c)
}

// playOmh runs a script under another process, and returns that and the processes whose ids the script prints.
func playOmh(t *testing.T, text string, count int, variables ...string) (*os.Process, []int) {
	t.Helper()
	omh := exec.Command(os.Args[0], "-test.run=^TestPlaysOmh$")
	omh.Env = append(append(os.Environ(), "PLAY_SCRIPT="+text), variables...)
	omh.SysProcAttr = ownSession()
	output, err := omh.StdoutPipe()
	if err == nil {
		err = omh.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = omh.Process.Kill()
		_ = omh.Wait()
	})
	var pids []int
	for lines := bufio.NewScanner(output); len(pids) < count && lines.Scan(); {
		pid, err := strconv.Atoi(lines.Text())
		if err != nil {
			t.Fatal(err)
		}
		pids = append(pids, pid)
	}
	if len(pids) < count {
		t.Fatalf("only %v started", pids)
	}
	return omh.Process, pids
}

func alive(pid int) bool {
	table, _ := listProcesses()
	for _, p := range table {
		if p.id.PID == pid {
			return true
		}
	}
	return false
}

func expectToEnd(t *testing.T, pids []int) {
	t.Helper()
	for i, pid := range pids {
		if !await(30*time.Second, func() bool { return !alive(pid) }) {
			_ = syscall.Kill(pid, syscall.SIGKILL)
			t.Errorf("process %d of the script is still there", i+1)
		}
	}
}

func TestNothingOutlivesAKilledOmh(t *testing.T) {
	t.Parallel()
	omh, pids := playOmh(t, family, familySize, "PLAY_TIMEOUT=1h")
	_ = syscall.Kill(-omh.Pid, syscall.SIGKILL) // the whole group, as a host's terminal does
	expectToEnd(t, pids)
}

func TestASuspendedOmhKeepsItsDeadlines(t *testing.T) {
	t.Parallel()
	omh, pids := playOmh(t, "echo $$; sleep 600", 1, "PLAY_TIMEOUT=1s")
	_ = omh.Signal(syscall.SIGSTOP)
	expectToEnd(t, pids)
}

func TestADetachedProgramWorksOnUntilItsDeadline(t *testing.T) {
	t.Parallel()
	began := time.Now()
	omh, pids := playOmh(t, "echo $$; sleep 600", 1, "PLAY_TIMEOUT=2s", "PLAY_DETACHED=1")
	_ = omh.Kill()
	expectToEnd(t, pids)
	if lasted := time.Since(began); lasted < 2*time.Second {
		t.Errorf("it was ended after %s", lasted)
	}
}

// Git, stopped in its first moments, can leave a lock file. Only the least time is tested, which no load can shorten.
func TestANewProgramIsNotStoppedAtOnce(t *testing.T) {
	t.Parallel()
	const text = "echo $$; sleep 600"
	for name, stop := range map[string]func(t *testing.T){
		"omh is killed": func(t *testing.T) {
			omh, pids := playOmh(t, text, 1, "PLAY_TIMEOUT=1h")
			_ = omh.Kill()
			expectToEnd(t, pids)
		},
		"the run is cancelled": func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			c := script(text)
			c.Stdout = writerFunc(func([]byte) { cancel() })
			Run(ctx, c)
		},
	} {
		t.Run(name, func(t *testing.T) {
			began := time.Now()
			stop(t)
			if lasted := time.Since(began); lasted < startUp {
				t.Errorf("it was stopped after %s", lasted)
			}
		})
	}
}

func TestACancelledRunTakesItsDaemonsAlong(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var pids []int
	c := script(family)
	c.Stdout = writerFunc(func(p []byte) {
		for word := range strings.FieldsSeq(string(p)) {
			pid, _ := strconv.Atoi(word)
			pids = append(pids, pid)
		}
		if len(pids) == familySize {
			cancel()
		}
	})
	if got := Run(ctx, c); got.Outcome != Cancelled {
		t.Fatalf("got %+v", got)
	}
	expectToEnd(t, pids)
}

func TestAProgramInheritsNoRepositoryOfGit(t *testing.T) {
	listed, err := exec.Command("git", "rev-parse", "--local-env-vars").Output()
	if err != nil {
		t.Fatal(err)
	}
	for name := range strings.FieldsSeq(string(listed)) {
		t.Setenv(name, "of-the-hook")
	}
	t.Setenv("PWD", "/of-the-hook")
	got := Run(t.Context(), Command{Argv: []string{"env"}, Dir: t.TempDir(), Timeout: time.Minute})
	for line := range strings.Lines(got.Stdout.String()) {
		if strings.Contains(line, "of-the-hook") && !strings.HasPrefix(line, "GIT_CONFIG_COUNT=") {
			t.Errorf("it inherited %s", line)
		}
	}
	if !strings.Contains(got.Stdout.String(), "PATH=") {
		t.Errorf("got %+v", got)
	}
}
