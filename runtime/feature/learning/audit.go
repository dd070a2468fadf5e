package learning

import (
	"cmp"
	"fmt"
	"slices"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/router"
	"omh/runtime/core/skills"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// LearningAudit implements op.LearningHandler.
func (Area) LearningAudit(r *env.Reader, args *op.LearningAuditArgs) (*record.LearningAudit, error) {
	router, routerErr := router.Open(r.Home)
	overlay, err := registry.RouteOverlay.GetOrDefault(r.Home, "")
	if err = cmp.Or(routerErr, err); err != nil {
		return nil, err
	}
	traces, traceFaults := listTraces(r.Home)
	candidates, candidateFaults := listCandidates(r.Home)
	cases, caseFaults := listCases(r.Home)
	audit := &record.LearningAudit{
		Traces: len(traces), Candidates: len(candidates), RegressionCases: len(cases), LearnedRoutes: len(overlay.Routes),
		Findings: store.Messages(slices.Concat(traceFaults, candidateFaults, caseFaults)),
	}
	find := func(holds bool, format string, args ...any) {
		if holds {
			audit.Findings = append(audit.Findings, fmt.Sprintf(format, args...))
		}
	}
	approved := map[string]bool{}
	for _, c := range candidates {
		if approved[c.CandidateID] = c.Status == vocab.ImprovementStateApproved; !isDecided(c) {
			audit.Pending++
		}
		find(!registry.LearningTraces.Has(r.Home, c.TraceID), "%s has lost its trace %s", c.CandidateID, c.TraceID)
		find(approved[c.CandidateID] && teachesRouter(c) && !inOverlay(overlay, c.CandidateID), "%s is approved but not in the overlay; approve it again", c.CandidateID)
	}
	for _, learned := range overlay.Routes {
		find(!approved[learned.CandidateID], "the overlay's route %s has no approved candidate; remove it", learned.CandidateID)
		find(skills.Lookup(learned.Workflow) == nil, "the overlay's route %s names no skill; remove it", learned.CandidateID)
	}
	for _, c := range cases {
		state := routingState(c, candidates)
		replayed := replay(router, c, state)
		find(replayed.Status == vocab.CaseResultFailed && (state == "" || state == vocab.ImprovementStateApproved),
			"%s should go to %s, but %s", c.CaseID, c.Expected.Workflow, replayed.Reason)
	}
	audit.FindingCount, audit.OK = len(audit.Findings), len(audit.Findings) == 0
	if !args.All {
		audit.Findings = audit.Findings[:min(args.Limit, len(audit.Findings))]
	}
	return audit, env.Verdict(audit.OK)
}
