package claims_test

import (
	"flag"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/runs/claims"
)

// drawEvent leans toward the step that is awaited, so that some journals reach the top.
func drawEvent(t *rapid.T, e claims.Evidence) *record.Observation {
	o := &record.Observation{EventID: strconv.Itoa(len(e.Events)), TargetID: e.RunID,
		Status: vocab.ObservationStatusObserved, Basis: vocab.BasisReported}
	o.Actor = rapid.SampledFrom([]string{"maintainer", "security", ""}).Draw(t, "actor")
	next := slices.IndexFunc(policy.RunSteps, func(r record.RunStepRule) bool { return !claims.Passed(e, r.Step) })
	if next < 0 || rapid.IntRange(0, 3).Draw(t, "stray") == 0 {
		next = rapid.IntRange(0, len(policy.RunSteps)-1).Draw(t, "step")
		o.Status = rapid.SampledFrom(vocab.ObservationStatusValues).Draw(t, "status")
	}
	o.Event = policy.RunSteps[next].Event
	if policy.RunSteps[next].Measurable && rapid.Bool().Draw(t, "measured") {
		o.Basis, o.Tree = vocab.BasisMeasured, &record.TreeMark{Fingerprint: e.Fingerprint("")}
	}
	return o
}

// lastVerdict is the oracle's reading of a journal: the last event of a kind that says how it ended.
func lastVerdict(
	e claims.Evidence, event vocab.JournalEvent, also func(*record.Observation) bool,
) (index int, status vocab.ObservationStatus) {
	for i, o := range slices.Backward(e.Events) {
		if o.Event == event && claims.IsVerdict(o.Status) && (also == nil || also(o)) {
			return i, o.Status
		}
	}
	return -1, ""
}

func TestNoOrderOfEventsGivesAClaimWithoutItsEvidence(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1000"} {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	reached := map[vocab.Claim]bool{}
	rapid.Check(t, func(t *rapid.T) {
		tree := "a"
		e := claims.Evidence{RunID: "r", Fingerprint: func(string) string { return tree }}
		enforced := rapid.Bool().Draw(t, "enforced") // otherwise the journal is as if written by hand
		for range rapid.IntRange(1, 40).Draw(t, "length") {
			if rapid.IntRange(0, 9).Draw(t, "edit") == 9 {
				tree = rapid.SampledFrom([]string{"a", "b"}).Draw(t, "tree")
			}
			if o := drawEvent(t, e); !enforced || claims.Admit(e, o) == nil {
				e.Events = append(e.Events, o)
				if claims.Receipt(o) != nil && rapid.IntRange(0, 5).Draw(t, "no receipt") < 5 {
					o.ReceiptID = o.EventID
				}
			}
			status := claims.Status(e)
			reached[status.Claim] = true
			if missing := unsupported(e, status, tree); missing != "" {
				t.Fatalf("%s is claimed without %s", status.Claim, missing)
			}
		}
	})
	if !t.Failed() && len(reached) < len(vocab.ClaimValues)-1 { // no handoff is drawn
		t.Errorf("only these claims were tried: %v", reached)
	}
}

// unsupported names evidence that a status needs and the journal lacks.
func unsupported(e claims.Evidence, status *record.DelegatedStatus, tree string) string {
	rank := func(c vocab.Claim) int { return slices.Index(vocab.ClaimValues, c) }
	if status.CanReportCompletion && rank(status.Claim) < rank(vocab.ClaimVerificationObserved) {
		return "verification, yet completion can be reported"
	}
	dispatch, _ := lastVerdict(e, vocab.JournalEventExecutorDispatchObserved, nil)
	for _, row := range policy.RunSteps {
		if row.Claim == "" || rank(row.Claim) > rank(status.Claim) || row.Optional && row.Claim != status.Claim {
			continue
		}
		at, _ := lastVerdict(e, row.Event, func(o *record.Observation) bool {
			return o.Status == vocab.ObservationStatusObserved
		})
		_, latest := lastVerdict(e, row.Event, nil)
		switch {
		case at < 0, !row.Measurable && rank(row.Claim) > rank(vocab.ClaimExecutorDispatched) && at < dispatch:
			return "a pass of " + row.Noun + " in this attempt"
		case !row.Measurable && row.Step != vocab.RunStepReview && latest != vocab.ObservationStatusObserved:
			return row.Noun + " as the latest verdict"
		case row.Effect != nil && !slices.ContainsFunc(claims.Receipts(e),
			func(r *record.EffectReceipt) bool { return claims.Backs(r) && r.Action == row.Effect.Action }):
			return "a receipt for " + row.Noun
		}
	}
	merged, _ := lastVerdict(e, vocab.JournalEventMergeObserved, nil)
	_, measured := lastVerdict(e, vocab.JournalEventVerificationResultObserved, func(o *record.Observation) bool {
		return o.Tree != nil && o.Tree.Fingerprint == tree
	})
	if merged < 0 && measured == vocab.ObservationStatusFailed &&
		rank(status.Claim) >= rank(vocab.ClaimVerificationObserved) {
		return "a pass to follow the measured failure of this tree"
	}
	return ""
}
