package fanout

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/bindings"
	"omh/runtime/host/agentlog"
	"omh/runtime/host/git"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/proc"
	"omh/runtime/kit/store"
)

// errWithdrawn means that a unit was cancelled while it was being set up.
var errWithdrawn = errors.New("the unit no longer waits")

// A blockage keeps an executor from starting. The next dispatch tries again by itself.
type blockage struct {
	reason vocab.UnitReason
	detail string
}

func (b *blockage) Error() string { return b.detail }

func blockageOf(err error) *blockage {
	if b, ok := errors.AsType[*blockage](err); ok {
		return b
	}
	if _, ok := errors.AsType[*git.ConflictError](err); ok {
		return &blockage{vocab.UnitReasonMergeConflict, err.Error()}
	}
	return &blockage{vocab.UnitReasonNotStarted, err.Error()}
}

// runUnit takes a unit as far as it can go. It fails only if the state cannot be kept.
func (d *dispatch) runUnit(i int) error {
	s, err := d.read(&d.w.Reader)
	if err != nil {
		return err
	}
	u := &s.Units[i]
	if u.Phase == vocab.UnitPhaseWaiting {
		ran, err := d.execute(i, u, d.project(&d.w.Reader, s, true))
		if err != nil {
			return d.block(i, err)
		}
		if err := d.update(i, u, ran.record); err != nil {
			return err
		}
	}
	if u.Phase != vocab.UnitPhaseChecking {
		return nil
	}
	return d.measureUnit(i, u)
}

// update changes one unit in the state, and brings the caller's copy up to date.
func (d *dispatch) update(i int, local *record.UnitState, apply func(*record.UnitState) error) error {
	return d.change(d.w, func(s *record.FanoutState) error {
		err := apply(&s.Units[i])
		*local = s.Units[i]
		return err
	})
}

func (d *dispatch) block(i int, cause error) error {
	if err := bindings.ReleaseHeldBy(d.w, d.Units[i].RunRef); err != nil {
		return err
	}
	return d.change(d.w, func(s *record.FanoutState) error {
		u := &s.Units[i]
		if u.Phase != vocab.UnitPhaseWaiting || d.w.Context.Err() != nil {
			return store.Unchanged
		}
		b := blockageOf(cause)
		conclude(&u.MeasuredWork, vocab.TerminalResultBlocked, b.reason, b.detail)
		end(u, d.now())
		d.progress(u.UnitID, explain(&u.MeasuredWork))
		return nil
	})
}

// execute runs a unit's executor. After an error, it has not run.
func (d *dispatch) execute(i int, u *record.UnitState, status *record.FanoutStatus) (*ending, error) {
	terms := &d.Units[i]
	inputs, lacking := d.inputs(status, i)
	if lacking != "" {
		return nil, &blockage{vocab.UnitReasonDependencyNotVerified, "It needs " + lacking + "."}
	}
	executor, reason, detail := findExecutor(terms.Owner)
	if reason != "" {
		return nil, &blockage{reason, detail}
	}
	worktree, err := d.workspace(i, u, inputs)
	if err != nil {
		return nil, err
	}
	c, err := d.newCell(worktree.Path, executor)
	if err != nil {
		return nil, err
	}
	defer c.close()

	// The launcher is held until its process is on record, so a crash leaves none that is not.
	input, release := io.Pipe()
	defer func() { _ = input.Close() }()
	events := &agentlog.Reader{OnStage: func(stage vocab.ProgressStage) { d.progress(u.UnitID, stage.Meaning()) }}
	command := c.command(c.arguments(terms))
	command.Stdin, command.Stdout, command.Timeout = input, events, d.timeout
	command.MaxOutput, command.KeepTail = policy.FanoutOutputBytes, true
	released := false
	command.Detached = true
	command.Started = func(id proc.Identity) error {
		err := d.update(i, u, func(u *record.UnitState) error {
			if u.Phase != vocab.UnitPhaseWaiting {
				return errWithdrawn
			}
			u.Phase, u.Process, u.Confinement = vocab.UnitPhaseRunning, &record.StartedProcess{PID: id.PID, Start: id.Start}, c.receipt
			u.StartedAt, u.Deadline = codec.At(d.now()), codec.At(d.now().Add(d.timeout))
			u.Worktrees[len(u.Worktrees)-1].GitDir = worktree.GitDir
			return nil
		})
		if released = err == nil; released {
			go func() {
				_, err := io.WriteString(release, "\n"+prompt(d.goal, terms))
				_ = release.CloseWithError(err)
			}()
			d.warn(journalStart(d.w, d.FanoutContract, terms))
		}
		return err
	}
	ran := proc.Run(d.w.Context, command)
	if !released {
		return nil, ran.Err
	}
	return &ending{ran, events.Finish()}, nil
}

