package handoff

import (
	"cmp"
	"errors"
	"fmt"
	"unicode/utf8"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/bindings"
	"omh/runtime/core/gate"
	"omh/runtime/core/runs"
	"omh/runtime/core/runs/claims"
	"omh/runtime/core/skills"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// ErrNotCleared means that the gate did not let some work through.
var ErrNotCleared = errors.New("the gate did not clear the work")

// Work is a task that its caller has worked out already, such as a loop's step or a fanout's unit.
// Only Executor is needed.
type Work struct {
	// RunID names the run. If that run exists, the work is its next attempt. Without an id, one is made.
	RunID string
	// Trigger says what set the work off, such as the id of a goal.
	Trigger  string
	Executor vocab.Executor
	// Skill is the one that does the work. The default is that of a new feature.
	Skill string
	// Request is the work in words. Only its digest is kept.
	Request string
	// Workspace is the folder of the work; the caller's by default. Reserve holds it until there is a result.
	Workspace string
	Reserve   bool
	// ReadOnly says that the work changes no file.
	ReadOnly bool
	// Files are the paths that the work is given, from the top of the workspace.
	Files, Criteria, Checks []string

	Lane          vocab.Lane
	Source        vocab.Source
	Profile       vocab.PermissionProfile
	Allow, Forbid []vocab.AuthorityAction
	Destinations  []record.RemoteTarget

	// Basis, Summary and EvidenceRefs go into the journal's dispatch event. Event may give it more.
	Basis        vocab.Basis
	Summary      string
	EvidenceRefs []string
	Event        record.Observation
}

// Check asks the gate about some work, and writes nothing. If the gate says no, the error is
// ErrNotCleared. Otherwise ActionGate.ActionRisk says whether the work is risky.
func Check(r *env.Reader, work Work) (*Prepared, error) {
	task, err := work.task(r)
	if err != nil {
		return nil, err
	}
	p, err := Prepare(r, Request{
		Task: task, Executor: work.Executor, Source: work.Source, Lane: work.Lane, AsRun: true, Sends: true,
		Profile: work.Profile, Allow: work.Allow, Forbid: work.Forbid, Destinations: work.Destinations,
	})
	if err != nil {
		return nil, err
	}
	if !p.Cleared() {
		cause, next := p.Obstacle()
		return p, fmt.Errorf("%w. %s %s", ErrNotCleared, cause, next)
	}
	if !gate.Allows(&p.ActionGate.AuthorityEnvelope, vocab.AuthorityActionExecutorDispatch) {
		p.decision = nil // the gate allowed a handoff, but none will be made
		return p, fmt.Errorf("%w: executor_dispatch is forbidden; allow it first", ErrNotCleared)
	}
	return p, nil
}

// Dispatch passes some work through the gate, makes it a run and records that it is sent. Start the
// executor only if this succeeds, and end with runs.Result. While the same executor has the work in the
// same workspace, a repeat changes nothing. After an error, the id is that of a run that was not
// dispatched, or "".
func Dispatch(w *env.Writer, work Work) (runID string, err error) {
	p, err := Check(&w.Reader, work)
	if errors.Is(err, ErrNotCleared) {
		return "", errors.Join(err, p.RecordDecision(w))
	} else if err != nil {
		return "", err
	}
	runID = cmp.Or(work.RunID, runs.NewID(w.Now, p.Delegation.RecommendedWorkflow, p.Delegation.RecommendedHarness))
	if registry.Runs.Has(w.Home, runID) {
		err = p.reuseRun(w, runID)
	} else {
		_, err = p.createRun(w, runID, work.Trigger)
	}
	if err != nil {
		return "", err
	}
	event := work.Event
	event.RuntimeProfile = p.SelectedExecutorProfile
	event.Basis = cmp.Or(work.Basis, event.Basis)
	event.Summary = cmp.Or(work.Summary, event.Summary)
	event.EvidenceRefs = append(event.EvidenceRefs, work.EvidenceRefs...)
	_, err = runs.Append(w, runID, func(e claims.Evidence) ([]*record.Observation, error) {
		return runs.Dispatching(e, event), nil
	})
	return runID, err
}

// reuseRun gives a run the handoff of its next attempt. An attempt that is still open elsewhere, or with
// another executor, is cancelled.
func (p *Prepared) reuseRun(w *env.Writer, id string) error {
	e, err := runs.Load(&w.Reader, id)
	if err != nil {
		return err
	}
	var events []*record.Observation
	if claims.WithExecutor(e) {
		last, err := registry.RunHandoffs.Get(w.Home, id)
		sameExecutor := err == nil && last.SelectedExecutorProfile == p.SelectedExecutorProfile
		if sameExecutor && last.Delegation.Workspace == p.Delegation.Workspace {
			return nil
		}
		const why = "A new attempt took its place."
		events = append(events, &record.Observation{Event: vocab.JournalEventCancelled, Summary: why})
	}
	if err := errors.Join(bindings.ReleaseHeldBy(w, id), p.store(w, id)); err != nil {
		return err
	}
	prepared := &record.Observation{Event: vocab.JournalEventPreparedHandoffCreated, Handoff: p.journalEntry()}
	_, err = runs.Append(w, id, func(claims.Evidence) ([]*record.Observation, error) {
		return append(events, prepared), nil
	})
	return err
}

func (work *Work) task(r *env.Reader) (*record.CodingTask, error) {
	workspace, err := WorkspaceOf(r, work.Workspace)
	if err != nil {
		return nil, err
	}
	brief := policy.TaskBriefsRow(vocab.TaskKindFeature)
	if work.ReadOnly {
		brief = policy.TaskBriefsRow(vocab.TaskKindQuestion)
	}
	skill, err := skills.Find(cmp.Or(work.Skill, brief.Workflow))
	if err != nil {
		return nil, err
	}
	task := &record.CodingTask{
		Action:              vocab.DelegationActionDelegate,
		Intent:              brief.Intent,
		Kind:                brief.Kind,
		RecommendedWorkflow: skill.Name,
		RecommendedHarness:  skill.Harness,
		ExecutorProfile:     string(skill.Role),
		TargetPaths:         work.Files,
		AcceptanceCriteria:  abridge(work.Criteria, policy.PlanListBytes, "and %d more"),
		Verification:        abridge(work.Checks, policy.PromptListBytes, "and %d more"),
		Workspace:           workspace,
		WorkspaceNamed:      work.Reserve,
		MessageSHA256:       codec.Digest(work.Request),
		MessageLength:       utf8.RuneCountInString(work.Request),
	}
	if gate.ClaimsAuthority(work.Request) {
		task.FlaggedSurfaces = []string{"message"}
	}
	return task, nil
}
