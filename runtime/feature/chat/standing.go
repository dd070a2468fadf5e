// Package chat owns conversations: the answer to a message, the session behind its buttons, and
// a person's answer to an approval. A session stores decisions. What became of the work is read
// from its journal, so a card is right whoever recorded the evidence.
package chat

import (
	"fmt"
	"slices"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/approvals"
	"omh/runtime/core/gate"
	"omh/runtime/core/handoff"
	"omh/runtime/core/runs"
	"omh/runtime/core/runs/claims"
	"omh/runtime/core/settings"
	"omh/runtime/kit/env"
	"omh/runtime/kit/table"
)

// Area handles the chat commands, omh_interact, and the answers typed after /omh.
type Area struct{}

// A standing is a session with all that its card and its buttons depend on.
type standing struct {
	*record.WrapperSession
	phase vocab.SessionStatus
	// answer is why no approval covers work that is withheld.
	answer vocab.ApprovalRefusal

	// The rest is set once there is a handoff.
	handoff  *record.PreparedCoding
	evidence claims.Evidence
	work     *record.DelegatedStatus
	// outdated says that the rules or an approval have changed, so the handoff cannot be sent.
	outdated bool
}

func buttonOf(action vocab.ChatAction) *record.ChatButton {
	return table.Find(policy.ChatButtons, func(b record.ChatButton) bool { return b.Action == action })
}

func cardOf(phase vocab.SessionStatus) *record.ChatCard {
	return table.Find(policy.ChatCards, func(c record.ChatCard) bool { return c.State == phase })
}

func isPrepared(status vocab.SessionStatus) bool {
	return status == vocab.SessionStatusHandoffPrepared || status == vocab.SessionStatusPromptHandoffPrepared || status == vocab.SessionStatusRuntimeHandoffPrepared
}

func stand(r *env.Reader, s *record.WrapperSession) (st *standing, err error) {
	st = &standing{WrapperSession: s, phase: s.Status}
	switch card := cardOf(s.Status); {
	case card == nil || len(card.Awaits) > 0:
		return nil, fmt.Errorf("chat session %s has the status %s, which omh never stores; start a new one", s.SessionID, s.Status)
	case s.Status == vocab.SessionStatusApprovalRequired:
		st.answer, err = approvals.AnswerTo(r, s.ApprovalCode)
		return st, err
	case !isPrepared(s.Status):
		return st, nil
	}
	if st.handoff, err = handoff.Load(r, s.CurrentRunID); err != nil {
		return nil, err
	}
	if st.evidence, err = runs.Load(r, s.CurrentRunID); err != nil {
		return nil, err
	}
	chosen, err := settings.Load(r.Home)
	if err != nil {
		return nil, err
	}
	receipts, err := approvals.Of(r.Home, s.SessionID)
	if err != nil {
		return nil, err
	}
	st.outdated = gate.Recheck(st.handoff, gate.LoadOrg(r.Home, chosen), receipts, r.Now) != nil
	st.followJournal()
	return st, nil
}

// folder returns where the work is done, which `omh worktree bind` may have changed.
func (st *standing) folder() string {
	if st.handoff != nil && st.handoff.Delegation.Workspace != st.Task.Workspace {
		return st.handoff.Delegation.Workspace
	}
	return st.Folder
}

// followJournal takes the phase from the evidence.
func (st *standing) followJournal() {
	st.work = claims.Status(st.evidence)
	card := table.Find(policy.ChatCards, func(c record.ChatCard) bool { return slices.Contains(c.Awaits, st.work.NextAction) })
	switch {
	case card != nil:
		st.phase = card.State
	case st.outdated:
		st.phase = vocab.SessionStatusExecutorSelected
	}
}

// buttons returns the transitions out of the phase that a person can take now.
func (st *standing) buttons() (offered []*record.ChatButton) {
	for _, event := range policy.ChatSession.Events(st.phase) {
		if b := buttonOf(vocab.ChatAction(event)); b != nil && st.offers(b) {
			offered = append(offered, b)
		}
	}
	return offered
}

// offers reports whether a transition would be carried out. It is the one test behind both showing a button and taking its press.
func (st *standing) offers(b *record.ChatButton) bool {
	switch {
	case b.OwnerMode != "" && b.OwnerMode != st.WorkOwnerMode:
		return false
	case b.Sends && st.phase != vocab.SessionStatusRunning:
		dispatch := runs.Dispatching(st.evidence, record.Observation{Status: vocab.ObservationStatusObserved})
		return !st.outdated && len(dispatch) > 0 && claims.Admit(st.evidence, dispatch[0]) == nil
	case b.Shows && b.OwnerMode != "":
		return !st.outdated
	case b.Step != "":
		return claims.Admit(st.evidence, st.observations(b, record.Observation{})[0]) == nil
	case b.Action == vocab.ChatActionPrepareHandoff:
		return st.Task != nil && (st.handoff == nil || st.outdated)
	case b.Input == vocab.ActionInputChoice:
		return len(st.choices(b)) > 0
	case b.Action == vocab.ChatActionAnswerClarify:
		return st.ApprovalCode == ""
	}
	return true
}

// choices returns the values that a button takes.
func (st *standing) choices(b *record.ChatButton) (values []string) {
	if b.Action == vocab.ChatActionChooseSkill {
		for _, candidate := range st.Candidates {
			values = append(values, candidate.Skill)
		}
	} else if b.Action == vocab.ChatActionChooseExecutor && st.Task != nil {
		for _, row := range policy.Executors {
			if row.Profile != st.SelectedExecutorProfile || st.handoff == nil {
				values = append(values, string(row.Profile))
			}
		}
	}
	return values
}

// observations returns what a button reports, each with the details of o. Reporting a merge also says that it was ready.
func (st *standing) observations(b *record.ChatButton, o record.Observation) (all []*record.Observation) {
	o.Status, o.Basis = b.Verdict, vocab.BasisReported
	if b.Step == vocab.RunStepMerge && !claims.Passed(st.evidence, vocab.RunStepMergeReadiness) {
		ready := o
		ready.Event, ready.MergeCommit = policy.RunStepsRow(vocab.RunStepMergeReadiness).Event, ""
		all = append(all, &ready)
	}
	o.Event = policy.RunStepsRow(b.Step).Event
	return append(all, &o)
}
