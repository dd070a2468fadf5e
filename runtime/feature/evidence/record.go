// Package evidence handles the commands that record a run's events, show them, and remove old runs.
// The rules are in core/runs and core/runs/claims.
package evidence

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"omh/generated/catalog"
	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/retention"
	"omh/runtime/core/runs"
	"omh/runtime/core/runs/claims"
	"omh/runtime/core/skills"
	"omh/runtime/core/steps"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// Area handles the evidence commands.
type Area struct {
	// Artifacts are the kinds of generated file that can be superseded.
	Artifacts []retention.Kind
}

// RuntimeRecord implements op.EvidenceHandler.
func (Area) RuntimeRecord(w *env.Writer, args *op.RuntimeRecordArgs) (*record.RunRecorded, error) {
	skill, err := skills.Find(args.Skill)
	if err != nil {
		return nil, err
	}
	harness, err := harnessNamed(args.Harness)
	if err != nil {
		return nil, err
	}
	run := record.Run{
		Skill:               skill.Name,
		Harness:             harness,
		Status:              args.Status,
		Trigger:             args.Trigger,
		Privacy:             args.Privacy,
		InputsSummary:       args.InputsSummary,
		OutputsSummary:      args.OutputsSummary,
		VerificationSummary: args.VerificationSummary,
		Workspace:           runs.RootOf(w.Dir),
	}
	if err := runs.Create(w, &run, nil); err != nil {
		return nil, err
	}
	return &record.RunRecorded{Run: run}, nil
}

// harnessNamed takes the name of a harness, or of a skill that has one, in any letter case.
func harnessNamed(name string) (string, error) {
	var known []string
	for _, harness := range catalog.Harnesses {
		if strings.EqualFold(harness.Name, name) {
			return harness.Name, nil
		}
		known = append(known, harness.Name)
	}
	if skill := skills.Lookup(name); skill != nil {
		return skill.Harness, nil
	}
	next := cmp.Or(codec.DidYouMean(name, known), "; `omh harness list` names them all")
	return "", fmt.Errorf("there is no harness %s%s", codec.Quote(name), next)
}

// RuntimeWrapper implements op.EvidenceHandler.
func (Area) RuntimeWrapper(w *env.Writer, args *op.RuntimeWrapperArgs) (*record.EvidenceRecorded, error) {
	status, err := runs.Record(w, args.Run, func(e claims.Evidence) []*record.Observation {
		return wrapperEvents(e, args)
	})
	if err != nil {
		return nil, err
	}
	return &record.EvidenceRecorded{RunSubjects: record.RunSubjects{Wrapper: &status.Wrapper}, Status: *status}, nil
}

func wrapperEvents(e claims.Evidence, args *op.RuntimeWrapperArgs) (events []*record.Observation) {
	ending := claims.FindEnding(func(end *record.RunEnding) bool { return end.Completion == args.CompletionStatus })
	// A wrapper repeats --prompt-dispatched in each later report, so the flag sends again only work that
	// did not complete, and only when it reports nothing else.
	saysNoMore := !args.ResponseObserved && !args.VerificationObserved && ending == nil
	sendsAgain := saysNoMore && !claims.Passed(e, vocab.RunStepWorkerResult)
	if args.PromptDispatched && (sendsAgain || !claims.Passed(e, vocab.RunStepWorkerDispatch)) {
		events = runs.Dispatching(e, record.Observation{})
	}
	if args.VerificationObserved {
		checks := &record.Observation{Event: vocab.JournalEventVerificationResultObserved}
		if ending != nil && ending.Result != vocab.TerminalResultCompleted {
			checks.Status = ending.Status
		} else if len(args.Gap) > 0 {
			checks.Status = vocab.ObservationStatusPending
		}
		events = append(events, checks)
	}
	turn := &record.WrapperTurn{
		HermesResponseObserved: args.ResponseObserved,
		CompletionStatus:       args.CompletionStatus,
		UnobservedGaps:         args.Gap,
	}
	report := &record.Observation{Event: vocab.JournalEventWrapperReported, Turn: turn, Summary: args.Message}
	return append(events, report)
}

