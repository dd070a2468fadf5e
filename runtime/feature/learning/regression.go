package learning

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/router"
	"omh/runtime/core/skills"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/match"
	"omh/runtime/kit/store"
)

// readExpectation resolves the expected workflow. It refuses an expectation that no route could meet.
func readExpectation(r *env.Reader, args record.ExpectationArgs) (_ record.RouteTarget, fixture string, _ error) {
	expected := record.RouteTarget{Harness: args.ExpectedHarness, NextAction: args.ExpectedNextAction}
	fixture = cmp.Or(args.FixtureMessage, args.RedactedMessage)
	if args.RedactedMessage != "" && args.RedactedMessage != fixture {
		return expected, "", errors.New("--fixture-message and --redacted-message are the same thing; give one")
	}
	name := args.ExpectedWorkflow
	if name == "" {
		return expected, fixture, nil
	}
	if strings.EqualFold(name, match.None) {
		name = router.HomeSkill
	}
	skill, err := skills.FindAny(r, name)
	if err != nil {
		return expected, "", err
	}
	expected.Workflow = skill.Name
	if !meets(targetOf(skill), expected) {
		return expected, "", fmt.Errorf("%s has the harness %s and the next action %s; expect those, or leave them out",
			skill.Name, skill.Harness, skill.NextAction)
	}
	return expected, fixture, nil
}

// meets reports whether a route agrees with each part of an expectation that is given.
func meets(actual, expected record.RouteTarget) bool {
	return actual == record.RouteTarget{
		Workflow:   cmp.Or(expected.Workflow, actual.Workflow),
		Harness:    cmp.Or(expected.Harness, actual.Harness),
		NextAction: cmp.Or(expected.NextAction, actual.NextAction),
	}
}

func newCase(traceID, fixture string, expected record.RouteTarget, now codec.Time) *record.RegressionCase {
	id := "case-" + codec.Digest(traceID + "\n" + fixture)[:12]
	return &record.RegressionCase{
		CaseID: id, TraceID: traceID, CreatedAt: now, FixtureMessage: fixture, Expected: expected,
	}
}

func listCases(home store.Reader) ([]*record.RegressionCase, []*store.Fault) {
	cases, faults := registry.RegressionCases.List(home)
	return newestFirst(cases, func(c *record.RegressionCase) codec.Time { return c.CreatedAt }), faults
}

// LearningRegressionAdd implements op.LearningHandler.
func (Area) LearningRegressionAdd(w *env.Writer, args *op.LearningRegressionAddArgs) (*record.RegressionCase, error) {
	trace, err := registry.LearningTraces.Get(w.Home, args.TraceID)
	if err != nil {
		return nil, err
	}
	args.ExpectedWorkflow = cmp.Or(args.ExpectedWorkflow, trace.Expected.Workflow, trace.Selected.Workflow)
	expected, fixture, err := readExpectation(&w.Reader, args.ExpectationArgs)
	if err != nil {
		return nil, err
	}
	c := newCase(trace.TraceID, fixture, expected, w.Stamp())
	return c, registry.RegressionCases.Create(w.Store, c.CaseID, c)
}

// routingState returns the furthest state among the routing candidates of a case's trace and workflow: approved, then
// undecided, then rejected. It is empty when there is none.
func routingState(c *record.RegressionCase, candidates []*record.ImprovementCandidate) (state vocab.ImprovementState) {
	order := []vocab.ImprovementState{
		"", vocab.ImprovementStateRejected, vocab.ImprovementStateNeedsRevision, vocab.ImprovementStateProposed,
		vocab.ImprovementStateApproved,
	}
	for _, candidate := range candidates {
		ofCase := candidate.TraceID == c.TraceID && candidate.Expected.Workflow == c.Expected.Workflow
		if ofCase && teachesRouter(candidate) && slices.Index(order, candidate.Status) > slices.Index(order, state) {
			state = candidate.Status
		}
	}
	return state
}

func replay(routes *router.Router, c *record.RegressionCase, state vocab.ImprovementState) record.ReplayedCase {
	result := record.ReplayedCase{CaseID: c.CaseID, Status: vocab.CaseResultSkipped, Expected: c.Expected}
	switch {
	case c.FixtureMessage == "":
		result.Reason = "it has no fixture"
		return result
	case state == vocab.ImprovementStateRejected:
		result.Reason = "its candidate was rejected"
		return result
	}
	if skill := routes.Skill(c.Expected.Workflow); skill != nil {
		result.Expected.Workflow = skill.Name // it may have been renamed
	}
	result.Actual = targetOf(routes.Skill(routes.Decide(c.FixtureMessage, router.Options{}).SelectedSkill))
	result.Status = vocab.CaseResultPassed
	if !meets(result.Actual, result.Expected) {
		result.Status = vocab.CaseResultFailed
		result.Reason = "it goes to " + result.Actual.Workflow
	}
	return result
}

// LearningRegressionReplay implements op.LearningHandler.
func (Area) LearningRegressionReplay(
	r *env.Reader, args *op.LearningRegressionReplayArgs,
) (*record.RegressionReplay, error) {
	routes, err := router.OpenAll(r, "")
	if err != nil {
		return nil, err
	}
	cases, faults := listCases(r.Home)
	candidates, _ := listCandidates(r.Home) // without its candidate a case is replayed, which is the safe side
	result := &record.RegressionReplay{Errors: store.Messages(faults)}
	counts := map[vocab.CaseResult]int{}
	for _, c := range first(cases, args.Limit) {
		replayed := replay(routes, &c, routingState(&c, candidates))
		result.Results = append(result.Results, replayed)
		counts[replayed.Status]++
	}
	result.Total = len(result.Results)
	result.Passed = counts[vocab.CaseResultPassed]
	result.Failed = counts[vocab.CaseResultFailed]
	result.Skipped = counts[vocab.CaseResultSkipped]
	result.Status = overall(result.Passed, result.Failed+len(faults))
	return result, env.Verdict(result.Status != vocab.CaseResultFailed)
}
