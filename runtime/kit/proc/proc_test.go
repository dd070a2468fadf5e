//go:build unix

package proc

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func script(text string) Command {
	return Command{Argv: []string{"sh", "-c", text}, Timeout: time.Minute, Grace: 50 * time.Millisecond}
}

// writerFunc lets a test act once the program has shown that it is ready.
type writerFunc func([]byte)

func (f writerFunc) Write(p []byte) (int, error) { f(p); return len(p), nil }

// track returns where the identity of the command will be once it has started.
func track(c *Command) *Identity {
	id := new(Identity)
	c.Started = func(started Identity) error { *id = started; return nil }
	return id
}

func TestOutcomes(t *testing.T) {
	slow := script("sleep 60")
	slow.Timeout = 20 * time.Millisecond
	for name, test := range map[string]struct {
		command Command
		outcome Outcome
		code    int
	}{
		"success":     {script("true"), Exited, 0},
		"failure":     {script("exit 3"), Exited, 3},
		"signal":      {script("kill -9 $$"), Exited, 137},
		"deadline":    {slow, TimedOut, -1},
		"missing":     {Command{Argv: []string{"no-such-program"}, Timeout: time.Minute}, NotStarted, -1},
		"no deadline": {Command{Argv: []string{"true"}}, NotStarted, -1},
		"no program":  {Command{Timeout: time.Minute}, NotStarted, -1},
	} {
		t.Run(name, func(t *testing.T) {
			got := Run(t.Context(), test.command)
			wantError := test.outcome == NotStarted
			if got.Outcome != test.outcome || got.ExitCode != test.code || (got.Err != nil) != wantError {
				t.Errorf("got %+v, want %s with code %d", got, test.outcome, test.code)
			}
		})
	}
}

func TestContextDeadlineIsATimeout(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	if got := Run(ctx, script("sleep 60")); got.Outcome != TimedOut {
		t.Errorf("got %+v", got)
	}
}

func TestArgumentsAreNotInterpreted(t *testing.T) {
	const arg = "$(echo no); * 'x'"
	got := Run(t.Context(), Command{Argv: []string{"printf", "%s", arg}, Timeout: time.Minute})
	if got.Stdout.String() != arg {
		t.Errorf("got %q", got.Stdout)
	}
}

func TestOutputIsCappedButStreamedWhole(t *testing.T) {
	input := "first" + strings.Repeat("x", 3<<20) + "final"
	for want, tail := range map[string]bool{"first": false, "final": true} {
		var streamed bytes.Buffer
		c := script("cat; printf oops >&2")
		c.Stdin, c.Stdout = strings.NewReader(input), &streamed
		c.MaxOutput, c.KeepTail = 5, tail
		got := Run(t.Context(), c)
		if got.Stdout.String() != want || !got.Stdout.Cut() || got.Stdout.Total != int64(len(input)) {
			t.Errorf("kept %q of %d bytes", got.Stdout, got.Stdout.Total)
		}
		if got.Stderr.String() != "oops" || got.Stderr.Cut() || streamed.String() != input {
			t.Errorf("stderr %q, %d bytes streamed", got.Stderr, streamed.Len())
		}
	}
}

func TestSlowReaderLosesNothing(t *testing.T) {
	c := script("printf a; sleep 0.05; printf b")
	c.Stdout = writerFunc(func([]byte) { time.Sleep(2 * linger) })
	if got := Run(t.Context(), c); got.Stdout.String() != "ab" {
		t.Errorf("got %q", got.Stdout)
	}
}

func TestBrokenReaderIsReportedAndDoesNotBlock(t *testing.T) {
	r, w := io.Pipe()
	_ = r.Close()
	c := script("head -c 1000000 /dev/zero")
	c.Stdout = w
	if got := Run(t.Context(), c); !got.OK() || !errors.Is(got.Err, io.ErrClosedPipe) {
		t.Errorf("got %s, %v", got.Outcome, got.Err)
	}
}

func TestInputThatNeverEndsDoesNotHoldTheRun(t *testing.T) {
	r, w := io.Pipe()
	defer func() { _ = w.Close() }()
	c := script("true")
	c.Stdin = r
	if got := Run(t.Context(), c); !got.OK() {
		t.Errorf("got %+v", got)
	}
}

