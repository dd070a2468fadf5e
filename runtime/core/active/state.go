// Package active tracks which workflow each chat is in. State steers a conversation; it is not evidence.
package active

import (
	"errors"
	"fmt"
	"slices"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/runtime/core/skills"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// Area handles the state commands.
type Area struct{}

// ownerKey names an owner's file. A session reference can hold characters that a file name cannot.
func ownerKey(sessionRef string) string {
	if sessionRef == "" {
		return "terminal"
	}
	return "chat-" + codec.Digest(sessionRef)[:24]
}

// Active returns the workflow that a chat is in, or nil.
func Active(home store.Reader, sessionRef string) (*record.WorkflowState, error) {
	owner, err := registry.WorkflowStates.GetOrDefault(home, ownerKey(record.Ref.Clean(sessionRef)))
	if err != nil {
		return nil, err
	}
	return active(owner), nil
}

// StateStart implements op.StateHandler.
func (Area) StateStart(w *env.Writer, args *op.StateStartArgs) (*record.StateChange, error) {
	return change(w, args.WorkflowTarget, func(owner *record.OwnerState, workflow string) error {
		return start(owner, workflow, args.SessionRef, args.Note, w.Stamp())
	})
}

// StateFinish implements op.StateHandler.
func (Area) StateFinish(w *env.Writer, args *op.StateFinishArgs) (*record.StateChange, error) {
	return change(w, args.WorkflowTarget, func(owner *record.OwnerState, workflow string) error {
		return finish(owner, workflow, args.Outcome, args.Note, w.Stamp())
	})
}

// StateClear implements op.StateHandler.
func (Area) StateClear(w *env.Writer, args *op.StateClearArgs) (*record.StateChange, error) {
	return change(w, args.WorkflowTarget, func(owner *record.OwnerState, workflow string) error {
		if find(owner, workflow) == nil {
			return store.Unchanged
		}
		owner.Workflows = slices.DeleteFunc(owner.Workflows, func(s record.WorkflowState) bool { return s.Workflow == workflow })
		return nil
	})
}

func change(w *env.Writer, target record.WorkflowTarget, decide func(owner *record.OwnerState, workflow string) error) (*record.StateChange, error) {
	skill, err := skills.Find(target.Workflow)
	if err != nil {
		return nil, err
	}
	owner, replayed, err := registry.WorkflowStates.Upsert(w.Store, ownerKey(target.SessionRef), w.Guard,
		func(owner *record.OwnerState, _ bool) error { return decide(owner, skill.Name) })
	if fault, ok := errors.AsType[*store.Fault](err); ok && !errors.Is(err, codec.ErrNewer) {
		return nil, fmt.Errorf("%w; mend or delete that file", fault)
	} else if err != nil {
		return nil, err
	}
	return &record.StateChange{Workflow: skill.Name, State: find(owner, skill.Name), RecordRevision: owner.RecordRevision, Replayed: replayed}, nil
}

// StateStatus implements op.StateHandler.
func (Area) StateStatus(r *env.Reader, args *op.StateStatusArgs) (*record.StateStatus, error) {
	var workflow string
	if args.Workflow != "" {
		skill, err := skills.Find(args.Workflow)
		if err != nil {
			return nil, err
		}
		workflow = skill.Name
	}
	keys := []string{ownerKey(args.SessionRef)}
	if args.SessionRef == "" {
		var err error
		if keys, err = registry.WorkflowStates.Keys(r.Home); err != nil {
			return nil, err
		}
	}
	owners, faults := registry.WorkflowStates.GetEach(r.Home, keys)
	status := &record.StateStatus{
		OK: len(faults) == 0, Errors: store.Messages(faults),
		StateDir: registry.WorkflowStates.Dir(r.Home),
	}
	for _, owner := range owners {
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
