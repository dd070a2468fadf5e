package goal

import (
	"flag"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/store"
)

func TestArchivingNeverMovesAVerdict(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	fresh := func(m *record.GoalMeasurement) bool { return m.Tree == "aa" }
	ids := rapid.SampledFrom([]string{"AC001", "AC002", "AC003"})
	w := store.Writer{Reader: store.Reader{Root: t.TempDir()}}
	rapid.Check(t, func(t *rapid.T) {
		criteria, _ := NumberCriteria("AC", []string{"a", "b", "c"})
		whole := &record.Goal{GoalID: "g", Status: vocab.GoalStatusActive, AcceptanceCriteria: criteria}
		for i := range rapid.IntRange(40, 90).Draw(t, "checkpoints") {
			c := record.GoalCheckpoint{
				CheckpointID: fmt.Sprint("c", i), CreatedAt: "2027-01-01T00:00:00Z",
				Status:       rapid.SampledFrom(vocab.CheckpointStatusValues).Draw(t, "status"),
				CriteriaRefs: rapid.SliceOfN(ids, 0, 1).Draw(t, "criteria"),
				EvidenceRefs: rapid.SliceOfN(rapid.Just("ci:1"), 0, 1).Draw(t, "evidence"),
			}
			if tree := rapid.SampledFrom([]string{"", "", "", "aa", "bb"}).Draw(t, "tree"); tree != "" {
				c.Measurement = &record.GoalMeasurement{Root: "/r", Tree: tree}
			}
			whole.Checkpoints = append(whole.Checkpoints, c)
		}
		settled := *whole
		settled.Checkpoints = slices.Clone(whole.Checkpoints)
		if err := prepareToStore(w, &settled); err != nil {
			t.Fatal(err)
		}
		got, want := newAssessment(&settled, nil, fresh).Criteria, newAssessment(whole, nil, fresh).Criteria
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("after archiving: %+v\nbefore: %+v", got, want)
		}
	})
}
