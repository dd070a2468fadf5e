package fanout

import (
	"errors"
	"fmt"
	"time"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/proc"
)

var errInterrupted = errors.New("the command was interrupted, and nothing was landed")

// moveBranch is the one step of a landing that changes the user's checkout. Its commit is on record first,
// so that a later command can tell how far it came.
func (l *landing) moveBranch(last string) error {
	if l.interrupted() {
		return errInterrupted
	}
	ctx := l.uninterrupted()
	if now, err := l.repo.Head(ctx); err != nil || now != l.head {
		return l.errMoved()
	}
	// The user may have edited while the checks and the hooks ran.
	changes, err := l.repo.ChangedFiles(ctx, l.head.Commit, last)
	if err != nil {
		return err
	}
	if err := l.refuseOverwriting(pathsOf(changes)); err != nil {
		return err
	}
	if err := l.noteLanding(last, nil); err != nil {
		return err
	}
	err = l.repo.FastForward(ctx, last, func(id proc.Identity) error {
		// Git is at work already, and stopping it would do more harm than not knowing it.
		_ = l.noteLanding(last, &record.StartedProcess{PID: id.PID, Start: id.Start})
		return nil
	})
	if err == nil || l.hasLanded(l.state) {
		return nil
	}
	cause := fmt.Errorf("git did not move %s, and nothing was landed: %s", l.head.Branch, codec.OneLine(err.Error()))
	return errors.Join(cause, l.takeBack())
}

func (l *landing) errMoved() error {
	return fmt.Errorf("%s has moved meanwhile, and nothing was landed; land again", l.head.Branch)
}

func (l *landing) noteLanding(commit string, mover *record.StartedProcess) error {
	l.state.Landing = commit
	return l.change(l.w, func(s *record.FanoutState) error {
		s.Landing, s.LandingProcess = commit, mover
		return nil
	})
}

// takeBack leaves the user's files and index as they were before git began to move the branch.
func (l *landing) takeBack() error {
	if err := l.repo.UndoFastForward(l.uninterrupted(), l.state.Landing); err != nil {
		return fmt.Errorf("some of the work is still in your files, and landing again takes care of that: %w", err)
	}
	return l.noteLanding("", nil)
}

// resume reads the state, and settles a landing that was cut short. It reports whether that had moved the branch.
func (l *landing) resume() (landed bool, err error) {
	const pause = 20 * time.Millisecond
	// A run that held the fanout before this command may have added a unit.
	if l.FanoutContract, err = registry.FanoutContracts.Get(l.w.Home, l.FanoutID); err != nil {
		return false, err
	}
	if l.state, err = l.read(&l.w.Reader); err != nil {
		return false, err
	}
	l.base = l.state.BaseCommit
	if l.state.Landing == "" {
		return false, nil
	}
	mover := identityOf(l.state.LandingProcess)
	for deadline := time.Now().Add(policy.FanoutSettleWait); ; time.Sleep(pause) {
		isMoving := l.state.LandingProcess != nil && mover.State() == proc.Running
		switch {
		case l.hasLanded(l.state):
			l.head.Branch = l.state.TargetBranch
			return true, nil
		case !isMoving:
			return false, l.takeBack()
		case time.Now().After(deadline):
			return false, fmt.Errorf("git (process %d) is still moving %s for an earlier landing; "+
				"land again when it has ended", mover.PID, l.state.TargetBranch)
		}
	}
}
