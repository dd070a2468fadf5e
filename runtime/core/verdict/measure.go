package verdict

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"time"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/host/shell"
	"omh/runtime/host/testrun"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/proc"
)

// The two ways in which a command leaves no result.
var (
	ErrNotStarted = errors.New("could not start")
	ErrCancelled  = errors.New("was interrupted")
)

// A Command is something to measure.
type Command struct {
	// Command says how to run it. Output is passed on, hashed and not kept.
	proc.Command
	// Wrapper, such as a sandbox, goes before Argv when it is run and is not part of the record.
	Wrapper []string
}

// measure runs a command in the working tree, and moves the evidence on to the version that it leaves.
// It stores nothing. A failure is a result and not an error.
func (e *evidence) measure(c Command) (*record.CommandResult, ending, error) {
	before := e.now
	in := testrun.Recognise(c.Argv)
	in.Dir = c.Dir
	in = in.Inheriting(c.Env)
	result := newResult(before, in)

	ran, err := execute(e.r.Context, c)
	if err != nil {
		return nil, ending{}, err
	}
	ran.fill(result)
	result.Basis = vocab.BasisMeasured
	result.DurationMs = int(ran.duration.Milliseconds())
	result.OutputDigest = ran.outputDigest
	result.FinishedAt = codec.At(e.clock())

	if ran.failed() && before.InGit() {
		head, _ := before.Head(e.r) // Without it the base only moves on sooner.
		result.FailedAt = head.Commit
	}

	after, disturbed, err := before.ReadAgain(e.r)
	if err != nil {
		return nil, ending{}, fmt.Errorf("`%s` %s, but that could not be recorded: %w", in.Line, result.Outcome, err)
	}
	e.at(after).bind(result, before.Fingerprint, disturbed)
	return result, ran.ending, codec.Scrub(result)
}

// An execution is one run of a command, wherever it ran.
type execution struct {
	ending
	duration     time.Duration
	outputDigest string
}

// execute runs a command and reads what its runner reports.
func execute(ctx context.Context, c Command) (execution, error) {
	line := shell.Join(c.Argv)
	capture, err := testrun.Watch(c.Argv, c.Env, c.Dir, c.Stdout, c.Stderr)
	if err != nil {
		return execution{}, fmt.Errorf("`%s` %w: %w", line, ErrNotStarted, err)
	}
	stdout, stderr := sha256.New(), sha256.New()
	run := c.Command
	run.Argv, run.Env = slices.Concat(c.Wrapper, capture.Argv), capture.Env
	run.Stdout, run.Stderr = io.MultiWriter(stdout, capture.Stdout), io.MultiWriter(stderr, capture.Stderr)
	run.Timeout = cmp.Or(c.Timeout, policy.CheckTimeout)
	run.MaxOutput = proc.NoCapture

	ended := proc.Run(ctx, run)
	report := capture.Finish()
	switch ended.Outcome {
	case proc.NotStarted:
		advice := startAdvice(c, ended.Err)
		return execution{}, fmt.Errorf("`%s` %w: %w; %s", line, ErrNotStarted, ended.Err, advice)
	case proc.Cancelled:
		return execution{}, fmt.Errorf("`%s` %w; nothing was recorded for it", line, ErrCancelled)
	case proc.TimedOut, proc.Exited:
	}
	return execution{
		ending: ending{
			timedOut:  ended.Outcome == proc.TimedOut,
			exitCode:  ended.ExitCode,
			report:    report,
			judgement: testrun.Recognise(c.Argv).Judge(ended.ExitCode, report),
		},
		duration:     ended.Duration,
		outputDigest: codec.Digest(stderr.Sum(stdout.Sum(nil))),
	}, nil
}

func startAdvice(c Command, cause error) string {
	program := strings.Join(c.Argv[:min(1, len(c.Argv))], "")
	switch {
	case !disk.IsDir(c.Dir):
		return "its folder is not there, so correct its dir"
	case errors.Is(cause, fs.ErrPermission):
		return "make the file executable, or put its interpreter before it"
	case strings.Contains(program, "="):
		return "no shell reads the command, so put `env` before a variable"
	case strings.Contains(program, " "):
		return "no shell reads the command, so give the program and each argument as a word of its own"
	default:
		return "install the program or correct its name"
	}
}
