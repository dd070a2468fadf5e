package loop

import (
	"errors"
	"fmt"
	"slices"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/gate"
)

var errNoExecutor = errors.New("choose is not an executor; name one, such as codex")

func authorityOf(profile vocab.PermissionProfile) record.LoopAuthority {
	return record.LoopAuthority{PermissionProfile: profile, AllowedActions: gate.ProfileActions(profile)}
}

// permit applies a caller's changes. Authority that differs from its profile is no longer called by that name.
func permit(a *record.LoopAuthority, p record.LoopPermissions) error {
	var allowed, blocked []vocab.AuthorityAction
	for _, action := range vocab.AuthorityActionValues {
		had, allow, forbid := slices.Contains(a.AllowedActions, action), slices.Contains(p.AllowAction, action), slices.Contains(p.ForbidAction, action)
		if allow && forbid {
			return fmt.Errorf("%s is both allowed and forbidden; give it once", action)
		}
		if had && forbid || !had && allow {
			a.PermissionProfile = vocab.PermissionProfileCustom
		}
		if allow || had && !forbid {
			allowed = append(allowed, action)
		} else {
			blocked = append(blocked, action)
		}
	}
	a.AllowedActions, a.BlockedActions = allowed, blocked
	for _, executor := range p.AllowedExecutor {
		if executor == vocab.ExecutorChoose {
			return errNoExecutor
		}
		if !slices.Contains(a.AllowedExecutors, executor) {
			a.AllowedExecutors = append(a.AllowedExecutors, executor)
		}
	}
	return nil
}

func allows(l *record.Loop, action vocab.AuthorityAction) bool {
	return slices.Contains(l.AuthorityEnvelope.AllowedActions, action)
}

func requireAction(l *record.Loop, action vocab.AuthorityAction) error {
	if allows(l, action) {
		return nil
	}
	return fmt.Errorf("loop %s is not allowed %s; if the user agrees, run `omh loop permit --loop %[1]s --allow-action %[2]s`", l.LoopID, action)
}

// requireLive refuses to give out a step that the loop may no longer take.
func requireLive(l *record.Loop, item *record.QueueItem) error {
	if l.Phase == vocab.LoopPhaseComplete {
		return fmt.Errorf("goal %s has ended, and loop %s with it; start another loop", l.LinkedGoalID, l.LoopID)
	}
	if l.WaitReason != vocab.LoopWaitNone && l.WaitReason != vocab.LoopWaitPermissionRequired {
		return fmt.Errorf("loop %s is waiting (%s); end the wait with `omh loop feedback --loop %[1]s --internal-gap <text>`", l.LoopID, l.WaitReason)
	}
	return requireAction(l, item.PlannedAction)
}

// requireDispatch refuses a dispatch beyond the loop's authority. Hermes taking a step itself sends nothing away.
func requireDispatch(l *record.Loop, item *record.QueueItem, executor vocab.Executor) error {
	if executor == vocab.ExecutorChoose {
		return errNoExecutor
	}
	if err := requireLive(l, item); err != nil {
		return err
	}
	if named := l.AuthorityEnvelope.AllowedExecutors; len(named) > 0 && !slices.Contains(named, executor) {
		return fmt.Errorf("loop %s may not dispatch to %s; if the user agrees, run `omh loop permit --loop %[1]s --allowed-executor %[2]s`", l.LoopID, executor)
	}
	if executor == vocab.ExecutorHermes {
		return nil
	}
	return requireAction(l, vocab.AuthorityActionExecutorDispatch)
}
