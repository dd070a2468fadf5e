// Package chat owns conversations: the answer to a message, the session behind its buttons, and a
// person's answer to an approval. A session stores only decisions, and points at its run. What became of
// the work is read from that run's journal, so a card is right whoever recorded the evidence.
package chat

import (
	"fmt"
	"slices"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/approvals"
	"omh/runtime/core/gate"
	"omh/runtime/core/handoff"
	"omh/runtime/core/runs"
	"omh/runtime/core/runs/claims"
	"omh/runtime/core/settings"
	"omh/runtime/kit/env"
)

// Area handles the chat commands, omh_interact, and the answers typed after /omh.
type Area struct{}

// A conversation is a session with all that its card and its buttons depend on.
type conversation struct {
	*record.WrapperSession
	// phase is the stored status until the work is sent. From then on it follows the journal.
	phase vocab.SessionStatus
	// notApproved says why no approval covers work that is withheld.
	notApproved vocab.ApprovalRefusal

	// The rest is set once there is a handoff.
	handoff  *record.PreparedCoding
	evidence claims.Evidence
	work     *record.DelegatedStatus
	// outdated says that the rules or an approval have changed, so the handoff cannot be sent.
	outdated bool
}

func isPrepared(status vocab.SessionStatus) bool {
	return status == vocab.SessionStatusHandoffPrepared ||
		status == vocab.SessionStatusPromptHandoffPrepared ||
		status == vocab.SessionStatusRuntimeHandoffPrepared
}

// comesFromJournal reports whether a phase is read from the run's journal, and so is never stored.
func comesFromJournal(phase vocab.SessionStatus) bool {
	row := policy.ChatCardsRow(phase)
	return row != nil && len(row.Awaits) > 0
}

func load(r *env.Reader, id string) (*conversation, error) {
	s, err := registry.WrapperSessions.Get(r.Home, id)
	if err != nil {
		return nil, err
	}
	return conversationOf(r, s)
}

func conversationOf(r *env.Reader, s *record.WrapperSession) (c *conversation, err error) {
	c = &conversation{WrapperSession: s, phase: s.Status}
	switch {
	case policy.ChatCardsRow(s.Status) == nil || comesFromJournal(s.Status):
		err = fmt.Errorf("chat session %s has the status %s, which omh never stores; start a new one",
			s.SessionID, s.Status)
	case s.Status == vocab.SessionStatusApprovalRequired:
		c.notApproved, err = approvals.AnswerTo(r, s.ApprovalCode)
	case isPrepared(s.Status):
		err = c.loadRun(r)
	}
	return c, err
}

func (c *conversation) loadRun(r *env.Reader) (err error) {
	if c.handoff, err = handoff.Load(r, c.CurrentRunID); err != nil {
		return err
	}
	if c.evidence, err = runs.Load(r, c.CurrentRunID); err != nil {
		return err
	}
	chosen, err := settings.Load(r.Home)
	if err != nil {
		return err
	}
	receipts, err := approvals.Of(r.Home, c.SessionID)
	if err != nil {
		return err
	}
	c.outdated = gate.Recheck(c.handoff, gate.LoadOrg(r.Home, chosen), receipts, r.Now) != nil
	c.followJournal()
	return nil
}

// followJournal takes the phase from the evidence.
func (c *conversation) followJournal() {
	c.work = claims.Status(c.evidence)
	if c.outdated {
		c.phase = vocab.SessionStatusExecutorSelected
	}
	// Work that is done is reported_complete, unless omh or the host saw its checks pass. That row comes later.
	for _, row := range policy.ChatCards {
		fitsBasis := row.State != vocab.SessionStatusVerified || claims.IsVerified(c.work)
		if slices.Contains(row.Awaits, c.work.NextAction) && fitsBasis {
			c.phase = row.State
		}
	}
}

// inHermes reports whether a model opened the session, through omh_interact, and not a wrapper.
func (c *conversation) inHermes() bool {
	return c.RecordProvenance.Producer == string(vocab.SessionProducerPluginTool)
}

// remembersExecutor reports whether a session shares the executor last chosen for its kind of request.
// In Hermes it does not: there the model names the executor, and Hermes does the work by default.
func (c *conversation) remembersExecutor() bool { return c.Task != nil && !c.inHermes() }

// folder returns where the work is done, which `omh worktree bind` may have changed.
func (c *conversation) folder() string {
	if c.handoff != nil && c.handoff.Delegation.Workspace != c.Task.Workspace {
		return c.handoff.Delegation.Workspace
	}
	return c.Folder
}

// workflow returns the skill and the harness that a session is about, if any.
func (c *conversation) workflow() (skill, harness string) {
	switch {
	case c.Task != nil:
		return c.Task.RecommendedWorkflow, c.Task.RecommendedHarness
	case c.Route.Action == vocab.RouteActionDispatch:
		return c.Route.SelectedSkill, c.Route.SelectedHarness
	}
	return "", ""
}

// needsNoSkill reports whether the message is simply for the agent to answer.
func (c *conversation) needsNoSkill() bool {
	return c.phase == vocab.SessionStatusRouted && c.Route.Action != vocab.RouteActionDispatch
}

func (c *conversation) nextAction() vocab.ChatNextAction {
	switch {
	case c.needsNoSkill():
		return vocab.ChatNextActionAnswerDirectly
	case comesFromJournal(c.phase):
		return policy.StatusLooksRow(c.work.NextAction).InChat
	}
	return policy.ChatCardsRow(c.phase).NextAction
}
