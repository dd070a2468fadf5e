package goal

import (
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/runs"
	"omh/runtime/core/runs/claims"
	"omh/runtime/host/git"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// An assessor reads what a goal's own file cannot say: its working tree, its branch and its runs.
// It reads each working tree once, however many goals it is asked about.
type assessor struct {
	r           *env.Reader
	fingerprint func(root string) string
}

func newAssessor(r *env.Reader) assessor { return assessor{r, runs.Fingerprints(r)} }

// Assess judges a goal against its files and runs as they are now.
func Assess(r *env.Reader, g *record.Goal) *Assessment { return newAssessor(r).assess(g) }

func (a assessor) assess(g *record.Goal) *Assessment {
	var linked []record.GoalRun
	for _, id := range g.LinkedRuntimeRuns {
		linked = append(linked, a.run(g, id))
	}
	assessment := newAssessment(g, linked, func(m *record.GoalMeasurement) bool { return a.isCurrent(g, m) })
	assessment.running = isRunning(a.r.Home, g)
	return assessment
}

func (a assessor) isCurrent(g *record.Goal, m *record.GoalMeasurement) bool {
	switch {
	case wasCompleted(g): // it is judged as of its end, since the files move on afterwards
		return true
	case m.Commit == "":
		return m.Tree != "" && a.fingerprint(m.Root) == m.Tree
	case g.Work == nil || g.Work.Commit != m.Commit:
		return false
	case g.Work.LandedCommit != "":
		return true
	}
	repo, err := git.Discover(m.Root)
	if err != nil {
		return false
	}
	tip, _ := repo.BranchTip(a.r.Context, g.Work.Branch) // empty if it cannot be read
	return tip == m.Commit
}

func (a assessor) run(g *record.Goal, id string) record.GoalRun {
	run := record.GoalRun{RunID: id}
	evidence, err := runs.Load(a.r, id)
	if err != nil {
		run.Summary = err.Error()
	} else {
		evidence.Fingerprint = a.fingerprint
		status := claims.Status(evidence)
		run.Satisfied = status.CanReportCompletion
		run.Started = claims.Passed(evidence, vocab.RunStepRuntimeStart)
		run.Owner = status.Prepared.ExecutorTarget
		run.Summary = status.SafeSummary
	}
	if wasCompleted(g) && !run.Satisfied {
		run.Satisfied, run.Summary = true, "It had passed its gates when the goal was completed."
	}
	return run
}

func requireRuns(home store.Reader, ids ...string) error {
	for _, id := range ids {
		if err := runs.Check(home, id); err != nil {
			return err
		}
	}
	return nil
}
