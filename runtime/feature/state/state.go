// Package state handles the state commands, which say which skill a chat is in. The rules are in core/active.
package state

import (
	"errors"
	"fmt"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/runtime/core/active"
	"omh/runtime/core/skills"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// Area handles the state commands.
type Area struct{}

// StateStart implements op.StateHandler.
func (Area) StateStart(w *env.Writer, args *op.StateStartArgs) (*record.StateChange, error) {
	return change(w, args.WorkflowTarget, func(owner *record.OwnerState, workflow string) error {
		return active.Start(owner, workflow, args.SessionRef, args.Note, w.Stamp())
	})
}

// StateFinish implements op.StateHandler.
func (Area) StateFinish(w *env.Writer, args *op.StateFinishArgs) (*record.StateChange, error) {
	return change(w, args.WorkflowTarget, func(owner *record.OwnerState, workflow string) error {
		return active.Finish(owner, workflow, args.Outcome, args.Note, w.Stamp())
	})
}

// StateClear implements op.StateHandler.
func (Area) StateClear(w *env.Writer, args *op.StateClearArgs) (*record.StateChange, error) {
	return change(w, args.WorkflowTarget, active.Clear)
}

// A transition changes an owner's state of one workflow.
type transition func(owner *record.OwnerState, workflow string) error

// findWorkflow also finds a skill that was removed from Hermes while an owner was in it, so that it can be ended.
func findWorkflow(r *env.Reader, target record.WorkflowTarget) (*record.Skill, error) {
	skill, err := skills.FindAny(r, target.Workflow)
	if err == nil {
		return skill, nil
	}
	owner, unreadable := registry.WorkflowStates.GetOrDefault(r.Home, active.OwnerKey(target.SessionRef))
	if unreadable == nil && active.Find(owner, target.Workflow) != nil {
		return &record.Skill{Name: target.Workflow}, nil
	}
	return nil, err
}

func change(w *env.Writer, target record.WorkflowTarget, apply transition) (*record.StateChange, error) {
	skill, err := findWorkflow(&w.Reader, target)
	if err != nil {
		return nil, err
	}
	owner, replayed, err := registry.WorkflowStates.Upsert(w.Store, active.OwnerKey(target.SessionRef), w.Guard,
		func(owner *record.OwnerState, _ bool) error {
			usePresentNames(owner, active.PresentNames(&w.Reader))
			return apply(owner, skill.Name)
		})
	if fault, ok := errors.AsType[*store.Fault](err); ok && !errors.Is(err, codec.ErrNewer) {
		return nil, fmt.Errorf("%w; mend or delete that file", fault)
	} else if err != nil {
		return nil, err
	}
	return &record.StateChange{
		Workflow:       skill.Name,
		State:          active.Find(owner, skill.Name),
		RecordRevision: owner.RecordRevision,
		Replayed:       replayed,
	}, nil
}

// usePresentNames lets a workflow be found whose skill was renamed after it was stored.
func usePresentNames(owner *record.OwnerState, present func(string) string) {
	for i, s := range owner.Workflows {
		owner.Workflows[i].Workflow = present(s.Workflow)
	}
}

// StateStatus implements op.StateHandler.
func (Area) StateStatus(r *env.Reader, args *op.StateStatusArgs) (*record.StateStatus, error) {
	var workflow string
	if args.Workflow != "" {
		skill, err := skills.FindAny(r, args.Workflow)
		if err != nil {
			return nil, err
		}
		workflow = skill.Name
	}
	keys, err := ownerKeys(r.Home, args.SessionRef)
	if err != nil {
		return nil, err
	}
	owners, faults := registry.WorkflowStates.GetEach(r.Home, keys)
	status := &record.StateStatus{
		OK:       len(faults) == 0,
		Errors:   store.Messages(faults),
		StateDir: registry.WorkflowStates.Dir(r.Home),
	}
	present := active.PresentNames(r)
	for _, owner := range owners {
		usePresentNames(owner, present)
		for _, s := range owner.Workflows {
			if workflow != "" && s.Workflow != workflow {
				continue
			}
			status.States = append(status.States, s)
			if s.Active {
				status.Active = append(status.Active, s)
			}
		}
	}
	return status, env.Verdict(status.OK)
}

// ownerKeys returns the key of one chat or, when none is named, of every owner.
func ownerKeys(home store.Reader, sessionRef string) ([]string, error) {
	if sessionRef != "" {
		return []string{active.OwnerKey(sessionRef)}, nil
	}
	return registry.WorkflowStates.Keys(home)
}
