package handoff

import (
	"flag"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/capabilities"
	"omh/runtime/kit/codec"
)

var now = time.Date(2027, 1, 2, 8, 0, 0, 0, time.UTC)

func TestFitNeverDependsOnTheOwnersName(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		needs := requirements(rapid.SampledFrom(policy.CodingWorkflows).Draw(t, "workflow").Skill,
			rapid.SampledFrom(vocab.WorkOwnerModeValues).Draw(t, "mode"),
			rapid.SampledFrom(vocab.IsolationStrategyValues).Draw(t, "strategy"))
		evidence := map[string]record.CapabilityRecord{}
		for _, capability := range needs.Capabilities {
			evidence[string(capability)] = record.CapabilityRecord{
				Status: rapid.SampledFrom(vocab.CapabilityEvidenceValues).Draw(t, "status"),
				Scope: map[string]string{"skill_id": rapid.SampledFrom([]string{"", needs.Workflow, "other"}).
					Draw(t, "scope")},
				ObservedAt: codec.At(now.Add(time.Duration(rapid.IntRange(-48, 2).Draw(t, "hours")) * time.Hour)),
			}
		}
		snapshots := capabilities.Snapshots{}
		for _, e := range policy.Executors {
			snapshots[e.Profile] = &record.CapabilitySnapshot{Executor: e.Profile, RecordedAt: codec.At(now),
				Capabilities: evidence}
		}
		report := fitReport(needs, rapid.SampledFrom(policy.Executors).Draw(t, "named").Profile, snapshots, now)
		for _, owner := range report.Owners {
			if !reflect.DeepEqual(owner.Fit, report.Owners[0].Fit) {
				t.Fatalf("%+v differs from %+v", owner, report.Owners[0])
			}
			if slices.Contains(report.RecommendedOwners, owner.Owner) != (len(owner.Met) == len(needs.Capabilities)) {
				t.Fatalf("%+v is wrongly recommended, or not", owner)
			}
		}
	})
}

func TestRetargetKeepsTheTask(t *testing.T) {
	prepared := func(owner vocab.Executor, criterion string) *record.PreparedCoding {
		return &record.PreparedCoding{
			SelectedExecutorProfile: owner, WorkOwnerMode: policy.ExecutorsRow(owner).WorkOwnerMode,
			Delegation: record.CodingTask{RecommendedWorkflow: "debug", AcceptanceCriteria: []string{criterion}},
		}
	}
	from := prepared("codex", "a")
	move, err := Retarget(from, prepared("hermes", "a"), nil, now)
	if err != nil || codec.Join(move.RequiredByOwnerChange) != "local_workflow" ||
		move.NextAction != "record_capability_evidence" || move.OwnerSpecificDelta[0].To != "runtime_handoff" {
		t.Fatalf("%+v, %v", move, err)
	}
	for _, to := range []*record.PreparedCoding{prepared("hermes", "b"), from} {
		if _, err := Retarget(from, to, nil, now); err == nil {
			t.Errorf("moved to %+v", to)
		}
	}
}
