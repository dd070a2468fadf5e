// Package active tracks which skill each chat is in. That steers a conversation, and is not evidence.
//
// The state has an owner: a chat, or the terminal. The commands call a skill that is in use a workflow.
package active

import (
	"errors"
	"sync"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/skills"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// OwnerKey names the file of a chat's state. A session reference can hold characters that a file name cannot.
func OwnerKey(sessionRef string) string {
	if sessionRef == "" {
		return "terminal"
	}
	return "chat-" + codec.Digest(record.Ref.Clean(sessionRef))[:24]
}

// Active returns the workflow that a chat is in, under its skill's present name, or nil.
func Active(r *env.Reader, sessionRef string) (*record.WorkflowState, error) {
	state, err := stored(r.Home, sessionRef)
	if state != nil {
		state.Workflow = PresentNames(r)(state.Workflow)
	}
	return state, err
}

func stored(home store.Reader, sessionRef string) (*record.WorkflowState, error) {
	owner, err := registry.WorkflowStates.GetOrDefault(home, OwnerKey(sessionRef))
	if err != nil {
		return nil, err
	}
	return current(owner), nil
}

// PresentNames returns a function that gives the name which a skill has now, for one that was stored before the skill
// was renamed. It opens the skills of other authors only for a name that is not omh's, and only once.
func PresentNames(r *env.Reader) func(workflow string) string {
	library := sync.OnceValue(func() *skills.Library { return skills.OpenLibrary(r, "", nil) })
	return func(workflow string) string {
		skill := skills.Lookup(workflow)
		if skill == nil {
			skill = library().Lookup(workflow)
		}
		if skill == nil {
			return workflow
		}
		return skill.Name
	}
}

// Cancel ends the workflow that a chat is in, if there is one.
func Cancel(w *env.Writer, sessionRef string) error {
	key := OwnerKey(sessionRef)
	_, _, err := registry.WorkflowStates.Update(w.Store, key, store.Guard{}, func(owner *record.OwnerState) error {
		state := current(owner)
		if state == nil {
			return store.Unchanged
		}
		return Finish(owner, state.Workflow, vocab.WorkflowOutcomeCancelled, "", w.Stamp())
	})
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return err
}

// Move carries the active workflow over to a chat's new session id. It leaves a session alone that is in a
// workflow already.
func Move(w *env.Writer, from, to string) error {
	state, err := stored(w.Home, from)
	if err != nil || state == nil || from == to {
		return err
	}
	start := func(owner *record.OwnerState, _ bool) error {
		if current(owner) != nil {
			return store.Unchanged
		}
		return Start(owner, state.Workflow, record.Ref.Clean(to), state.Note, w.Stamp())
	}
	if _, _, err := registry.WorkflowStates.Upsert(w.Store, OwnerKey(to), store.Guard{}, start); err != nil {
		return err
	}
	forget := func(owner *record.OwnerState) error { return Clear(owner, state.Workflow) }
	_, _, err = registry.WorkflowStates.Update(w.Store, OwnerKey(from), store.Guard{}, forget)
	return err
}
