package verdict

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"slices"
	"strings"
	"time"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/workspace"
	"omh/runtime/host/git"
	"omh/runtime/host/testrun"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/proc"
)

// The two ways in which a command leaves no result.
var (
	ErrNotStarted = errors.New("could not start")
	ErrCancelled  = errors.New("was interrupted")
)

// A Command is something to measure.
type Command struct {
	// Command says how to run it. Dir defaults to the caller's and Timeout to policy.CheckTimeout.
	// Output is passed on, hashed and not kept.
	proc.Command
	// Wrapper, such as a sandbox, goes before Argv when it is run and is not part of the record.
	Wrapper []string
}

// Declared returns the command for a check that was declared in dir.
func Declared(c record.DeclaredCheck, dir string) Command {
	return Command{Command: proc.Command{Argv: c.Command, Dir: dir, Timeout: seconds(c.TimeoutSeconds)}}
}

func seconds(count *int) time.Duration {
	if count == nil {
		return 0
	}
	return time.Duration(*count) * time.Second
}

// Measure runs a command and records how it ended, bound to its working tree. A failure is a
// result and not an error. After [ErrNotStarted] or [ErrCancelled] nothing is recorded.
func Measure(w *env.Writer, c Command) (*record.CommandResult, error) {
	place, err := workspace.Locate(w.Abs(c.Dir))
	if err != nil {
		return nil, err
	}
	// A record that cannot be added to is better found before a long run than after it.
	if _, err := registry.VerificationResults.GetOrDefault(w.Home, place.Key()); err != nil {
		return nil, err
	}
	before, err := place.Read(&w.Reader)
	if err != nil {
		return nil, err
	}
	before.Disown(w.Stdout)
	before.Disown(w.Stderr)
	in := testrun.RecogniseIn(c.Argv, c.Env)
	in.Dir = place.Dir
	result := describe(before, in)

	began := time.Now()
	if err := execute(w, c, in, result); err != nil {
		return nil, err
	}
	result.Basis, result.FinishedAt = vocab.BasisMeasured, codec.At(w.Now.Add(time.Since(began)))

	after, disturbed, err := place.Mark(w, before)
	if err == nil {
		bind(result, before.Fingerprint, after, disturbed)
		err = save(w, place, result)
	}
	if err != nil {
		return nil, fmt.Errorf("`%s` %s, but that could not be recorded: %w", in.Line, result.Outcome, err)
	}
	return result, nil
}

// bind ties a result to the version that its command left, given the fingerprint of the one that it started on.
func bind(result *record.CommandResult, before string, after *workspace.Version, disturbed []git.Change) {
	result.Fingerprint, result.Disturbed = after.Fingerprint, workspace.Describe(disturbed)
	if outgrown := before != "" && after.Fingerprint == ""; passed(*result) && (len(disturbed) > 0 || outgrown) {
		// It passed on neither version for certain, so it gets a fingerprint that no tree has.
		result.Fingerprint = codec.Digest(before + after.Fingerprint)
	}
}

// execute runs a command and fills in how it ended.
func execute(w *env.Writer, c Command, in testrun.Invocation, result *record.CommandResult) error {
	run, stdout, stderr := c.Command, sha256.New(), sha256.New()
	run.Argv, run.Dir, run.MaxOutput = slices.Concat(c.Wrapper, c.Argv), in.Dir, policy.SearchedOutputBytes
	run.Timeout = cmp.Or(c.Timeout, policy.CheckTimeout)
	run.Stdout = tee{stdout, c.Stdout}
	run.Stderr = tee{stderr, c.Stderr}

	ended := proc.Run(w.Context, run)
	switch ended.Outcome {
	case proc.NotStarted:
		return fmt.Errorf("`%s` %w: %w; %s", in.Line, ErrNotStarted, ended.Err, startAdvice(c.Argv, ended.Err))
	case proc.Cancelled:
		return fmt.Errorf("`%s` %w; nothing was recorded for it", in.Line, ErrCancelled)
	case proc.TimedOut:
		result.Outcome = vocab.CommandOutcomeTimedOut
	case proc.Exited:
		result.Outcome, result.ExitCode = outcomeOf(ended.ExitCode), &ended.ExitCode
	}
	result.DurationMs, result.OutputDigest = int(ended.Duration.Milliseconds()), codec.Digest(stderr.Sum(stdout.Sum(nil)))
	if !ended.Stdout.Cut() && !ended.Stderr.Cut() {
		readOutput(result, ended.Stdout.String()+"\n"+ended.Stderr.String())
	}
	return nil
}

// tee hashes all of a stream, even after its reader has gone.
type tee struct {
	sum    hash.Hash
	reader io.Writer
}

func (t tee) Write(p []byte) (int, error) {
	if t.reader != nil {
		_, _ = t.reader.Write(p)
	}
	return t.sum.Write(p)
}

func outcomeOf(exitCode int) vocab.CommandOutcome {
	if exitCode == 0 {
		return vocab.CommandOutcomePassed
	}
	return vocab.CommandOutcomeFailed
}

func startAdvice(argv []string, cause error) string {
	switch {
	case errors.Is(cause, fs.ErrPermission):
		return "make the file executable, or put its interpreter before it"
	case len(argv) > 0 && strings.Contains(argv[0], "="):
		return "no shell reads the command, so put `env` before a variable"
	case len(argv) > 0 && strings.Contains(argv[0], " "):
		return "no shell reads the command, so give the program and each argument as a word of its own"
	default:
		return "install the program or correct its name"
	}
}
