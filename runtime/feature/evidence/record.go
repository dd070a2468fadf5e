// Package evidence handles the commands that record and show evidence. The rules live below
// it: ladder (what may be claimed), runs (journals and receipts), approvals, decisions and
// bindings (the other ledgers), audit, readiness, trust, retention and report.
package evidence

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"omh/generated/catalog"
	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/retention"
	"omh/runtime/core/runs"
	"omh/runtime/core/runs/claims"
	"omh/runtime/core/skills"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/table"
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
		Skill: skill.Name, Harness: harness, Status: args.Status, Trigger: args.Trigger, Privacy: args.Privacy, Workspace: runs.RootOf(w.Dir),
		InputsSummary: args.InputsSummary, OutputsSummary: args.OutputsSummary, VerificationSummary: args.VerificationSummary,
	}
	if err := runs.Create(w, &run, nil); err != nil {
		return nil, err
	}
	return &record.RunRecorded{Run: run}, nil
}

// harnessNamed takes the name of a harness, or of a skill that has one.
func harnessNamed(name string) (string, error) {
	harness, known := table.Named(catalog.Harnesses, name, func(h record.Harness) string { return h.Name })
	if harness != nil {
		return harness.Name, nil
	}
	if skill := skills.Lookup(name); skill != nil {
		return skill.Harness, nil
	}
	return "", fmt.Errorf("there is no harness %s%s", codec.Quote(name), cmp.Or(codec.DidYouMean(name, known), "; `omh harness list` names them all"))
}

// RuntimeWrapper implements op.EvidenceHandler.
func (Area) RuntimeWrapper(w *env.Writer, args *op.RuntimeWrapperArgs) (*record.EvidenceRecorded, error) {
	status, err := runs.Record(w, args.Run, func(e claims.Evidence) (observations []*record.Observation) {
		// A wrapper repeats --prompt-dispatched in each later report, so the flag sends again
		// only work that did not complete, and only when it reports nothing else.
		ended := slices.Contains(vocab.TerminalResultValues, vocab.TerminalResult(args.CompletionStatus))
		again := !args.ResponseObserved && !args.VerificationObserved && !ended && !claims.Passed(e, vocab.RunStepWorkerResult)
		if args.PromptDispatched && (again || !claims.Passed(e, vocab.RunStepWorkerDispatch)) {
			observations = runs.Dispatching(e, record.Observation{})
		}
		if args.VerificationObserved {
			verification := &record.Observation{Event: vocab.JournalEventVerificationResultObserved}
			if ended && args.CompletionStatus != vocab.CompletionStatusCompleted {
				verification.Status = vocab.ObservationStatus(args.CompletionStatus)
			} else if len(args.Gap) > 0 {
				verification.Status = vocab.ObservationStatusPending
			}
			observations = append(observations, verification)
		}
		turn := record.WrapperTurn{HermesResponseObserved: args.ResponseObserved, CompletionStatus: args.CompletionStatus, UnobservedGaps: args.Gap}
		return append(observations, &record.Observation{Event: vocab.JournalEventWrapperReported, Turn: &turn, Summary: args.Message})
	})
	if err != nil {
		return nil, err
	}
	return &record.EvidenceRecorded{RunSubjects: record.RunSubjects{Wrapper: &status.Wrapper}, Status: *status}, nil
}

// RuntimeDelegate implements op.EvidenceHandler.
func (Area) RuntimeDelegate(w *env.Writer, args *op.RuntimeDelegateArgs) (*record.EvidenceRecorded, error) {
	o := &record.Observation{Participants: runs.Names(args.Participants), EvidenceRefs: args.EvidenceRef, Summary: args.Message}
	terminal := slices.Contains(vocab.TerminalResultValues, vocab.TerminalResult(args.Result))
	switch {
	case args.Observed && (args.NotObserved || args.Result != "" && !terminal):
		return nil, errors.New("a result is either observed or not; give --observed with completed, blocked, failed or cancelled, or leave it out")
	case args.Observed:
		o.Event, o.Status = vocab.JournalEventExecutorResultObserved, claims.Verdict(cmp.Or(vocab.TerminalResult(args.Result), vocab.TerminalResultCompleted))
	case terminal:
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
	return &record.EvidenceRecorded{RunSubjects: record.RunSubjects{Delegation: claims.Delegation(status)}, Status: *status}, nil
}

// RuntimeObserve implements op.EvidenceHandler.
func (Area) RuntimeObserve(w *env.Writer, args *op.RuntimeObserveArgs) (*record.EvidenceRecorded, error) {
	target, err := runs.Resolve(w.Home, args.Run, args.Session)
	if err != nil {
		return nil, err
	}
	o := &record.Observation{
		Event: vocab.JournalEvent(args.Event), Status: args.Status, RuntimeProfile: args.RuntimeProfile, Participants: runs.Names(args.Participants),
		WorktreeRef: args.WorktreeRef, WorkerRef: args.WorkerRef, EvidenceRefs: args.EvidenceRef, Summary: args.Summary,
	}
	switch rung := vocab.RunStep(args.Event); {
	case args.Summary == "" && len(args.EvidenceRef) == 0:
		return nil, errors.New("an observation must say what was seen; add --summary or --evidence-ref")
	case slices.Contains(vocab.RunStepValues, rung):
		o.Event = policy.RunStepsRow(rung).Event
	case !slices.Contains([]string{"observed", "not_observed", string(args.Event)}, string(args.Status)):
		return nil, fmt.Errorf("the work cannot be both %s and %s; leave out --status", args.Event, args.Status)
	}
	status, err := runs.Observe(w, target, o)
	if err != nil {
		return nil, err
	}
	warnIfUnclaimed(w, o, status)
	return &record.EvidenceRecorded{JournalEvent: o, Status: *status, Observation: claims.Report(o)}, nil
}