// workspace gives a unit a worktree that no executor has touched, and binds it. The worktree is
// on record before it exists, so that none is ever forgotten.
func (d *dispatch) workspace(i int, u *record.UnitState, inputs []string) (git.Worktree, error) {
	terms := &d.Units[i]
	if u.Worktree == "" || !slices.Equal(u.BuiltOn, inputs) {
		if err := d.newAttempt(i, u, inputs); err != nil {
			return git.Worktree{}, err
		}
	}
	worktree, err := d.repo.AddWorktree(d.w.Context, u.Worktree, u.Branch, u.BaseCommit)
	if err != nil {
		return worktree, err
	}
	verdict, err := bindings.Acquire(d.w, bindings.Request{
		Path: worktree.Path, Branch: worktree.Branch, BaseRevision: u.BaseCommit, Handoff: terms.RunRef, Owner: string(terms.Owner),
	})
	if err == nil && verdict.ReasonCode != "" {
		err = errors.New(verdict.Recovery)
	}
	return worktree, err
}

func (d *dispatch) newAttempt(i int, u *record.UnitState, inputs []string) (err error) {
	base := d.base
	if len(inputs) > 0 {
		if base, err = d.repo.Merge(d.w.Context, branchOf(d.FanoutContract, u.UnitID+"+base"), d.base, inputs...); err != nil {
			return err
		}
	}
	name := u.UnitID
	if u.Attempt > 0 {
		name += fmt.Sprintf("+%d", u.Attempt+1)
		if err := bindings.ReleaseHeldBy(d.w, d.Units[i].RunRef); err != nil {
			return err
		}
	}
	return d.update(i, u, func(u *record.UnitState) error {
		if u.Phase != vocab.UnitPhaseWaiting {
			return errWithdrawn
		}
		u.Attempt++
		u.Worktree, u.Branch, u.BaseCommit, u.BuiltOn = d.worktreePath(name), branchOf(d.FanoutContract, name), base, inputs
		u.Worktrees = append(u.Worktrees, record.UnitWorktree{Path: u.Worktree, Branch: u.Branch})
		return nil
	})
}

func (f *fanout) worktreePath(name string) string { return filepath.Join(f.dir, "worktrees", name) }

func prompt(goal string, u *record.FanoutUnit) string {
	var b strings.Builder
	fmt.Fprintf(&b, "You are doing one part of a larger goal. Others do the rest.\n\n# Goal\n\n%s\n\n# Your part: %s\n\n%s\n", goal, u.UnitID, u.Title)
	if u.Role != "" {
		fmt.Fprintf(&b, "\nYour role: %s\n", u.Role)
	}
	list := func(heading string, items []string) {
		if len(items) > 0 {
			fmt.Fprintf(&b, "\n%s\n- %s\n", heading, strings.Join(items, "\n- "))
		}
	}
	list("Change only these paths. Any other file that you change or leave behind, unless git ignores it, fails your part:", u.Boundary.FileScope)
	list("This folder already holds the work of:", u.DependsOn)
	list("When you finish, these commands are run on a fresh checkout of your work, and each must pass:", u.IntegrationChecks)
	b.WriteString("\nDo not commit, push or switch branches: your changes are committed for you. Nobody can answer a question.\n")
	return b.String()
}
