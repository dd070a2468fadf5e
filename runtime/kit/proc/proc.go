// Package proc owns the running of other programs. Every run has a deadline, a
// limit on the output that it keeps and a process group of its own, which ends
// when the run does, and also when omh is killed. No shell is involved.
package proc

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"
)

const (
	// DefaultMaxOutput is how many bytes of each stream a run keeps by default.
	DefaultMaxOutput = 1 << 20
	// NoCapture is the [Command.MaxOutput] that keeps nothing. A stream bound for an
	// [*os.File] is then written by the program itself.
	NoCapture = -1
	// DefaultGrace is how long a group has, by default, between being asked to
	// stop and being killed.
	DefaultGrace = 2 * time.Second

	// linger lets a program's helpers, such as a tee, finish writing after it exits.
	linger = 250 * time.Millisecond
	// startUp is how long a new program is safe from being stopped. Git creates a lock file before it arranges to
	// remove it on a signal, so a signal just then locks the repository for good. By this time most git commands have
	// ended, and the others hold their locks.
	startUp = 250 * time.Millisecond
)

// Command describes one run. Argv and Timeout are required.
type Command struct {
	// Argv is the program and its arguments. A bare program name is looked up
	// in the PATH of omh, not that of Env.
	Argv []string
	Dir  string
	// Env is the whole environment. Nil stands for [Environ].
	Env []string
	// Stdin is empty when nil. The program has no controlling terminal, so a
	// prompt on /dev/tty fails at once instead of waiting for the deadline.
	Stdin io.Reader
	// Stdout and Stderr receive all output as it arrives, whatever MaxOutput
	// is. They are never written at the same time, so they may be one writer.
	Stdout, Stderr io.Writer

	Timeout time.Duration
	// Grace defaults to [DefaultGrace].
	Grace time.Duration
	// MaxOutput bounds what is kept of each stream. It defaults to [DefaultMaxOutput].
	MaxOutput int
	// KeepTail keeps the end of an overlong stream instead of its start.
	KeepTail bool

	// Detached lets the program work on if omh is killed. It still ends at its deadline.
	Detached bool
	// ForwardSignals passes Ctrl-C, SIGTERM and SIGHUP on to the group, which
	// the terminal cannot reach. omh survives them and the run is [Cancelled].
	ForwardSignals bool
	// Started is called once the program runs. An error cancels the run, so a
	// caller that cannot record the process does not leave it behind.
	Started func(Identity) error
}

// Outcome says how a run ended.
type Outcome string

// The outcomes. A program that has already exited is never reported as timed
// out or cancelled.
const (
	NotStarted Outcome = "not_started"
	Exited     Outcome = "exited"
	TimedOut   Outcome = "timed_out"
	Cancelled  Outcome = "cancelled"
)

// Result is what a run left behind.
type Result struct {
	Outcome Outcome
	// ExitCode is -1 unless the outcome is [Exited]. Death by a signal reads
	// 128 plus its number, as in a shell.
	ExitCode       int
	Stdout, Stderr Output
	Duration       time.Duration
	// Err says why the program did not start or was cancelled, or why its
	// output could not be delivered. A non-zero exit is not an error.
	Err error
}

// OK reports whether the program exited by itself with status 0.
func (r Result) OK() bool { return r.Outcome == Exited && r.ExitCode == 0 }

// ErrInterrupted is the cause of a run that a forwarded signal cancelled.
var ErrInterrupted = errors.New("interrupted")

