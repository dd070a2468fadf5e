package claims

import (
	"cmp"
	"slices"
	"strings"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
)

// A receipt is evidence of something that happened outside omh: a review, a CI run or a merge. It is
// not stored. It is another view of an event that has a receipt id.

// effectID names the external effect that an observation reports. Each reviewer's review is its own effect.
func effectID(rule *record.RunStepRule, runID, actor string) string {
	id := string(rule.Step) + ":" + runID
	if rule.Step == vocab.RunStepReview && actor != "" {
		id += ":" + codec.Digest(strings.ToLower(actor))[:8]
	}
	return id
}

// Backs reports whether a receipt, which may be nil, supports the claim of its step.
func Backs(receipt *record.EffectReceipt) bool {
	return receipt != nil && receipt.ObservedResult == vocab.EffectResultSucceeded
}

// Receipt returns an observation as a receipt, or nil if it saw no external effect.
func Receipt(o *record.Observation) *record.EffectReceipt {
	rule := RuleOf(o.Event)
	if rule == nil || rule.Effect == nil || !IsVerdict(o.Status) {
		return nil
	}
	names := slices.Concat([]string{o.MergeCommit}, o.EvidenceRefs, []string{o.Actor})
	receipt := &record.EffectReceipt{
		ReceiptID:      o.ReceiptID,
		EffectID:       effectID(rule, o.TargetID, o.Actor),
		RunID:          o.TargetID,
		EventID:        o.EventID,
		Action:         rule.Effect.Action,
		TargetClass:    rule.Effect.TargetClass,
		ActingSurface:  rule.Effect.Surface,
		ObservedResult: vocab.EffectResultAttempted,
		ObservedAt:     o.ObservedAt,
		ExternalRef:    record.Ref.Clean(cmp.Or(names...)),
		EvidenceRefs:   o.EvidenceRefs,
		Summary:        record.BareSummary.Clean(o.Summary),
	}
	switch {
	case o.Status == vocab.ObservationStatusFailed:
		receipt.ObservedResult = vocab.EffectResultFailed
	case isPass(o) && receipt.ExternalRef == "":
		receipt.ObservedResult = vocab.EffectResultUnknown
	case isPass(o):
		receipt.ObservedResult = vocab.EffectResultSucceeded
	}
	return receipt
}

// Receipts returns a run's receipts, oldest first. Each supersedes the one before it about the same effect.
func Receipts(e Evidence) (receipts []*record.EffectReceipt) {
	for _, o := range e.Events {
		if o.ReceiptID == "" {
			continue
		}
		receipt := Receipt(o)
		if receipt == nil {
			continue
		}
		if earlier := LatestReceipt(receipts, receipt.EffectID); earlier != nil {
			receipt.SupersedesReceiptRef = earlier.ReceiptID
		}
		receipts = append(receipts, receipt)
	}
	return receipts
}

// LatestReceipt returns the last receipt about an effect, or nil.
func LatestReceipt(receipts []*record.EffectReceipt, effectID string) *record.EffectReceipt {
	for _, receipt := range slices.Backward(receipts) {
		if receipt.EffectID == effectID {
			return receipt
		}
	}
	return nil
}

// EarnsReceipt reports whether an observation tells of an external effect, and adds to the receipts
// of this attempt. The same verdict given twice has one receipt.
func EarnsReceipt(e Evidence, o *record.Observation) bool {
	receipt := Receipt(o)
	if receipt == nil {
		return false
	}
	last := LatestReceipt(Receipts(e), receipt.EffectID)
	return last == nil ||
		!replay(e).attempt[last.EventID] ||
		last.ObservedResult != receipt.ObservedResult ||
		last.ExternalRef != receipt.ExternalRef ||
		!slices.Equal(last.EvidenceRefs, receipt.EvidenceRefs)
}

// outdated reports whether a receipt tells of a success in an earlier attempt. A failure stands.
func (a *assessment) outdated(receipt *record.EffectReceipt) bool {
	return Backs(receipt) && !a.attempt[receipt.EventID]
}

// receiptFor returns a receipt that backs the step's pass, or else the receipt of its verdict, or nil.
func (a *assessment) receiptFor(s *stepState) (own *record.EffectReceipt) {
	for _, o := range slices.Backward(a.byStep[s.Step]) {
		receipt := LatestReceipt(a.receipts, effectID(s.RunStepRule, a.RunID, o.Actor))
		switch {
		case a.outdated(receipt):
		case isPass(s.verdict) && isPass(o) && Backs(receipt):
			return receipt
		case o == s.verdict:
			own = receipt
		}
	}
	return own
}

func effectState(r *record.EffectReceipt) *record.EffectState {
	return &record.EffectState{
		EffectID: r.EffectID, Action: r.Action, ObservedResult: r.ObservedResult,
		ActingSurface: r.ActingSurface, ReceiptID: r.ReceiptID, ExternalRef: r.ExternalRef,
	}
}

// effect returns what is known of a step's effect, or nil if none is expected.
func (a *assessment) effect(s *stepState) *record.EffectState {
	switch {
	case s.receipt != nil:
		return effectState(s.receipt)
	case s.Effect == nil || !s.required:
		return nil
	}
	actor, result := "", vocab.EffectResultRequested
	if s.verdict != nil {
		actor, result = s.verdict.Actor, vocab.EffectResultAttempted
	}
	id := effectID(s.RunStepRule, a.RunID, actor)
	return &record.EffectState{EffectID: id, Action: s.Effect.Action, ObservedResult: result}
}

func (a *assessment) effects() (all record.ExternalEffects) {
	lists := map[vocab.EffectResult]*[]record.EffectState{
		vocab.EffectResultRequested: &all.Requested,
		vocab.EffectResultAttempted: &all.Attempted,
		vocab.EffectResultSucceeded: &all.Succeeded,
		vocab.EffectResultFailed:    &all.Failed,
		vocab.EffectResultUnknown:   &all.Unknown,
	}
	add := func(state *record.EffectState) {
		list := lists[state.ObservedResult]
		*list = append(*list, *state)
	}
	for _, receipt := range a.receipts {
		if LatestReceipt(a.receipts, receipt.EffectID) == receipt && !a.outdated(receipt) {
			add(effectState(receipt))
		}
	}
	for _, s := range a.steps {
		if state := a.effect(s); state != nil && s.receipt == nil {
			add(state)
		}
	}
	return all
}
