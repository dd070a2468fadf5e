package claims

import (
	"cmp"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
)

// Status returns all that the evidence supports, and no more. Every other shape of status is made from it.
func Status(e Evidence) *record.DelegatedStatus {
	a := assess(e)
	status := &record.DelegatedStatus{
		RunID:           e.RunID,
		Source:          vocab.SourceGeneric,
		Steps:           a.cardSteps(),
		Integrity:       record.Integrity{OK: len(e.Warnings) == 0, Warnings: e.Warnings},
		Prepared:        record.PreparedStatus{Status: vocab.RunObservationNotObserved},
		Wrapper:         a.wrapper(),
		Execution:       a.execution(),
		Verification:    a.gate(vocab.RunStepVerification),
		Review:          a.gate(vocab.RunStepReview),
		CI:              a.gate(vocab.RunStepCI),
		MergeReadiness:  a.gate(vocab.RunStepMergeReadiness),
		Merge:           a.gate(vocab.RunStepMerge),
		ExternalEffects: a.effects(),
	}
	if h := a.handoff; h != nil {
		status.SessionID = h.SessionID
		status.Source = cmp.Or(h.Source, status.Source)
		status.Verification.Expected = h.Expected
		status.Prepared = record.PreparedStatus{
			Available: true, HandoffAvailable: true, Status: vocab.RunObservationPreparedNotObserved,
			Action: h.Action, Workflow: h.Workflow, Harness: h.Harness, ExecutorTarget: string(h.ExecutorTarget),
		}
	}
	for _, o := range e.Events {
		status.Recovery = cmp.Or(o.Recovery, status.Recovery)
	}
	if !status.Merge.Required { // wrappers read readiness from the merge too
		status.Merge = status.MergeReadiness
		status.Merge.Satisfied = !status.Merge.Required
	}
	a.conclude(status)
	if a.followsHarness() && !Ended(e) {
		a.concludeByHarness(status)
	}
	status.Headline = headline(status)
	if owner := NextOwner(e, status); owner != "" {
		status.Headline += ". Next: " + owner.Meaning()
	}
	status.RuntimeObservation = a.observations(status.NextAction)
	return status
}

// Concluded reports whether work has completed with no step left open. Later edits to its tree do not reopen it.
func Concluded(e Evidence) bool {
	e.Fingerprint = func(string) string { return "" }
	lifecycle := Status(e).LifecycleStatus
	return lifecycle == vocab.LifecycleStatusReportable || lifecycle == vocab.LifecycleStatusMerged
}

// Card returns a status as a progress card.
func Card(status *record.DelegatedStatus) *record.StatusCard {
	look := policy.StatusLooksRow(status.NextAction)
	card := &record.StatusCard{
		RunID: status.RunID, Headline: status.Headline, Summary: status.SafeSummary, Steps: status.Steps,
		Severity: look.Severity, NextAction: status.NextAction, PrimaryAction: look.PrimaryAction,
	}
	if status.LifecycleStatus == vocab.LifecycleStatusFailed || status.LifecycleStatus == vocab.LifecycleStatusBlocked {
		card.Severity = vocab.StatusSeverityBlocked
	}
	return card
}

// Delegation returns the part of a status that is about the executor's result.
func Delegation(status *record.DelegatedStatus) *record.DelegationState {
	x := status.Execution
	return &record.DelegationState{
		Requested: x.Requested, Observed: x.Observed, Result: x.Status,
		Participants: x.Participants, EvidenceRefs: x.EvidenceRefs, Message: x.Message,
	}
}

// Report returns an observation in the words of `omh runtime observe`, or nil if it has none there.
func Report(o *record.Observation) *record.RuntimeReport {
	rule := RuleOf(o.Event)
	if rule == nil {
		return nil
	}
	event := rule.RuntimeEvent
	if ending := EndingBy(o.Event); ending != nil {
		event = ending.RuntimeEvent
	}
	return &record.RuntimeReport{
		TargetType: o.TargetType, TargetID: o.TargetID, RuntimeProfile: string(o.RuntimeProfile),
		EventType: event, Status: o.Status, Observed: IsVerdict(o.Status), UpdatedAt: o.ObservedAt,
		Participants: o.Participants, WorktreeRef: o.WorktreeRef, WorkerRef: o.WorkerRef,
		EvidenceRefs: o.EvidenceRefs, Summary: o.Summary,
	}
}

