// Package verify handles the verify commands.
package verify

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/goal"
	"omh/runtime/core/runs"
	"omh/runtime/core/verdict"
	"omh/runtime/core/workspace"
	"omh/runtime/host/shell"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/proc"
)

// Area handles the verify commands.
type Area struct{}

// VerifyStatus implements op.VerifyHandler.
func (Area) VerifyStatus(r *env.Reader, _ *op.VerifyStatusArgs) (*record.VerifyStatus, error) {
	status, err := verdict.Status(r, r.Dir)
	if err != nil {
		return nil, err
	}
	return status, env.Verdict(status.State == vocab.VerifyStateVerified)
}

// VerifyRun implements op.VerifyHandler.
func (Area) VerifyRun(w *env.Writer, args *op.VerifyRunArgs) (*record.VerifyRun, error) {
	var target string
	if args.Run != "" || args.Session != "" {
		var err error
		if target, err = runs.Resolve(w.Home, args.Run, args.Session); err == nil {
			err = runs.CheckWorkspace(&w.Reader, target, w.Dir)
		}
		if err != nil {
			return nil, err
		}
	}
	commands, err := commandsToRun(w, args)
	if err != nil {
		return nil, err
	}
	if args.Goal != "" || len(args.Criterion) > 0 {
		if err := cmp.Or(goal.Measurable(&w.Reader, args.Goal, args.Criterion, commands[0].Dir), requireWatched(&w.Reader, commands[0].Dir)); err != nil {
			return nil, err
		}
	}
	run, err := measureAll(w, commands, len(args.Command) == 0)
	if err != nil {
		return nil, err
	}
	if run.RunID = args.Run; target != "" {
		if _, err := attach(w, target, &run.Status); err != nil {
			return nil, fmt.Errorf("the tree is %s, but %s could not record that: %w", run.Status.State, target, err)
		}
	}
	if len(args.Criterion) > 0 {
		if run.CompletionGate, err = goal.Measured(w, args.Goal, args.Criterion, run); err != nil {
			return nil, fmt.Errorf("the tree is %s, but the goal could not record that: %w", run.Status.State, err)
		}
	}
	return run, env.Verdict(run.OK)
}

// requireWatched refuses a folder in which a measurement could never go stale.
func requireWatched(r *env.Reader, dir string) error {
	now, err := workspace.Read(r, r.Abs(dir))
	switch {
	case err != nil || now.Watches(now.Rel(now.Dir)):
		return err
	case now.Fingerprint == "":
		return fmt.Errorf("%s is outside git and holds over %d files, so a goal could not tell when they change; run `git init` in the project", now.Root, policy.FolderFiles)
	}
	return fmt.Errorf("%s is empty or ignored, so a goal could not tell when its files change; run the command from %s, or run `git init` here", now.Dir, now.Root)
}

// commandsToRun returns the given command, or else the declared checks, connected to the caller's streams.
func commandsToRun(w *env.Writer, args *op.VerifyRunArgs) ([]verdict.Command, error) {
	// Read even for a given command, so that a broken file is refused before anything runs.
	checks, err := verdict.LoadChecks(w.Dir)
	if err != nil {
		return nil, err
	}
	var commands []verdict.Command
	switch {
	case len(args.Command) > 0:
		commands = []verdict.Command{{Command: proc.Command{Argv: args.Command, Stdin: w.Stdin}}}
	case len(checks.List) == 0:
		return nil, fmt.Errorf("no command was given and there is no %s; run `omh verify run -- <command>`, or `omh verify init` first", verdict.ChecksFile)
	default:
		for _, c := range checks.List {
			commands = append(commands, verdict.Declared(c, checks.Dir))
		}
	}
	for i := range commands {
		c := &commands[i]
		c.Stdout, c.Stderr, c.ForwardSignals = w.Stdout, w.Stderr, true
		if args.Timeout != nil {
			c.Timeout = time.Duration(*args.Timeout) * time.Second
		}
		if w.JSON {
			c.Stdout = w.Stderr
		}
	}
	return commands, nil
}

// measureAll runs every command, so that one failure does not hide the next.
func measureAll(w *env.Writer, commands []verdict.Command, announce bool) (*record.VerifyRun, error) {
	defer proc.SurviveBrokenPipe()() // or under `omh verify run | head` a failure would go unrecorded

	run := &record.VerifyRun{OK: true}
	var notStarted []error
	for i, c := range commands {
		if announce {
			fmt.Fprintf(w.Stderr, "[%d/%d] %s\n", i+1, len(commands), codec.OneLine(shell.Join(c.Argv)))
		}
		result, err := verdict.Measure(w, c)
		switch {
		case errors.Is(err, verdict.ErrNotStarted):
			notStarted, run.NotStarted = append(notStarted, err), append(run.NotStarted, codec.Redact(workspace.Text(err.Error())))
		case err != nil:
			return nil, err
		default:
			run.Results = append(run.Results, *result)
		}
		run.OK = run.OK && err == nil && result.Outcome == vocab.CommandOutcomePassed
	}
	if len(run.Results) == 0 {
		return nil, errors.Join(notStarted...)
	}
	status, err := verdict.Status(&w.Reader, w.Dir)
	if err != nil {
		return nil, err
	}
	run.Status = *status
	return run, nil
}
