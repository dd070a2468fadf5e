package claims

import (
	"fmt"
	"strings"

	"omh/generated/record"
	"omh/generated/vocab"
)

// Known says how an observation is known, in words that can follow a verb.
func Known(basis vocab.Basis) string {
	switch basis {
	case vocab.BasisMeasured:
		return "measured by omh"
	case vocab.BasisHostObserved:
		return "seen in Hermes' tool result"
	default:
		return "as reported, not checked by omh"
	}
}

func sentence(text string) string { return strings.ToUpper(text[:1]) + text[1:] + "." }

// outcome says how a rung's verdict went, and how that is known.
func outcome(s *standing) string {
	word := string(s.verdict.Status)
	switch {
	case s.verdict.Status == vocab.ObservationStatusBlocked || s.verdict.Status == vocab.ObservationStatusCancelled:
		word = "was " + word
	case !passed(s.verdict):
	case s.Rung == vocab.RungWorkerResult:
		word = "completed"
	case s.Measurable || s.Effect != nil && s.Rung != vocab.RungMerge:
		word = "passed"
	default:
		word = "is on record"
	}
	noun := s.Noun
	if s.Rung == vocab.RungWorkerResult {
		noun = "the work"
	}
	text := fmt.Sprintf("%s %s (%s)", noun, word, Known(s.verdict.Basis))
	if s.freshness == vocab.FreshnessUnknown {
		text += ", with no git tree to show whether that still holds"
	}
	return text
}

// Told returns one line of a journal in plain words.
func Told(o *record.Observation) string {
	text := o.Event.Meaning()
	if row := RowOf(o.Event); row != nil && IsVerdict(o.Status) {
		text = sentence(outcome(&standing{LadderRung: row, verdict: o}))
	} else if row != nil {
		text = sentence(row.Noun + " is " + strings.ReplaceAll(string(o.Status), "_", " "))
	}
	if o.Actor != "" {
		text += " By " + o.Actor + "."
	}
	return strings.TrimSpace(text + " " + o.Summary)
}

// shortfall says why a rung cannot be claimed.
func (c *climb) shortfall(s *standing) string {
	switch {
	case s.verdict == nil || s.verdict.Status == vocab.ObservationStatusNotRequired:
		return s.Noun + " has not been observed"
	case s.verdict.Status == vocab.ObservationStatusNotObserved:
		return s.Noun + " has not been observed since the work was redone"
	case s.freshness == vocab.FreshnessStale:
		return s.Noun + " is stale: the working tree has changed since it ran"
	case s.verdict.Status == vocab.ObservationStatusPending:
		return s.Noun + " is not finished"
	case s.Rung == vocab.RungReview && s.setback() == vocab.ObservationStatusFailed:
		return outcome(s) + ", and that stands until the same reviewer passes it"
	case !passed(s.verdict):
		return outcome(s)
	case !s.passed:
		return outcome(s) + ", but " + c.shortfall(c.unmet(s))
	case s.Effect != nil && (s.receipt == nil || !Backs(s.receipt, s.LadderRung)):
		return outcome(s) + ", but no receipt names it"
	}
	return outcome(s) + ", but an earlier step has no receipt"
}

// command returns the command that records a rung for this target.
func (c *climb) command(s *standing) string {
	if c.Type == vocab.TargetTypeRun {
		return s.Command + " --run " + c.ID
	}
	if s.Effect == nil && !s.Measurable && s.Rung != vocab.RungMergeReadiness {
		return fmt.Sprintf("omh runtime observe --event %s --summary TEXT --session %s", s.Rung, c.ID)
	}
	return s.Command + " --session " + c.ID
}

func (c *climb) remedy(s *standing) string {
	if s.Rung == vocab.RungWorkerResult && s.setback() != "" {
		return fmt.Sprintf("to send it again, record `%s`", c.command(c.at(vocab.RungWorkerDispatch)))
	}
	return fmt.Sprintf("record it first with `%s`", c.command(s))
}

// step describes one rung as a step of the card.
func (c *climb) step(id vocab.Step, s *standing) record.StatusStep {
	step := record.StatusStep{ID: id, Label: id.Meaning(), State: vocab.StepStatePending, Freshness: s.freshness}
	if s.verdict != nil && IsVerdict(s.verdict.Status) {
		step.Basis = s.verdict.Basis
	}
	switch {
	case s.claimed:
		step.State, step.Detail = vocab.StepStateComplete, sentence(outcome(s))
	case !s.required && (s.Rung != vocab.RungMerge || !c.at(vocab.RungMergeReadiness).required):
		step.State, step.Detail = vocab.StepStateNotRequired, "Not required."
		if s.verdict == nil && s.Follows != "" && c.at(s.Follows).required && !c.settled {
			step.Detail = sentence("not required until " + c.at(s.Follows).Noun + " has passed")
		}
	default:
		step.Detail = sentence(c.shortfall(s))
		if s.setback() != "" {
			step.State = vocab.StepState(s.setback())
		}
	}
	return step
}

func (c *climb) steps() []record.StatusStep {
	handoff := record.StatusStep{ID: vocab.StepHandoff, Label: vocab.StepHandoff.Meaning(), State: vocab.StepStatePending, Detail: "No handoff is prepared."}
	execution := c.at(vocab.RungWorkerResult)
	switch dispatch := c.at(vocab.RungWorkerDispatch); {
	case dispatch.claimed:
		handoff = c.step(vocab.StepHandoff, dispatch)
	case c.started():
		handoff = c.step(vocab.StepHandoff, c.unmet(execution))
	case c.handoff != nil:
		handoff.State, handoff.Detail = vocab.StepStateReady, "A handoff is prepared; dispatch has not been observed."
	}
	return []record.StatusStep{
		handoff,
		c.step(vocab.StepExecution, execution),
		c.step(vocab.StepVerification, c.at(vocab.RungVerification)),
		c.step(vocab.StepReview, c.at(vocab.RungReview)),
		c.step(vocab.StepCI, c.at(vocab.RungCI)),
		c.step(vocab.StepMergeReady, c.at(vocab.RungMergeReadiness)),
		c.step(vocab.StepMerged, c.at(vocab.RungMerge)),
	}
}
