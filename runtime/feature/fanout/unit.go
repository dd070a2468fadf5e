package fanout

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/handoff"
	"omh/runtime/host/agentlog"
	"omh/runtime/host/git"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/proc"
	"omh/runtime/kit/store"
)

// errWithdrawn means that a unit was cancelled while it was being set up.
var errWithdrawn = errors.New("the unit was cancelled")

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

// A turn is the work of one dispatch on one unit.
type turn struct {
	*dispatch
	index int
	terms *record.FanoutUnit
	// unit is as this dispatch last read or wrote it.
	unit record.UnitState
	// checkOutput is what the latest checks printed, if one failed.
	checkOutput string
	// These are for a goal's unit: the verdict on its latest commit, and on the commit that it started from.
	lastChecked record.MeasuredWork
	atBase      *record.MeasuredWork
}

func (d *dispatch) newTurn(i int) (*turn, error) {
	s, err := d.read(&d.w.Reader)
	if err != nil {
		return nil, err
	}
	return &turn{dispatch: d, index: i, terms: &d.Units[i], unit: s.Units[i]}, nil
}

// runUnit gives a unit one round.
func (d *dispatch) runUnit(i int) error {
	t, err := d.newTurn(i)
	if err != nil {
		return err
	}
	return t.runRound(func() string { return unitPrompt(d.request, t.terms) })
}

// runRound takes a unit as far as it can go with one executor. It fails only if the results cannot be kept.
func (t *turn) runRound(prompt func() string) error {
	awaitsPackages := t.unit.Reason == vocab.UnitReasonNeedsPackages && t.unit.Decided == nil
	if t.unit.Phase == vocab.UnitPhaseChecking || awaitsPackages {
		return t.measureAgain()
	}
	if t.unit.Phase != vocab.UnitPhaseWaiting {
		return nil
	}
	ended, err := t.execute(prompt)
	if err != nil {
		return t.block(err)
	}
	if err := t.saveWork(ended); err != nil {
		return err
	}
	if t.unit.Phase != vocab.UnitPhaseChecking || t.unit.Reason == vocab.UnitReasonNotMeasured {
		return nil
	}
	return t.verify()
}

// update changes the unit in the state, and brings the turn's copy up to date.
func (t *turn) update(apply func(*record.UnitState) error) error {
	return t.change(t.w, func(s *record.FanoutState) error {
		err := apply(&s.Units[t.index])
		t.unit = s.Units[t.index]
		return err
	})
}

// block ends a unit whose executor did not start.
func (t *turn) block(cause error) error {
	return t.update(func(u *record.UnitState) error {
		if u.Phase != vocab.UnitPhaseWaiting || t.interrupted() {
			return store.Unchanged
		}
		b := blockageOf(cause)
		conclude(&u.MeasuredWork, vocab.TerminalResultBlocked, b.reason, b.detail)
		end(&u.UnitAttempt, t.now())
		t.progress(u.UnitID, explain(&u.MeasuredWork))
		return nil
	})
}

// execute runs a unit's executor. After an error, it has not run.
func (t *turn) execute(prompt func() string) (*ending, error) {
	status, err := t.status(&t.w.Reader, true)
	if err != nil {
		return nil, err
	}
	inputs, lacking := t.inputs(status, t.index)
	if lacking != "" {
		return nil, &blockage{vocab.UnitReasonDependencyNotVerified, "It needs " + lacking + "."}
	}
	executor, blocked := findExecutor(t.terms.Owner)
	if blocked != nil {
		return nil, blocked
	}
	if t.unit.Worktree == "" || !slices.Equal(t.unit.BuiltOn, inputs) {
		if err := t.newAttempt(inputs); err != nil {
			return nil, err
		}
	}
	worktree, err := t.openWorktree()
	if err != nil {
		return nil, err
	}
	if t.ofGoal() || len(t.terms.IntegrationChecks) > 0 {
		t.prepareCheckout(t.checkoutName(), t.unit.BaseCommit)
	}
	box, err := t.newSandbox(t.terms.UnitID, worktree.Path, executor)
	if err != nil {
		return nil, err
	}
	defer box.close()
	if err := t.passGate(worktree.Path); err != nil {
		return nil, err
	}
	ended, err := t.runExecutor(box, worktree, prompt())
	if err != nil {
		return nil, errors.Join(err, recordNotStarted(t.writer(), t.terms, err))
	}
	return ended, nil
}

