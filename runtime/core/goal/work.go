package goal

import (
	"cmp"
	"fmt"
	"slices"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/env"
)

// RecordWork stores where the work on a goal's branch stands. The runs are added to those on record, and the
// rest replaces what was there.
//
// A verdict on a commit decides the goal's criteria, for as long as the branch is at that commit. It does not
// decide the steps of a playbook. Work that has landed completes the goal, if nothing else holds that up.
func RecordWork(w *env.Writer, id string, work record.GoalWork) (*record.Goal, error) {
	return update(w, id, func(g *record.Goal) error { return setWork(&w.Reader, g, work) })
}

// Accept records that a person has reviewed the work on a goal's branch, and cleared it.
func Accept(w *env.Writer, id string) (*record.Goal, error) {
	return update(w, id, func(g *record.Goal) error {
		if !hasUnlandedWork(g) || g.Work.Commit == "" {
			return fmt.Errorf("goal %s has no work to accept; `omh goal continue --goal %[1]s` says what is next", id)
		}
		if verdict := Assess(&w.Reader, g).WorkVerdict(); needsAnotherRound(verdict) {
			return fmt.Errorf("the work on %s is %s, so it cannot be accepted; run `omh goal run --goal %s`",
				g.Work.Branch, cmp.Or(verdict, "not finished"), id)
		}
		work := *g.Work
		work.Accepted = true
		return setWork(&w.Reader, g, work)
	})
}

func setWork(r *env.Reader, g *record.Goal, work record.GoalWork) error {
	if g.Work != nil {
		work.Runs = Union(g.Work.Runs, work.Runs...)
		// A person accepted a commit, so the same verdict on it once more does not take that back.
		unchanged := work.Commit != "" && work.Commit == g.Work.Commit && work.Verdict == g.Work.Verdict
		work.Accepted = work.Accepted || g.Work.Accepted && unchanged
	}
	g.Work = &work
	if g.Repository == "" {
		g.Repository, g.Workspace = locate(r.Dir)
	}
	if c := verdictCheckpoint(g, r.Dir); c != nil && !isRecorded(g, c) {
		if err := AddCheckpoint(r, g, c); err != nil {
			return err
		}
	}
	if work.LandedCommit != "" {
		Complete(r, g, []string{"commit:" + work.LandedCommit})
	}
	return nil
}

// verdictCheckpoint returns the verdict on a goal's work as a checkpoint, or nil while there is no verdict.
func verdictCheckpoint(g *record.Goal, dir string) *record.GoalCheckpoint {
	work := g.Work
	if work.Commit == "" || work.Verdict == "" {
		return nil
	}
	c := &record.GoalCheckpoint{
		Status:       vocab.CheckpointStatusInProgress,
		Summary:      fmt.Sprintf("The verdict on %s at %.12s is %s", work.Branch, work.Commit, work.Verdict),
		EvidenceRefs: []string{"commit:" + work.Commit},
		Measurement:  &record.GoalMeasurement{Root: cmp.Or(g.Workspace, dir), Commit: work.Commit},
	}
	switch {
	case work.Verdict == vocab.VerifyStateVerified:
		c.Status = vocab.CheckpointStatusDone
	case work.Verdict == vocab.VerifyStateFailed:
		c.Status = vocab.CheckpointStatusFailed
	case work.Accepted:
		c.Status = vocab.CheckpointStatusDone
		c.Summary += ", and a person accepted it"
		c.Measurement.Accepted = true
	}
	for _, criterion := range g.AcceptanceCriteria {
		if criterion.Skill == "" {
			c.CriteriaRefs = append(c.CriteriaRefs, criterion.ID)
		}
	}
	return c
}

func isRecorded(g *record.Goal, c *record.GoalCheckpoint) bool {
	n := len(g.Checkpoints)
	return n > 0 && g.Checkpoints[n-1].Measurement != nil && sameWork(&g.Checkpoints[n-1], c)
}

func hasUnlandedWork(g *record.Goal) bool { return g.Work != nil && g.Work.LandedCommit == "" }

func needsAnotherRound(verdict vocab.VerifyState) bool {
	return verdict == "" || verdict == vocab.VerifyStateFailed || verdict == vocab.VerifyStateStale
}

// WorkVerdict returns the verdict on the goal's branch. It is stale if the branch has moved since, and empty
// while there is none.
func (a *Assessment) WorkVerdict() vocab.VerifyState {
	work := a.Goal.Work
	switch {
	case work == nil || work.Commit == "" || work.Verdict == "":
		return ""
	case !a.isCurrent(&record.GoalMeasurement{Root: a.Goal.Workspace, Commit: work.Commit}):
		return vocab.VerifyStateStale
	}
	return work.Verdict
}

func (a *Assessment) workStanding() string {
	switch work, verdict := a.Goal.Work, a.WorkVerdict(); {
	case a.running:
		return "running"
	case verdict == vocab.VerifyStateStale:
		return "changed since its verdict"
	case needsAnotherRound(verdict) && work.Obstacle != "":
		return "stopped: " + work.Obstacle
	case needsAnotherRound(verdict):
		return "not finished"
	case verdict == vocab.VerifyStateVerified || work.Accepted:
		return "ready to land"
	}
	return "waits for your review"
}

// stepsWithWork is Steps for a goal whose work is on a branch. One step on that branch stands for all the
// criteria that its verdict decides.
func (a *Assessment) stepsWithWork() []record.GoalStep {
	others := slices.DeleteFunc(slices.Clone(a.open), func(step record.GoalStep) bool {
		forCriterion := step.Action == vocab.GoalActionRecordCheckpoint ||
			step.Action == vocab.GoalActionRerunVerification
		return forCriterion && step.Skill == ""
	})
	work, verdict := a.Goal.Work, a.WorkVerdict()
	var step record.GoalStep
	switch {
	case needsAnotherRound(verdict):
		step.Action, step.Command = vocab.GoalActionRunGoal, a.command("omh goal run")
	case verdict == vocab.VerifyStateVerified || work.Accepted:
		step.Action, step.Command = vocab.GoalActionLandGoal, a.command("omh goal land")
	default:
		step.Action, step.Command = vocab.GoalActionReviewWork, a.command("omh verify accept")
	}
	step.Summary = step.Action.Meaning()
	if step.Action == vocab.GoalActionRunGoal && verdict != vocab.VerifyStateStale && work.Obstacle != "" {
		step.Summary = "Carry on. It stopped at this: " + work.Obstacle
	}
	if a.running {
		step.Summary, step.Command = "Wait for the `omh goal run` that is at work on it.", ""
	}
	return slices.Insert(others, len(ActiveBlockers(a.Goal)), step)
}
