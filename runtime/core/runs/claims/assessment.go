package claims

import (
	"errors"
	"fmt"
	"slices"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
)

// ErrOutOfOrder marks an observation whose step cannot be taken yet.
var ErrOutOfOrder = errors.New("cannot be recorded")

// A stepState is where one step of a run stands.
type stepState struct {
	*record.RunStepRule
	verdict   *record.Observation
	freshness vocab.Freshness
	receipt   *record.EffectReceipt
	required  bool
	passed    bool // it is on record as passed, and so is every step that it needs
	claimed   bool // it has passed, and neither it nor a step that it needs lacks a receipt
}

// setback returns how the step went wrong, or nil. A failure on a tree that has changed since is none.
func (s *stepState) setback() *record.RunEnding {
	if s.verdict == nil || !isSetback(s.verdict.Status) || s.freshness == vocab.FreshnessStale {
		return nil
	}
	return EndingOf(s.verdict.Status)
}

func (s *stepState) failed() bool {
	return s.setback() == policy.RunEndingsRow(vocab.TerminalResultFailed)
}

// holds reports whether the step's own verdict is a pass that is still good.
func (s *stepState) holds() bool { return isPass(s.verdict) && s.freshness != vocab.FreshnessStale }

// needsReview reports whether the checks pass on the tree as it is, with changed tests that nobody has accepted.
func (s *stepState) needsReview() bool {
	return s.verdict != nil && s.verdict.NeedsReview && s.freshness != vocab.FreshnessStale
}

// An assessment is the state of every step of a run.
type assessment struct {
	Evidence
	*journal
	receipts []*record.EffectReceipt
	steps    []*stepState
}

func (a *assessment) at(step vocab.RunStep) *stepState {
	for _, s := range a.steps {
		if s.Step == step {
			return s
		}
	}
	return nil
}

func assess(e Evidence) *assessment {
	a := &assessment{Evidence: e, journal: replay(e), receipts: Receipts(e)}
	for i := range policy.RunSteps {
		s := &stepState{RunStepRule: &policy.RunSteps[i]}
		s.verdict = a.verdict(s.Step)
		if s.Measurable && s.verdict != nil {
			s.verdict = a.verdictOnTree(a.byStep[s.Step])
			s.freshness = a.freshness(s.verdict)
		}
		s.required = a.requires(s)
		s.passed = s.holds() && a.unmet(s) == nil
		s.claimed = s.passed && !slices.ContainsFunc(a.needs(s), func(need *stepState) bool { return !need.claimed })
		if s.Effect != nil {
			s.receipt = a.receiptFor(s)
			s.claimed = s.claimed && Backs(s.receipt)
		}
		a.steps = append(a.steps, s)
	}
	return a
}

func (a *assessment) requires(s *stepState) bool {
	switch {
	case !s.Optional || a.handoffDemands(s.Step):
		return true
	case s.verdict != nil:
		return s.verdict.Status != vocab.ObservationStatusNotRequired
	}
	return s.Follows != "" && isPass(a.at(s.Follows).verdict) && !a.merged
}

func (a *assessment) handoffDemands(step vocab.RunStep) bool {
	return a.handoff != nil && slices.Contains(a.handoff.RequiredGates, step)
}

// freshness compares the tree that was checked with the tree as it is now. It is empty where that has no meaning.
func (a *assessment) freshness(o *record.Observation) vocab.Freshness {
	switch {
	case a.merged, o.Tree == nil && !isFirstHand(o):
		return ""
	case o.Tree == nil || a.Fingerprint(o.Tree.Root) == "":
		return vocab.FreshnessUnknown
	case a.Fingerprint(o.Tree.Root) == o.Tree.Fingerprint:
		return vocab.FreshnessFresh
	}
	return vocab.FreshnessStale
}

// verdictOnTree picks, from the results of a run's checks, the one that speaks for the tree as it is now.
func (a *assessment) verdictOnTree(all []*record.Observation) *record.Observation {
	stale := func(o *record.Observation) bool { return a.freshness(o) == vocab.FreshnessStale }
	last := all[len(all)-1]
	// A reported failure is believed, whatever was measured before it.
	if !isFirstHand(last) && isSetback(last.Status) && !stale(last) {
		return last
	}
	// Otherwise a measurement outranks a report.
	for _, o := range slices.Backward(all) {
		if !isFirstHand(o) || !judgesTree(o) || stale(o) {
			continue
		}
		// Where the tree cannot be read, only what was last seen of it can count.
		if a.freshness(o) == vocab.FreshnessFresh || sameTree(o, last) || last.Tree == nil {
			return o
		}
	}
	// A check of part of the tree is no verdict, so it leaves an earlier one in force, unless that is stale.
	for _, o := range slices.Backward(all) {
		if !judgesTree(o) {
			continue
		}
		if stale(o) && !stale(last) {
			return last
		}
		return o
	}
	return last
}