// passGate records the dispatch in the unit's run, and reserves its worktree, if the gate allows the work.
func (t *turn) passGate(worktree string) error {
	_, err := handoff.Dispatch(t.writer(), t.workOf(t.terms, worktree))
	return err
}

func (d *dispatch) workOf(terms *record.FanoutUnit, worktree string) handoff.Work {
	return handoff.Work{
		RunID:     terms.RunRef,
		Trigger:   d.FanoutID,
		Executor:  terms.Owner,
		Skill:     "ultrawork",
		Request:   d.request,
		Workspace: worktree,
		Reserve:   true,
		Files:     terms.Boundary.FileScope,
		Checks:    terms.IntegrationChecks,
		Lane:      vocab.LaneFanout,
		Source:    d.Source,
		Basis:     vocab.BasisMeasured,
	}
}

func (t *turn) runExecutor(box *unitSandbox, worktree git.Worktree, prompt string) (*ending, error) {
	// The launcher is held until its process is on record, so a crash leaves none that is not.
	input, release := io.Pipe()
	defer func() { _ = input.Close() }()
	released := false
	started := func(id proc.Identity) error {
		if err := t.noteStart(id, box.receipt, worktree); err != nil {
			return err
		}
		released = true
		go func() {
			_, err := io.WriteString(release, "\n"+prompt)
			_ = release.CloseWithError(err)
		}()
		return nil
	}
	events := &agentlog.Reader{OnStage: t.stageReporter()}
	ran := proc.Run(t.w.Context, proc.Command{
		Argv:      box.executorCommand(t.terms),
		Dir:       box.dir,
		Env:       box.env,
		Stdin:     input,
		Stdout:    events,
		Timeout:   t.timeout,
		Grace:     policy.FanoutStopGrace,
		MaxOutput: policy.FanoutOutputBytes,
		KeepTail:  true,
		Started:   started,
		// A goal's next round goes on from the files, so nothing is gained by working unwatched.
		Detached: !t.ofGoal(),
	})
	if !released {
		return nil, fmt.Errorf("%s did not start: %w", box.executor.Program, ran.Err)
	}
	return &ending{ran, events.Finish()}, nil
}

// stageReporter shows each stage of a round once. An executor goes back and forth between editing and testing.
func (t *turn) stageReporter() func(vocab.ProgressStage) {
	shown := map[vocab.ProgressStage]bool{
		vocab.ProgressStageExecutorDispatched: t.ofGoal(), // The round has been announced.
		vocab.ProgressStageExecutorCompleted:  true,       // Its checks are next.
	}
	return func(stage vocab.ProgressStage) {
		if !shown[stage] {
			t.progress(t.terms.UnitID, stage.Meaning())
		}
		shown[stage] = true
	}
}

func (t *turn) noteStart(id proc.Identity, receipt *record.Confinement, worktree git.Worktree) error {
	return t.update(func(u *record.UnitState) error {
		if u.Phase != vocab.UnitPhaseWaiting {
			return errWithdrawn
		}
		u.Phase = vocab.UnitPhaseRunning
		u.Process = &record.StartedProcess{PID: id.PID, Start: id.Start}
		u.Confinement = receipt
		u.StartedAt = codec.At(t.now())
		u.Deadline = codec.At(t.now().Add(t.timeout))
		u.Worktrees[len(u.Worktrees)-1].GitDir = worktree.GitDir
		return nil
	})
}
