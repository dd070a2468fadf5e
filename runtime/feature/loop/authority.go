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

// allowedActions reads a named profile from the one table of profiles, and never from what was stored.
func allowedActions(a *record.LoopAuthority) []vocab.AuthorityAction {
	if a.PermissionProfile == vocab.PermissionProfileCustom {
		return a.AllowedActions
	}
	return gate.ProfileActions(a.PermissionProfile)
}

// setActions sorts every action into allowed or blocked. No loop may merge.
func setActions(a *record.LoopAuthority, allowed []vocab.AuthorityAction) {
	a.AllowedActions, a.BlockedActions = nil, nil
	for _, action := range vocab.AuthorityActionValues {
		if slices.Contains(allowed, action) && action != vocab.AuthorityActionMerge {
			a.AllowedActions = append(a.AllowedActions, action)
		} else {
			a.BlockedActions = append(a.BlockedActions, action)
		}
	}
}

// permit applies a caller's changes. Permissions that differ from their profile are then called custom.
func permit(a *record.LoopAuthority, p record.LoopPermissions) error {
	for _, action := range p.AllowAction {
		if slices.Contains(p.ForbidAction, action) {
			return fmt.Errorf("%s is both allowed and forbidden; give it once", action)
		} else if action == vocab.AuthorityActionMerge {
			return errors.New("no loop may merge; leave the merge to a person")
		}
	}
	setActions(a, allowedActions(a))
	before := a.AllowedActions
	setActions(a, slices.DeleteFunc(slices.Concat(before, p.AllowAction), func(action vocab.AuthorityAction) bool {
		return slices.Contains(p.ForbidAction, action)
	}))
	if !slices.Equal(before, a.AllowedActions) {
		a.PermissionProfile = vocab.PermissionProfileCustom
	}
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

func (l *loop) allows(action vocab.AuthorityAction) bool {
	return slices.Contains(l.AuthorityEnvelope.AllowedActions, action)
}

func (l *loop) requireAction(action vocab.AuthorityAction) error {
	if l.allows(action) {
		return nil
	}
	return fmt.Errorf("loop %s is not allowed %s; if the user agrees, run "+
		"`omh loop permit --loop %[1]s --allow-action %[2]s`", l.LoopID, action)
}

// requireLive refuses to give out a step that the loop may not take at present.
func (l *loop) requireLive(item *record.QueueItem) error {
	if l.hasEnded() {
		return fmt.Errorf("goal %s has ended, and loop %s with it; start another loop", l.LinkedGoalID, l.LoopID)
	}
	if l.waitsForFeedback() {
		return fmt.Errorf("loop %s is waiting (%s); end the wait with "+
			"`omh loop feedback --loop %[1]s --internal-gap <text>`", l.LoopID, l.WaitReason)
	}
	return l.requireAction(item.PlannedAction)
}

// requireDispatch refuses a dispatch beyond the loop's permissions. Hermes taking a step itself sends nothing away.
func (l *loop) requireDispatch(item *record.QueueItem, executor vocab.Executor) error {
	if executor == vocab.ExecutorChoose {
		return errNoExecutor
	}
	if err := l.requireLive(item); err != nil {
		return err
	}
	if named := l.AuthorityEnvelope.AllowedExecutors; len(named) > 0 && !slices.Contains(named, executor) {
		return fmt.Errorf("loop %s may not dispatch to %s; if the user agrees, run "+
			"`omh loop permit --loop %[1]s --allowed-executor %[2]s`", l.LoopID, executor)
	}
	if executor == vocab.ExecutorHermes {
		return nil
	}
	return l.requireAction(vocab.AuthorityActionExecutorDispatch)
}
