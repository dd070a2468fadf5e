// Package capabilities keeps a snapshot for each executor: what it was seen to be able to do. Entries
// come from the readiness probe, from runs whose checks omh saw pass, and from an operator.
package capabilities

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// Snapshots holds the snapshots of the executors that have one.
type Snapshots map[vocab.Executor]*record.CapabilitySnapshot

// Load returns every snapshot. One that cannot be read is no evidence.
func Load(home store.Reader) Snapshots {
	snapshots := Snapshots{}
	all, _ := registry.CapabilitySnapshots.List(home)
	for _, s := range all {
		if Check(s, s.Executor) == nil {
			snapshots[s.Executor] = s
		}
	}
	return snapshots
}

// Check applies the rules that span a snapshot's fields.
func Check(s *record.CapabilitySnapshot, executor vocab.Executor) error {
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
			return fmt.Errorf("the scope of local_workflow must be exactly profile (%s), skill_id and environment",
				executor)
		case !strings.Contains(c.EvidenceRef, ":") || c.ObservedAt == "":
			return errors.New("local_workflow needs an observed_at, and an evidence_ref such as probe:1")
		}
	}
	return nil
}

// skillsOf returns the skills that an entry is limited to. Several are written with commas between them.
func skillsOf(c record.CapabilityRecord) []string {
	return strings.FieldsFunc(c.Scope["skill_id"], func(r rune) bool { return r == ',' })
}

// Judge says what a snapshot, which may be nil, shows of one capability for work with one skill.
func Judge(
	s *record.CapabilitySnapshot, capability vocab.ExecutorCapability, skill string, now time.Time,
) vocab.FitReason {
	if s == nil {
		return vocab.FitReasonNoCapabilitySnapshot
	}
	c, recorded := s.Capabilities[string(capability)]
	limited := len(skillsOf(c)) > 0 || capability == vocab.ExecutorCapabilityLocalWorkflow
	switch {
	case !recorded:
		return vocab.FitReasonCapabilityNotRecorded
	case c.Status == vocab.CapabilityEvidencePrepared:
		return vocab.FitReasonEvidencePreparedOnly
	case c.Status == vocab.CapabilityEvidenceUnknown:
		return vocab.FitReasonEvidenceStatusUnknown
	case limited && !slices.Contains(skillsOf(c), skill):
		return vocab.FitReasonEvidenceScopeMismatch
	case !cmp.Or(c.ObservedAt, s.RecordedAt).Fresh(now, policy.CapabilityEvidence):
		return vocab.FitReasonEvidenceExpired
	case c.Status == vocab.CapabilityEvidenceUnavailable:
		return vocab.FitReasonHostObservedUnavailable
	}
	return vocab.FitReasonHostObservedAvailable
}

// A Sighting is what one run or one probe showed of an executor.
type Sighting struct {
	Executor vocab.Executor
	// Ref names the run or the probe, as run:<id> or probe:<program>.
	Ref          string
	Capabilities []vocab.ExecutorCapability
	// Skills are those that it can run as its own.
	Skills []string
	// Advertised says that the executor only offers these.
	// That does not outweigh having lately seen one missing.
	Advertised bool
}

// Note adds a sighting to an executor's snapshot, and keeps the other entries.
func Note(w *env.Writer, seen Sighting) error {
	if len(seen.Capabilities)+len(seen.Skills) == 0 {
		return nil
	}
	_, _, err := registry.CapabilitySnapshots.Upsert(w.Store, string(seen.Executor), store.Guard{},
		func(s *record.CapabilitySnapshot, _ bool) error {
			seen.addTo(s, w.Now)
			return nil
		})
	return err
}

func (seen Sighting) addTo(s *record.CapabilitySnapshot, now time.Time) {
	entries := map[string]record.CapabilityRecord{}
	for name, c := range s.Capabilities {
		c.ObservedAt = cmp.Or(c.ObservedAt, s.RecordedAt) // it must not become newer with the snapshot
		entries[name] = c
	}
	add := func(capability vocab.ExecutorCapability, scope map[string]string) {
		old := entries[string(capability)]
		missing := old.Status == vocab.CapabilityEvidenceUnavailable
		if seen.Advertised && missing && old.ObservedAt.Fresh(now, policy.CapabilityEvidence) {
			return
		}
		scope["profile"], scope["environment"] = string(seen.Executor), "local"
		entries[string(capability)] = record.CapabilityRecord{
			Status: vocab.CapabilityEvidenceHostObserved, Scope: scope,
			EvidenceRef: seen.Ref, ObservedAt: codec.At(now),
		}
	}
	for _, capability := range seen.Capabilities {
		add(capability, map[string]string{})
	}
	if len(seen.Skills) > 0 {
		const local = vocab.ExecutorCapabilityLocalWorkflow
		all := slices.Clone(seen.Skills)
		for _, skill := range skillsOf(entries[string(local)]) {
			if Judge(s, local, skill, now) == vocab.FitReasonHostObservedAvailable {
				all = append(all, skill)
			}
		}
		slices.Sort(all)
		add(local, map[string]string{"skill_id": strings.Join(slices.Compact(all), ",")})
	}
	s.Executor = seen.Executor
	s.RecordedAt = max(s.RecordedAt, codec.At(now))
	s.Capabilities = entries
}
