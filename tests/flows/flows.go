// Package flows holds what a user should notice of the plugin, as tests that run on any
// host: the stand-in of tests/plugin, and the real Hermes of tests/hermes.
package flows

import (
	"strings"
	"testing"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
)

// A Step is one reply of the scripted model: a tool call, or else text that ends the turn.
type Step struct {
	Say  string         `json:"say,omitempty"`
	Tool string         `json:"tool,omitempty"`
	Args map[string]any `json:"args,omitempty"`
}

// A Turn is what the model was sent, and what the person saw.
type Turn struct {
	// Message is the user's message with what hooks added.
	Message string `json:"message"`
	// After holds the host's answer to each step but the last: a tool's result, or a nudge.
	After []string `json:"after"`
	// Shown is what the person saw.
	Shown string `json:"shown"`
}

// A Host is a Hermes with its default settings and with omh set up. It has omh's MCP server under
// the name "bridge": under "omh", the plugin's toolset would hide it.
type Host interface {
	// Chat runs one turn in a new session, and fails unless the turn takes the whole script and no more.
	Chat(message string, script ...Step) Turn
	// Reply is another turn in the last session.
	Reply(message string, script ...Step) Turn
	// Type types a slash command in the last session, and returns the answer, which must end with the given text.
	Type(command, ending string) string
	// Run runs a command in the project and returns its standard output, whatever its exit status.
	Run(argv ...string) string
	// Write creates a file, where a relative path starts at the project.
	Write(path, text string)
	// OMHHome returns a path below the omh home.
	OMHHome(path string) string
}

// BugReport is a message that the debug skill fits.
const BugReport = "the login page crashes with a traceback after the last deploy, find the cause"

// Done ends a turn.
var Done = Step{Say: "Done."}

// Terminal runs a command.
func Terminal(command string) Step {
	return Step{Tool: "terminal", Args: map[string]any{"command": command}}
}

// Edit writes a file.
func Edit(path, content string) Step {
	return Step{Tool: "write_file", Args: map[string]any{"path": path, "content": content}}
}

// Project makes a repository that declares one check, which passes while answer.py says 42.
func Project(h Host) {
	h.Write("Makefile", "test:\n\tgrep -q 42 answer.py\n")
	h.Write("answer.py", "ANSWER = 0\n")
	h.Write(".omh/checks.json", `{"checks": [{"name": "test", "command": ["make", "test"]}]}`)
	h.Run("git", "init", "-q")
}

// VerifyStatus returns what `omh verify status` says of the project.
func VerifyStatus(t *testing.T, h Host) (status record.VerifyStatus) {
	t.Helper()
	decode(t, h.Run("omh", "verify", "status", "--json"), &status)
	return status
}

// Rules writes the user's tool-call rules.
func Rules(h Host, rules string) {
	h.Write(h.OMHHome("rules/toolcall-rules.json"), `{"schema_version": "omh_toolcall_rules/v1", "rules": [`+rules+`]}`)
}

// Contains fails unless text holds each of the parts.
func Contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

func decode(t *testing.T, text string, into codec.Record) {
	t.Helper()
	if err := codec.Decode([]byte(text), into); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
}

// Run runs every flow, each on a new host.
func Run(t *testing.T, newHost func(*testing.T) Host) {
	t.Helper()
	all := map[string]func(*testing.T, Host){
		"hints": hints, "sent back once": sentBackOnce, "failing tests": failingTests, "rule": ruleBlocks,
		"tools": toolsAnswer, "memory": aDecisionComesBack, "findings wait for the person": findingsWaitForThePerson,
	}
	for name, m := range models() {
		all["a model that "+name] = m.play
	}
	for name, flow := range all {
		t.Run(name, func(t *testing.T) { flow(t, newHost(t)) })
	}
}

func hints(t *testing.T, h Host) {
	added := strings.TrimPrefix(h.Chat(BugReport, Done).Message, BugReport+"\n\n")
	if !strings.Contains(added, "omh-debug") || strings.Contains(added, "login") || len(added) > policy.RouteHintBytes {
		t.Errorf("a bug report got: %s", added)
	}
	if got := h.Chat("good morning!", Done).Message; got != "good morning!" {
		t.Errorf("small talk became: %s", got)
	}
	var probe record.Probe
	decode(t, h.Run("omh", "probe", "--json"), &probe)
	if !probe.PluginRuntimeObserved {
		t.Errorf("the plugin did not record its load: %+v", probe)
	}
}

