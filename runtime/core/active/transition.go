package active

import (
	"cmp"
	"fmt"
	"slices"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/store"
)

// Find returns an owner's state of one workflow, or nil.
func Find(owner *record.OwnerState, workflow string) *record.WorkflowState {
	for i := range owner.Workflows {
		if owner.Workflows[i].Workflow == workflow {
			return &owner.Workflows[i]
		}
	}
	return nil
}

func current(owner *record.OwnerState) *record.WorkflowState {
	for i := range owner.Workflows {
		if owner.Workflows[i].Active {
			return &owner.Workflows[i]
		}
	}
	return nil
}

// touch notes a change to s, which the store is about to count as the owner's next revision.
func touch(owner *record.OwnerState, s *record.WorkflowState, note string, now codec.Time) {
	s.Note = cmp.Or(note, s.Note)
	s.UpdatedAt = now
	s.RecordRevision = owner.RecordRevision + 1
}

func mayHandOff(from, to string) bool {
	return slices.ContainsFunc(policy.WorkflowHandoffs, func(h record.WorkflowHandoff) bool {
		return h.From == from && slices.Contains(h.To, to)
	})
}

// Start makes workflow the active one. Starting the one that is active only refreshes it.
func Start(owner *record.OwnerState, workflow, sessionRef, note string, now codec.Time) error {
	if earlier := current(owner); earlier != nil && earlier.Workflow != workflow {
		if !mayHandOff(earlier.Workflow, workflow) {
			return fmt.Errorf("%s is active and does not hand off to %s; end it first with `%s`",
				earlier.Workflow, workflow, finishCommand(earlier.Workflow, sessionRef))
		}
		earlier.Active = false
		earlier.LifecycleOutcome = vocab.WorkflowOutcomeFinished
		earlier.HandedOffTo = workflow
		touch(owner, earlier, "", now)
	}
	if Find(owner, workflow) == nil {
		owner.Workflows = append(owner.Workflows, record.WorkflowState{Workflow: workflow})
	}
	s := Find(owner, workflow)
	if !s.Active {
		*s = record.WorkflowState{Workflow: workflow, SessionRef: sessionRef, Active: true, StartedAt: now}
	}
	touch(owner, s, note, now)
	return nil
}

// Finish ends a workflow. An ending can be repeated, and work that only paused can still be ended.
func Finish(owner *record.OwnerState, workflow string, how vocab.WorkflowOutcome, note string, now codec.Time) error {
	s := Find(owner, workflow)
	if s == nil || !s.Active && s.LifecycleOutcome != how && !isPause(s.LifecycleOutcome) {
		return fmt.Errorf(
			"%s is not active for this owner; `omh state status` shows what is, and under which --session-ref",
			workflow)
	}
	s.Active, s.LifecycleOutcome = false, how
	touch(owner, s, note, now)
	return nil
}

// Clear forgets a workflow. It returns store.Unchanged if there is nothing to forget.
func Clear(owner *record.OwnerState, workflow string) error {
	if Find(owner, workflow) == nil {
		return store.Unchanged
	}
	owner.Workflows = slices.DeleteFunc(owner.Workflows, func(s record.WorkflowState) bool {
		return s.Workflow == workflow
	})
	return nil
}

func isPause(outcome vocab.WorkflowOutcome) bool {
	return outcome == vocab.WorkflowOutcomeBlocked ||
		outcome == vocab.WorkflowOutcomeUserInterlude ||
		outcome == vocab.WorkflowOutcomeQuestionPending
}

func finishCommand(workflow, sessionRef string) string {
	command := "omh state finish --workflow " + workflow
	if sessionRef != "" {
		command += " --session-ref " + sessionRef
	}
	return command
}
