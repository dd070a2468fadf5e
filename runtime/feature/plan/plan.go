// Package plan handles the commands that outline plans and record decisions about them. The format of a plan is
// in core/plan.
package plan

import (
	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/plan"
	"omh/runtime/core/request"
	"omh/runtime/core/router"
	"omh/runtime/host/shell"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// Area handles the plan commands.
type Area struct{}

// HermesPlan implements op.PlanHandler.
func (Area) HermesPlan(w *env.Writer, args *op.HermesPlanArgs) (*record.HermesPlan, error) {
	message, err := request.Read(&w.Reader, args.MessageInput, args.Source, args.MessageMeta)
	if err != nil {
		return nil, err
	}
	if len(message.Text) > policy.PlanBytes {
		return nil, plan.ErrTooLong()
	}
	routed, err := router.Decide(w.Home, message.Text, router.Options{Limit: args.Limit, Source: args.Source})
	if err != nil {
		return nil, err
	}
	p := plan.Draft(&w.Reader, message, routed)
	switch {
	case args.Record:
		if err := plan.Create(w, p); err != nil {
			return nil, err
		}
		p.Next = "fill in the file, then run " + acceptCommand(p.Artifact.Path)
	case p.Plan.Status == vocab.PlanStatusBlocked:
		p.Next = "ask again, with the answer in the request"
	default:
		p.Next = "add --record to save it as a file to fill in"
	}
	return p, nil
}

func acceptCommand(path string) string {
	return "`" + shell.Join([]string{"omh", "hermes", "plan-accept", path}) + "`"
}

// HermesPlanAccept implements op.PlanHandler.
func (Area) HermesPlanAccept(w *env.Writer, args *op.HermesPlanAcceptArgs) (*record.PlanDecided, error) {
	event := record.PlanEvent{Event: vocab.PlanDecisionPlanAccepted, Summary: args.Summary}
	result, err := decide(w, args.Path, event, (*plan.File).Accept)
	if err != nil {
		return nil, err
	}
	result.Next = shell.Join(plan.DelegateArgv(args.Executor, result.Artifact.Path))
	if len(result.AcceptanceCriteria) == 0 {
		result.Next = "it has no acceptance criteria, so add some and accept it again; " +
			"or hand it off as it is: `" + result.Next + "`"
	}
	if args.WriteContextPack {
		result.ContextPack, err = writePack(w.Store, result.Artifact, args.Executor)
	}
	return result, err
}

// HermesPlanReview implements op.PlanHandler.
func (Area) HermesPlanReview(w *env.Writer, args *op.HermesPlanReviewArgs) (*record.PlanDecided, error) {
	verdict := vocab.PlanReviewApproved
	if args.RequestChanges {
		verdict = vocab.PlanReviewChangesRequested
	}
	event := record.PlanEvent{
		Event: vocab.PlanDecisionPlanReviewed, Reviewer: args.Reviewer, Review: verdict, Summary: args.Summary,
	}
	result, err := decide(w, args.Path, event, func(f *plan.File, note string) error {
		return f.Review(args.Reviewer, verdict, note)
	})
	switch {
	case err != nil:
		return nil, err
	case args.RequestChanges:
		result.Next = "edit the file, then have it reviewed again"
	case result.Artifact.Status != vocab.PlanStatusAccepted:
		result.Next = "once the user agrees, run " + acceptCommand(result.Artifact.Path)
	}
	return result, nil
}

// HermesPlanRevise implements op.PlanHandler.
func (Area) HermesPlanRevise(w *env.Writer, args *op.HermesPlanReviseArgs) (*record.PlanDecided, error) {
	event := record.PlanEvent{Event: vocab.PlanDecisionPlanRevised, Summary: args.Note}
	result, err := decide(w, args.Path, event, (*plan.File).Revise)
	if err != nil {
		return nil, err
	}
	result.Next = "edit the file, then run " + acceptCommand(result.Artifact.Path)
	return result, nil
}

// HermesPlanCancel implements op.PlanHandler.
func (Area) HermesPlanCancel(w *env.Writer, args *op.HermesPlanCancelArgs) (*record.PlanDecided, error) {
	event := record.PlanEvent{Event: vocab.PlanDecisionPlanCancelled, Summary: args.Reason}
	return decide(w, args.Path, event, (*plan.File).Cancel)
}

// A decision changes a plan's front matter.
type decision func(f *plan.File, note string) error

// decide records a decision in a plan's file and in the journal of plans.
func decide(w *env.Writer, path string, event record.PlanEvent, apply decision) (*record.PlanDecided, error) {
	loadAndApply := func() (*plan.File, error) {
		f, err := plan.Load(&w.Reader, path)
		if err != nil {
			return nil, err
		}
		return f, apply(f, event.Summary)
	}
	f, err := loadAndApply() // first without the lock, so that a refusal leaves no lock file behind
	if err != nil {
		return nil, err
	}
	unlock, err := store.Lock(f.Path)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if f, err = loadAndApply(); err != nil {
		return nil, err
	}
	if err := f.Save(w.Store); err != nil {
		return nil, err
	}
	event.PlanArtifact, event.PlanStatus = f.Path, f.Status
	event.SHA256, event.ObservedAt = f.SHA256, w.Stamp()
	if err := registry.PlanEvents.Append(w.Store, "", &event); err != nil {
		return nil, err
	}
	return &record.PlanDecided{
		Artifact:           f.Artifact(),
		JournalEvent:       event,
		ReviewGate:         f.Reviews(),
		AcceptanceCriteria: f.AcceptanceCriteria,
		OpenQuestions:      f.OpenQuestions,
	}, nil
}

func writePack(w store.Writer, accepted record.PlanArtifact, executor vocab.Executor) (*record.PlanArtifact, error) {
	key := "plan-" + codec.Digest(accepted.Path)[:12] + "-" + string(executor)
	item := record.ContextItem{ItemID: "accepted-hermes-plan", Summary: "The accepted plan", ArtifactRef: accepted.Path}
	_, _, err := registry.PlanContexts.Upsert(w, key, store.Guard{}, func(pack *record.ContextPack, _ bool) error {
		*pack = record.ContextPack{
			ExecutorTarget:  executor,
			IncludedContext: []record.ContextItem{item},
			Metadata:        &record.ContextPlan{PlanArtifactPath: accepted.Path, PlanArtifactSHA256: accepted.SHA256},
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	path, err := registry.PlanContexts.Path(w.Reader, key)
	return &record.PlanArtifact{Kind: vocab.PlanFileKindContextPack, Path: path}, err
}
