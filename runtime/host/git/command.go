package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"omh/runtime/kit/proc"
)

const (
	// timeout bounds one git command. A caller's context may shorten it.
	timeout = 5 * time.Minute
	// maxOutput is enough to list about two million files.
	maxOutput = 256 << 20
)

// command is one call of git.
type command struct {
	dir     string
	options []string // before the subcommand
	args    []string
	env     []string
	stdin   string
}

// git leaves finding the git directory to git, which then checks who owns it
// (safe.directory). Naming it would skip that check.
func (r Repo) git(args ...string) command {
	return command{dir: r.Root, options: []string{"--work-tree", r.Root}, args: args}
}

// config overrides settings, each given as name=value.
func (c command) config(settings ...string) command {
	c.options = slices.Clone(c.options)
	for _, setting := range settings {
		c.options = append(c.options, "-c", setting)
	}
	return c
}

func (c command) environ(variables ...string) command {
	c.env = slices.Concat(c.env, variables)
	return c
}

func (c command) input(text string) command {
	c.stdin = text
	return c
}

// exitError is a git command that ran and failed.
type exitError struct {
	subcommand string
	code       int
	stderr     string
}

func (e *exitError) Error() string {
	return fmt.Sprintf("git %s failed (exit %d): %s", e.subcommand, e.code, e.stderr)
}

func exitedWith(err error, code int) bool {
	exit, ok := errors.AsType[*exitError](err)
	return ok && exit.code == code
}

// output returns standard output, also together with an [exitError].
func (c command) output(ctx context.Context) (string, error) {
	if err := c.vet(ctx); err != nil {
		return "", err
	}
	c = c.config("core.hooksPath=/dev/null", "core.fsmonitor=false", "core.safecrlf=false", "core.ignoreStat=false")
	run := proc.Command{
		Argv:      slices.Concat([]string{"git"}, c.options, c.args),
		Dir:       c.dir,
		Env:       append(environment(), c.env...),
		Timeout:   timeout,
		MaxOutput: maxOutput,
	}
	if c.stdin != "" {
		run.Stdin = strings.NewReader(c.stdin)
	}
	result := proc.Run(ctx, run)
	switch name := c.args[0]; {
	case result.Outcome == proc.NotStarted:
		return "", fmt.Errorf("git could not be started: %w; install it, or put it on PATH", result.Err)
	case result.Outcome == proc.TimedOut:
		return "", fmt.Errorf("git %s was stopped after %s", name, result.Duration.Round(time.Millisecond))
	case result.Err != nil:
		return "", fmt.Errorf("git %s: %w", name, result.Err)
	case result.Stdout.Cut():
		return "", fmt.Errorf("git %s printed more than the limit of %d MiB", name, maxOutput>>20)
	case !result.OK():
		return result.Stdout.String(), &exitError{name, result.ExitCode, strings.TrimSpace(result.Stderr.String())}
	}
	return result.Stdout.String(), nil
}

func (c command) run(ctx context.Context) error {
	_, err := c.output(ctx)
	return err
}

func (c command) line(ctx context.Context) (string, error) {
	out, err := c.output(ctx)
	return strings.TrimSpace(out), err
}

// optionalLine is for queries that answer "none" with exit status 1.
func (c command) optionalLine(ctx context.Context) (string, error) {
	out, err := c.line(ctx)
	if exitedWith(err, 1) {
		return "", nil
	}
	return out, err
}

// fields splits the output of a command that was given -z.
func fields(out string) []string {
	if out == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00")
}

// environment is the user's, less the variables that would point git at another
// repository, index or object store. Those that locate git and its settings stay.
func environment() []string {
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(variable), "=")
		locatesGit := strings.HasPrefix(name, "GIT_CONFIG_") || name == "GIT_EXEC_PATH"
		return strings.HasPrefix(name, "GIT_") && !locatesGit
	})
	return append(env,
		"GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0", "GIT_LITERAL_PATHSPECS=1",
		"GIT_NO_REPLACE_OBJECTS=1", "LC_ALL=C")
}
