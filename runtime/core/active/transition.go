package active

import (
	"cmp"
	"fmt"
	"slices"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/table"
)

func find(owner *record.OwnerState, workflow string) *record.WorkflowState {
	return table.Find(owner.Workflows, func(s record.WorkflowState) bool { return s.Workflow == workflow })
}

func active(owner *record.OwnerState) *record.WorkflowState {
	return table.Find(owner.Workflows, func(s record.WorkflowState) bool { return s.Active })
}

// touch notes a change to s, which the store is about to count as the owner's next revision.
func touch(owner *record.OwnerState, s *record.WorkflowState, note string, now codec.Time) {
	s.Note, s.UpdatedAt, s.RecordRevision = cmp.Or(note, s.Note), now, owner.RecordRevision+1
}

func mayHandOff(from, to string) bool {
	return slices.ContainsFunc(policy.WorkflowHandoffs, func(h record.WorkflowHandoff) bool {
		return h.From == from && slices.Contains(h.To, to)
	})
}

// start makes workflow the active one. Starting the one that is active only refreshes it.
func start(owner *record.OwnerState, workflow, sessionRef, note string, now codec.Time) error {
	if current := active(owner); current != nil && current.Workflow != workflow {
		if !mayHandOff(current.Workflow, workflow) {
			return fmt.Errorf("%s is active and does not hand off to %s; end it first with `omh state finish --workflow %[1]s%[3]s`",
				current.Workflow, workflow, ownerFlag(sessionRef))
		}
		current.Active, current.LifecycleOutcome, current.HandedOffTo = false, vocab.WorkflowOutcomeFinished, workflow
		touch(owner, current, "", now)
	}
	if find(owner, workflow) == nil {
		owner.Workflows = append(owner.Workflows, record.WorkflowState{Workflow: workflow})
	}
	s := find(owner, workflow)
	if !s.Active {
		*s = record.WorkflowState{Workflow: workflow, SessionRef: sessionRef, Active: true, StartedAt: now}
	}
	touch(owner, s, note, now)
	return nil
}

func finish(owner *record.OwnerState, workflow string, outcome vocab.WorkflowOutcome, note string, now codec.Time) error {
	s := find(owner, workflow)
	// An ending can be repeated, and work that only paused can still be ended.
	open := []vocab.WorkflowOutcome{outcome, vocab.WorkflowOutcomeBlocked, vocab.WorkflowOutcomeUserInterlude, vocab.WorkflowOutcomeQuestionPending}
	if s == nil || !s.Active && !slices.Contains(open, s.LifecycleOutcome) {
		return fmt.Errorf("%s is not active for this owner; `omh state status` shows what is, and under which --session-ref", workflow)
	}
	s.Active, s.LifecycleOutcome = false, outcome
	touch(owner, s, note, now)
	return nil
}

func ownerFlag(sessionRef string) string {
	if sessionRef == "" {
		return ""
	}
	return " --session-ref " + sessionRef
}
