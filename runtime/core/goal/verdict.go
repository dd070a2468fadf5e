package goal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"omh/generated/record"
	"omh/generated/vocab"
)

// criterionEvidence is all that bears on one criterion. Either checkpoint may be nil.
type criterionEvidence struct {
	measured *record.GoalCheckpoint // the last check that omh ran
	latest   *record.GoalCheckpoint // the last word of any basis
}

func evidenceFor(g *record.Goal, criterion string) (e criterionEvidence) {
	for i := range g.Checkpoints {
		c := &g.Checkpoints[i]
		speaks := c.Status == vocab.CheckpointStatusFailed || c.Status == vocab.CheckpointStatusDone && len(c.EvidenceRefs) > 0
		if !speaks || !slices.Contains(c.CriteriaRefs, criterion) {
			continue
		}
		if e.latest = c; c.Measurement != nil {
			e.measured = c
		}
	}
	return e
}

// verdict returns a criterion's status and the checkpoint that decides it. Once a criterion
// has been measured, a report can take a pass away but only another measurement can grant one.
func (e criterionEvidence) verdict(fresh func(*record.GoalMeasurement) bool) (vocab.CriterionStatus, *record.GoalCheckpoint) {
	switch {
	case e.latest == nil:
		return vocab.CriterionStatusPending, nil
	case e.measured != nil && e.measured.Status == vocab.CheckpointStatusFailed:
		return vocab.CriterionStatusFailed, e.measured
	case e.measured != nil && !fresh(e.measured.Measurement):
		return vocab.CriterionStatusStale, e.measured
	case e.latest.Status == vocab.CheckpointStatusFailed:
		return vocab.CriterionStatusFailed, e.latest
	}
	return vocab.CriterionStatusSatisfied, cmp.Or(e.measured, e.latest)
}

// A standing is a goal judged against the world as it is now.
type standing struct {
	goal     *record.Goal
	criteria []record.CriterionVerdict
	runs     []record.GoalRun
	gates    []record.GoalGate
	steps    []record.GoalStep // one for each gate that is not passed
}

func judge(g *record.Goal, runs []record.GoalRun, fresh func(*record.GoalMeasurement) bool) *standing {
	s := &standing{goal: g, runs: runs}
	if Ended(g.Status) && g.Status != vocab.GoalStatusComplete {
		s.gate(vocab.GoalGateKindGoalStatus, "status:"+string(g.Status), false, s.overStep())
	}
	for _, b := range activeBlockers(g) {
		s.gate(vocab.GoalGateKindActiveBlocker, "blocker:"+b.ID, false, record.GoalStep{
			Action: vocab.GoalActionResolveBlocker, Summary: b.Summary, Command: s.command("goal unblock", "--blocker", b.ID),
		})
	}
	for _, c := range g.AcceptanceCriteria {
		v := record.CriterionVerdict{ID: c.ID, Summary: c.Summary, Required: c.Required, LedgerStatus: c.Status}
		var by *record.GoalCheckpoint
		if v.JourneyStatus, by = evidenceFor(g, c.ID).verdict(fresh); by != nil {
			v.CheckpointID, v.EvidenceRefs, v.EvidenceRecordedAt, v.Basis = by.CheckpointID, by.EvidenceRefs, by.CreatedAt, vocab.BasisReported
			if by.Measurement != nil {
				v.Basis = vocab.BasisMeasured
			}
		}
		if s.criteria = append(s.criteria, v); c.Required {
			s.gate(vocab.GoalGateKindAcceptanceCriterion, "criterion:"+c.ID, v.JourneyStatus == vocab.CriterionStatusSatisfied, s.criterionStep(v))
		}
	}
	for _, run := range runs {
		s.gate(vocab.GoalGateKindLinkedRuntimeRun, "run:"+run.RunID, run.Satisfied, record.GoalStep{
			Action: vocab.GoalActionRecordRuntimeEvidence, Summary: run.Summary, Command: "omh runtime delegation-status --run " + run.RunID,
		})
	}
	return s
}

func (s *standing) gate(kind vocab.GoalGateKind, id string, passed bool, step record.GoalStep) {
	s.gates = append(s.gates, record.GoalGate{GateID: id, Kind: kind, EvidenceAccepted: passed, Summary: step.Summary})
	if !passed {
		s.steps = append(s.steps, step)
	}
}

func (s *standing) command(path string, flags ...string) string {
	return strings.Join(append([]string{"omh", path, "--goal", s.goal.GoalID}, flags...), " ")
}

