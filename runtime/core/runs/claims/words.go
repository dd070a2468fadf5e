package claims

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
)

// Known says how an observation is known, in words that can follow a verb.
func Known(basis vocab.Basis) string {
	switch basis {
	case vocab.BasisMeasured:
		return "measured by omh"
	case vocab.BasisHostObserved:
		return "seen in the host's tool result"
	default:
		return "as reported, not checked by omh"
	}
}

func sentence(text string) string {
	_, first := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:first]) + text[first:] + "."
}

// headline says where a run stands. Good news that omh was only told of says so.
func headline(status *record.DelegatedStatus) string {
	lifecycle := status.LifecycleStatus
	onlyReported := !IsVerified(status)
	switch {
	case lifecycle == vocab.LifecycleStatusAwaitingStep:
		return "Waiting for " + strings.ReplaceAll(status.NextStep, "_", " ")
	case lifecycle == vocab.LifecycleStatusAwaitingVerification && status.Verification.NeedsReview:
		return "The checks pass, but a person must review changed tests"
	case lifecycle == vocab.LifecycleStatusReportable && onlyReported:
		return "Done as reported, not checked by omh"
	case lifecycle == vocab.LifecycleStatusReportable:
		return "Done and verified"
	case lifecycle == vocab.LifecycleStatusMergeReady && onlyReported:
		return "Ready to merge as reported, not checked by omh"
	case lifecycle == vocab.LifecycleStatusMerged && CommitIsMissing(status.Merge.CommitLookup):
		return "Reported as merged, but " + status.Merge.CommitLookup.Meaning()
	case lifecycle == vocab.LifecycleStatusMerged && status.Merge.Basis == vocab.BasisReported:
		return "Merged as reported, not checked by omh"
	}
	return lifecycle.Meaning()
}

// IsVerified reports whether omh or the host saw a run's checks pass, as opposed to being told so.
func IsVerified(status *record.DelegatedStatus) bool {
	return status.Verification.Status == vocab.GateStateStatusPassed && status.Verification.Basis != vocab.BasisReported
}

// NextOwner returns the role that takes a run on, or "" if the operating model names none.
func NextOwner(e Evidence, status *record.DelegatedStatus) vocab.Phrase {
	if wording := policy.StatusWordingsRow(e.OperatingModel); wording != nil {
		for _, next := range wording.Owners {
			if next.Lifecycle == status.LifecycleStatus {
				return next.Owner
			}
		}
	}
	return ""
}

// CommitIsMissing reports whether omh looked for a merge's commit and did not find it where it should be.
func CommitIsMissing(lookup vocab.CommitLookup) bool {
	return lookup == vocab.CommitLookupNotFound || lookup == vocab.CommitLookupNotOnTargetBranch
}

// outcome says how a step's verdict went, and how that is known.
func outcome(s *stepState) string {
	noun, verb := s.Noun, "is on record"
	if s.Step == vocab.RunStepWorkerResult {
		noun = "the work"
	}
	switch {
	case s.verdict.Status == vocab.ObservationStatusFailed:
		verb = "failed"
	case !isPass(s.verdict):
		verb = "was " + string(s.verdict.Status)
	case s.Step == vocab.RunStepWorkerResult:
		verb = "completed"
	case s.Measurable || s.Effect != nil && s.Step != vocab.RunStepMerge:
		verb = "passed"
	}
	if CommitIsMissing(s.verdict.CommitLookup) {
		return fmt.Sprintf("%s was reported, but %s", noun, s.verdict.CommitLookup.Meaning())
	}
	text := fmt.Sprintf("%s %s (%s)", noun, verb, Known(s.verdict.Basis))
	if s.freshness == vocab.FreshnessUnknown {
		text += ", with no git tree to show whether that still holds"
	}
	return text
}

// Describe returns one line of a journal in plain words.
func Describe(o *record.Observation) string {
	text := o.Event.Meaning()
	rule := RuleOf(o.Event)
	switch {
	case rule != nil && IsVerdict(o.Status):
		text = sentence(outcome(&stepState{RunStepRule: rule, verdict: o}))
	case rule != nil:
		text = sentence(rule.Noun + " is " + strings.ReplaceAll(string(o.Status), "_", " "))
	}
	if o.Actor != "" {
		text += " By " + o.Actor + "."
	}
	if isFirstHand(o) && o.Summary != "" { // omh's own words, which are not a whole sentence
		return text + " " + sentence(strings.TrimSuffix(o.Summary, "."))
	}
	return strings.TrimSpace(text + " " + o.Summary)
}

