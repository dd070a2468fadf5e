package learning

import (
	"cmp"
	"fmt"
	"slices"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/request"
	"omh/runtime/core/router"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// propose builds a candidate. It copies the fixture, so that what is approved is what was shown.
func propose(t *record.LearningTrace, eval record.TraceEval, target vocab.ImprovementTarget, title, fixture string, now codec.Time) *record.ImprovementCandidate {
	c := &record.ImprovementCandidate{
		CandidateID: "improve-" + codec.RandomHex(12), TraceID: t.TraceID, CreatedAt: now, Status: policy.ImprovementReview.Initial,
		TargetType: target, Title: title, Selected: t.Selected, Expected: t.Expected, FixtureMessage: fixture,
	}
	for _, result := range eval.Checks {
		if result.Status == vocab.CaseResultFailed {
			c.FailedChecks = append(c.FailedChecks, result.Name)
		}
	}
	if teachesRouter(c) && c.Expected.Workflow == c.Selected.Workflow {
		c.Title = cmp.Or(title, "Keep routing to "+c.Expected.Workflow)
	} else if teachesRouter(c) {
		c.Title = cmp.Or(title, fmt.Sprintf("Route to %s, not %s", c.Expected.Workflow, c.Selected.Workflow))
	}
	c.Title = cmp.Or(c.Title, "Improve "+c.Selected.Workflow)
	return c
}

func teachesRouter(c *record.ImprovementCandidate) bool {
	return c.TargetType == vocab.ImprovementTargetRouting && c.Expected.Workflow != ""
}

// LearningMissedRoute implements op.LearningHandler.
func (Area) LearningMissedRoute(w *env.Writer, args *op.LearningMissedRouteArgs) (*record.MissedRoute, error) {
	expected, fixture, err := readExpectation(args.ExpectationArgs)
	if err != nil {
		return nil, err
	}
	if !request.Given(args.MessageInput) {
		args.Message = fixture
	}
	trace, err := traceMessage(&w.Reader, args.TraceArgs)
	if err != nil {
		return nil, err
	}
	trace.Expected, trace.Outcome = expected, vocab.TraceOutcomeNotUseful
	trace.Evals = []record.TraceEval{evaluate(trace, args.Rubric)}
	result := &record.MissedRoute{Recorded: !args.DryRun, LearningTraceRef: trace.TraceID, Selected: trace.Selected, Expected: expected, Eval: trace.Evals[0]}
	result.Candidate = propose(trace, result.Eval, args.TargetType, args.Title, fixture, w.Stamp())
	result.Status, result.NextAction = "review_ready", "omh learning review-candidate "+result.Candidate.CandidateID+" --decision approve"
	switch expected.Workflow {
	case "":
		result.Status, result.NextAction = "needs_expected_workflow", "to change routing, report it again with --expected-workflow"
	case trace.Selected.Workflow:
		result.Status, result.NextAction = "already_routed", "omh routes it as you expect, so the model chose otherwise; call the skill by name"
	}
	if expected.Workflow != "" {
		result.RegressionCase = newCase(trace.TraceID, fixture, expected, w.Stamp())
	}
	if args.DryRun {
		result.NextAction = "nothing was stored; run it again without --dry-run"
		return result, nil
	}
	err = registry.LearningTraces.Create(w.Store, trace.TraceID, trace)
	if c := result.RegressionCase; err == nil && c != nil {
		err = registry.RegressionCases.Create(w.Store, c.CaseID, c)
	}
	if err == nil {
		err = registry.ImprovementCandidates.Create(w.Store, result.Candidate.CandidateID, result.Candidate)
	}
	return result, err
}

// LearningCandidate implements op.LearningHandler.
func (Area) LearningCandidate(w *env.Writer, args *op.LearningCandidateArgs) (*record.ImprovementCandidate, error) {
	trace, err := registry.LearningTraces.Get(w.Home, args.TraceID)
	if err != nil {
		return nil, err
	}
	var fixture string
	cases, _ := listCases(w.Home) // one that cannot be read only leaves the candidate without a fixture
	if i := slices.IndexFunc(cases, func(c *record.RegressionCase) bool { return c.TraceID == trace.TraceID }); i >= 0 {
		trace.Expected, fixture = cases[i].Expected, cases[i].FixtureMessage
	}
	c := propose(trace, evaluate(trace, args.Rubric), args.TargetType, args.Title, fixture, w.Stamp())
	if args.DryRun {
		return c, nil
	}
	return c, registry.ImprovementCandidates.Create(w.Store, c.CandidateID, c)
}

func listCandidates(home store.Reader) ([]*record.ImprovementCandidate, []*store.Fault) {
	candidates, faults := registry.ImprovementCandidates.List(home)
	return newestFirst(candidates, func(c *record.ImprovementCandidate) codec.Time { return c.CreatedAt }), faults
}

func isDecided(c *record.ImprovementCandidate) bool {
	return c.Status == vocab.ImprovementStateApproved || c.Status == vocab.ImprovementStateRejected
}

// LearningReview implements op.LearningHandler.
func (Area) LearningReview(r *env.Reader, args *op.LearningReviewArgs) (*record.ImprovementQueue, error) {
	candidates, faults := listCandidates(r.Home)
	pending := slices.DeleteFunc(slices.Clone(candidates), isDecided)
	if !args.All {
		candidates = pending
	}
	queue := &record.ImprovementQueue{PendingCount: len(pending), Candidates: first(candidates, limitOf(args.LearningPage)), Errors: store.Messages(faults)}
	for _, c := range queue.Candidates {
		if c.FixtureMessage != "" {
			queue.Phrases = append(queue.Phrases, c.CandidateID+": "+c.FixtureMessage)
		}
	}
	if len(pending) > 0 {
		queue.NextAction = "omh learning review-candidate <candidate-id> --decision approve, revise or reject"
	}
	return queue, env.Verdict(len(faults) == 0)
}

// LearningReviewCandidate implements op.LearningHandler.
func (a Area) LearningReviewCandidate(w *env.Writer, args *op.LearningReviewCandidateArgs) (*record.ImprovementOutcome, error) {
	c, _, err := registry.ImprovementCandidates.Update(w.Store, args.CandidateID, store.Guard{}, func(c *record.ImprovementCandidate) (err error) {
		if c.Status, err = policy.ImprovementReview.Next(c.Status, args.Decision); err != nil {
			return err
		}
		c.ReviewerRef, c.ReviewNote, c.ReviewedAt = args.ReviewerRef, cmp.Or(args.ReviewNote, c.ReviewNote), w.Stamp()
		switch {
		case !teachesRouter(c):
			return nil
		case c.Status == vocab.ImprovementStateApproved:
			return teach(w, c)
		}
		return editOverlay(w, c.CandidateID, nil)
	})
	if err == nil && teachesRouter(c) && c.Status == vocab.ImprovementStateApproved {
		err = a.supersede(w, c)
	}
	if err != nil {
		return nil, err
	}
	return &record.ImprovementOutcome{Candidate: c, Effect: effect(w.Home, c)}, nil
}

// effect says what a decision did to routing. It routes the fixture again rather than assume.
func effect(home store.Reader, c *record.ImprovementCandidate) string {
	switch {
	case c.Status != vocab.ImprovementStateApproved:
		return "It has no effect on routing."
	case !teachesRouter(c):
		return "Routing is as it was; `omh learning proposal " + c.CandidateID + "` drafts a skill from it."
	case c.FixtureMessage == "":
		return "With no fixture, only the very same message is sent to " + c.Expected.Workflow + "."
	}
	decided, err := router.Decide(home, c.FixtureMessage, router.Options{})
	if err != nil {
		return "The router cannot be opened: " + err.Error()
	}
	if decided.SelectedSkill != c.Expected.Workflow {
		return "The phrase still goes to " + decided.SelectedSkill + ": a call by name, explicit routing and a skill that is off all outrank the overlay."
	}
	return "The phrase and its close variants now go to " + c.Expected.Workflow + "."
}