func sentBackOnce(t *testing.T, h Host) {
	Project(h)
	turn := h.Chat("Set it", Edit("answer.py", "ANSWER = 42\n"), Done, Terminal("make test"), Done)
	Contains(t, turn.After[1], "[omh]", "`make test`")
	status := VerifyStatus(t, h)
	if status.State != vocab.VerifyStateVerified || status.Basis != vocab.BasisHostObserved {
		t.Errorf("after the tests passed: %+v", status)
	}
}

// failingTests starts from a subfolder, where Hermes' terminal stays between commands.
func failingTests(t *testing.T, h Host) {
	Project(h)
	h.Write("docs/index.md", "")
	turn := h.Chat("Try it", Terminal("cd docs"), Terminal("cd .. && make test"),
		Terminal("make test | tail"), Terminal("make test || true"), Done)
	Contains(t, turn.After[2], "does not count", "`make test`")
	Contains(t, turn.After[3], "does not count")
	if strings.Contains(turn.After[1], "does not count") || Line(t, turn) != "" {
		t.Errorf("omh spoke of a plain run in a turn that changed nothing: %+v", turn)
	}
	status := VerifyStatus(t, h)
	if status.State != vocab.VerifyStateFailed || status.Basis != vocab.BasisHostObserved {
		t.Errorf("after the tests failed: %+v", status)
	}
}

func ruleBlocks(t *testing.T, h Host) {
	Rules(h, `{"name": "no-touch", "tools": ["terminal"], "pattern": "^touch ", "message": "Ask first."}`)
	turn := h.Chat("Go on", Terminal("touch made"), Terminal("test -e made || echo absent"), Done)
	Contains(t, turn.After[0], "no-touch", "Ask first.")
	Contains(t, turn.After[1], "absent")
}

func toolsAnswer(t *testing.T, h Host) {
	Project(h)
	type args = map[string]any
	calls := []struct {
		tool, want string
		args       args
	}{
		{"mcp__bridge__omh_status", "omh_status/v1", args{}},
		{"mcp__bridge__omh_recommend", "omh-debug", args{"message": BugReport}},
		{"mcp__bridge__omh_probe", "plugin_distribution_ready", args{}},
		{"omh_status", "omh_status/v1", args{}},
		{"omh_recommend", "omh-debug", args{"message": BugReport}},
		{"omh_probe", `"native_integration_claim_ready":true`, args{}},
		{"omh_role", "reviewer", args{"action": "list"}},
		{"omh_todo", "established", args{"action": "set", "items": []args{{"text": "Look"}, {"text": "Fix"}}}},
		{"omh_todo", `"done":1`, args{"action": "advance"}},
		{"omh_hud", "todo:1/2", args{}},
		{"omh_gather_evidence", "answer.py", args{"commands": []string{"git status"}}},
	}
	var script []Step
	for _, c := range calls {
		script = append(script, Step{Tool: c.tool, Args: c.args})
	}
	for i, result := range h.Chat("Go on", append(script, Done)...).After {
		Contains(t, result, calls[i].want)
		if strings.HasPrefix(calls[i].tool, "mcp") {
			Contains(t, result, `{"result":`) // Hermes turns the name of a missing tool into one that is like it
		} else if len(result) > policy.ToolResultBytes {
			t.Errorf("%s returned %d bytes", calls[i].tool, len(result))
		}
	}
}

func aDecisionComesBack(t *testing.T, h Host) {
	const decision = "Invoices are exported as CSV with semicolons, never with commas"
	const request = "add a column for the tax to the CSV export of the invoices"
	Shop(h)
	capture := Step{Tool: "omh_memory", Args: map[string]any{"action": "capture", "text": decision}}
	question := Line(t, h.Chat("Remember that", capture, Done))
	Contains(t, question, "To remember `"+decision+"`")
	if got := h.Reply(request, Done).Message; strings.Contains(got, decision) {
		t.Errorf("it came back before the person approved it: %s", got)
	}
	_, command, _ := strings.Cut(question, ", type ")
	if command != "/omh approve" {
		t.Errorf("the only question of a chat needs no code: %s", question)
	}
	h.Type(command, "Remembered")

	Contains(t, h.Chat(request, Done).Message, decision)
	if got := h.Reply(request, Done).Message; strings.Contains(got, decision) {
		t.Errorf("it came back twice in one chat: %s", got)
	}
}
