package goal

import (
	"cmp"
	"slices"

	"omh/generated/record"
	"omh/generated/vocab"
)

// A currency test reports whether the files that a check ran on are still as they were.
type currency func(*record.GoalMeasurement) bool

func alwaysCurrent(*record.GoalMeasurement) bool { return true }

// evidence is all that bears on one criterion. Either checkpoint may be nil.
type evidence struct {
	measured *record.GoalCheckpoint // the last check that omh ran
	latest   *record.GoalCheckpoint // the last result, measured or reported
}

func evidenceFor(g *record.Goal, criterion string) (e evidence) {
	for i := range g.Checkpoints {
		c := &g.Checkpoints[i]
		if !hasResult(c) || !slices.Contains(c.CriteriaRefs, criterion) {
			continue
		}
		e.latest = c
		if c.Measurement != nil {
			e.measured = c
		}
	}
	return e
}

func hasResult(c *record.GoalCheckpoint) bool {
	done := c.Status == vocab.CheckpointStatusDone && len(c.EvidenceRefs) > 0
	return done || c.Status == vocab.CheckpointStatusFailed || c.Measurement != nil
}

// status returns a criterion's status and the checkpoint that decides it. Once a criterion has been measured,
// a report can take a pass away, but only another measurement can grant one.
func (e evidence) status(isCurrent currency) (vocab.CriterionStatus, *record.GoalCheckpoint) {
	switch {
	case e.latest == nil:
		return vocab.CriterionStatusPending, nil
	case e.measured != nil && e.measured.Status == vocab.CheckpointStatusFailed:
		return vocab.CriterionStatusFailed, e.measured
	case e.measured != nil && e.measured.Status != vocab.CheckpointStatusDone: // it ran, and showed nothing
		return vocab.CriterionStatusPending, e.measured
	case e.measured != nil && !isCurrent(e.measured.Measurement):
		return vocab.CriterionStatusStale, e.measured
	case e.latest.Status == vocab.CheckpointStatusFailed:
		return vocab.CriterionStatusFailed, e.latest
	}
	return vocab.CriterionStatusSatisfied, cmp.Or(e.measured, e.latest)
}

func judgeCriterion(g *record.Goal, c record.GoalCriterion, isCurrent currency) record.CriterionVerdict {
	status, by := evidenceFor(g, c.ID).status(isCurrent)
	v := record.CriterionVerdict{
		ID: c.ID, Summary: c.Summary, Required: c.Required, LedgerStatus: c.Status, JourneyStatus: status,
	}
	if by == nil {
		return v
	}
	v.CheckpointID = by.CheckpointID
	v.EvidenceRefs = by.EvidenceRefs
	v.EvidenceRecordedAt = by.CreatedAt
	v.Basis = vocab.BasisReported
	if by.Measurement != nil && !by.Measurement.Accepted {
		v.Basis = vocab.BasisMeasured
	}
	return v
}
