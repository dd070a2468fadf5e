package goal_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/goal"
	"omh/runtime/kit/store"
	"omh/tests/harness"
)

func TestScripts(t *testing.T) { harness.Scripts(t) }

func newGoal(t testing.TB) *harness.User {
	u := harness.NewUser(t)
	u.JSON(new(record.GoalChange), "goal", "create", "--goal-id", "g", "--objective", "o", "--criterion", "c")
	return u
}

func checkpoint(u *harness.User, summary string, more ...string) harness.Result {
	return u.Run("", append([]string{"goal", "checkpoint", "--goal", "g", "--summary", summary}, more...)...)
}

// summaries counts the stored checkpoints by summary, in the ledger and its archive.
func summaries(t *testing.T, u *harness.User) map[string]int {
	g, err := registry.Goals.Get(u.Store(), "g")
	if err != nil {
		t.Fatal(err)
	}
	counts := map[string]int{}
	for _, c := range g.Checkpoints {
		counts[c.Summary]++
	}
	registry.GoalArchives.Scan(u.Store(), "g", func(c *record.GoalCheckpoint) { counts[c.Summary]++ })
	if g.CheckpointCount != len(counts) {
		t.Errorf("the ledger counts %d checkpoints, and %d distinct ones are stored", g.CheckpointCount, len(counts))
	}
	return counts
}

func TestSixteenProcessesLoseNothing(t *testing.T) {
	const processes, each = 16, 5
	u := newGoal(t)
	var wg sync.WaitGroup
	for p := range processes {
		wg.Go(func() {
			for i := range each {
				if r := checkpoint(u, fmt.Sprint(p, "/", i)); r.Code != 0 {
					t.Error(r.Stderr)
				}
			}
		})
	}
	wg.Wait()
	if got := len(summaries(t, u)); got != processes*each {
		t.Errorf("%d checkpoints are stored, want %d", got, processes*each)
	}
}

func TestARetryAfter200MutationsAddsNothing(t *testing.T) {
	u := newGoal(t)
	retries := [][]string{
		{"goal", "checkpoint", "--goal", "g", "--summary", "first", "--mutation-id", "slack:C1/17 00"},
		{"goal", "blocker", "--goal", "g", "--summary", "stuck", "--mutation-id", "b"},
	}
	var change record.GoalChange
	for _, args := range retries {
		u.JSON(&change, args...)
	}
	checkpoint(u, "proof", "--criterion", "AC001", "--evidence-ref", "ci:1")
	for i := range 200 {
		checkpoint(u, fmt.Sprint(i), "--mutation-id", fmt.Sprint(i))
	}
	for _, args := range retries {
		if u.JSON(&change, args...); !change.Replayed || change.Goal.RecordRevision != 204 {
			t.Errorf("%v: replayed %v at revision %d", args, change.Replayed, change.Goal.RecordRevision)
		}
	}
	if n := summaries(t, u)["first"]; n != 1 || len(change.Goal.Blockers) != 1 {
		t.Errorf("%d checkpoints and %d blockers, want one of each", n, len(change.Goal.Blockers))
	}
	if len(change.CompletionGate.MissingRequiredCriteria) > 0 {
		t.Error("archiving old checkpoints lost a criterion's evidence")
	}
	r := checkpoint(u, "other work", "--mutation-id", "0")
	if r.Code != 2 || !strings.Contains(r.Stderr, "conflicting") {
		t.Errorf("other work under a forgotten id: %+v", r)
	}
}

func BenchmarkTenThousandCheckpoints(b *testing.B) {
	u := harness.NewUser(b)
	criteria, _ := goal.NumberCriteria("AC", []string{"The tests pass"})
	const stamp = "2027-01-01T00:00:00Z"
	g := &record.Goal{
		GoalID: "g", Status: vocab.GoalStatusActive, Source: "omh", ObjectiveHash: "ab",
		AcceptanceCriteria: criteria, CreatedAt: stamp, UpdatedAt: stamp,
	}
	for i := range 10_000 {
		g.Checkpoints = append(g.Checkpoints, record.GoalCheckpoint{
			CheckpointID: fmt.Sprint("c", i), Status: vocab.CheckpointStatusDone,
			Summary:      "Moved one more module to the new client",
			CriteriaRefs: []string{"AC001"}, EvidenceRefs: []string{fmt.Sprint("ci:", i)}, CreatedAt: stamp,
		})
	}
	if err := goal.Import(store.Writer{Reader: u.Store()}, g); err != nil {
		b.Fatal(err)
	}
	b.Run("journey", func(b *testing.B) {
		for b.Loop() {
			r := u.Run("", "goal", "journey", "--goal", "g", "--json")
			if !strings.Contains(r.Stdout, `"total":10000`) {
				b.Fatal(r)
			}
		}
	})
	b.Run("checkpoint", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			if r := checkpoint(u, "more", "--mutation-id", fmt.Sprint("m", i)); r.Code != 0 {
				b.Fatal(r)
			}
		}
	})
}
