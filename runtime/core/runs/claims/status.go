package claims

import (
	"cmp"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
)

// Status returns all that the evidence supports, and no more.
func Status(e Evidence) *record.DelegatedStatus {
	c := assess(e)
	status := &record.DelegatedStatus{
		Source: vocab.SourceGeneric, Steps: c.steps(), ExternalEffects: c.effects(),
		Integrity: record.Integrity{OK: len(e.Warnings) == 0, Warnings: e.Warnings},
		Prepared:  record.PreparedStatus{Status: vocab.RunObservationNotObserved},
		Wrapper:   c.wrapper(), Execution: c.execution(),
		Verification: c.gate(vocab.RungVerification), Review: c.gate(vocab.RungReview), CI: c.gate(vocab.RungCI),
		MergeReadiness: c.gate(vocab.RungMergeReadiness), Merge: c.gate(vocab.RungMerge),
	}
	if e.Type == vocab.TargetTypeRun {
		status.RunID = e.ID
	} else {
		status.SessionID = e.ID
	}
	if h := c.handoff; h != nil {
		status.Source, status.Verification.Expected = cmp.Or(h.Source, status.Source), h.Expected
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
	c.conclude(status)
	status.RuntimeObservation = c.observations(status.NextAction)
	return status
}

// Card returns a status as a progress card.
func Card(status *record.DelegatedStatus) *record.StatusCard {
	look := lookOf(status.NextAction)
	if status.LifecycleStatus == vocab.LifecycleStatusFailed || status.LifecycleStatus == vocab.LifecycleStatusBlocked {
		look.Severity = vocab.StatusSeverityBlocked
	}
	return &record.StatusCard{
		RunID: status.RunID, Headline: status.LifecycleStatus.Meaning(), Summary: status.SafeSummary,
		Severity: look.Severity, NextAction: status.NextAction, PrimaryAction: look.PrimaryAction, Steps: status.Steps,
	}
}

// Report returns an observation in the words of `omh runtime observe`, or nil if it has none there.
func Report(o *record.Observation) *record.RuntimeReport {
	row, event := RowOf(o.Event), vocab.RuntimeEvent(o.Event)
	if row == nil {
		return nil
	} else if !endsWork(o.Event) {
		event = vocab.RuntimeEvent(row.Rung)
	}
	return &record.RuntimeReport{
		TargetType: o.TargetType, TargetID: o.TargetID, RuntimeProfile: string(o.RuntimeProfile), EventType: event,
		Status: o.Status, Observed: IsVerdict(o.Status), Participants: o.Participants, WorktreeRef: o.WorktreeRef,
		WorkerRef: o.WorkerRef, EvidenceRefs: o.EvidenceRefs, Summary: o.Summary, UpdatedAt: o.ObservedAt,
	}
}

func lookOf(next vocab.StatusNextAction) record.StatusLook {
	return policy.StatusLooks[slices.IndexFunc(policy.StatusLooks, func(l record.StatusLook) bool { return l.NextAction == next })]
}

func (c *climb) started() bool { return c.at(vocab.RungRuntimeStart).verdict != nil }

// obstacle returns the rung that the work is held at, or nil.
func (c *climb) obstacle() *standing {
	if result := c.at(vocab.RungWorkerResult); result.setback() != "" {
		return result
	}
	for _, s := range c.standings {
		if s.required && !s.claimed && (s.Awaited != "" || s.verdict != nil) {
			return s
		}
	}
	return nil
}

// conclude fills in the claim, the next action and the words for them.
func (c *climb) conclude(status *record.DelegatedStatus) {
	status.Claim, status.NextAction = vocab.ClaimMetadataAvailable, vocab.StatusNextActionPrepareCodingDelegation
	var said []string
	if c.handoff != nil {
		status.Claim, said = vocab.ClaimHandoffPrepared, []string{"A handoff is prepared."}
	}
	for _, s := range c.standings {
		if s.claimed && s.Claim != "" {
			status.Claim, status.NextAction = s.Claim, cmp.Or(s.Reached, status.NextAction)
			// Every claim from the executor's result up is told with its own basis.
			if !c.at(vocab.RungWorkerResult).claimed || s.Rung == vocab.RungWorkerResult {
				said = nil
			}
			said = append(said, sentence(outcome(s)))
		} else if s.Claim != "" && s.required && s.Rung != vocab.RungRuntimeStart {
			status.OverclaimGuard = append(status.OverclaimGuard, "Do not say: "+s.Claim.Meaning())
		}
	}
	var setback vocab.ObservationStatus
	if s := c.obstacle(); s != nil {
		status.BlockingReason, setback = sentence(c.shortfall(s)), s.setback()
		said = append(said, status.BlockingReason)
		switch {
		case setback == vocab.ObservationStatusCancelled && s.Stopped == vocab.StatusNextActionSurfaceExecutorBlocker:
			status.NextAction = vocab.StatusNextActionSurfaceExecutorCancellation
		case setback != "":
			status.NextAction = s.Stopped
		case c.handoff != nil || c.started():
			status.NextAction = cmp.Or(s.Awaited, status.NextAction)
		}
		if setback == "" || s.Rung != vocab.RungWorkerResult {
			status.NextCommand = c.command(s)
		}
	}
	status.SafeSummary = strings.Join(said, " ")
	status.LifecycleStatus = cmp.Or(vocab.LifecycleStatus(setback), lookOf(status.NextAction).Lifecycle)
	status.CanReportCompletion = lookOf(status.NextAction).Severity == vocab.StatusSeveritySuccess
	status.CanReportTerminalStatus = status.CanReportCompletion || setback != ""
}

func (c *climb) wrapper() record.WrapperStatus {
	w := record.WrapperStatus{PromptDispatched: c.dispatched, VerificationObserved: c.at(vocab.RungVerification).holds()}
	w.CompletionStatus = vocab.CompletionStatusUnknown
	if c.dispatched {
		w.CompletionStatus = vocab.CompletionStatusStarted
	}
	if c.turn != nil {
		w.WrapperTurn, w.Message = *c.turn.Turn, c.turn.Summary
	}
	return w
}

func (c *climb) execution() record.ExecutionStatus {
	x := record.ExecutionStatus{Requested: c.dispatched || c.delegation != nil && c.delegation.Status == vocab.ObservationStatusPending, Status: vocab.DelegationResultNotObserved}
	o := c.at(vocab.RungWorkerResult).verdict
	switch {
	case o != nil && IsVerdict(o.Status):
		x.Observed, x.Basis, x.Status = true, o.Basis, vocab.DelegationResult(Result(o.Status))
	case c.delegation == nil:
		return x
	default:
		if o = c.delegation; o.Unavailable {
			x.Status = vocab.DelegationResultNotAvailable
		}
	}
	x.Participants, x.EvidenceRefs, x.Message = o.Participants, o.EvidenceRefs, o.Summary
	return x
}

// Result returns the terminal result that a verdict stands for.
func Result(status vocab.ObservationStatus) vocab.TerminalResult {
	if status == vocab.ObservationStatusObserved {
		return vocab.TerminalResultCompleted
	}
	return vocab.TerminalResult(status)
}

// Verdict returns the status that records a terminal result.
func Verdict(result vocab.TerminalResult) vocab.ObservationStatus {
	if result == vocab.TerminalResultCompleted {
		return vocab.ObservationStatusObserved
	}
	return vocab.ObservationStatus(result)
}

func (c *climb) gate(rung vocab.Rung) record.GateState {
	s := c.at(rung)
	g := record.GateState{Required: s.required, Satisfied: s.claimed || !s.required, Status: gateStatus(s), Freshness: s.freshness, Receipt: c.effect(s)}
	if o := s.verdict; o != nil && o.Status != vocab.ObservationStatusNotObserved {
		g.Observed, g.Basis = IsVerdict(o.Status) && s.freshness != vocab.FreshnessStale, o.Basis
		g.EvidenceRefs, g.Summary, g.Checks, g.TargetBranch, g.MergeCommit = o.EvidenceRefs, o.Summary, o.Checks, o.TargetBranch, o.MergeCommit
		if rung == vocab.RungReview {
			g.Reviewer = o.Actor
		} else {
			g.Provider = o.Actor
		}
	}
	return g
}

func gateStatus(s *standing) string {
	switch {
	case !s.required:
		return string(vocab.GateStatusNotRequired)
	case s.verdict == nil || s.verdict.Status == vocab.ObservationStatusNotRequired:
		return string(vocab.GateStatusNotObserved)
	case s.freshness == vocab.FreshnessStale:
		return string(vocab.FreshnessStale)
	case s.Rung == vocab.RungMergeReadiness && s.verdict.Status == vocab.ObservationStatusPending:
		return string(vocab.MergeStatusNotReady)
	case !passed(s.verdict):
		return string(s.verdict.Status)
	case s.Rung == vocab.RungMergeReadiness:
		return string(vocab.MergeStatusReady)
	case s.Rung == vocab.RungMerge:
		return string(vocab.MergeStatusMerged)
	}
	return string(vocab.GateStatusPassed)
}

func (c *climb) observations(next vocab.StatusNextAction) record.RuntimeObservationStatus {
	all := record.RuntimeObservationStatus{Applicable: true, NextAction: string(next)}
	lists := map[vocab.ObservationStatus]*[]vocab.RuntimeEvent{
		vocab.ObservationStatusBlocked: &all.BlockedEvents, vocab.ObservationStatusFailed: &all.FailedEvents,
		vocab.ObservationStatusCancelled: &all.CancelledEvents, "": &all.MissingEvents,
	}
	for _, s := range c.standings {
		list := lists[s.setback()]
		if s.passed {
			list = &all.ObservedEvents
		}
		if s.required {
			*list = append(*list, vocab.RuntimeEvent(s.Rung))
		}
	}
	if s := c.obstacle(); s != nil && s.setback() == "" {
		all.NextAction = "record_runtime_observation:" + string(s.Rung)
	}
	if len(c.Events) > 0 {
		all.Latest = c.Events[len(c.Events)-1]
	}
	return all
}
