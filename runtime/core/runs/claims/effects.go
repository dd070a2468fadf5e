package claims

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
)

// EffectID names the external effect that an observation reports. Each reviewer's review is an effect of its own.
func EffectID(row *record.LadderRung, o *record.Observation) string {
	id := string(row.Rung) + ":" + o.TargetID
	if row.Rung == vocab.RungReview && o.Actor != "" {
		id += ":" + codec.Digest(strings.ToLower(o.Actor))[:8]
	}
	return id
}

// Backs reports whether a receipt supports a rung's claim.
func Backs(receipt *record.EffectReceipt, row *record.LadderRung) bool {
	return receipt.ObservedResult == vocab.EffectResultSucceeded && receipt.Action == row.Effect.Action && receipt.ActingSurface == row.Effect.Surface
}

// Receipt returns the receipt that an observation earns, or nil if it saw no external effect.
func Receipt(o *record.Observation) *record.EffectReceipt {
	row := RowOf(o.Event)
	if row == nil || row.Effect == nil || !IsVerdict(o.Status) {
		return nil
	}
	receipt := &record.EffectReceipt{
		EffectID: EffectID(row, o), RunID: o.TargetID, EventID: o.EventID, ObservedAt: o.ObservedAt,
		Action: row.Effect.Action, TargetClass: row.Effect.TargetClass, ActingSurface: row.Effect.Surface,
		EvidenceRefs: o.EvidenceRefs, Summary: record.BareSummary.Clean(o.Summary), ObservedResult: vocab.EffectResultAttempted,
	}
	receipt.ExternalRef = record.Ref.Clean(cmp.Or(slices.Concat([]string{o.MergeCommit}, o.EvidenceRefs, []string{o.Actor})...))
	switch {
	case o.Status == vocab.ObservationStatusFailed:
		receipt.ObservedResult = vocab.EffectResultFailed
	case passed(o) && receipt.ExternalRef == "":
		receipt.ObservedResult = vocab.EffectResultUnknown
	case passed(o):
		receipt.ObservedResult = vocab.EffectResultSucceeded
	}
	return receipt
}

// Current reports whether a receipt was minted in the latest attempt. One that was not backs no claim.
func Current(e Evidence, receipt *record.EffectReceipt) bool {
	return fold(e.Events).attempt[receipt.EventID]
}

// receiptOf returns an effect's latest receipt, or nil.
func (e *Evidence) receiptOf(effectID string) *record.EffectReceipt {
	for _, receipt := range slices.Backward(e.Receipts) {
		if receipt.EffectID == effectID {
			return receipt
		}
	}
	return nil
}

func effectState(r *record.EffectReceipt) *record.EffectState {
	return &record.EffectState{
		EffectID: r.EffectID, Action: r.Action, ObservedResult: r.ObservedResult,
		ActingSurface: r.ActingSurface, ReceiptID: r.ReceiptID, ExternalRef: r.ExternalRef,
	}
}

// effect returns what is known of a rung's effect, or nil if none is expected.
func (c *climb) effect(s *standing) *record.EffectState {
	switch {
	case s.receipt != nil:
		return effectState(s.receipt)
	case s.Effect == nil || !s.required:
		return nil
	}
	state := &record.EffectState{EffectID: EffectID(s.LadderRung, &record.Observation{TargetID: c.ID}), Action: s.Effect.Action, ObservedResult: vocab.EffectResultRequested}
	if s.verdict != nil {
		state.EffectID, state.ObservedResult = EffectID(s.LadderRung, s.verdict), vocab.EffectResultAttempted
	}
	return state
}

func (c *climb) effects() (all record.ExternalEffects) {
	lists := map[vocab.EffectResult]*[]record.EffectState{
		vocab.EffectResultRequested: &all.Requested, vocab.EffectResultAttempted: &all.Attempted,
		vocab.EffectResultSucceeded: &all.Succeeded, vocab.EffectResultFailed: &all.Failed, vocab.EffectResultUnknown: &all.Unknown,
	}
	add := func(state *record.EffectState) {
		*lists[state.ObservedResult] = append(*lists[state.ObservedResult], *state)
	}
	for _, receipt := range c.Receipts {
		if c.receiptOf(receipt.EffectID) == receipt && (c.attempt[receipt.EventID] || receipt.ObservedResult != vocab.EffectResultSucceeded) {
			add(effectState(receipt))
		}
	}
	for _, s := range c.standings {
		if state := c.effect(s); state != nil && s.receipt == nil {
			add(state)
		}
	}
	return all
}

// Contradictions says where a journal and its receipts could not have been written by omh, or
// disagree. A missing receipt is not one: it only withholds a claim.
func Contradictions(e Evidence) (found []string) {
	ever := map[vocab.Rung]bool{}
	for _, o := range e.Events {
		if o.TargetID != e.ID {
			found = append(found, fmt.Sprintf("the event %s belongs to %s", o.EventID, o.TargetID))
		}
		row := RowOf(o.Event)
		if row == nil || !passed(o) {
			continue
		}
		for _, rung := range row.Requires {
			if below := Row(rung); !ever[rung] && (!below.Optional || len(row.Requires) == 1) && (!row.Measurable || !seen(o)) {
				found = append(found, fmt.Sprintf("the event %s records %s before %s", o.EventID, row.Noun, below.Noun))
			}
		}
		ever[row.Rung] = true
	}
	j := fold(e.Events)
	for i := range policy.Ladder {
		row := &policy.Ladder[i]
		if o := j.verdict(row.Rung); row.Effect != nil && passed(o) {
			r := e.receiptOf(EffectID(row, o))
			if r != nil && (r.ObservedResult == vocab.EffectResultFailed || r.Action != row.Effect.Action || r.ActingSurface != row.Effect.Surface) {
				found = append(found, fmt.Sprintf("%s is on record as passed, and the receipt %s contradicts that; record it again", row.Noun, r.ReceiptID))
			}
		}
	}
	return found
}
