// Package hosts records which Hermes homes and agents use an omh home, and what hosts were seen to do
// with the plugin and the MCP server.
package hosts

import (
	"strings"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// A Sighting is a target as setup, the plugin or a wrapper saw it in the caller's Hermes home.
type Sighting struct {
	Source                          string
	AgentRef, TargetRef, RuntimeRef string
	AgentCount                      int // the wrapper's own count, or 0
}

// HomeID names a Hermes home, however its path is spelt.
func HomeID(hermesHome string) string { return Sighting{}.id(hermesHome) }

func (s Sighting) id(hermesHome string) string {
	parts := []string{disk.Resolve(hermesHome), s.AgentRef, s.TargetRef, s.RuntimeRef}
	return "hermes-" + codec.Digest(strings.Join(parts, "\x00"))[:12]
}

// Load returns the registry, whose Topology is never nil.
func Load(home store.Reader) (*record.TargetRegistry, error) {
	known, err := registry.Targets.GetOrDefault(home, "")
	if err != nil {
		known = &record.TargetRegistry{}
	}
	if known.Topology == nil {
		known.Topology = topology(known)
	}
	return known, err
}

// Observe records a sighting, and returns the topology with the change that it made.
func Observe(w *env.Writer, s Sighting) (after *record.TargetTopology, err error) {
	_, _, err = registry.Targets.Upsert(w.Store, "", store.Guard{}, func(known *record.TargetRegistry, _ bool) error {
		news := see(known, &w.Reader, s)
		after = known.Topology
		if !news {
			return store.Unchanged
		}
		return nil
	})
	return after, err
}

// Forget removes the targets of the caller's Hermes home, and the registry with the last of them.
func Forget(w *env.Writer) error {
	if !registry.Targets.Has(w.Home, "") {
		return nil
	}
	left, _, err := registry.Targets.Update(w.Store, "", store.Guard{}, func(known *record.TargetRegistry) error {
		for id, target := range known.Targets {
			if HomeID(target.HermesHome) == HomeID(w.HermesHome) {
				delete(known.Targets, id)
			}
		}
		known.LastSeenTargetID = ""
		known.LastReportedAgentCount = nil
		known.Topology = topology(known)
		return nil
	})
	if err != nil || len(left.Targets) > 0 {
		return err
	}
	return registry.Targets.Delete(w.Store, "")
}

// see adds a sighting to the registry, and reports whether it told us anything new.
func see(known *record.TargetRegistry, r *env.Reader, s Sighting) (news bool) {
	id := s.id(r.HermesHome)
	if _, seen := known.Targets[id]; !seen {
		if known.Targets == nil {
			known.Targets = map[string]record.HermesTarget{}
		}
		known.Targets[id] = record.HermesTarget{
			TargetID: id, HermesHome: r.HermesHome,
			AgentRef: s.AgentRef, TargetRef: s.TargetRef, RuntimeRef: s.RuntimeRef,
			Source: s.Source, ObservedAt: r.Stamp(),
		}
		known.LastReportedAgentCount = nil
		news = true
	}
	if s.AgentCount > 0 && (known.LastReportedAgentCount == nil || *known.LastReportedAgentCount != s.AgentCount) {
		known.LastReportedAgentCount = &s.AgentCount
		news = true
	}
	known.LastSeenTargetID = id
	known.Topology = topology(known)
	return news
}

// topology compares the registry's targets with the topology that it last stored.
func topology(known *record.TargetRegistry) *record.TargetTopology {
	t := &record.TargetTopology{
		Mode: vocab.TopologyModeUnknown, Transition: vocab.TopologyTransitionNone,
		ActiveAgentCount: agents(known), KnownTargetCount: len(known.Targets), CurrentTargetID: known.LastSeenTargetID,
	}
	if t.ActiveAgentCount == 0 {
		return t
	}
	mode, transition := vocab.TopologyModeSingleAgentTarget, vocab.TopologyTransitionMultiToSingle
	if t.ActiveAgentCount > 1 {
		mode, transition = vocab.TopologyModeMultiAgentTargets, vocab.TopologyTransitionSingleToMulti
	}
	t.Mode = mode
	switch {
	case known.Topology == nil || known.Topology.Mode == vocab.TopologyModeUnknown:
		t.Transition = vocab.TopologyTransitionInitialTargetObserved
	case known.Topology.Mode != mode:
		t.Transition = transition
		t.Changed = true
	}
	return t
}

// agents counts the agents named in each home. A home in which none is named holds one.
func agents(known *record.TargetRegistry) (count int) {
	if known.LastReportedAgentCount != nil {
		return *known.LastReportedAgentCount
	}
	named := map[string]int{}
	for _, target := range known.Targets {
		named[HomeID(target.HermesHome)] += min(1, len(target.AgentRef+target.TargetRef+target.RuntimeRef))
	}
	for _, n := range named {
		count += max(1, n)
	}
	return count
}