// RuntimeDelegate implements op.EvidenceHandler.
func (Area) RuntimeDelegate(w *env.Writer, args *op.RuntimeDelegateArgs) (*record.EvidenceRecorded, error) {
	o := &record.Observation{
		Participants: runs.Names(args.Participants), EvidenceRefs: args.EvidenceRef, Summary: args.Message,
	}
	ending := claims.FindEnding(func(end *record.RunEnding) bool { return end.Delegation == args.Result })
	switch {
	case args.Observed && args.Result != "" && ending == nil:
		return nil, errors.New("a result is either observed or not; " +
			"give --observed with completed, blocked, failed or cancelled, or leave it out")
	case args.Observed:
		o.Event = vocab.JournalEventExecutorResultObserved
		if ending != nil {
			o.Status = ending.Status
		}
	case ending != nil:
		return nil, fmt.Errorf("%s is an observed result; add --observed if it was seen", args.Result)
	default:
		o.Event, o.Status = vocab.JournalEventDelegationReported, vocab.ObservationStatusNotObserved
		o.Unavailable = args.Result == vocab.DelegationResultNotAvailable
		if args.Requested {
			o.Status = vocab.ObservationStatusPending
		}
	}
	status, err := runs.Observe(w, args.Run, o)
	if err != nil {
		return nil, err
	}
	subjects := record.RunSubjects{Delegation: claims.Delegation(status)}
	return &record.EvidenceRecorded{RunSubjects: subjects, Status: *status}, nil
}

// RuntimeObserve implements op.EvidenceHandler.
func (Area) RuntimeObserve(w *env.Writer, args *op.RuntimeObserveArgs) (*record.EvidenceRecorded, error) {
	id, err := runs.Resolve(w.Home, args.Run, args.Session)
	if err != nil {
		return nil, err
	}
	if args.Summary == "" && len(args.EvidenceRef) == 0 {
		return nil, errors.New("an observation must say what was seen; add --summary or --evidence-ref")
	}
	o := &record.Observation{
		Status: args.Status, RuntimeProfile: args.RuntimeProfile, Participants: runs.Names(args.Participants),
		WorktreeRef: args.WorktreeRef, WorkerRef: args.WorkerRef, EvidenceRefs: args.EvidenceRef, Summary: args.Summary,
	}
	e, err := runs.Append(w, id, func(e claims.Evidence) ([]*record.Observation, error) {
		return observedEvents(e, args.Event, o)
	})
	if err != nil {
		return nil, err
	}
	status := claims.Status(e)
	warnIfUnclaimed(w, o, status)
	return &record.EvidenceRecorded{JournalEvent: o, Status: *status, Observation: claims.Report(o)}, nil
}

// observedEvents makes o the event that --event names: a step of every run, an end to the work, or a step
// of the run's harness.
func observedEvents(e claims.Evidence, name string, o *record.Observation) ([]*record.Observation, error) {
	events := []*record.Observation{o}
	for _, rule := range policy.RunSteps {
		if string(rule.RuntimeEvent) == name {
			o.Event = rule.Event
			return events, nil
		}
	}
	ending := claims.FindEnding(func(end *record.RunEnding) bool { return string(end.RuntimeEvent) == name })
	if ending != nil {
		neutral := o.Status == vocab.ObservationStatusObserved || o.Status == vocab.ObservationStatusNotObserved
		if !neutral && o.Status != ending.Status {
			return nil, fmt.Errorf("the work cannot be both %s and %s; leave out --status", name, o.Status)
		}
		o.Event = ending.Event
		return events, nil
	}
	own := steps.OfHarness(e.Harness)
	step := own.Find(name)
	switch {
	case step == nil:
		known := own.Names()
		for _, event := range vocab.RuntimeEventValues {
			known = append(known, string(event))
		}
		next := cmp.Or(codec.DidYouMean(name, known), "; use one of "+codec.Join(known))
		return nil, fmt.Errorf("a run of the harness %s has no step %s%s", e.Harness, codec.Quote(name), next)
	case step.Event == "" || claims.FollowsHarness(e):
		o.Event, o.Step = vocab.JournalEventHarnessStepReported, step.Name
	case step.Event == vocab.JournalEventPreparedHandoffCreated:
		return nil, errors.New("only the gate prepares a handoff; use `omh coding delegate --record`")
	default:
		o.Event = step.Event
	}
	return events, nil
}