// Run runs the command and returns once it and the rest of its group have ended. A daemon that left the group, such as
// a build server, is kept if the program exits by itself. In every other case it is ended too.
func Run(ctx context.Context, c Command) Result {
	var signals chan os.Signal
	if c.ForwardSignals {
		signals = make(chan os.Signal, 1)
		signal.Notify(signals, StopSignals()...)
		defer signal.Stop(signals)
	}

	c.Grace = cmp.Or(c.Grace, DefaultGrace)
	p, err := start(ctx, c)
	if err != nil {
		return Result{Outcome: NotStarted, ExitCode: -1, Err: err}
	}
	defer p.group.release()
	defer p.watch.cancel()

	outcome, stop, cause := p.wait(ctx, c, signals)
	result := Result{Outcome: outcome, ExitCode: -1, Duration: time.Since(p.began)}
	if outcome == Exited {
		result.ExitCode = exitCode(p.cmd.ProcessState)
	}
	if outcome != Exited {
		select {
		case <-p.exited:
		case <-time.After(startUp - result.Duration):
		}
		cause = errors.Join(cause, p.group.endWithDaemons(stop, c.Grace))
	} else if !p.streams.closeWithin(linger) || p.group.occupied() {
		cause = p.group.end(stop, c.Grace)
	}
	err = p.streams.finish()
	result.Stdout = p.streams.stdout.capture.output()
	result.Stderr = p.streams.stderr.capture.output()
	result.Err = errors.Join(cause, err)
	return result
}

// process is a started command.
type process struct {
	cmd     *exec.Cmd
	group   group
	watch   watch
	streams *streams
	began   time.Time
	exited  chan struct{}
}

func start(ctx context.Context, c Command) (*process, error) {
	switch {
	case len(c.Argv) == 0:
		return nil, errors.New("no program was named")
	case c.Timeout <= 0:
		return nil, errors.New("the command has no time left to run in")
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	}
	marker := markerPrefix + rand.Text()
	cmd := exec.Command(c.Argv[0], c.Argv[1:]...)
	cmd.Dir = c.Dir
	cmd.Env = append(environmentOf(c), marker+"=1")
	streams, err := connect(cmd, c)
	if err != nil {
		return nil, err
	}
	p := &process{cmd: cmd, streams: streams, exited: make(chan struct{})}

	// The guard hears of the program first, so that there is no moment at which omh's death would leave it behind.
	p.watch = watch{Marker: marker, Timeout: c.Timeout, Grace: c.Grace, Detached: c.Detached}
	if err := p.watch.send(); err != nil {
		streams.abandon()
		return nil, err
	}
	p.began = time.Now()
	p.group, err = startGroup(cmd, p.watch)
	if err != nil {
		p.watch.cancel()
		streams.abandon()
		return nil, err
	}
	p.watch.Leader = Identity{PID: cmd.Process.Pid}
	if c.Started != nil || c.Detached {
		// Read before Wait, while the id cannot yet belong to another process.
		p.watch.Leader = identify(cmd.Process.Pid)
	}
	_ = p.watch.send() // Without this, the guard still finds the program by its marker.
	streams.begin()
	go func() {
		_ = cmd.Wait() // The status is read from cmd.ProcessState.
		close(p.exited)
	}()
	return p, nil
}

// wait blocks until the run must end. It returns why, and the signal with
// which to ask the group to stop.
func (p *process) wait(ctx context.Context, c Command, signals <-chan os.Signal) (Outcome, os.Signal, error) {
	deadline := time.NewTimer(c.Timeout)
	defer deadline.Stop()
	var outcome Outcome
	var cause error
	var stop os.Signal = syscall.SIGTERM
	if c.Started != nil {
		if err := c.Started(p.watch.Leader); err != nil {
			return Cancelled, stop, err
		}
	}
	select {
	case <-p.exited:
	case <-deadline.C:
		outcome = TimedOut
	case stop = <-signals:
		outcome, cause = Cancelled, ErrInterrupted
	case <-ctx.Done():
		outcome, cause = Cancelled, context.Cause(ctx)
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			outcome, cause = TimedOut, nil
		}
	}
	select {
	case <-p.exited:
		return Exited, stop, nil
	default:
		return outcome, stop, cause
	}
}

func exitCode(state *os.ProcessState) int {
	if state == nil {
		return -1
	}
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
