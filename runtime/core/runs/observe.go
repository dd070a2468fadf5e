package runs

import (
	"cmp"
	"fmt"
	"slices"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/bindings"
	"omh/runtime/core/chain"
	"omh/runtime/core/gate"
	"omh/runtime/core/runs/claims"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// Observe appends observations to a target's journal, all or none, and returns the status
// after them. Only Event is needed: Status defaults to observed, Basis to reported, and the
// id, time and target are filled in. One that is out of order gives ladder.ErrOutOfOrder.
// A terminal result releases every workspace that is bound to the target's id.
//
// A verification whose basis is not reported is the verdict on the whole of its Tree:
// observed if the tree is verified, failed if a check fails, pending if it is partly checked.
// It is kept whenever it is made, and counts once the executor's result does.
func Observe(w *env.Writer, t Target, observations ...*record.Observation) (*record.DelegatedStatus, error) {
	return Record(w, t, func(claims.Evidence) []*record.Observation { return observations })
}

// Record is Observe for observations that depend on the evidence so far. It calls decide under the journal's lock.
func Record(w *env.Writer, t Target, decide func(claims.Evidence) []*record.Observation) (*record.DelegatedStatus, error) {
	return commit(w, t, decide, false)
}

// Gate is Observe for a review, CI or a merge, and also mints the receipt that its claim needs.
// A receipt that cannot be stored does not undo the observation: the status carries a warning.
func Gate(w *env.Writer, t Target, o *record.Observation) (*record.DelegatedStatus, error) {
	return commit(w, t, func(claims.Evidence) []*record.Observation { return []*record.Observation{o} }, true)
}

// Prepare records a handoff for a target that exists already. A later one replaces it.
func Prepare(w *env.Writer, t Target, handoff *record.PreparedWork) (*record.DelegatedStatus, error) {
	return Observe(w, t, &record.Observation{Event: vocab.JournalEventPreparedHandoffCreated, Handoff: handoff})
}

// Dispatch records the start and the dispatch together, each with the details of o. While
// the work is with the executor a repeat changes nothing; after a result it opens a new attempt.
func Dispatch(w *env.Writer, t Target, o record.Observation) (*record.DelegatedStatus, error) {
	return Record(w, t, func(e claims.Evidence) []*record.Observation { return Dispatching(e, o) })
}

// Dispatching returns the observations that Dispatch would add.
func Dispatching(e claims.Evidence, o record.Observation) (observations []*record.Observation) {
	for _, rung := range []vocab.Rung{vocab.RungRuntimeStart, vocab.RungWorkerDispatch} {
		if !claims.Passed(e, rung) || rung == vocab.RungWorkerDispatch && claims.Ended(e) {
			next := o
			next.Event = claims.Row(rung).Event
			observations = append(observations, &next)
		}
	}
	return observations
}

// Result records one of the four terminal results, with the details of o.
func Result(w *env.Writer, t Target, result vocab.TerminalResult, o record.Observation) (*record.DelegatedStatus, error) {
	o.Event, o.Status = vocab.JournalEventExecutorResultObserved, claims.Verdict(result)
	return Observe(w, t, &o)
}

func stamp(w *env.Writer, t Target, o *record.Observation) {
	o.EventID, o.ObservedAt, o.TargetType, o.TargetID = "ev-"+codec.RandomHex(16), w.Stamp(), t.Type, t.ID
	o.Status, o.Basis = cmp.Or(o.Status, vocab.ObservationStatusObserved), cmp.Or(o.Basis, vocab.BasisReported)
	if slices.Contains(vocab.TerminalResultValues, vocab.TerminalResult(o.Event)) && o.Status == vocab.ObservationStatusObserved {
		o.Status = vocab.ObservationStatus(o.Event)
	}
}

func commit(w *env.Writer, t Target, decide func(claims.Evidence) []*record.Observation, receipted bool) (*record.DelegatedStatus, error) {
	e, err := Load(&w.Reader, t)
	if err != nil {
		return nil, err
	}
	var added []*record.Observation
	err = t.journal().Extend(w.Store, t.ID, func(history []*record.Observation) ([]*record.Observation, error) {
		if err := t.Check(w.Home); err != nil { // gc may have held the lock
			return nil, err
		}
		e.Events = history
		added = decide(e)
		for _, o := range added {
			stamp(w, t, o)
			bindToTree(e, o)
			if err := codec.Scrub(o); err != nil {
				return nil, fmt.Errorf("cannot record the observation: %w", err)
			}
			if err := claims.Admit(e, o); err != nil {
				return nil, err
			}
			e.Events = append(e.Events, o)
		}
		// The gate comes last, because passing it reserves a workspace.
		for _, o := range added {
			if o.Event == vocab.JournalEventExecutorDispatchObserved && o.Status == vocab.ObservationStatusObserved {
				if err := gate.AdmitDispatch(w, o, e.Events); err != nil {
					return nil, err
				}
			}
		}
		return added, nil
	})
	if err != nil {
		return nil, err
	}
	if receipted {
		if err := mint(w, t, &e, claims.Receipt(added[0])); err != nil {
			e.Warnings = append(e.Warnings, "the receipt was not stored: "+err.Error())
		}
	}
	if slices.ContainsFunc(added, claims.IsResult) && claims.Ended(e) {
		if err := bindings.ReleaseHeldBy(w, t.ID); err != nil {
			e.Warnings = append(e.Warnings, "its workspace was not released: "+err.Error())
		}
	}
	return claims.Status(e), nil
}

// bindToTree notes which tree a reported verification speaks of, once any tree has been
// measured. Otherwise a pass that a measured failure outranks would win after the next edit.
func bindToTree(e claims.Evidence, o *record.Observation) {
	if row := claims.RowOf(o.Event); row == nil || !row.Measurable || o.Tree != nil || o.Basis != vocab.BasisReported {
		return
	}
	for _, earlier := range slices.Backward(e.Events) {
		if earlier.Tree != nil && earlier.Event == o.Event {
			if now := e.Fingerprint(earlier.Tree.Root); now != "" {
				o.Tree = &record.TreeMark{Root: earlier.Tree.Root, Fingerprint: now}
			}
			return
		}
	}
}

// ReceiptLink returns a receipt's place in the chain of its effect.
func ReceiptLink(r *record.EffectReceipt) chain.Link {
	return chain.Link{ID: r.ReceiptID, Subject: r.EffectID, Supersedes: r.SupersedesReceiptRef}
}

// mint stores a receipt, unless the latest one for its effect says the same.
func mint(w *env.Writer, t Target, e *claims.Evidence, receipt *record.EffectReceipt) error {
	if receipt == nil {
		return nil
	}
	var before, added []*record.EffectReceipt
	err := registry.EffectReceipts.Extend(w.Store, t.ID, func(history []*record.EffectReceipt) ([]*record.EffectReceipt, error) {
		before, receipt.ReceiptID = history, "receipt-"+codec.RandomHex(16)
		if events, faults := t.journal().All(w.Home, t.ID); store.Unreadable(faults) == nil {
			e.Events = events // a writer racing this one may have minted from a later event
		}
		if head := chain.Head(history, ReceiptLink, receipt.EffectID); head != nil {
			same := head.ObservedResult == receipt.ObservedResult && head.ExternalRef == receipt.ExternalRef && slices.Equal(head.EvidenceRefs, receipt.EvidenceRefs)
			if same && claims.Current(*e, head) {
				return nil, nil
			}
			receipt.SupersedesReceiptRef = head.ReceiptID
		}
		added = append(added, receipt)
		return added, nil
	})
	if err == nil {
		e.Receipts = slices.Concat(before, added)
	}
	return chain.Failed(w.Store, registry.EffectMintFailures, w.Now, receipt.EffectID, err)
}
