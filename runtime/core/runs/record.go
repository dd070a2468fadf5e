package runs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/bindings"
	"omh/runtime/core/gate"
	"omh/runtime/core/runs/claims"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// Observe appends observations to a run's journal, all or none, and returns the status after them.
// Only Event is needed: Status defaults to observed, Basis to reported, and the id, time and run are
// filled in. One that is out of order gives claims.ErrOutOfOrder. A terminal result frees the run's workspace.
//
// A verification whose basis is not reported is the verdict on the whole of its Tree: observed if the
// tree is verified, failed if a check fails, pending if it is partly checked. It is kept whenever it is
// made, and counts once the executor's result does. One about another workspace than the run's is refused.
func Observe(w *env.Writer, id string, observations ...*record.Observation) (*record.DelegatedStatus, error) {
	return Record(w, id, func(claims.Evidence) []*record.Observation { return observations })
}

// Record is Observe for observations that depend on the evidence so far. It calls decide under the journal's lock.
func Record(
	w *env.Writer, id string, decide func(claims.Evidence) []*record.Observation,
) (*record.DelegatedStatus, error) {
	e, err := Append(w, id, func(e claims.Evidence) ([]*record.Observation, error) { return decide(e), nil })
	if err != nil {
		return nil, err
	}
	return claims.Status(e), nil
}

// WithReceipt is Observe for a review, a CI run or a merge. It gives the event the receipt that its claim
// needs, and looks for a merge's commit in the run's repository.
func WithReceipt(w *env.Writer, id string, o *record.Observation) (*record.DelegatedStatus, error) {
	return Record(w, id, func(e claims.Evidence) []*record.Observation {
		stamp(w, id, o)
		lookUpMerge(&w.Reader, e, o)
		if claims.EarnsReceipt(e, o) {
			o.ReceiptID = "receipt-" + codec.RandomHex(16)
		}
		return []*record.Observation{o}
	})
}

// Dispatch records the start and the dispatch together, each with the details of o. While the work is
// with the executor a repeat changes nothing; after a result it opens a new attempt.
func Dispatch(w *env.Writer, id string, o record.Observation) (*record.DelegatedStatus, error) {
	return Record(w, id, func(e claims.Evidence) []*record.Observation { return Dispatching(e, o) })
}

// Dispatching returns the observations that Dispatch would add.
func Dispatching(e claims.Evidence, o record.Observation) (observations []*record.Observation) {
	if !claims.Passed(e, vocab.RunStepRuntimeStart) {
		start := o
		start.Event = vocab.JournalEventRuntimeStartObserved
		observations = append(observations, &start)
	}
	if !claims.Passed(e, vocab.RunStepWorkerDispatch) || claims.Ended(e) {
		o.Event = vocab.JournalEventExecutorDispatchObserved
		observations = append(observations, &o)
	}
	return observations
}

// Result records one of the four terminal results, with the details of o.
func Result(
	w *env.Writer, id string, result vocab.TerminalResult, o record.Observation,
) (*record.DelegatedStatus, error) {
	o.Event = vocab.JournalEventExecutorResultObserved
	o.Status = claims.Verdict(result)
	return Observe(w, id, &o)
}

// Append is the one way into a journal. It is Record for a decision that can fail, and returns the
// evidence without working out a status.
func Append(
	w *env.Writer, id string, decide func(claims.Evidence) ([]*record.Observation, error),
) (claims.Evidence, error) {
	var e claims.Evidence
	if !registry.Runs.Has(w.Home, id) { // before the lock, which would make its folder
		return e, Check(w.Home, id)
	}
	var added []*record.Observation
	err := registry.RunEvents.Decide(w.Store, id, func() (_ []*record.Observation, err error) {
		if e, err = Load(&w.Reader, id); err != nil {
			return nil, err
		}
		if added, err = decide(e); err != nil {
			return nil, err
		}
		return added, admit(w, &e, added)
	})
	if err != nil {
		return e, err
	}
	if slices.ContainsFunc(added, claims.IsResult) && claims.Ended(e) {
		if err := bindings.ReleaseHeldBy(w, id); err != nil {
			e.Warnings = append(e.Warnings, "its workspace was not released: "+err.Error())
		}
	}
	if slices.ContainsFunc(added, func(o *record.Observation) bool { return claims.IsResult(o) || o.Tree != nil }) {
		// The run is recorded, and a snapshot that lacks it only reads as unproven.
		_ = noteCapabilities(w, e)
	}
	return e, nil
}

// admit completes some observations and adds them to the evidence, unless one of them must be refused.
func admit(w *env.Writer, e *claims.Evidence, observations []*record.Observation) error {
	for _, o := range observations {
		stamp(w, e.RunID, o)
		if e.IsForeign(o) {
			return CheckWorkspace(&w.Reader, e.RunID, o.Tree.Root)
		}
		bindToTree(e, o)
		if err := codec.Scrub(o); err != nil {
			return fmt.Errorf("cannot record the observation: %w", err)
		}
		if err := claims.Admit(*e, o); err != nil {
			return err
		}
		e.Add(o)
	}
	// The gate comes last, because passing it reserves a workspace.
	for _, o := range observations {
		if o.Event == vocab.JournalEventExecutorDispatchObserved && o.Status == vocab.ObservationStatusObserved {
			if err := gate.AdmitDispatch(w, o, e.Events); err != nil {
				return err
			}
		}
	}
	return nil
}

func stamp(w *env.Writer, id string, o *record.Observation) {
	o.EventID = "ev-" + codec.RandomHex(16)
	o.ObservedAt = w.Stamp()
	o.TargetType, o.TargetID = vocab.TargetTypeRun, id
	o.Basis = cmp.Or(o.Basis, vocab.BasisReported)
	o.Status = cmp.Or(o.Status, vocab.ObservationStatusObserved)
	if ending := claims.EndingBy(o.Event); ending != nil && o.Status == vocab.ObservationStatusObserved {
		o.Status = ending.Status
	}
}

// bindToTree notes which tree a reported verification speaks of, once any tree has been measured.
// Otherwise a pass that a measured failure outranks would win after the next edit.
func bindToTree(e *claims.Evidence, o *record.Observation) {
	if o.Event != vocab.JournalEventVerificationResultObserved || o.Tree != nil || o.Basis != vocab.BasisReported {
		return
	}
	for _, earlier := range slices.Backward(e.Events) {
		if earlier.Tree == nil || earlier.Event != o.Event || e.IsForeign(earlier) {
			continue
		}
		if now := e.Fingerprint(earlier.Tree.Root); now != "" {
			o.Tree = &record.TreeMark{Root: earlier.Tree.Root, Fingerprint: now}
		}
		return
	}
}

// Names splits a list of participants at its commas.
func Names(list string) (names []string) {
	for name := range strings.SplitSeq(list, ",") {
		if strings.TrimSpace(name) != "" {
			names = append(names, strings.TrimSpace(name))
		}
	}
	return names
}
