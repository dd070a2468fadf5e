// Package readiness answers whether an external action can be done now, from what other
// surfaces have recorded. It stores nothing and probes nothing.
package readiness

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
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
	// Limit is how many of its latest records a source should read from each ledger.
	Limit int
}

// A Fact is something that was recorded about a surface.
type Fact struct {
	Source  vocab.ReadinessSource
	Tier    vocab.ReadinessTier
	Surface string
	// Outcome is empty for a fact that speaks for every outcome over its surface.
	Outcome string
	// Setback is blocked or failed, or empty when it went well.
	Setback vocab.ActionReadiness
	At      codec.Time
}

// Ask gathers facts from every source, and answers.
func Ask(r *env.Reader, q Question) *record.ReadinessReport {
	var facts []Fact
	var faults []*store.Fault
	for _, source := range []source{receipts, plugin, mcp} {
		found, failed := source(r, q)
		facts, faults = append(facts, found...), append(faults, failed...)
	}
	return &record.ReadinessReport{Answer: Decide(q, facts, r.Now), StoreErrors: store.Messages(faults[:min(policy.ListedRejections, len(faults))])}
}

func rank(tier vocab.ReadinessTier) int { return slices.Index(vocab.ReadinessTierValues, tier) }

func allowed(f Fact) bool {
	return slices.ContainsFunc(policy.ReadinessSources, func(row record.SourceTiers) bool {
		return row.Source == f.Source && slices.Contains(row.Tiers, f.Tier)
	})
}

// Decide answers from facts. One that claims more than its source may is rejected first, so it cannot raise the answer.
func Decide(q Question, facts []Fact, now time.Time) record.ReadinessAnswer {
	answer := record.ReadinessAnswer{
		OutcomeID: q.Outcome, Surface: q.Surface, State: vocab.ActionReadinessNotObserved, EvidenceTier: vocab.ReadinessTierNone, AgeSeconds: -1,
	}
	var accepted []Fact
	for _, f := range facts {
		switch {
		case f.Outcome != q.Outcome && (f.Outcome != "" || f.Surface != q.Surface):
		case allowed(f):
			accepted = append(accepted, f)
		default:
			if answer.RejectedCount++; answer.RejectedCount <= policy.ListedRejections {
				answer.RejectedEvidence = append(answer.RejectedEvidence, fmt.Sprintf("%s cannot claim %s", f.Source, f.Tier))
			}
		}
	}
	answer.AcceptedCount = len(accepted)
	answer.Reason = answer.EvidenceTier.Meaning()
	if f, fresh := deciding(accepted, now); f != nil {
		answer.EvidenceTier, answer.Reason = f.Tier, f.Tier.Meaning()
		if age := now.Sub(f.At.Time()); age >= 0 && !f.At.Time().IsZero() {
			answer.AgeSeconds = int(age.Seconds())
		}
		switch {
		case !fresh:
			answer.State, answer.EvidenceTier, answer.Reason = vocab.ActionReadinessStale, vocab.ReadinessTierStale, vocab.ReadinessTierStale.Meaning()
		case f.Setback != "":
			answer.State, answer.EvidenceTier = f.Setback, vocab.ReadinessTierNone
			answer.Reason = fmt.Sprintf("It was recorded as %s at %s.", f.Setback, f.At)
		case rank(f.Tier) >= rank(vocab.ReadinessTierUsableObserved):
			answer.State = vocab.ActionReadinessReady
		}
	}
	answer.NextStep = answer.State.Meaning()
	return answer
}

// deciding picks a failure of the outcome itself; else a setback of the surface that no use has
// followed; else the strongest fresh fact; else the latest that is too old; else configuration.
func deciding(facts []Fact, now time.Time) (fact *Fact, fresh bool) {
	slices.SortStableFunc(facts, func(a, b Fact) int { return strings.Compare(string(a.At), string(b.At)) })
	var failure, setback, best, old, configured *Fact
	for i := range facts {
		switch f := &facts[i]; {
		case f.Tier == vocab.ReadinessTierInstalled:
			configured = f
		case !f.At.Fresh(now, policy.ReadinessStaleAfter):
			old = f
		case f.Setback != "" && f.Outcome != "":
			failure = f
		case f.Setback != "":
			setback, best = f, nil
		case best == nil || rank(f.Tier) >= rank(best.Tier):
			setback, best = nil, f
		}
	}
	fact = cmp.Or(failure, setback, best, old, configured)
	return fact, fact != old
}
