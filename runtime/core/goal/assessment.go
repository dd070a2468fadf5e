package goal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
)

// An Assessment says how far a goal has come, and what is left to do.
type Assessment struct {
	Goal     *record.Goal
	Criteria []record.CriterionVerdict
	Runs     []record.GoalRun
	// Gates are the conditions of completion.
	Gates []record.GoalGate

	open      []record.GoalStep // one for each gate that is not passed
	isCurrent currency
	running   bool
}

func newAssessment(g *record.Goal, runs []record.GoalRun, isCurrent currency) *Assessment {
	a := &Assessment{Goal: g, Runs: runs, isCurrent: isCurrent}
	if Ended(g.Status) && g.Status != vocab.GoalStatusComplete {
		a.addGate(vocab.GoalGateKindGoalStatus, "status:"+string(g.Status), false, a.endedStep())
	}
	for _, b := range g.Blockers {
		if b.Status == vocab.BlockerStatusActive {
			a.addGate(vocab.GoalGateKindActiveBlocker, "blocker:"+b.BlockerID, false, a.blockerStep(b))
		}
	}
	for _, c := range g.AcceptanceCriteria {
		v := judgeCriterion(g, c, isCurrent)
		a.Criteria = append(a.Criteria, v)
		if c.Required {
			step := a.criterionStep(v)
			step.Skill = c.Skill
			a.addGate(vocab.GoalGateKindAcceptanceCriterion, "criterion:"+c.ID, satisfied(v), step)
		}
	}
	for _, run := range runs {
		a.addGate(vocab.GoalGateKindLinkedRuntimeRun, "run:"+run.RunID, run.Satisfied, record.GoalStep{
			Action:  vocab.GoalActionRecordRuntimeEvidence,
			Summary: run.Summary,
			Command: "omh runtime delegation-status --run " + run.RunID,
		})
	}
	return a
}

func satisfied(c record.CriterionVerdict) bool {
	return c.JourneyStatus == vocab.CriterionStatusSatisfied
}

func (a *Assessment) addGate(kind vocab.GoalGateKind, id string, passed bool, step record.GoalStep) {
	a.Gates = append(a.Gates, record.GoalGate{GateID: id, Kind: kind, EvidenceAccepted: passed, Summary: step.Summary})
	if !passed {
		a.open = append(a.open, step)
	}
}

func (a *Assessment) command(name string, flags ...string) string {
	return strings.Join(append([]string{name, "--goal", a.Goal.GoalID}, flags...), " ")
}

func (a *Assessment) criterionStep(v record.CriterionVerdict) record.GoalStep {
	if evidenceFor(a.Goal, v.ID).measured != nil {
		return record.GoalStep{
			Action:  vocab.GoalActionRerunVerification,
			Summary: v.Summary,
			Command: a.command("omh verify run", "--criterion", v.ID, "-- <command>"),
		}
	}
	return record.GoalStep{
		Action:  vocab.GoalActionRecordCheckpoint,
		Summary: v.Summary,
		Command: a.command("omh goal checkpoint", "--criterion", v.ID, "--summary <text> --evidence-ref <ref>"),
	}
}

// blockerStep also says what has been tried, so that whoever takes the goal up does not try it again.
func (a *Assessment) blockerStep(b record.GoalBlocker) record.GoalStep {
	step := record.GoalStep{
		Action:  vocab.GoalActionResolveBlocker,
		Summary: b.Summary,
		Command: a.command("omh goal unblock", "--blocker", b.BlockerID),
	}
	if b.AttemptedRecovery != "" {
		step.Summary += " (tried: " + b.AttemptedRecovery + ")"
	}
	if b.MissingAuthority != "" {
		step.Summary += " (needs: " + b.MissingAuthority + ")"
	}
	return step
}

func (a *Assessment) endedStep() record.GoalStep {
	step := record.GoalStep{Action: vocab.GoalActionShowStatus, Summary: "It ended as " + string(a.Goal.Status)}
	if ending := a.Goal.Ending; ending != nil && ending.Summary != "" {
		step.Summary += ": " + ending.Summary
	}
	return step
}

// Ready reports whether every gate is passed.
func (a *Assessment) Ready() bool { return len(a.open) == 0 }

// Steps returns what is left to do, in order. It is never empty.
func (a *Assessment) Steps() []record.GoalStep {
	switch {
	case Ended(a.Goal.Status):
		return []record.GoalStep{a.endedStep()}
	case hasUnlandedWork(a.Goal):
		return a.stepsWithWork()
	case a.Ready():
		return []record.GoalStep{{
			Action:  vocab.GoalActionRecordCompletion,
			Summary: "Every gate is passed",
			Command: a.command("omh goal complete"),
		}}
	}
	return a.open
}

// Stage sums the goal up in one word.
func (a *Assessment) Stage() vocab.GoalStage {
	switch status := a.Goal.Status; {
	case status == vocab.GoalStatusCancelled:
		return vocab.GoalStageCancelled
	case status == vocab.GoalStatusFailed:
		return vocab.GoalStageFailed
	case status == vocab.GoalStatusComplete && a.Ready() && a.allMeasured():
		return vocab.GoalStageVerifiedComplete
	case status == vocab.GoalStatusComplete && a.Ready():
		return vocab.GoalStageReportedComplete
	case status != vocab.GoalStatusActive || len(ActiveBlockers(a.Goal)) > 0:
		return vocab.GoalStageBlocked
	case a.begun():
		return vocab.GoalStageActivity
	case len(a.Runs) > 0 || a.Goal.CheckpointCount > 0:
		return vocab.GoalStagePreparation
	}
	return vocab.GoalStageIntent
}