func (a *assessment) started() bool { return a.at(vocab.RunStepRuntimeStart).verdict != nil }

// obstacle returns the step that the work is held at, or nil.
func (a *assessment) obstacle() *stepState {
	if result := a.at(vocab.RunStepWorkerResult); result.setback() != nil {
		return result
	}
	for _, s := range a.steps {
		if s.required && !s.claimed && (s.Awaited != "" || s.verdict != nil) {
			return s
		}
	}
	return nil
}

// conclude fills in the claim, the next action and the words for them.
func (a *assessment) conclude(status *record.DelegatedStatus) {
	sentences := a.claim(status)
	var setback *record.RunEnding
	if s := a.obstacle(); s != nil {
		setback = s.setback()
		status.BlockingReason = sentence(a.shortfall(s))
		status.NextAction = cmp.Or(a.nextAction(s), status.NextAction)
		if setback == nil || s.Step != vocab.RunStepWorkerResult {
			status.NextCommand = a.command(s)
		}
		sentences = append(sentences, status.BlockingReason)
	}
	status.SafeSummary = strings.Join(sentences, " ")
	settle(status, status.NextAction, setback)
}

// settle sets the next action, and all that follows from it.
func settle(status *record.DelegatedStatus, next vocab.StatusNextAction, setback *record.RunEnding) {
	look := policy.StatusLooksRow(next)
	status.NextAction = next
	status.LifecycleStatus = look.Lifecycle
	if setback != nil {
		status.LifecycleStatus = setback.Lifecycle
	}
	status.CanReportCompletion = look.Severity == vocab.StatusSeveritySuccess
	status.CanReportTerminalStatus = status.CanReportCompletion || setback != nil
}

// claim sets the strongest claim that holds, lists those that do not, and returns the sentences that tell it.
func (a *assessment) claim(status *record.DelegatedStatus) (sentences []string) {
	status.Claim = vocab.ClaimMetadataAvailable
	status.NextAction = vocab.StatusNextActionPrepareCodingDelegation
	if a.handoff != nil {
		status.Claim = vocab.ClaimHandoffPrepared
		sentences = []string{"A handoff is prepared."}
	}
	pastResult := false
	for _, s := range a.steps {
		switch {
		case s.Claim == "":
		case s.claimed:
			status.Claim = s.Claim
			status.NextAction = cmp.Or(s.Reached, status.NextAction)
			if !pastResult { // from the executor's result on, each step is told with its own basis
				sentences = nil
			}
			sentences = append(sentences, sentence(outcome(s)))
			pastResult = pastResult || s.Step == vocab.RunStepWorkerResult
		case s.required && s.Step != vocab.RunStepRuntimeStart:
			status.OverclaimGuard = append(status.OverclaimGuard, "Do not say: "+s.Claim.Meaning())
		}
	}
	return sentences
}

// nextAction returns what to do about the step that holds the work, or "" if the step does not say.
func (a *assessment) nextAction(s *stepState) vocab.StatusNextAction {
	cancelled := s.setback() == policy.RunEndingsRow(vocab.TerminalResultCancelled)
	switch {
	case cancelled && s.Stopped == vocab.StatusNextActionSurfaceExecutorBlocker:
		return vocab.StatusNextActionSurfaceExecutorCancellation
	case s.setback() != nil:
		return s.Stopped
	case a.handoff != nil || a.started():
		return s.Awaited
	}
	return ""
}

