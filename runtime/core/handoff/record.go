package handoff

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/decisions"
	"omh/runtime/core/runs"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// RecordDecision stores what the gate decided, for work that gets no run.
func (p *Prepared) RecordDecision(w *env.Writer) error {
	if p.decision == nil {
		return nil
	}
	if err := p.org.Remember(w.Store); err != nil {
		return err
	}
	return decisions.Record(w, p.decision)
}

// Record stores what the gate decided and, if it cleared the work, a new run with the handoff. Without
// a handoff the run is nil.
func (p *Prepared) Record(w *env.Writer) (*record.Run, error) {
	if !p.Cleared() {
		return nil, p.RecordDecision(w)
	}
	task := &p.Delegation
	// The id follows from the request and the time, so equal calls print equal bytes. Only a repeat needs a random one.
	id := runs.IDFrom(w.Now, task.RecommendedWorkflow, task.RecommendedHarness, task.MessageSHA256)
	run, err := p.createRun(w, id, "")
	if errors.Is(err, fs.ErrExist) {
		return p.createRun(w, runs.NewID(w.Now, task.RecommendedWorkflow, task.RecommendedHarness), "")
	}
	return run, err
}

func (p *Prepared) createRun(w *env.Writer, id, trigger string) (*record.Run, error) {
	run := &record.Run{
		RunID:   id,
		Skill:   p.Delegation.RecommendedWorkflow,
		Harness: p.Delegation.RecommendedHarness,
		Trigger: cmp.Or(trigger, "coding_delegation"),
	}
	if err := runs.Create(w, run, p.journalEntry(), func() error { return p.store(w, id) }); err != nil {
		return nil, err
	}
	return run, nil
}

// store puts the handoff beside a run, in place of any earlier one, and records the decision under the run's id.
func (p *Prepared) store(w *env.Writer, id string) error {
	replace := func(stored *record.StoredHandoff, _ bool) error {
		stored.PreparedCoding = *p.PreparedCoding
		return nil
	}
	if _, _, err := registry.RunHandoffs.Upsert(w.Store, id, store.Guard{}, replace); err != nil {
		return err
	}
	p.decision.RunID = id
	return p.RecordDecision(w)
}

// journalEntry returns what a run's status needs to know of the handoff.
func (p *Prepared) journalEntry() *record.PreparedWork {
	task := &p.Delegation
	work := &record.PreparedWork{
		Source:         p.Source,
		Action:         string(task.Action),
		Workflow:       task.RecommendedWorkflow,
		Harness:        task.RecommendedHarness,
		ExecutorTarget: p.SelectedExecutorProfile,
		SessionID:      p.session,
		Expected:       task.Verification,
	}
	if task.ReviewRequired {
		work.RequiredGates = []vocab.RunStep{vocab.RunStepReview}
	}
	return work
}

// Load returns the handoff of a run.
func Load(r *env.Reader, id string) (*record.PreparedCoding, error) {
	if err := runs.Check(r.Home, id); err != nil {
		return nil, err
	}
	stored, err := registry.RunHandoffs.Get(r.Home, id)
	if errors.Is(err, store.ErrNotFound) {
		return nil, fmt.Errorf("%s has no coding handoff; prepare one with `omh coding lifecycle start`", id)
	} else if err != nil {
		return nil, err
	}
	return &stored.PreparedCoding, nil
}
