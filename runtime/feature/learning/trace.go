// Package learning turns workflow attempts into traces, evaluations, candidates and regression
// cases. Nothing changes until a person approves, and the only message text kept is a fixture.
package learning

import (
	"cmp"
	"errors"
	"slices"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/request"
	"omh/runtime/core/router"
	"omh/runtime/core/runs"
	"omh/runtime/core/runs/claims"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// Area handles the learning commands.
type Area struct{}

// newestFirst sorts records by their time of creation.
func newestFirst[T any](records []*T, created func(*T) codec.Time) []*T {
	slices.SortStableFunc(records, func(a, b *T) int { return cmp.Compare(created(b), created(a)) })
	return records
}

// first returns copies of at most limit records, or of all when there is no limit.
func first[T any](records []*T, limit *int) (values []T) {
	if limit != nil {
		records = records[:min(*limit, len(records))]
	}
	for _, r := range records {
		values = append(values, *r)
	}
	return values
}

func limitOf(page record.LearningPage) *int {
	if page.All {
		return nil
	}
	return &page.Limit
}

// targetOf returns what selecting a workflow comes to.
func targetOf(skill *record.Skill) record.RouteTarget {
	return record.RouteTarget{Workflow: skill.Name, Harness: skill.Harness, NextAction: skill.NextAction}
}

func newTrace(r *env.Reader, args record.TraceArgs) *record.LearningTrace {
	return &record.LearningTrace{
		TraceID: "trace-" + codec.RandomHex(12), CreatedAt: r.Stamp(),
		Source: args.Source, SourceRef: args.SourceRef,
		Mode: args.Mode, Executor: args.Executor, Outcome: vocab.TraceOutcomeUnknown,
	}
}

// traceMessage routes a message as the user's router does now.
func traceMessage(r *env.Reader, args record.TraceArgs) (*record.LearningTrace, error) {
	message, err := request.Read(r, args.MessageInput, args.Source, args.MessageMeta)
	if err != nil {
		return nil, err
	}
	routes, err := router.OpenAll(r, string(args.Source))
	if err != nil {
		return nil, err
	}
	options := router.Options{Limit: args.Limit, MinConfidence: args.MinConfidence, Source: args.Source}
	decided := routes.Decide(message.Text, options)
	trace := newTrace(r, args)
	trace.SourceMetadata = &message.Metadata
	trace.MessageSHA256 = message.Digest()
	trace.MessageLength = new(message.Length())
	trace.Selected = targetOf(routes.Skill(decided.SelectedSkill))
	trace.Route = &decided.RouteDecision
	trace.Route.Candidates = trace.Route.Candidates[:min(args.Limit, len(trace.Route.Candidates))]
	return trace, nil
}

func traceRun(r *env.Reader, args record.TraceArgs, id string) (*record.LearningTrace, error) {
	if request.Given(args.MessageInput) {
		return nil, errors.New("both a message and --from-runtime-run were given; trace one at a time")
	}
	run, evidence, err := runs.Get(r, id)
	if err != nil {
		return nil, err
	}
	trace := newTrace(r, args)
	trace.RunID, trace.RunCompleted = run.RunID, claims.Status(evidence).CanReportCompletion
	trace.Selected = record.RouteTarget{Workflow: run.Skill, Harness: run.Harness}
	// A run that `chat route --record` began knows its message's digest, from which a correction can be learned.
	routing, err := registry.RunRoutings.Get(r.Home, run.RunID)
	if errors.Is(err, store.ErrNotFound) {
		return trace, nil
	}
	if err != nil {
		return nil, err
	}
	trace.Source = routing.Source
	trace.SourceMetadata = &record.SourceMetadata{MessageMeta: routing.MessageMeta}
	trace.Route = &routing.RouteDecision
	trace.MessageSHA256 = routing.MessageSHA256
	trace.MessageLength = &routing.MessageLength
	return trace, nil
}

// LearningRecord implements op.LearningHandler.
func (Area) LearningRecord(w *env.Writer, args *op.LearningRecordArgs) (trace *record.LearningTrace, err error) {
	if args.FromRuntimeRun != "" {
		trace, err = traceRun(&w.Reader, args.TraceArgs, args.FromRuntimeRun)
	} else {
		trace, err = traceMessage(&w.Reader, args.TraceArgs)
	}
	if err != nil {
		return nil, err
	}
	trace.Outcome, trace.FeedbackSummary = args.Outcome, args.FeedbackSummary
	return trace, registry.LearningTraces.Create(w.Store, trace.TraceID, trace)
}

// LearningList implements op.LearningHandler.
func (Area) LearningList(r *env.Reader, args *op.LearningListArgs) (*record.TraceList, error) {
	traces, faults := listTraces(r.Home)
	list := &record.TraceList{Total: len(traces), Traces: first(traces, args.Limit), Errors: store.Messages(faults)}
	return list, env.Verdict(len(faults) == 0)
}

func listTraces(home store.Reader) ([]*record.LearningTrace, []*store.Fault) {
	traces, faults := registry.LearningTraces.List(home)
	return newestFirst(traces, func(t *record.LearningTrace) codec.Time { return t.CreatedAt }), faults
}

// LearningShow implements op.LearningHandler.
func (Area) LearningShow(r *env.Reader, args *op.LearningShowArgs) (*record.LearningTrace, error) {
	return registry.LearningTraces.Get(r.Home, args.TraceID)
}
