package chat

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/tests/harness"
)

const (
	loginBug    = "Fix the login timeout bug"
	twelveFiles = "Update a.go b.go c.go d.go e.go f.go g.go h.go i.go j.go k.go l.go to use the new logger"
)

func TestScripts(t *testing.T) { harness.Scripts(t) }

// A user works in a repository that has a commit.
type user struct{ *harness.User }

func newUser(t testing.TB) user {
	u := harness.NewUser(t)
	u.InitRepo()
	return user{u}
}

// call runs a tool or a slash command as the plugin does.
func (u user) call(name string, args map[string]string, flags ...string) harness.Result {
	input, _ := json.Marshal(args)
	return u.Run(string(input), append([]string{"call", name}, flags...)...)
}

func (u user) interact(args map[string]string) (answer record.ChatInteraction) {
	u.T.Helper()
	result := u.call("omh_interact", args, "--session=chat-1")
	if err := codec.Decode([]byte(result.Stdout), &answer); err != nil {
		u.T.Fatalf("%v: %v %s", args, err, result.Stderr)
	}
	if len(result.Stdout) > policy.ToolResultBytes {
		u.T.Errorf("%v: the result takes %d bytes", args, len(result.Stdout))
	}
	return answer
}

func (u user) slash(words string) harness.Result {
	return u.call("omh", map[string]string{"words": words}, "--surface=slash")
}

func TestRepliesAreSmall(t *testing.T) {
	u := newUser(t)
	within := func(limit int, input string, args ...string) string {
		t.Helper()
		result := u.Run(input, append(args, "--json")...)
		if result.Code != 0 || len(result.Stdout) > limit {
			t.Fatalf("%v: exit %d and %d bytes, of %d allowed: %s",
				args, result.Code, len(result.Stdout), limit, result.Stderr)
		}
		return result.Stdout
	}
	within(2000, "", "chat", "interact", "hi")
	files := "Refactor"
	for i := range policy.TargetPaths {
		files += fmt.Sprintf(" internal/billing/invoice_%d.go", i)
	}
	for _, message := range []string{loginBug, files, loginBug + strings.Repeat("\n로그인하면 시간이 초과됩니다", 20000)} {
		within(16000, message, "chat", "interact", "--stdin")
		within(16000, message, "chat", "interact", "--stdin", "--mode=delegate", "--executor=codex",
			"--channel-ref=other")
		var started record.SessionResult
		err := codec.Decode([]byte(within(24000, message, "chat", "session", "start", "--stdin")), &started)
		if err != nil {
			t.Fatal(err)
		}
		for _, command := range []string{
			"select-executor ID codex", "prepare-handoff ID", "open-executor ID",
			"prepare-handoff ID --executor hermes --retarget", "act ID show_runtime_handoff",
			"act ID start_runtime", "record-executor ID --result completed", "status ID", "show ID", "list",
		} {
			within(24000, "",
				strings.Fields("chat session "+strings.Replace(command, "ID", started.Session.SessionID, 1))...)
		}
	}
}

func TestAModelIsToldTheActionThatGivesThePrompt(t *testing.T) {
	u := newUser(t)
	for _, executor := range []string{"codex", "claude-code", "generic", "hermes", "omx-runtime"} {
		prepared := u.interact(map[string]string{"message": loginBug + " with " + executor,
			"executor_target": executor})
		words := strings.Fields(strings.TrimSuffix(prepared.Instruction, "."))
		next := u.interact(map[string]string{"session_id": prepared.SessionID, "action": words[len(words)-1]})
		if next.Forward == nil && !strings.Contains(next.ChatResponse.Body, "{message}") ||
			next.Instruction == prepared.Instruction {
			t.Errorf("%s: %q led to %q", executor, prepared.Instruction, next.Instruction)
		}
	}
}

func TestToolSchemaIsSmall(t *testing.T) {
	var tables struct {
		Tools []struct {
			Call   string
			Schema any
		}
	}
	data, _ := os.ReadFile(filepath.Join(harness.Repo(), "plugin_bundle", "tables.json"))
	if err := json.Unmarshal(data, &tables); err != nil {
		t.Fatal(err)
	}
	for _, tool := range tables.Tools {
		if schema, _ := json.Marshal(tool.Schema); tool.Call == "omh_interact" && len(schema) < 800 {
			return
		}
	}
	t.Error("omh_interact has no schema under 800 bytes")
}

func TestSixteenPressesOfOneButtonSendOnce(t *testing.T) {
	u := newUser(t)
	var card record.ChatInteraction
	u.JSON(&card, "chat", "interact", "--mode=delegate", "--executor=codex", loginBug)
	var presses sync.WaitGroup
	results := make([]harness.Result, 16)
	for i := range results {
		presses.Go(func() { results[i] = u.Run("", "chat", "session", "act", card.SessionID, "send_to_executor") })
	}
	presses.Wait()
	sent := slices.DeleteFunc(results, func(r harness.Result) bool { return !strings.Contains(r.Stdout, `"forward"`) })
	if len(sent) != 1 {
		t.Errorf("the work was forwarded %d times", len(sent))
	}
}

