package handoff

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/gate"
	"omh/runtime/core/runs"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

func preparedWork(p *record.PreparedCoding) *record.PreparedWork {
	task := &p.Delegation
	work := &record.PreparedWork{
		Source: p.Source, Action: string(task.Action), Workflow: task.RecommendedWorkflow, Harness: task.RecommendedHarness,
		ExecutorTarget: p.SelectedExecutorProfile, Expected: task.Verification,
	}
	if task.ReviewRequired {
		work.RequiredGates = []vocab.Rung{vocab.RungReview}
	}
	return work
}

// Start records an executor handoff as a new run.
func Start(w *env.Writer, p *record.PreparedCoding) (*record.Run, error) {
	if p.ExecutorHandoff == nil {
		return nil, errors.New("only a cleared handoff for codex has a run; keep any other with a chat session")
	}
	run := &record.Run{Skill: p.Delegation.RecommendedWorkflow, Harness: p.Delegation.RecommendedHarness, Trigger: "coding_delegation"}
	keep := func() error {
		return gate.Handoffs(vocab.TargetTypeRun).Create(w.Store, run.RunID, &record.StoredHandoff{PreparedCoding: *p})
	}
	// The id follows from the request and the time, so equal calls print equal bytes. Only a repeat needs a random one.
	random := runs.NewID(w.Now, run.Skill, run.Harness)
	run.RunID = fmt.Sprintf("%s%.6s", random[:strings.LastIndex(random, "-")+1], p.Delegation.MessageSHA256)
	err := runs.Create(w, run, preparedWork(p), keep)
	if errors.Is(err, fs.ErrExist) {
		run.RunID = random
		err = runs.Create(w, run, preparedWork(p), keep)
	}
	return run, err
}

// Attach keeps a prompt or runtime handoff with a chat session, in place of any earlier one.
func Attach(w *env.Writer, sessionID string, p *record.PreparedCoding) (*record.DelegatedStatus, error) {
	if p.PromptHandoff == nil && p.RuntimeHandoff == nil {
		return nil, errors.New("only a cleared prompt or runtime handoff is kept with a session; give one for codex a run")
	}
	target := runs.Session(sessionID)
	if err := target.Check(w.Home); err != nil {
		return nil, err
	}
	_, _, err := gate.Handoffs(target.Type).Upsert(w.Store, sessionID, store.Guard{}, func(stored *record.StoredHandoff, _ bool) error {
		stored.PreparedCoding = *p
		return nil
	})
	if err != nil {
		return nil, err
	}
	return runs.Prepare(w, target, preparedWork(p))
}

// Load returns the handoff of a run or a chat session.
func Load(r *env.Reader, t runs.Target) (*record.PreparedCoding, error) {
	if err := t.Check(r.Home); err != nil {
		return nil, err
	}
	stored, err := gate.Handoffs(t.Type).Get(r.Home, t.ID)
	if errors.Is(err, store.ErrNotFound) {
		return nil, fmt.Errorf("%s has no coding handoff; prepare one with `omh coding lifecycle start`", t.ID)
	} else if err != nil {
		return nil, err
	}
	return &stored.PreparedCoding, nil
}
