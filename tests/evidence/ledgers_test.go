package evidence_test

import (
	"errors"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/approvals"
	"omh/runtime/core/audit"
	"omh/runtime/core/bindings"
	"omh/runtime/core/decisions"
	"omh/runtime/core/runs"
	"omh/runtime/host/git/gittest"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// writer returns an empty home, which must be sound when the test ends.
func writer(t *testing.T) *env.Writer {
	t.Helper()
	home := store.Reader{Root: t.TempDir()}
	t.Cleanup(func() {
		if validation := audit.Validate(home, "", 0); !validation.OK {
			t.Error(validation.Errors)
		}
	})
	return &env.Writer{Reader: env.Reader{Context: t.Context(), Now: time.Unix(1.8e9, 0), Home: home, Dir: t.TempDir()},
		Store: store.Writer{Reader: home}}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestAnApprovalCoversExactlyItsTermsForAnHour(t *testing.T) {
	w := writer(t)
	terms := record.ApprovalTerms{
		RunID: "chat 1", Owner: "codex", ApprovedAction: vocab.ApprovalActionRepoEdit,
		ScopeClass: vocab.ApprovalScopeFilesystemPath, ScopeRef: "src", SafetyProfileRevision: "aa",
	}
	expect := func(want vocab.ApprovalRefusal, later time.Duration, change func(*record.ApprovalTerms)) {
		t.Helper()
		asked := terms
		change(&asked)
		receipt, got := approvals.Test(must(approvals.Of(w.Home, "chat 1")), asked, w.Now.Add(later))
		if got != want || (receipt == nil) == (want == "") {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	same := func(*record.ApprovalTerms) {}
	expect(vocab.ApprovalRefusalApprovalAbsent, 0, same)
	_, err := approvals.Record(w, terms, vocab.ApprovalDecisionRevoked)
	if !errors.Is(err, approvals.ErrNothingToRevoke) {
		t.Errorf("revoking nothing: %v", err)
	}
	first := must(approvals.Record(w, terms, vocab.ApprovalDecisionGranted))
	if again := must(approvals.Record(w, terms, vocab.ApprovalDecisionGranted)); again.ReceiptID != first.ReceiptID {
		t.Error("one answer has two receipts")
	}
	expect("", policy.ApprovalLifetime, same)
	expect(vocab.ApprovalRefusalApprovalExpired, policy.ApprovalLifetime+time.Second, same)
	expect(vocab.ApprovalRefusalApprovalExpired, -time.Second, same)
	expect(vocab.ApprovalRefusalRunNotApproved, 0, func(a *record.ApprovalTerms) { a.RunID = "chat 2" })
	expect(vocab.ApprovalRefusalOwnerNotApproved, 0, func(a *record.ApprovalTerms) { a.Owner = "hermes" })
	expect(vocab.ApprovalRefusalActionNotApproved, 0,
		func(a *record.ApprovalTerms) { a.ApprovedAction = vocab.ApprovalActionMerge })
	expect(vocab.ApprovalRefusalScopeNotApproved, 0, func(a *record.ApprovalTerms) { a.ScopeRef = "src/a.go" })
	expect(vocab.ApprovalRefusalSafetyRevisionNotApproved, 0,
		func(a *record.ApprovalTerms) { a.SafetyProfileRevision = "bb" })

	w.Now = w.Now.Add(2 * policy.ApprovalLifetime)
	renewed := must(approvals.Record(w, terms, vocab.ApprovalDecisionGranted))
	if renewed.SupersedesReceiptRef != first.ReceiptID {
		t.Error("consent given again after it lapsed is not a new receipt")
	}
	terms.SafetyProfileRevision = "bb"
	must(approvals.Record(w, terms, vocab.ApprovalDecisionGranted))
	expect(vocab.ApprovalRefusalApprovalSuperseded, 0, func(a *record.ApprovalTerms) { a.SafetyProfileRevision = "aa" })
	must(approvals.Record(w, terms, vocab.ApprovalDecisionRevoked))
	expect(vocab.ApprovalRefusalApprovalRevoked, 0, same)
	must(approvals.Record(w, terms, vocab.ApprovalDecisionDenied))
	expect(vocab.ApprovalRefusalApprovalDenied, 0, same)

	terms.ScopeRef = strings.Repeat("a/", 200)
	if _, err := approvals.Record(w, terms, vocab.ApprovalDecisionGranted); err == nil {
		t.Errorf("a scope that does not fit must fail: %v", err)
	}
}

func TestADecisionKeepsTheShapeOfARequestAndNoText(t *testing.T) {
	w := writer(t)
	shape := func(summary string, status vocab.ObservationStatus) string {
		return decisions.Fingerprint(&record.Observation{Summary: summary, Status: status})
	}
	if shape("a.go", "failed") != shape("b.go", "failed") || shape("a.go", "failed") == shape("a.go", "blocked") ||
		shape("a.go", "") == shape("", "") {
		t.Error("the fingerprint must follow fields and vocabulary words, and nothing else")
	}
	decide := func(source vocab.DecisionSource, outcome vocab.DecisionOutcome) error {
		return decisions.Record(w, &record.BlockedWork{
			Source: source, Outcome: outcome, RequestFingerprint: shape("", ""), ReasonCode: "scope_missing",
			Recovery: vocab.DecisionRecoveryDeclareMissingField,
		})
	}
	err := errors.Join(decide("safety_preflight", "blocked"), decide("safety_preflight", "blocked"),
		decide("action_gate", "allowed"))
	if err != nil || decide("plugin_hook_observation", "allowed") == nil {
		t.Errorf("only a source that can stop the work may allow it: %v", err)
	}
	history := audit.Decisions(w.Home, "", true, 0)
	if history.DecisionCount != 2 || len(history.Entries) != 1 || !history.Entries[0].Superseded {
		t.Errorf("%+v", history)
	}
}

func TestAWorkspaceHasOneHolder(t *testing.T) {
	w, project := writer(t), gittest.New(t)
	repo := project.Dir
	link := filepath.Join(w.Dir, "link")
	if err := os.Symlink(repo, link); err != nil {
		t.Skip(err)
	}
	var wg sync.WaitGroup
	var winners atomic.Int32
	for i, path := range []string{repo, link, "link", repo + "/x/.."} {
		wg.Go(func() {
			request := bindings.Request{Path: path, Branch: "main", Handoff: strconv.Itoa(i), Owner: "codex"}
			if must(bindings.Acquire(w, request)).Outcome == vocab.BindingOutcomeAcquired {
				winners.Add(1)
			}
		})
	}
	wg.Wait()
	if winners.Load() != 1 {
		t.Fatalf("%d holders", winners.Load())
	}
	expect := func(want vocab.BindingRefusal, verdict *record.BindingVerdict) {
		t.Helper()
		if verdict.ReasonCode != want {
			t.Errorf("want %q: %+v", want, verdict)
		}
	}
	run := record.Run{Skill: "plan", Harness: "planning"}
	must(0, runs.Create(w, &run, nil))
	mine := bindings.Request{Path: repo, Branch: "main", Handoff: run.RunID, Owner: "codex"}
	ref := bindings.Ref(&w.Reader, link)
	second := filepath.Join(w.Dir, "second")
	project.Git("commit", "--allow-empty", "-m", "start")
	project.Git("worktree", "add", "--detach", second)
	sameBranch := bindings.Request{Path: second, Branch: "main", Handoff: "h", Owner: "codex"}
	expect(vocab.BindingRefusalBranchAlreadyBound, must(bindings.Acquire(w, sameBranch)))
	w.Now = w.Now.Add(2 * policy.BindingStaleAfter)
	expect(vocab.BindingRefusalWorkspaceBindingStale, must(bindings.Acquire(w, mine)))
	must(0, bindings.ReleaseHeldBy(w, "other"))
	expect(vocab.BindingRefusalWorkspaceBindingStale, must(bindings.Acquire(w, mine)))
	expect("", must(bindings.Release(w, ref)))
	expect("", must(bindings.Acquire(w, mine)))
	mine.Owner = "hermes"
	expect(vocab.BindingRefusalBindingTermsChanged, must(bindings.Acquire(w, mine)))

	must(runs.Dispatch(w, run.RunID, record.Observation{}))
	must(runs.Result(w, run.RunID, vocab.TerminalResultCancelled, record.Observation{}))
	if held := must(bindings.Held(w.Home)); len(held) != 0 {
		t.Errorf("a terminal result left %+v", held[0])
	}
}

func TestHeldBindingsAreThoseOfTheWholeLedger(t *testing.T) {
	w, random, holders := writer(t), rand.New(rand.NewPCG(1, 2)), map[string]string{}
	for i := range 300 {
		path, handoff := filepath.Join(w.Dir, strconv.Itoa(random.IntN(4))), "run-"+strconv.Itoa(i)
		request := bindings.Request{Path: path, Handoff: handoff, Owner: "codex"}
		ref := bindings.Ref(&w.Reader, path)
		if random.IntN(2) == 0 {
			must(bindings.Release(w, ref))
			delete(holders, ref)
		} else if verdict := must(bindings.Acquire(w, request)); holders[ref] == "" {
			holders[ref] = handoff
		} else if verdict.Outcome != vocab.BindingOutcomeRefused {
			t.Fatalf("step %d: a held workspace was %s", i, verdict.Outcome)
		}
		held := map[string]string{}
		for _, b := range must(bindings.Held(w.Home)) {
			held[b.WorkspaceRef] = b.HandoffRef
		}
		if !maps.Equal(held, holders) {
			t.Fatalf("step %d: held %v, want %v", i, held, holders)
		}
	}
}
