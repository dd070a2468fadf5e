package learning

import (
	"fmt"
	"slices"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/router"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// LearningAudit implements op.LearningHandler.
func (Area) LearningAudit(r *env.Reader, args *op.LearningAuditArgs) (*record.LearningAudit, error) {
	routes, err := router.OpenAll(r, "")
	if err != nil {
		return nil, err
	}
	overlay, err := registry.RouteOverlay.GetOrDefault(r.Home, "")
	if err != nil {
		return nil, err
	}
	traces, traceFaults := listTraces(r.Home)
	candidates, candidateFaults := listCandidates(r.Home)
	cases, caseFaults := listCases(r.Home)
	findings := slices.Concat(
		store.Messages(slices.Concat(traceFaults, candidateFaults, caseFaults)),
		auditCandidates(r.Home, candidates, overlay),
		auditOverlay(routes, overlay, candidates),
		auditCases(routes, cases, candidates),
	)
	audit := &record.LearningAudit{
		Traces: len(traces), Candidates: len(candidates), Pending: len(undecided(candidates)),
		RegressionCases: len(cases), LearnedRoutes: len(overlay.Routes),
		OK: len(findings) == 0, FindingCount: len(findings), Findings: findings,
	}
	if !args.All {
		audit.Findings = findings[:min(args.Limit, len(findings))]
	}
	return audit, env.Verdict(audit.OK)
}

func auditCandidates(home store.Reader, all []*record.ImprovementCandidate, overlay *record.RouteOverlay) []string {
	var findings []string
	for _, c := range all {
		if !registry.LearningTraces.Has(home, c.TraceID) {
			findings = append(findings, c.CandidateID+" has lost its trace "+c.TraceID)
		}
		if isApproved(c) && teachesRouter(c) && !inOverlay(overlay, c.CandidateID) {
			findings = append(findings, c.CandidateID+" is approved but not in the overlay; approve it again")
		}
	}
	return findings
}

func auditOverlay(routes *router.Router, overlay *record.RouteOverlay, all []*record.ImprovementCandidate) []string {
	var findings []string
	for _, learned := range overlay.Routes {
		approves := func(c *record.ImprovementCandidate) bool {
			return c.CandidateID == learned.CandidateID && isApproved(c)
		}
		subject := "the overlay's route " + learned.CandidateID
		if !slices.ContainsFunc(all, approves) {
			findings = append(findings, subject+" has no approved candidate; remove it")
		}
		if routes.Skill(learned.Workflow) == nil {
			findings = append(findings, subject+" names no skill; remove it")
		}
	}
	return findings
}

// auditCases passes over a case whose candidate still waits, since that is expected to fail.
func auditCases(routes *router.Router, cases []*record.RegressionCase, all []*record.ImprovementCandidate) []string {
	var findings []string
	for _, c := range cases {
		state := routingState(c, all)
		if state != "" && state != vocab.ImprovementStateApproved {
			continue
		}
		if replayed := replay(routes, c, state); replayed.Status == vocab.CaseResultFailed {
			findings = append(findings,
				fmt.Sprintf("%s should go to %s, but %s", c.CaseID, c.Expected.Workflow, replayed.Reason))
		}
	}
	return findings
}