func (a *Assessment) allMeasured() bool {
	var required int
	for _, c := range a.Criteria {
		if c.Required && c.Basis != vocab.BasisMeasured {
			return false
		} else if c.Required {
			required++
		}
	}
	return required > 0
}

func (a *Assessment) begun() bool {
	worked := func(c record.GoalCheckpoint) bool { return c.Status != vocab.CheckpointStatusPending }
	started := func(r record.GoalRun) bool { return r.Started }
	return a.Goal.Work != nil || slices.ContainsFunc(a.Runs, started) || slices.ContainsFunc(a.Goal.Checkpoints, worked)
}

func (a *Assessment) satisfiedCount() (n int) {
	for _, c := range a.Criteria {
		if satisfied(c) {
			n++
		}
	}
	return n
}

// Summary says how much is shown, and on what basis.
func (a *Assessment) Summary() string {
	var measured, reported int
	var doubts []string
	for _, c := range a.Criteria {
		switch {
		case satisfied(c) && c.Basis == vocab.BasisMeasured:
			measured++
		case satisfied(c):
			reported++
		case c.JourneyStatus != vocab.CriterionStatusPending:
			doubts = append(doubts, fmt.Sprintf("%s %s", c.ID, c.JourneyStatus))
		case c.Basis == vocab.BasisMeasured:
			doubts = append(doubts, c.ID+" not shown by its check")
		}
	}
	text := fmt.Sprintf("%d of %d criteria satisfied", measured+reported, len(a.Criteria))
	if measured+reported > 0 {
		text += fmt.Sprintf(" (%d measured, %d reported)", measured, reported)
	}
	for _, b := range ActiveBlockers(a.Goal) {
		doubts = append(doubts, b.ID+" active")
	}
	if slices.ContainsFunc(a.Runs, func(r record.GoalRun) bool { return !r.Satisfied }) {
		doubts = append(doubts, "a linked run has a gate left to pass")
	}
	return strings.Join(append([]string{text}, doubts...), "; ")
}

// CompletionGate says whether the goal may be called complete, and if not, why.
func (a *Assessment) CompletionGate() record.CompletionGate {
	next := a.Steps()[0]
	gate := record.CompletionGate{
		GoalID:              a.Goal.GoalID,
		GoalStatus:          a.Goal.Status,
		Ready:               a.Ready(),
		Summary:             a.Summary(),
		NextAction:          next.Action,
		NextCommand:         next.Command,
		ActiveBlockers:      ActiveBlockers(a.Goal),
		LinkedRuntimeChecks: a.Runs,
	}
	for i, c := range a.Criteria {
		if c.LedgerStatus == vocab.CriterionStatusSatisfied && c.JourneyStatus == vocab.CriterionStatusPending {
			gate.IntegrityRefusals = append(gate.IntegrityRefusals, record.IntegrityRefusal{
				Path:    fmt.Sprintf("acceptance_criteria[%d].status", i),
				Excerpt: string(c.LedgerStatus),
				Remedy:  a.criterionStep(c).Command,
			})
		}
		if c.Required && !satisfied(c) {
			missing := record.GoalItem{ID: c.ID, Summary: c.Summary}
			gate.MissingRequiredCriteria = append(gate.MissingRequiredCriteria, missing)
		}
	}
	return gate
}

// Card returns the goal's row in a list.
func (a *Assessment) Card() record.GoalCard {
	g := a.Goal
	card := record.GoalCard{
		GoalID:            g.GoalID,
		Title:             Title(g),
		Status:            g.Status,
		Stage:             a.Stage(),
		ObjectiveSummary:  g.ObjectiveSummary,
		CriteriaSatisfied: a.satisfiedCount(),
		CriteriaTotal:     len(a.Criteria),
		Standing:          a.standing(),
		Progress:          fmt.Sprintf("%d/%d", a.satisfiedCount(), len(a.Criteria)),
		NextAction:        a.Steps()[0].Action,
		UpdatedAt:         g.UpdatedAt,
	}
	if g.Work != nil {
		card.Branch, card.Verdict = g.Work.Branch, a.WorkVerdict()
	}
	return card
}

// standing says where the goal stands, in a person's words.
func (a *Assessment) standing() string {
	const longest = 80
	g := a.Goal
	switch blockers := ActiveBlockers(g); {
	case g.Status == vocab.GoalStatusComplete && g.Work != nil && g.Work.LandedCommit != "":
		return "landed on " + g.Work.Branch
	case a.Stage() == vocab.GoalStageVerifiedComplete:
		return "complete, measured"
	case a.Stage() == vocab.GoalStageReportedComplete:
		return "complete, as reported"
	case Ended(g.Status) && g.Status != vocab.GoalStatusComplete:
		return string(g.Status)
	case len(blockers) > 0:
		return codec.Clip("blocked: "+blockers[0].Summary, longest)
	case hasUnlandedWork(g):
		return codec.Clip(a.workStanding(), longest)
	}
	return fmt.Sprintf("%d of %d criteria met", a.satisfiedCount(), len(a.Criteria))
}

func (a *Assessment) brief() *record.GoalBrief {
	card, next := a.Card(), a.Steps()[0]
	if next.Action == vocab.GoalActionRecordCompletion && len(a.Goal.LinkedRuntimeRuns) > 0 { // they were not read
		next.Summary, next.Command = "See whether its runs have passed their gates", a.command("omh goal continue")
	}
	if a.running {
		next.Command = cmp.Or(next.Command, a.command("omh goal status"))
	}
	return &record.GoalBrief{
		GoalID:      card.GoalID,
		Title:       card.Title,
		Branch:      card.Branch,
		Verdict:     card.Verdict,
		Standing:    card.Standing,
		Progress:    card.Progress,
		NextStep:    next.Summary,
		NextSkill:   next.Skill,
		NextCommand: next.Command,
	}
}