func (a *assessment) wrapper() record.WrapperStatus {
	status := record.WrapperStatus{
		PromptDispatched:     a.dispatched,
		VerificationObserved: a.at(vocab.RunStepVerification).holds(),
	}
	switch {
	case a.wrapperReport != nil:
		status.WrapperTurn = *a.wrapperReport.Turn
		status.Message = a.wrapperReport.Summary
	case a.dispatched:
		status.CompletionStatus = vocab.CompletionStatusStarted
	default:
		status.CompletionStatus = vocab.CompletionStatusUnknown
	}
	return status
}

func (a *assessment) execution() record.ExecutionStatus {
	asked := a.delegation != nil && a.delegation.Status == vocab.ObservationStatusPending
	x := record.ExecutionStatus{Requested: a.dispatched || asked, Status: vocab.DelegationResultNotObserved}
	details := a.delegation
	if result := a.at(vocab.RunStepWorkerResult).verdict; result != nil && IsVerdict(result.Status) {
		details = result
		x.Observed = true
		x.Basis = result.Basis
		x.Status = EndingOf(result.Status).Delegation
	}
	if details == nil {
		return x
	}
	if details.Unavailable {
		x.Status = vocab.DelegationResultNotAvailable
	}
	x.Participants = details.Participants
	x.EvidenceRefs = details.EvidenceRefs
	x.Message = details.Summary
	return x
}

func (a *assessment) gate(step vocab.RunStep) record.GateState {
	s := a.at(step)
	g := record.GateState{
		Required: s.required, Satisfied: s.claimed || !s.required,
		Status: gateStatus(s), Freshness: s.freshness, NeedsReview: s.needsReview(), Receipt: a.effect(s),
	}
	o := s.verdict
	if o == nil || o.Status == vocab.ObservationStatusNotObserved {
		return g
	}
	g.Observed = IsVerdict(o.Status) && s.freshness != vocab.FreshnessStale
	g.Basis = o.Basis
	g.EvidenceRefs = o.EvidenceRefs
	g.Summary = o.Summary
	g.Checks = o.Checks
	g.TargetBranch = o.TargetBranch
	g.MergeCommit = o.MergeCommit
	g.CommitLookup = o.CommitLookup
	if step == vocab.RunStepReview {
		g.Reviewer = o.Actor
	} else {
		g.Provider = o.Actor
	}
	return g
}

func gateStatus(s *stepState) vocab.GateStateStatus {
	pending := s.verdict != nil && s.verdict.Status == vocab.ObservationStatusPending
	switch {
	case !s.required:
		return vocab.GateStateStatusNotRequired
	case s.freshness == vocab.FreshnessStale:
		return vocab.GateStateStatusStale
	case pending && s.Step == vocab.RunStepMergeReadiness:
		return vocab.GateStateStatusNotReady
	case pending:
		return vocab.GateStateStatusPending
	case s.setback() != nil:
		return s.setback().GateStatus
	case !isPass(s.verdict):
		return vocab.GateStateStatusNotObserved
	case s.Step == vocab.RunStepMergeReadiness:
		return vocab.GateStateStatusReady
	case s.Step == vocab.RunStepMerge:
		return vocab.GateStateStatusMerged
	}
	return vocab.GateStateStatusPassed
}

func (a *assessment) observations(next vocab.StatusNextAction) record.RuntimeObservationStatus {
	all := record.RuntimeObservationStatus{Applicable: a.RunID != "", NextAction: string(next), Latest: a.Last()}
	for _, s := range a.steps {
		list := &all.MissingEvents
		switch {
		case !s.required:
			continue
		case s.passed:
			list = &all.ObservedEvents
		case s.failed():
			list = &all.FailedEvents
		case s.setback() == policy.RunEndingsRow(vocab.TerminalResultBlocked):
			list = &all.BlockedEvents
		case s.setback() != nil:
			list = &all.CancelledEvents
		}
		*list = append(*list, s.RuntimeEvent)
	}
	if s := a.obstacle(); s != nil && s.setback() == nil {
		all.NextAction = "record_runtime_observation:" + string(s.Step)
	}
	return all
}