// TestConfirmationAnswered crosses that boundary on the plugin lane.
func TestConfirmationAnswered(t *testing.T) {
	u := newUser(t)
	ask := func(message string) record.ChatInteraction { return u.interact(map[string]string{"message": message}) }
	first := ask(twelveFiles)
	id, code := first.SessionID, first.ChatResponse.State.ApprovalCode
	withheld := func(why string) {
		t.Helper()
		for _, action := range []string{"confirm_risky_action", "show_runtime_handoff", "start_runtime"} {
			r := u.Run("", "chat", "session", "act", id, action)
			if strings.Contains(r.Stdout, "<request>") || strings.Contains(r.Stdout, "forward") {
				t.Fatalf("%s, %s gave the handoff out", why, action)
			}
		}
		if phase := ask(twelveFiles).ChatResponse.State.Phase; phase != vocab.SessionStatusApprovalRequired {
			t.Fatalf("%s, the work is %s", why, phase)
		}
	}
	approve := func() {
		t.Helper()
		if r := u.slash("approve " + strings.ToUpper(code)); !strings.Contains(r.Stdout, "l.go") {
			t.Fatalf("the reply does not repeat the terms: %+v", r)
		}
		if phase := ask(twelveFiles).ChatResponse.State.Phase; phase != vocab.SessionStatusRuntimeHandoffPrepared {
			t.Fatalf("approved work is %s", phase)
		}
	}
	for _, word := range []string{"Hermes", "12", "a.go", "l.go", "/omh approve " + code} {
		if !strings.Contains(first.ChatResponse.Body, word) {
			t.Errorf("the card does not say %q: %s", word, first.ChatResponse.Body)
		}
	}
	withheld("unanswered")
	var report record.BoundaryReport
	u.JSON(&report, "safety", "boundaries", "--lane=plugin")
	if !slices.ContainsFunc(report.Boundaries, func(b record.BoundaryStatus) bool {
		return b.ID == "confirmation_answered" && b.Enforcement == vocab.EnforcementEnforced
	}) {
		t.Error("the boundary is not listed as enforced")
	}

	inTerminal := *u.User
	inTerminal.Env = append(slices.Clone(u.Env), "HERMES_SESSION_ID=chat-1")
	for _, r := range []harness.Result{
		user{&inTerminal}.slash("approve " + code), u.call("omh_slash_omh_approve", map[string]string{"code": code}),
		u.Run("", "slash", "omh", "approve", code), u.slash("approve 00000000"), u.slash("revoke " + code),
	} {
		if r.Code != 2 {
			t.Errorf("not refused: %+v", r)
		}
	}
	withheld("after answers that nobody typed")
	u.slash("deny " + code)
	withheld("denied")

	approve()
	other := ask(strings.Replace(twelveFiles, "l.go", "m.go", 1)).ChatResponse.State
	if other.ApprovalCode == "" || other.ApprovalCode == code {
		t.Errorf("other files were covered: %+v", other)
	}
	u.slash("revoke " + code)
	r := u.Run("", "runtime", "observe", "--session", id, "--event", "runtime_start", "--summary", "up")
	if r.Code == 0 {
		r = u.Run("", "runtime", "observe", "--session", id, "--event", "worker_dispatch", "--summary", "sent")
		if r.Code != 2 {
			t.Errorf("revoked work was dispatched: %+v", r)
		}
	}
	withheld("revoked")

	approve()
	u.Env = append(u.Env, "OMH_NOW="+string(codec.At(time.Now().Add(2*policy.ApprovalLifetime))))
	withheld("expired")

	approve()
	moved := u.interact(map[string]string{"session_id": id, "action": "choose_executor", "value": "codex"}).
		ChatResponse.State
	if moved.ApprovalCode == "" || u.slash("approve "+code).Code != 2 {
		t.Fatalf("another executor was covered: %+v", moved)
	}
	u.slash("approve " + moved.ApprovalCode)
	u.interact(map[string]string{"session_id": id, "action": "confirm_risky_action"})
	sent := u.interact(map[string]string{"session_id": id, "action": "send_to_executor"})
	if sent.Forward == nil || !strings.Contains(sent.Forward.PromptTemplate, "l.go") {
		t.Errorf("approved work was not sent: %+v", sent)
	}
}

func BenchmarkCommands(b *testing.B) {
	u := newUser(b)
	var card record.ChatInteraction
	u.JSON(&card, "chat", "interact", "--mode=delegate", "--executor=codex", loginBug)
	u.Run("", "chat", "session", "act", card.SessionID, "send_to_executor")
	for name, command := range map[string]string{
		"greeting": "chat interact hi",
		"request":  "chat interact --source-event-id N " + loginBug,
		"status":   "chat session status " + card.SessionID,
		"press":    "chat session act " + card.SessionID + " attach_executor_session --value N",
	} {
		n := 0
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				n++
				err := u.Command(strings.Fields(strings.Replace(command, " N", fmt.Sprint(" ", n), 1))...).Run()
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