func TestNoCaptureHandsOverTheFile(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	c := script("test -f /dev/stdout && echo direct")
	c.Stdout, c.MaxOutput = file, NoCapture
	Run(t.Context(), c)
	if data, _ := os.ReadFile(file.Name()); string(data) != "direct\n" {
		t.Errorf("got %q", data)
	}
}

func TestCancelEndsChildrenThatIgnoreTerm(t *testing.T) {
	for name, text := range map[string]string{
		"one group":   `trap '' TERM; (sleep 60 & sleep 60) & echo ready; wait`,
		"job control": `exec bash -c "set -m; trap '' TERM; sleep 60 & echo ready; wait"`,
	} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			c := script(text)
			c.Stdout = writerFunc(func([]byte) { cancel() })
			id := track(&c)
			if got := Run(ctx, c); got.Outcome != Cancelled || id.State() != Gone {
				t.Errorf("got %+v, group %s", got, id.State())
			}
		})
	}
}

func TestLeftoversEndWithTheRun(t *testing.T) {
	for _, text := range []string{"sleep 60 &", "sleep 60 >/dev/null 2>&1 &"} {
		c := script(text)
		id := track(&c)
		if got := Run(t.Context(), c); !got.OK() || id.State() != Gone {
			t.Errorf("%s: got %+v, group %s", text, got, id.State())
		}
	}
}

func TestDaemonHoldingThePipeDoesNotHoldTheRun(t *testing.T) {
	if _, err := exec.LookPath("setsid"); err != nil {
		t.Skip("needs setsid(1)")
	}
	c := script(`mkfifo up; setsid sh -c 'echo $$ >up; exec sleep 600' & cat up`)
	c.Dir = t.TempDir()
	got := Run(t.Context(), c)
	pid, err := strconv.Atoi(strings.TrimSpace(got.Stdout.String()))
	if err != nil || !got.OK() {
		t.Fatalf("got %+v", got)
	}
	if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
		t.Errorf("the daemon should have outlived the run: %v", err)
	}
}

func TestInterruptIsForwarded(t *testing.T) {
	c := script(`trap 'echo caught >&2; exit' INT; echo ready; while :; do sleep 0.05; done`)
	c.ForwardSignals, c.Grace = true, time.Minute
	c.Stdout = writerFunc(func([]byte) { _ = syscall.Kill(os.Getpid(), syscall.SIGINT) })
	if signal.Ignored(os.Interrupt) {
		t.Skip("this shell runs the tests with Ctrl-C ignored")
	}
	got := Run(t.Context(), c)
	if got.Outcome != Cancelled || !errors.Is(got.Err, ErrInterrupted) || got.Stderr.String() != "caught\n" {
		t.Errorf("got %+v", got)
	}
}

func TestFailedStartCallbackEndsTheProgram(t *testing.T) {
	full := errors.New("disk full")
	var id Identity
	c := script("sleep 60")
	c.Started = func(started Identity) error { id = started; return full }
	if got := Run(t.Context(), c); got.Outcome != Cancelled || !errors.Is(got.Err, full) || id.State() != Gone {
		t.Errorf("got %+v, group %s", got, id.State())
	}
}

func TestEndByIdentitySparesAReusedID(t *testing.T) {
	c := script("sleep 60 & wait")
	c.Started = func(id Identity) error {
		earlier := Identity{PID: id.PID, Start: id.Start + "0"}
		if err := earlier.End(0); err != nil || earlier.State() != Gone || id.State() != Running {
			t.Errorf("another holder of the id: %v, %s, ours %s", err, earlier.State(), id.State())
		}
		if err := id.End(time.Minute); err != nil || id.State() != Gone {
			t.Errorf("End: %v, %s", err, id.State())
		}
		return nil
	}
	if got := Run(t.Context(), c); got.ExitCode != 128+int(syscall.SIGTERM) {
		t.Errorf("got %+v", got)
	}
}

func TestGroupWithoutItsLeaderIsNotEnded(t *testing.T) {
	c := script("sleep 60 &")
	c.Started = func(id Identity) error {
		await(time.Minute, func() bool { return id.State() != Running })
		if err := id.End(0); !errors.Is(err, ErrOrphaned) || id.State() != Orphaned {
			t.Errorf("End: %v, %s", err, id.State())
		}
		return nil
	}
	Run(t.Context(), c)
}

func BenchmarkRun(b *testing.B) {
	for b.Loop() {
		if got := Run(b.Context(), Command{Argv: []string{"true"}, Timeout: time.Minute}); !got.OK() {
			b.Fatal(got)
		}
	}
}
