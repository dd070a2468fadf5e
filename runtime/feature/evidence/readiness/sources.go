package readiness

import (
	"strings"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/runs/claims"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// A source returns the facts that one store holds. It need not filter them.
type source func(*env.Reader, Question) ([]Fact, []*store.Fault)

// receipts reads those of the target that the outcome names, as in ci:<run>.
func receipts(r *env.Reader, q Question) (facts []Fact, faults []*store.Fault) {
	_, target, _ := strings.Cut(q.Outcome, ":")
	target, _, _ = strings.Cut(target, ":")
	if !registry.Runs.Has(r.Home, target) {
		return nil, nil
	}
	journal, faults := registry.RunEvents.All(r.Home, target)
	all := claims.Receipts(claims.Evidence{Events: journal})
	for _, receipt := range all {
		// review:<run> takes in each reviewer's own effect.
		if !strings.HasPrefix(receipt.EffectID+":", q.Outcome+":") || claims.LatestReceipt(all, receipt.EffectID) != receipt {
			continue
		}
		fact := Fact{Source: vocab.ReadinessSourceExternalEffectReceipt, Tier: vocab.ReadinessTierUsed, Outcome: q.Outcome, At: receipt.ObservedAt}
		if receipt.ObservedResult == vocab.EffectResultFailed {
			fact.Setback = vocab.ActionReadinessFailed
		}
		if fact.Setback != "" || receipt.ObservedResult == vocab.EffectResultSucceeded {
			facts = append(facts, fact)
		}
	}
	return facts, faults
}

func plugin(r *env.Reader, q Question) ([]Fact, []*store.Fault) {
	return sightings(r, q, registry.PluginObservations, vocab.ReadinessSourcePluginHostObservation, func(o *record.PluginObservation) (record.HostSighting, bool) {
		return o.HostSighting, o.Event == vocab.PluginEventToolCall || o.Event == vocab.PluginEventHookCall || o.Event == vocab.PluginEventStatusQuery
	})
}

func mcp(r *env.Reader, q Question) ([]Fact, []*store.Fault) {
	return sightings(r, q, registry.MCPSessions, vocab.ReadinessSourceMCPHostSession, func(s *record.MCPSession) (record.HostSighting, bool) {
		return s.HostSighting, s.Event == vocab.MCPEventToolCall
	})
}

// sightings reads the latest events of each host. Only a use shows that a surface is usable.
func sightings[T any](r *env.Reader, q Question, ledger *store.Ledger[T], from vocab.ReadinessSource,
	describe func(*T) (sighting record.HostSighting, used bool),
) (facts []Fact, faults []*store.Fault) {
	keys, err := ledger.Keys(r.Home)
	if err != nil {
		return nil, []*store.Fault{{Path: ledger.Pattern, Err: err}}
	}
	for _, key := range keys {
		events, failed := ledger.Tail(r.Home, key, q.Limit)
		faults = append(faults, failed...)
		for _, event := range events {
			sighting, used := describe(event)
			fact := Fact{Source: from, Tier: vocab.ReadinessTierHostObserved, Surface: sighting.Host, At: sighting.RecordedAt}
			switch {
			case sighting.Status == vocab.SightingStatusNotObserved:
				continue
			case sighting.Status == vocab.SightingStatusBlocked:
				fact.Setback = vocab.ActionReadinessBlocked
			case used:
				fact.Tier = vocab.ReadinessTierUsableObserved
			}
			facts = append(facts, fact)
		}
	}
	return facts, faults
}
