package gate

import (
	"flag"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/approvals"
	"omh/runtime/kit/codec"
)

var now = time.Date(2027, 1, 2, 8, 0, 0, 0, time.UTC)

func TestPreflightAxes(t *testing.T) {
	const sound = `"owner":"codex","approved_scope":"debug",`
	for fields, want := range map[string]vocab.PreflightAxis{
		sound + `"target_paths":["token_store.py","a/../b.py"]`: "",
		sound + `"target_paths":["a\nb"]`:                       "input_integrity",
		sound + `"target_paths":["password=hunter2222"]`:        "secrets",
		`"approved_scope":"debug"`:                              "owner",
		`"owner":"codex"`:                                       "approved_scope",
		sound + `"raw_content_included":true`:                   "raw_context",
		sound + `"target_paths":["a\\..\\..\\b"]`:               "target_paths",
		sound + `"requested_actions":["external_posting"]`:      "remote_targets",
	} {
		var request record.PreflightRequest
		if err := codec.Decode([]byte("{"+fields+"}"), &request); err != nil {
			t.Fatal(err)
		}
		if got := Preflight(&request, Org{}, nil); (got == nil) != (want == "") || got != nil && got.Axis != want {
			t.Errorf("%s: %+v", fields, got)
		}
	}
}

func risky() Input {
	return Input{
		Request: record.PreflightRequest{
			Owner: "codex", ApprovedScope: "implement", TargetPaths: strings.Fields("a b c d e f g h i"),
			RemoteTargets: []record.RemoteTarget{{Kind: "git_remote", Ref: "origin"}},
		},
		Authority: Authority{
			Profile: "full_loop",
			Needs:   []vocab.AuthorityAction{"repo_edit", "executor_dispatch"},
			Allow:   []vocab.AuthorityAction{"pr_creation"},
		},
		Sendable: true, BindsTo: "ws-1", Now: now,
	}
}

func TestEachRiskyActionNeedsItsOwnLiveApproval(t *testing.T) {
	in := risky()
	answer := func(action vocab.AuthorityAction, decision vocab.ApprovalDecision) *record.ActionGate {
		terms := Terms(Decide(in), "codex", action)
		in.Approvals = append(in.Approvals, &record.ApprovalReceipt{
			ReceiptID: string(action) + string(decision), ApprovalID: approvals.QuestionID(terms),
			ApprovalTerms: terms, Decision: decision, DecidedAt: codec.At(now),
		})
		return Decide(in)
	}
	g := answer("repo_edit", "granted")
	oneLeft := slices.Equal(g.ActionRisk.WithheldActions, []vocab.AuthorityAction{"pr_creation"})
	if g.Cleared || g.Confirmation.ActionID != "confirm_risky_action" || !oneLeft {
		t.Fatalf("one yes: %+v", g)
	}
	g = answer("pr_creation", "granted")
	p := &record.PreparedCoding{
		SelectedExecutorProfile: "codex", Dispatchable: true, ActionGate: g,
		ExecutorHandoff: &record.ExecutorHandoff{
			Handoff: record.Handoff{Dispatchable: true, TaskAuthorityEnvelope: g.AuthorityEnvelope},
		},
	}
	if err := Recheck(p, Org{}, in.Approvals, now); err != nil {
		t.Fatal(err)
	}
	if Recheck(p, Org{}, in.Approvals, now.Add(2*time.Hour)) == nil {
		t.Fatal("dispatched on an expired approval")
	}
	other := in
	other.BindsTo = "ws-2"
	if Decide(other).Cleared {
		t.Fatal("the approvals released other work")
	}
	g = answer("repo_edit", "revoked")
	if g.Outcome != "deny" || g.Confirmation.Required || Recheck(p, Org{}, in.Approvals, now) == nil {
		t.Fatalf("after a revocation: %+v", g)
	}
}

func TestRiskIsAReportWhereNoAnswerCanBeTaken(t *testing.T) {
	in := risky()
	in.BindsTo = ""
	g := Decide(in)
	risk := g.ActionRisk
	onlyReported := g.Dispatchable && risk.Enforcement == "declared_not_enforced"
	if !onlyReported || risk.Decision != "ask" || risk.Level != "high" {
		t.Fatalf("%+v", g)
	}
}

func TestEveryVerdictIsConsistent(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		in, actions := risky(), rapid.SliceOfN(rapid.SampledFrom(vocab.AuthorityActionValues), 0, 3)
		in.Request.Owner = string(rapid.SampledFrom(vocab.ExecutorValues).Draw(t, "owner"))
		in.BindsTo = rapid.SampledFrom([]string{"", "ws-1"}).Draw(t, "binds")
		in.Authority.Profile = rapid.SampledFrom(vocab.PermissionProfileValues).Draw(t, "profile")
		in.Authority.Allow, in.Authority.Forbid = actions.Draw(t, "allow"), actions.Draw(t, "forbid")
		g := Decide(in)
		e := &g.AuthorityEnvelope
		allowed := func(a vocab.AuthorityAction) bool { return Allows(e, a) }
		err := codec.Scrub(g)
		if err != nil || CheckEnvelope(e, e) != nil || slices.ContainsFunc(in.Authority.Forbid, allowed) {
			t.Fatalf("%v: %+v", err, g)
		}
		if denied := g.Outcome == "deny"; !g.Cleared && denied == g.Confirmation.Required {
			t.Fatalf("work that is not cleared is either denied or has one question: %+v", g)
		}
	})
}

func TestAccountsAreAsTheyWereFound(t *testing.T) {
	for _, variable := range policy.LoginSignsRow("git-host").Variables {
		t.Setenv(variable, "")
	}
	for _, variable := range []string{"HOME", "XDG_CONFIG_HOME", "USERPROFILE", "AppData"} {
		t.Setenv(variable, t.TempDir())
	}
	if state := Decide(risky()).AccountAuthorization[0].State; state != vocab.AccountStateMissing {
		t.Errorf("with no login the code host's account is %s", state)
	}
	t.Setenv("GH_TOKEN", "x")
	if state := Decide(risky()).AccountAuthorization[0].State; state != vocab.AccountStateAuthorizedUnverified {
		t.Errorf("with a login the code host's account is %s", state)
	}
}
