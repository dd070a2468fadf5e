package chat

import (
	"cmp"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/runs/claims"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// run is update for a command that answers with the session.
func (t *turn) run(id string, steps func() error) (*record.SessionResult, error) {
	if err := t.update(id, steps); err != nil {
		return nil, err
	}
	return t.result()
}

// ChatSessionStart implements op.ChatHandler.
func (Area) ChatSessionStart(w *env.Writer, args *op.ChatSessionStartArgs) (*record.SessionResult, error) {
	t, err := draft(w, args.Opening, vocab.InteractionModeAuto)
	if err != nil {
		return nil, err
	}
	if err := t.noteAgents(args.Opening); err != nil {
		return nil, err
	}
	resumed, err := t.open()
	if err != nil {
		return nil, err
	}
	result, err := t.result()
	result.Resumed, result.Interaction = resumed, t.interaction()
	result.Interaction.Delegation = nil // the status has the handoff
	return result, err
}

// ChatSessionAct implements op.ChatHandler.
func (Area) ChatSessionAct(w *env.Writer, args *op.ChatSessionActArgs) (*record.SessionResult, error) {
	value := args.Value
	if args.Stdin {
		var err error
		if value, err = w.ReadText("-"); err != nil {
			return nil, err
		}
		w.Guard.Digest = codec.Digest(w.Guard.Digest + value) // a retry must bring the same text
	}
	t := &turn{w: w, by: args.UserRef}
	return t.run(args.SessionID, func() error {
		if err := t.press(args.ActionID, strings.TrimSpace(value)); err != nil || len(t.changes) == 0 {
			return err
		}
		return t.prepareIfDecided()
	})
}

// decide presses a button, unless its decision has been made already.
func decide(
	w *env.Writer, id string, action vocab.ChatAction, decision vocab.SessionDecision,
) (*record.SessionResult, error) {
	t := &turn{w: w}
	return t.run(id, func() error {
		if t.Decision == decision && t.phase != vocab.SessionStatusPlanPresented {
			return nil
		}
		return t.press(action, "")
	})
}

// ChatSessionAcceptPlan implements op.ChatHandler.
func (Area) ChatSessionAcceptPlan(w *env.Writer, args *op.ChatSessionAcceptPlanArgs) (*record.SessionResult, error) {
	return decide(w, args.SessionID, vocab.ChatActionAcceptPlan, vocab.SessionDecisionPlanAccepted)
}

// ChatSessionRevisePlan implements op.ChatHandler.
func (Area) ChatSessionRevisePlan(w *env.Writer, args *op.ChatSessionRevisePlanArgs) (*record.SessionResult, error) {
	return decide(w, args.SessionID, vocab.ChatActionRevisePlan, vocab.SessionDecisionPlanRevisionRequested)
}

// ChatSessionCancel implements op.ChatHandler.
func (Area) ChatSessionCancel(w *env.Writer, args *op.ChatSessionCancelArgs) (*record.SessionResult, error) {
	return decide(w, args.SessionID, vocab.ChatActionCancel, vocab.SessionDecisionPlanCancelled)
}

// ChatSessionStatus implements op.ChatHandler.
func (Area) ChatSessionStatus(r *env.Reader, args *op.ChatSessionStatusArgs) (*record.SessionReport, error) {
	c, err := load(r, args.SessionID)
	if err != nil {
		return nil, err
	}
	return new((&turn{conversation: c}).status(r.JSON)), nil
}

// ChatSessionShow implements op.ChatHandler.
func (Area) ChatSessionShow(r *env.Reader, args *op.ChatSessionShowArgs) (*record.SessionShown, error) {
	c, err := load(r, args.SessionID)
	if err != nil {
		return nil, err
	}
	changes, faults := registry.SessionChanges.Tail(r.Home, args.SessionID, policy.SessionHistory)
	result := &record.SessionShown{Session: c.shown(), ExecutorSession: *c.executorSession()}
	for _, change := range changes {
		result.Events = append(result.Events, *change)
	}
	for _, o := range c.evidence.Events[max(0, len(c.evidence.Events)-policy.SessionHistory):] {
		if report := claims.Report(o); report != nil {
			result.RuntimeObservations = append(result.RuntimeObservations, *report)
		}
	}
	return result, store.Unreadable(faults)
}

// ChatSessionList implements op.ChatHandler.
func (Area) ChatSessionList(r *env.Reader, args *op.ChatSessionListArgs) (*record.SessionList, error) {
	all, faults := registry.WrapperSessions.List(r.Home)
	slices.SortStableFunc(all, func(a, b *record.WrapperSession) int { return cmp.Compare(b.UpdatedAt, a.UpdatedAt) })
	list := &record.SessionList{Total: len(all), Errors: store.Messages(faults)}
	for _, s := range all[:min(len(all), args.Limit)] {
		list.WrapperSessions = append(list.WrapperSessions, record.SessionRow{
			SessionID: s.SessionID, ThreadKey: s.ThreadKey, Source: s.Source, Status: s.Status, Decision: s.Decision,
			RecordRevision: s.RecordRevision, UpdatedAt: s.UpdatedAt,
			SelectedExecutorProfile: s.SelectedExecutorProfile, CurrentRunID: s.CurrentRunID,
		})
	}
	return list, nil
}
