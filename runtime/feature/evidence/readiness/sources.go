package readiness

import (
	"slices"
	"strings"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/runs"
	"omh/runtime/core/runs/claims"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// receipts reads those of the run that the outcome names, as in ci:<run>. A chat session stands for its run.
func receipts(r *env.Reader, q Question) (facts []fact, faults []*store.Fault) {
	step, rest, _ := strings.Cut(q.Outcome, ":")
	id, reviewer, _ := strings.Cut(rest, ":")
	if ofSession, err := runs.Resolve(r.Home, "", id); err == nil {
		id = ofSession
	}
	if !registry.Runs.Has(r.Home, id) {
		return nil, nil
	}
	journal, faults := registry.RunEvents.All(r.Home, id)
	all := claims.Receipts(claims.Evidence{Events: journal})
	for _, receipt := range all {
		// review:<run> takes in each reviewer's own effect.
		isAsked := strings.HasPrefix(receipt.EffectID+":", step+":"+id+":"+reviewer)
		if !isAsked || claims.LatestReceipt(all, receipt.EffectID) != receipt {
			continue
		}
		f := fact{tier: vocab.ReadinessTierUsed, ofOutcome: true, at: receipt.ObservedAt}
		if receipt.ObservedResult == vocab.EffectResultFailed {
			f.setback = vocab.ActionReadinessFailed
		}
		if f.setback != "" || claims.Backs(receipt) {
			facts = append(facts, f)
		}
	}
	return facts, faults
}

func plugin(r *env.Reader, q Question) ([]fact, []*store.Fault) {
	uses := []vocab.PluginEvent{vocab.PluginEventToolCall, vocab.PluginEventHookCall, vocab.PluginEventStatusQuery}
	return sightings(r, q, registry.PluginObservations, func(o *record.PluginObservation) (record.HostSighting, bool) {
		return o.HostSighting, slices.Contains(uses, o.Event)
	})
}

func mcp(r *env.Reader, q Question) ([]fact, []*store.Fault) {
	return sightings(r, q, registry.MCPSessions, func(s *record.MCPSession) (record.HostSighting, bool) {
		return s.HostSighting, s.Event == vocab.MCPEventToolCall
	})
}

// sightings reads the latest events of the host that is asked about. Only a use shows that it is usable.
func sightings[T any](
	r *env.Reader, q Question, ledger *store.Ledger[T], describe func(*T) (sighting record.HostSighting, used bool),
) (facts []fact, faults []*store.Fault) {
	keys, err := ledger.Keys(r.Home)
	if err != nil {
		return nil, []*store.Fault{{Path: ledger.Pattern, Err: err}}
	}
	for _, key := range keys {
		events, unread := ledger.Tail(r.Home, key, q.Limit)
		faults = append(faults, unread...)
		for _, event := range events {
			sighting, used := describe(event)
			f := fact{tier: vocab.ReadinessTierHostObserved, at: sighting.RecordedAt}
			switch {
			case sighting.Host != q.Surface || sighting.Status == vocab.SightingStatusNotObserved:
				continue
			case sighting.Status == vocab.SightingStatusBlocked:
				f.setback = vocab.ActionReadinessBlocked
			case used:
				f.tier = vocab.ReadinessTierUsableObserved
			}
			facts = append(facts, f)
		}
	}
	return facts, faults
}
