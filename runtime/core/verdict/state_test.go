package verdict

import (
	"flag"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"omh/generated/record"
	"omh/generated/vocab"
)

// The kept history is pruned as it grows. Its verdict must be that of the rules applied to every result.
func TestStateFollowsFromTheWholeHistory(t *testing.T) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		_ = seed.Value.Set("1")
	}
	commands := []record.CommandResult{
		{CommandIDs: []string{"all"}, Runner: "pytest", Kind: vocab.CommandKindTest, Project: ".", Whole: true},
		{CommandIDs: []string{"one"}, Runner: "pytest", Kind: vocab.CommandKindTest, Project: "."},
		{CommandIDs: []string{"make"}, Runner: "make test", Kind: vocab.CommandKindTest, Project: ".", Whole: true},
		{CommandIDs: []string{"lint"}, Runner: "ruff check", Kind: vocab.CommandKindLint, Project: ".", Whole: true},
		{CommandIDs: []string{"true"}},
	}
	results := rapid.Custom(func(t *rapid.T) record.CommandResult {
		r := rapid.SampledFrom(commands).Draw(t, "command")
		r.Fingerprint = rapid.SampledFrom([]string{"a", "b"}).Draw(t, "tree")
		r.Outcome = rapid.SampledFrom(vocab.CommandOutcomeValues).Draw(t, "outcome")
		return r
	})
	rapid.Check(t, func(t *rapid.T) {
		all := rapid.SliceOfN(results, 1, 12).Draw(t, "results")
		var kept []record.CommandResult
		for _, r := range all {
			kept = add(kept, r)
		}
		status, _ := question{fingerprint: "a"}.answer(kept)
		if want := byTheRules(onTree(all, "a")); status.State != want {
			t.Fatalf("got %s, want %s", status.State, want)
		}
	})
}

func byTheRules(onThisTree []record.CommandResult) vocab.VerifyState {
	state := vocab.VerifyStateStale
	for i, r := range onThisTree {
		later := onThisTree[i+1:]
		rerun := slices.ContainsFunc(later, func(l record.CommandResult) bool {
			return l.CommandIDs[0] == r.CommandIDs[0]
		})
		covered := slices.ContainsFunc(later, func(l record.CommandResult) bool {
			return passed(l) && l.Whole && l.Runner == r.Runner
		})
		switch {
		case !passed(r) && !rerun && !covered:
			return vocab.VerifyStateFailed
		case passed(r) && !rerun && r.Whole && r.Kind == vocab.CommandKindTest:
			state = vocab.VerifyStateVerified
		case state == vocab.VerifyStateStale:
			state = vocab.VerifyStatePartial
		}
	}
	return state
}

func TestTrimNeverKeepsAPassWithoutItsTreesFailure(t *testing.T) {
	result := func(tree string, outcome vocab.CommandOutcome) record.CommandResult {
		return record.CommandResult{Fingerprint: tree, Outcome: outcome}
	}
	pass, fail := vocab.CommandOutcomePassed, vocab.CommandOutcomeFailed
	got := trim([]record.CommandResult{
		result("old", fail), result("new", fail), result("old", pass), result("new", pass), result("new", pass),
	}, 2)
	if len(got) != 2 || got[0].Fingerprint != "new" || passed(got[0]) || got[1].Fingerprint != "new" {
		t.Errorf("kept %+v", got)
	}
}
