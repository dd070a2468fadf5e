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
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// A proposal is what the caller says of a new candidate.
type proposal struct {
	target  vocab.ImprovementTarget
	title   string
	fixture string
}

// propose builds a candidate. It copies the fixture, so that what is approved is what was shown.
func propose(r *env.Reader, t *record.LearningTrace, eval record.TraceEval, p proposal) *record.ImprovementCandidate {
	c := &record.ImprovementCandidate{
		CandidateID: "improve-" + codec.RandomHex(12), TraceID: t.TraceID, CreatedAt: r.Stamp(),
		Status: policy.ImprovementReview.Initial, TargetType: p.target,
		Selected: t.Selected, Expected: t.Expected, FixtureMessage: p.fixture,
	}
	c.Title = cmp.Or(p.title, defaultTitle(c))
	for _, result := range eval.Checks {
		if result.Status == vocab.CaseResultFailed {
			c.FailedChecks = append(c.FailedChecks, result.Name)
		}
	}
	return c
}

func defaultTitle(c *record.ImprovementCandidate) string {
	switch {
	case !teachesRouter(c):
		return "Improve " + c.Selected.Workflow
	case c.Expected.Workflow == c.Selected.Workflow:
		return "Keep routing to " + c.Expected.Workflow
	}
	return fmt.Sprintf("Route to %s, not %s", c.Expected.Workflow, c.Selected.Workflow)
}

func teachesRouter(c *record.ImprovementCandidate) bool {
	return c.TargetType == vocab.ImprovementTargetRouting && c.Expected.Workflow != ""
}

// LearningMissedRoute implements op.LearningHandler.
func (Area) LearningMissedRoute(w *env.Writer, args *op.LearningMissedRouteArgs) (*record.MissedRoute, error) {
	expected, fixture, err := readExpectation(&w.Reader, args.ExpectationArgs)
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
	trace.Expected = expected
	trace.Outcome = vocab.TraceOutcomeNotUseful
	eval := evaluate(trace, args.Rubric)
	trace.Evals = []record.TraceEval{eval}
	result := &record.MissedRoute{
		Recorded: !args.DryRun, LearningTraceRef: trace.TraceID, Selected: trace.Selected, Expected: expected,
		Eval: eval, Candidate: propose(&w.Reader, trace, eval, proposal{args.TargetType, args.Title, fixture}),
	}
	result.Status, result.NextAction = adviceOn(result.Candidate)
	if expected.Workflow != "" {
		result.RegressionCase = newCase(trace.TraceID, fixture, expected, w.Stamp())
	}
	if args.DryRun {
		result.NextAction = "nothing was stored; run it again without --dry-run"
		return result, nil
	}
	if err := registry.LearningTraces.Create(w.Store, trace.TraceID, trace); err != nil {
		return nil, err
	}
	if c := result.RegressionCase; c != nil {
		if err := registry.RegressionCases.Create(w.Store, c.CaseID, c); err != nil {
			return nil, err
		}
	}
	return result, registry.ImprovementCandidates.Create(w.Store, result.Candidate.CandidateID, result.Candidate)
}

func adviceOn(c *record.ImprovementCandidate) (status vocab.MissedRouteStatus, next string) {
	switch c.Expected.Workflow {
	case "":
		return vocab.MissedRouteStatusNeedsExpectedWorkflow,
			"to change routing, report it again with --expected-workflow"
	case c.Selected.Workflow:
		return vocab.MissedRouteStatusAlreadyRouted,
			"omh routes it as you expect, so the model chose otherwise; call the skill by name"
	}
	return vocab.MissedRouteStatusReviewReady, "omh learning review-candidate " + c.CandidateID + " --decision approve"
}

// LearningCandidate implements op.LearningHandler.
func (Area) LearningCandidate(w *env.Writer, args *op.LearningCandidateArgs) (*record.ImprovementCandidate, error) {
	trace, err := registry.LearningTraces.Get(w.Home, args.TraceID)
	if err != nil {
		return nil, err
	}
	proposed := proposal{target: args.TargetType, title: args.Title}
	cases, _ := listCases(w.Home) // one that cannot be read only leaves the candidate without a fixture
	ofTrace := func(c *record.RegressionCase) bool { return c.TraceID == trace.TraceID }
	if i := slices.IndexFunc(cases, ofTrace); i >= 0 {
		trace.Expected = cases[i].Expected
		proposed.fixture = cases[i].FixtureMessage
	}
	c := propose(&w.Reader, trace, evaluate(trace, args.Rubric), proposed)
	if args.DryRun {
		return c, nil
	}
	return c, registry.ImprovementCandidates.Create(w.Store, c.CandidateID, c)
}

func listCandidates(home store.Reader) ([]*record.ImprovementCandidate, []*store.Fault) {
	candidates, faults := registry.ImprovementCandidates.List(home)
	return newestFirst(candidates, func(c *record.ImprovementCandidate) codec.Time { return c.CreatedAt }), faults
}