// shortfall says why a step cannot be claimed.
func (a *assessment) shortfall(s *stepState) string {
	switch {
	case s.verdict == nil || s.verdict.Status == vocab.ObservationStatusNotRequired:
		return s.Noun + " has not been observed"
	case s.verdict.Status == vocab.ObservationStatusNotObserved:
		return s.Noun + " has not been observed since the work was redone"
	case s.freshness == vocab.FreshnessStale:
		return s.Noun + " is stale: the working tree has changed since it ran"
	case s.needsReview():
		return s.verdict.Summary + "; if that is meant, a person runs `omh verify accept`, and then the checks again"
	case s.verdict.Status == vocab.ObservationStatusPending && isFirstHand(s.verdict) && s.verdict.Summary != "":
		return s.Noun + " is not finished (" + s.verdict.Summary + ")"
	case s.verdict.Status == vocab.ObservationStatusPending:
		return s.Noun + " is not finished"
	case s.Step == vocab.RunStepReview && s.failed():
		return outcome(s) + ", and that stands until the same reviewer passes it"
	case !isPass(s.verdict):
		return outcome(s)
	case !s.passed:
		return outcome(s) + ", but " + a.shortfall(a.unmet(s))
	case s.Effect != nil && !Backs(s.receipt):
		return outcome(s) + ", but no receipt names it"
	}
	return outcome(s) + ", but an earlier step has no receipt"
}

// command returns the command that records a step of this run, or "" while there is no run.
func (a *assessment) command(s *stepState) string {
	if a.RunID == "" {
		return ""
	}
	return s.Command + " --run " + a.RunID
}

func (a *assessment) remedy(s *stepState) string {
	if s.Step == vocab.RunStepWorkerResult && s.setback() != nil {
		return fmt.Sprintf("to send it again, record `%s`", a.command(a.at(vocab.RunStepWorkerDispatch)))
	}
	return fmt.Sprintf("record it first with `%s`", a.command(s))
}

// cardStep describes one step for a status card.
func (a *assessment) cardStep(id vocab.Step, s *stepState) record.StatusStep {
	step := record.StatusStep{
		ID: string(id), Label: id.Meaning(), State: vocab.StepStatePending, Freshness: s.freshness,
	}
	if s.verdict != nil && IsVerdict(s.verdict.Status) {
		step.Basis = s.verdict.Basis
	}
	// A merge is never required, but it is expected of work that must be found ready for one.
	expected := s.required || s.Step == vocab.RunStepMerge && a.at(vocab.RunStepMergeReadiness).required
	switch {
	case s.claimed:
		step.State = vocab.StepStateComplete
		step.Detail = sentence(outcome(s))
	case !expected:
		step.State = vocab.StepStateNotRequired
		step.Detail = "Not required."
		if s.verdict == nil && s.Follows != "" && a.at(s.Follows).required && !a.merged {
			step.Detail = sentence("not required until " + a.at(s.Follows).Noun + " has passed")
		}
	default:
		step.Detail = sentence(a.shortfall(s))
		if s.setback() != nil {
			step.State = s.setback().StepState
		}
	}
	return step
}

// handoffStep stands for everything up to the dispatch.
func (a *assessment) handoffStep() record.StatusStep {
	step := record.StatusStep{
		ID: string(vocab.StepHandoff), Label: vocab.StepHandoff.Meaning(),
		State: vocab.StepStatePending, Detail: "No handoff is prepared.",
	}
	dispatch := a.at(vocab.RunStepWorkerDispatch)
	switch {
	case dispatch.claimed:
		return a.cardStep(vocab.StepHandoff, dispatch)
	case a.started():
		return a.cardStep(vocab.StepHandoff, a.unmet(a.at(vocab.RunStepWorkerResult)))
	case a.handoff != nil:
		step.State = vocab.StepStateReady
		step.Detail = "A handoff is prepared; dispatch has not been observed."
	}
	return step
}

func (a *assessment) cardSteps() []record.StatusStep {
	return []record.StatusStep{
		a.handoffStep(),
		a.cardStep(vocab.StepExecution, a.at(vocab.RunStepWorkerResult)),
		a.cardStep(vocab.StepVerification, a.at(vocab.RunStepVerification)),
		a.cardStep(vocab.StepReview, a.at(vocab.RunStepReview)),
		a.cardStep(vocab.StepCI, a.at(vocab.RunStepCI)),
		a.cardStep(vocab.StepMergeReady, a.at(vocab.RunStepMergeReadiness)),
		a.cardStep(vocab.StepMerged, a.at(vocab.RunStepMerge)),
	}
}