func (s *standing) criterionStep(v record.CriterionVerdict) record.GoalStep {
	if v.Basis == vocab.BasisMeasured {
		return record.GoalStep{
			Action: vocab.GoalActionRerunVerification, Summary: v.Summary, Command: s.command("verify run", "--criterion", v.ID, "-- <command>"),
		}
	}
	return record.GoalStep{
		Action: vocab.GoalActionRecordCheckpoint, Summary: v.Summary,
		Command: s.command("goal checkpoint", "--criterion", v.ID, "--summary <text> --evidence-ref <ref>"),
	}
}

func (s *standing) overStep() record.GoalStep {
	return record.GoalStep{Action: vocab.GoalActionShowStatus, Summary: "It ended as " + string(s.goal.Status)}
}

func (s *standing) ready() bool { return len(s.steps) == 0 }

// plan returns what is left to do. It is never empty.
func (s *standing) plan() []record.GoalStep {
	switch {
	case Ended(s.goal.Status):
		return []record.GoalStep{s.overStep()}
	case s.ready():
		return []record.GoalStep{{Action: vocab.GoalActionRecordCompletion, Summary: "Every gate is passed", Command: s.command("goal complete")}}
	}
	return s.steps
}

func (s *standing) stage() vocab.GoalStage {
	begun := slices.ContainsFunc(s.runs, func(r record.GoalRun) bool { return r.Started }) ||
		slices.ContainsFunc(s.goal.Checkpoints, func(c record.GoalCheckpoint) bool { return c.Status != vocab.CheckpointStatusPending })
	switch status := s.goal.Status; {
	case status == vocab.GoalStatusCancelled:
		return vocab.GoalStageCancelled
	case status == vocab.GoalStatusFailed:
		return vocab.GoalStageFailed
	case status == vocab.GoalStatusComplete && s.ready():
		return vocab.GoalStageVerifiedComplete
	case status != vocab.GoalStatusActive || len(activeBlockers(s.goal)) > 0:
		return vocab.GoalStageBlocked
	case begun:
		return vocab.GoalStageActivity
	case len(s.runs) > 0 || s.goal.CheckpointCount > 0:
		return vocab.GoalStagePreparation
	}
	return vocab.GoalStageIntent
}

func (s *standing) satisfied() (n int) {
	for _, c := range s.criteria {
		if c.JourneyStatus == vocab.CriterionStatusSatisfied {
			n++
		}
	}
	return n
}

// summary says how much is shown, and on what basis.
func (s *standing) summary() string {
	var reported int
	var doubts []string
	for _, c := range s.criteria {
		switch {
		case c.JourneyStatus == vocab.CriterionStatusStale || c.JourneyStatus == vocab.CriterionStatusFailed:
			doubts = append(doubts, fmt.Sprintf("%s %s", c.ID, c.JourneyStatus))
		case c.Basis == vocab.BasisReported:
			reported++
		}
	}
	text := fmt.Sprintf("%d of %d criteria satisfied", s.satisfied(), len(s.criteria))
	if s.satisfied() > 0 {
		text += fmt.Sprintf(" (%d measured, %d reported)", s.satisfied()-reported, reported)
	}
	for _, b := range activeBlockers(s.goal) {
		doubts = append(doubts, b.ID+" active")
	}
	if slices.ContainsFunc(s.runs, func(r record.GoalRun) bool { return !r.Satisfied }) {
		doubts = append(doubts, "a linked run has a gate left to pass")
	}
	return strings.Join(append([]string{text}, doubts...), "; ")
}

func (s *standing) completionGate() record.CompletionGate {
	next := s.plan()[0]
	gate := record.CompletionGate{
		GoalID: s.goal.GoalID, GoalStatus: s.goal.Status, Ready: s.ready(), Summary: s.summary(),
		NextAction: next.Action, NextCommand: next.Command, ActiveBlockers: activeBlockers(s.goal), LinkedRuntimeChecks: s.runs,
	}
	for i, c := range s.criteria {
		if c.LedgerStatus == vocab.CriterionStatusSatisfied && c.JourneyStatus == vocab.CriterionStatusPending {
			gate.IntegrityRefusals = append(gate.IntegrityRefusals, record.IntegrityRefusal{
				Path: fmt.Sprintf("acceptance_criteria[%d].status", i), Excerpt: string(c.LedgerStatus), Remedy: s.criterionStep(c).Command,
			})
		}
		if c.Required && c.JourneyStatus != vocab.CriterionStatusSatisfied {
			gate.MissingRequiredCriteria = append(gate.MissingRequiredCriteria, record.GoalItem{ID: c.ID, Summary: c.Summary})
		}
	}
	return gate
}
