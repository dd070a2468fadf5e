// Package readiness answers whether an external action can be done now, from what is on record. It stores
// nothing and probes nothing.
package readiness

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// A Question asks about one outcome over one surface.
type Question struct {
	Outcome, Surface string
	// Limit is how many of its latest events are read of each host.
	Limit int
}

// A fact is something that was recorded about the outcome, or about the whole surface.
type fact struct {
	tier      vocab.ReadinessTier
	ofOutcome bool
	// setback is blocked or failed, or empty when it went well.
	setback vocab.ActionReadiness
	at      codec.Time
}

// Ask gathers facts from receipts and from the hosts' events, and answers.
func Ask(r *env.Reader, q Question) *record.ReadinessReport {
	var facts []fact
	var faults []*store.Fault
	for _, source := range []func(*env.Reader, Question) ([]fact, []*store.Fault){receipts, plugin, mcp} {
		found, unread := source(r, q)
		facts = append(facts, found...)
		faults = append(faults, unread...)
	}
	faults = faults[:min(policy.ListedRejections, len(faults))]
	return &record.ReadinessReport{Answer: decide(q, facts, r.Now), StoreErrors: store.Messages(faults)}
}

func rank(tier vocab.ReadinessTier) int { return slices.Index(vocab.ReadinessTierValues, tier) }

func decide(q Question, facts []fact, now time.Time) record.ReadinessAnswer {
	answer := record.ReadinessAnswer{
		OutcomeID: q.Outcome, Surface: q.Surface, AgeSeconds: -1,
		State: vocab.ActionReadinessNotObserved, EvidenceTier: vocab.ReadinessTierNone,
	}
	var accepted []fact
	for _, f := range facts {
		if !f.at.Time().After(now) {
			accepted = append(accepted, f)
			continue
		}
		answer.RejectedCount++
		if answer.RejectedCount <= policy.ListedRejections {
			why := fmt.Sprintf("a record is dated %s, in the future", f.at)
			answer.RejectedEvidence = append(answer.RejectedEvidence, why)
		}
	}
	answer.AcceptedCount = len(accepted)
	f := deciding(accepted, now)
	switch {
	case f == nil:
	case !f.at.Fresh(now, policy.ReadinessStaleAfter):
		answer.State, answer.EvidenceTier = vocab.ActionReadinessStale, vocab.ReadinessTierStale
	case f.setback != "":
		answer.State = f.setback
		answer.Reason = fmt.Sprintf("It was recorded as %s at %s.", f.setback, f.at)
	case rank(f.tier) >= rank(vocab.ReadinessTierUsableObserved):
		answer.State, answer.EvidenceTier = vocab.ActionReadinessReady, f.tier
	default:
		answer.EvidenceTier = f.tier
	}
	if f != nil {
		answer.AgeSeconds = int(now.Sub(f.at.Time()).Seconds())
	}
	answer.Reason = cmp.Or(answer.Reason, answer.EvidenceTier.Meaning())
	answer.NextStep = answer.State.Meaning()
	return answer
}

// deciding picks a failure of the outcome itself; else a setback of the surface that no use has followed;
// else the strongest fresh fact; else the latest that is too old.
func deciding(facts []fact, now time.Time) *fact {
	slices.SortStableFunc(facts, func(a, b fact) int { return cmp.Compare(a.at, b.at) })
	var failure, setback, best, old *fact
	for i := range facts {
		switch f := &facts[i]; {
		case !f.at.Fresh(now, policy.ReadinessStaleAfter):
			old = f
		case f.setback != "" && f.ofOutcome:
			failure = f
		case f.setback != "":
			setback, best = f, nil
		case best == nil || rank(f.tier) >= rank(best.tier):
			setback, best = nil, f
		}
	}
	return cmp.Or(failure, setback, best, old)
}
