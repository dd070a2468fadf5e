package handoff

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/store"
)

// Snapshots holds the recorded capabilities of the executors that have any.
type Snapshots map[vocab.Executor]*record.CapabilitySnapshot

// LoadSnapshots returns every recorded capability snapshot. One that cannot be read is no evidence.
func LoadSnapshots(home store.Reader) Snapshots {
	snapshots := Snapshots{}
	all, _ := registry.CapabilitySnapshots.List(home)
	for _, s := range all {
		if CheckSnapshot(s, s.Executor) == nil {
			snapshots[s.Executor] = s
		}
	}
	return snapshots
}

// CheckSnapshot applies the rules that span a snapshot's fields.
func CheckSnapshot(s *record.CapabilitySnapshot, executor vocab.Executor) error {
	if s.Executor != executor {
		return fmt.Errorf("it describes %s, not %s", s.Executor, executor)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Capabilities)) {
		c := s.Capabilities[name]
		seen := c.Status == vocab.CapabilityEvidenceHostObserved || c.Status == vocab.CapabilityEvidenceUnavailable
		scoped := c.Scope["profile"] == string(executor) && c.Scope["skill_id"] != "" && c.Scope["environment"] != ""
		switch capability := vocab.ExecutorCapability(name); {
		case !slices.Contains(vocab.ExecutorCapabilityValues, capability):
			suggestion := codec.DidYouMean(name, vocab.ExecutorCapabilityValues)
			return fmt.Errorf("there is no capability %s%s", codec.Quote(name), suggestion)
		case c.ObservedAt > s.RecordedAt:
			return fmt.Errorf("%s was observed after the snapshot was recorded", name)
		case capability != vocab.ExecutorCapabilityLocalWorkflow || !seen:
		case len(c.Scope) != 3 || !scoped:
			return fmt.Errorf("the scope of local_workflow must be exactly profile (%s), skill_id and environment", executor)
		case !strings.Contains(c.EvidenceRef, ":") || !c.ObservedAt.Fresh(s.RecordedAt.Time(), policy.CapabilityEvidence):
			return errors.New("local_workflow needs an evidence_ref such as probe:1, " +
				"and an observed_at within a day of the recording")
		}
	}
	return nil
}
