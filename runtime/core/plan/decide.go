package plan

import (
	"errors"
	"fmt"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/host/shell"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// HermesPlanAccept implements op.PlanHandler.
func (Area) HermesPlanAccept(w *env.Writer, args *op.HermesPlanAcceptArgs) (*record.PlanDecided, error) {
	result, err := decide(w, args.Path, vocab.PlanDecisionPlanAccepted, args.Summary)
	if err != nil {
		return nil, err
	}
	result.Next = shell.Join(delegateArgv(args.Executor, result.Artifact.Path))
	if len(result.AcceptanceCriteria) == 0 {
		result.Next = "it has no acceptance criteria, so add some and accept it again; or hand it off as it is: `" + result.Next + "`"
	}
	if args.WriteContextPack {
		result.ContextPack, err = writePack(w.Store, result.Artifact, args.Executor)
	}
	return result, err
}

func acceptCommand(path string) string {
	return "`" + shell.Join([]string{"omh", "hermes", "plan-accept", path}) + "`"
}

// HermesPlanRevise implements op.PlanHandler.
func (Area) HermesPlanRevise(w *env.Writer, args *op.HermesPlanReviseArgs) (*record.PlanDecided, error) {
	result, err := decide(w, args.Path, vocab.PlanDecisionPlanRevised, args.Note)
	if err == nil {
		result.Next = "edit the file, then run " + acceptCommand(result.Artifact.Path)
	}
	return result, err
}

// HermesPlanCancel implements op.PlanHandler.
func (Area) HermesPlanCancel(w *env.Writer, args *op.HermesPlanCancelArgs) (*record.PlanDecided, error) {
	return decide(w, args.Path, vocab.PlanDecisionPlanCancelled, args.Reason)
}

// decide records a decision in a plan's front matter and in the journal of plans.
func decide(w *env.Writer, path string, decision vocab.PlanDecision, note string) (*record.PlanDecided, error) {
	decided := func() (*File, error) {
		f, err := load(&w.Reader, path)
		if err != nil {
			return nil, err
		}
		return f, f.apply(decision, record.Summary.Clean(note))
	}
	f, err := decided() // first without the lock, so that a refusal leaves no lock file behind
	if err != nil {
		return nil, err
	}
	unlock, err := store.Lock(f.Path)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if f, err = decided(); err != nil {
		return nil, err
	}
	if err := f.save(w.Store); err != nil {
		return nil, err
	}
	event := &record.PlanEvent{Event: decision, PlanArtifact: f.Path, PlanStatus: f.Status, SHA256: f.SHA256, Summary: note, ObservedAt: w.Stamp()}
	if err := registry.PlanEvents.Append(w.Store, "", event); err != nil {
		return nil, err
	}
	return &record.PlanDecided{Artifact: f.artifact(), JournalEvent: *event, AcceptanceCriteria: f.AcceptanceCriteria, OpenQuestions: f.OpenQuestions}, nil
}

func (f *File) apply(decision vocab.PlanDecision, note string) (err error) {
	if again := f.Status == vocab.PlanStatusCancelled && decision == vocab.PlanDecisionPlanCancelled; f.over() && !again {
		return f.errOver()
	}
	var accepted string
	switch decision {
	case vocab.PlanDecisionPlanAccepted:
		f.Status, accepted, err = vocab.PlanStatusAccepted, bodyDigest(f.body), f.requireTask()
	case vocab.PlanDecisionPlanRevised:
		f.Status = vocab.PlanStatusRevised
	case vocab.PlanDecisionPlanCancelled:
		f.Status = vocab.PlanStatusCancelled
	}
	f.set("status", string(f.Status))
	f.set("accepted_body_sha256", accepted)
	f.set("decision_note", note)
	return err
}

func (f *File) over() bool {
	return f.Status == vocab.PlanStatusCancelled || f.Status == vocab.PlanStatusSuperseded
}

func (f *File) errOver() error {
	return fmt.Errorf("the plan is %s; write another with `omh hermes plan --record`", f.Status)
}

func (f *File) requireTask() error {
	switch {
	case f.unanswered:
		return fmt.Errorf("the plan is blocked on a question; answer it under %q in the file", "## "+blockingHeading)
	case f.TaskStatement == "":
		return fmt.Errorf("the plan has no task; write it under %q in the file", "## "+taskHeading)
	}
	return nil
}

// ForHandoff reads a plan that may go to an executor: one that is accepted and has not been
// edited since, or with allowDraft any that is neither blocked nor given up.
func ForHandoff(r *env.Reader, path string, allowDraft bool) (*File, error) {
	f, err := load(r, path)
	switch {
	case err != nil:
		return nil, err
	case f.over():
		return nil, f.errOver()
	case f.Status == vocab.PlanStatusAccepted && f.header.Accepted == bodyDigest(f.body):
	case allowDraft:
		f.Status = vocab.PlanStatusDraft
	case f.Status == vocab.PlanStatusAccepted:
		return nil, errors.New("the plan has changed since it was accepted; read it, then run `omh hermes plan-accept` on it again")
	default:
		return nil, fmt.Errorf("the plan is %s, not accepted; run `omh hermes plan-accept` on it first", f.Status)
	}
	return f, f.requireTask()
}

func writePack(w store.Writer, accepted record.PlanArtifact, executor vocab.Executor) (*record.PlanArtifact, error) {
	key := "plan-" + codec.Digest(accepted.Path)[:12] + "-" + string(executor)
	_, _, err := registry.PlanContexts.Upsert(w, key, store.Guard{}, func(pack *record.ContextPack, _ bool) error {
		*pack = record.ContextPack{
			ExecutorTarget:  executor,
			IncludedContext: []record.ContextItem{{ItemID: "accepted-hermes-plan", Summary: "The accepted plan", ArtifactRef: accepted.Path}},
			Metadata:        &record.ContextPlan{PlanArtifactPath: accepted.Path, PlanArtifactSHA256: accepted.SHA256},
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	path, err := registry.PlanContexts.Path(w.Reader, key)
	return &record.PlanArtifact{Kind: "context_pack", Path: path}, err
}

// ReadPack reads a context pack, and the plan that it stands for if it has one. That plan must
// still be accepted, and be the very file that the pack was written from.
func ReadPack(r *env.Reader, path string) (*record.ContextPack, *File, error) {
	pack := new(record.ContextPack)
	if err := r.ReadJSON(path, pack); err != nil || pack.Metadata == nil {
		return pack, nil, err
	}
	f, err := ForHandoff(r, pack.Metadata.PlanArtifactPath, false)
	if err == nil && f.SHA256 != pack.Metadata.PlanArtifactSHA256 {
		err = errors.New("the context pack is of an earlier version of its plan; write it again with `omh hermes plan-accept --write-context-pack`")
	}
	return pack, f, err
}

// Followed returns what a handoff keeps of the plan.
func (f *File) Followed() *record.FollowedPlan {
	followed := &record.FollowedPlan{Path: f.Path, SHA256: f.SHA256, Status: f.Status}
	add := func(label string, points []string) {
		for _, point := range points {
			followed.Points = append(followed.Points, label+": "+point)
		}
	}
	add("Goal", f.Goals)
	add("Not a goal", f.NonGoals)
	add("Assumed", f.ClarifiedAssumptions)
	add("Step", f.Steps)
	add("Risk", f.Risks)
	return followed
}