// needs lists the steps that s rests on. An optional step is passed over unless it is required, or is
// the only one that s names.
func (a *assessment) needs(s *stepState) (needed []*stepState) {
	for _, step := range s.Requires {
		if need := a.at(step); need.required || len(s.Requires) == 1 {
			needed = append(needed, need)
		}
	}
	return needed
}

// unmet returns the earliest step that s needs and that has not passed, or nil.
func (a *assessment) unmet(s *stepState) *stepState {
	for _, need := range a.needs(s) {
		if need.passed {
			continue
		}
		if earlier := a.unmet(need); earlier != nil {
			return earlier
		}
		return need
	}
	return nil
}

// Admit returns nil if o may follow the evidence so far. Otherwise the error is ErrOutOfOrder, and
// names what must come first.
func Admit(e Evidence, o *record.Observation) error {
	if o.Event == vocab.JournalEventHarnessStepReported {
		return admitHarnessStep(e, o)
	}
	rule := RuleOf(o.Event)
	if rule == nil || rule.Measurable && isFirstHand(o) || o.Status == vocab.ObservationStatusNotObserved {
		return nil
	}
	a := assess(e)
	s := a.at(rule.Step)
	refuse := func(format string, args ...any) error {
		return fmt.Errorf("%s %w: %s", s.Noun, ErrOutOfOrder, fmt.Sprintf(format, args...))
	}
	repeated := isPass(o) && s.passed && s.Step != vocab.RunStepWorkerDispatch
	unmet := a.unmet(s)
	switch {
	case a.merged && s.Step != vocab.RunStepMerge && !repeated:
		return refuse("the work is merged; record further work as a new run")
	case o.Status == vocab.ObservationStatusNotRequired:
		if !s.Optional || a.handoffDemands(s.Step) || s.failed() {
			return refuse("this work requires it, so it cannot be waived; record it with `%s`", a.command(s))
		}
	case unmet != nil && !EndsWork(o.Event):
		return refuse("%s; %s", a.shortfall(unmet), a.remedy(unmet))
	}
	return nil
}

// Passed reports whether a step is on record as passed, like every step that it needs.
func Passed(e Evidence, step vocab.RunStep) bool { return assess(e).at(step).passed }

// Ended reports whether the executor's latest attempt has a terminal result.
func Ended(e Evidence) bool {
	j := replay(e)
	result := j.verdict(vocab.RunStepWorkerResult)
	return result != nil && IsVerdict(result.Status) && len(j.workers) == 0
}

// WithExecutor reports whether the work was dispatched and has no result yet.
func WithExecutor(e Evidence) bool { return replay(e).dispatched && !Ended(e) }

// RunStatus returns the status that the journal gives a run, or "" if nothing of it was observed.
func RunStatus(e Evidence) vocab.RunStatus {
	j := replay(e)
	if result := j.verdict(vocab.RunStepWorkerResult); result != nil && IsVerdict(result.Status) {
		return EndingOf(result.Status).RunStatus
	}
	for _, step := range []vocab.RunStep{vocab.RunStepWorkerDispatch, vocab.RunStepRuntimeStart} {
		switch o := j.verdict(step); {
		case isPass(o):
			return vocab.RunStatusStarted
		case o != nil && isSetback(o.Status):
			return EndingOf(o.Status).RunStatus
		}
	}
	return harnessRunStatus(e)
}

// Contradictions says where a journal could not have been written by omh.
func Contradictions(e Evidence) (found []string) {
	everPassed := map[vocab.RunStep]bool{}
	for _, o := range e.Events {
		if o.TargetID != e.RunID {
			found = append(found, fmt.Sprintf("the event %s belongs to %s", o.EventID, o.TargetID))
		}
		rule := RuleOf(o.Event)
		if rule == nil || !isPass(o) {
			continue
		}
		everPassed[rule.Step] = true
		if rule.Measurable && isFirstHand(o) { // checks can be run at any time
			continue
		}
		for _, step := range rule.Requires {
			need := policy.RunStepsRow(step)
			if !everPassed[step] && (!need.Optional || len(rule.Requires) == 1) {
				found = append(found, fmt.Sprintf("the event %s records %s before %s", o.EventID, rule.Noun, need.Noun))
			}
		}
	}
	return append(found, HarnessFaults(e)...)
}
