package plugin_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"omh"
	"omh/generated/policy"
	"omh/generated/vocab"
	"omh/tests/flows"
	"omh/tests/harness"
)

var done = flows.Done

func TestScripts(t *testing.T) { harness.Scripts(t) }

func TestFlows(t *testing.T) {
	for _, generation := range []string{"old", "new"} {
		t.Run(generation, func(t *testing.T) {
			flows.Run(t, func(t *testing.T) flows.Host { return newHost(t, generation) })
		})
	}
}

func TestTheShimStaysSmall(t *testing.T) {
	shim, err := omh.Plugin.ReadFile("plugin_bundle/__init__.py")
	if lines := bytes.Count(shim, []byte("\n")); err != nil || lines >= 250 {
		t.Errorf("it has %d lines (%v)", lines, err)
	}
}

func TestABrokenBinaryStopsNothing(t *testing.T) {
	for name, c := range map[string]struct{ program, diagnosis string }{
		"deleted":        {"", "binary is missing"},
		"hanging":        {"#!/bin/sh\nsleep 600 &\nwait\n", "hangs"},
		"garbage":        {"#!/bin/sh\nprintf '\\377{{'\n", "does not answer as omh does"},
		"endless":        {"#!/bin/sh\nwhile echo 0123456789012345678901234567890123456789; do :; done\n", "hangs"},
		"the wrong JSON": {"#!/bin/sh\necho '[\"block\"]'\n", "does not answer as omh does"},
		"a panic":        {"#!/bin/sh\necho panic >&2\nexit 2\n", "exit 2"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHost(t, "new")
			flows.Project(h)
			flows.Rules(h, `{"name": "all", "pattern": "", "message": "No."}`)
			if h.Must(os.Remove(h.OMHHome("bin/omh"))); c.program != "" {
				h.Write(h.OMHHome("bin/omh"), c.program)
			}
			path := filepath.Join(h.Home, ".hermes", "plugins", "omh", "tables.json")
			tables, err := os.ReadFile(path)
			h.Must(err)
			h.Write(path, regexp.MustCompile(`"seconds": \d+`).ReplaceAllString(string(tables), `"seconds": 0.1`))

			turn := h.Chat(flows.BugReport, flows.Terminal("echo through"), flows.Edit("answer.py", ""), flows.Step{Tool: "omh_hud"}, done)
			flows.Contains(t, turn.After[0], "through")
			flows.Contains(t, turn.After[2], "omh doctor")
			if log := h.report().Log; turn.Message != flows.BugReport || strings.Contains(log, "raised") || !strings.Contains(log, "omh skipped") {
				t.Errorf("message %q, log:\n%s", turn.Message, log)
			}
			flows.Contains(t, h.Run("omh", "doctor", "--json"), c.diagnosis)

			if before := h.report().Started; name == "hanging" {
				if h.fire("post_tool_call", object{"tool_name": "terminal"}); h.report().Started != before {
					t.Error("a hook that keeps hanging was not paused")
				}
			}
		})
	}
}

func TestWhoGetsAHint(t *testing.T) {
	h := newHost(t, "new")
	for name, c := range map[string]struct {
		message  any
		platform string
		want     string
	}{
		"a catalog question":  {"what can you do?", "cli", "/omh"},
		"a captioned image":   {[]object{{"type": "image_url"}, {"type": "text", "text": flows.BugReport}}, "cli", "omh-debug"},
		"a pasted log":        {flows.BugReport + strings.Repeat("\n12:00:01 INFO served /health", 35000), "cli", "omh-debug"},
		"a subagent":          {flows.BugReport, "subagent", ""},
		"a background review": {"Review the conversation above and update the skill library.", "cli", ""},
		"a process notice":    {"[IMPORTANT: Background process proc_1 failed] " + flows.BugReport, "cli", ""},
		"a loaded skill":      {`[IMPORTANT: The user has invoked the "omh-debug" skill] ` + flows.BugReport, "cli", ""},
		"a call by name":      {"$plan the migration", "cli", ""},
		"no message":          {nil, "cli", ""},
	} {
		got := h.fire("pre_llm_call", object{"session_id": name, "user_message": c.message, "platform": c.platform})
		if !strings.Contains(got, c.want) || c.want == "" && got != "" || len(got) > policy.RouteHintBytes {
			t.Errorf("%s got %q", name, got)
		}
	}
	if log := h.report().Log; log != "" {
		t.Error(log)
	}
}

func TestAHintIsNotRepeatedAtOnce(t *testing.T) {
	h := newHost(t, "old")
	flows.Contains(t, h.Chat(flows.BugReport, done).Message, "omh-debug")
	if got := h.reply(flows.BugReport, done).Message; got != flows.BugReport {
		t.Errorf("the second time: %s", got)
	}
	h.setClock(policy.HintRepeat + time.Minute)
	flows.Contains(t, h.reply(flows.BugReport, done).Message, "omh-debug")
	flows.Contains(t, h.Chat(flows.BugReport, done).Message, "omh-debug")
}

func (h *host) setClock(ahead time.Duration) {
	ask[any](h, "setenv", object{"name": "OMH_NOW", "value": time.Now().Add(ahead).Format(time.RFC3339)})
}

func TestAWorkflowSteersItsOwnChatForAWhile(t *testing.T) {
	h := newHost(t, "old")
	h.Run("omh", "state", "start", "--workflow", "plan", "--session-ref", "mine")
	h.Run("omh", "state", "start", "--workflow", "plan")
	hint := func(session string) string {
		return h.fire("pre_llm_call", object{"session_id": session, "user_message": "ok, thanks"})
	}
	flows.Contains(t, hint("mine"), "is in the workflow")
	if got := hint("other") + hint(""); got != "" {
		t.Errorf("another chat got %q", got)
	}
	h.fire("on_session_finalize", object{"session_id": "mine"})
	flows.Contains(t, h.Run("omh", "plugin", "observations", "--limit", "1"), "session_end", `"checkpoint":{"workflow":"plan"`)
	if h.setClock(policy.WorkflowSteering + time.Minute); hint("mine") != "" {
		t.Error("the workflow did not expire")
	}
}

func TestWhatIsNotAPass(t *testing.T) {
	h := newHost(t, "new")
	flows.Project(h)
	const passed = `{"output": "", "exit_code": 0, "error": null}`
	finish := func(args object, result string) vocab.VerifyState {
		args["command"] = "make test"
		h.fire("pre_tool_call", object{"tool_name": "terminal", "args": args, "tool_call_id": "1"})
		h.fire("post_tool_call", object{"tool_name": "terminal", "args": args, "tool_call_id": "1", "result": result, "status": "ok"})
		return flows.VerifyStatus(t, h).State
	}
	nothing := func(name string, state vocab.VerifyState) {
		if state != vocab.VerifyStateNone {
			t.Fatalf("%s left the state %s", name, state)
		}
	}
	for _, result := range []string{
		`{"exit_code": 0, "pid": 7, "session_id": "proc_1"}`, `{"exit_code": 0, "promoted_from_foreground": true}`, `{"exit_code": 124, "error": null}`,
		`{"exit_code": -1, "error": "denied", "status": "blocked"}`, `{"error": "blocked by a plugin"}`, `{"output": ""}`, `not JSON`,
	} {
		nothing(result, finish(object{}, result))
	}
	nothing("a relative workdir", finish(object{"workdir": "."}, passed))
	ask[any](h, "forget_module", object{"name": "tools.terminal_tool"})
	nothing("an unknown directory", finish(object{}, passed))
	ask[any](h, "setenv", object{"name": "TERMINAL_ENV", "value": "ssh"})
	nothing("a remote terminal", finish(object{"workdir": h.Dir}, passed))
	ask[any](h, "setenv", object{"name": "TERMINAL_ENV", "value": "local"})
	if state := finish(object{"workdir": h.Dir}, passed); state != vocab.VerifyStateVerified {
		t.Errorf("a real pass left the state %s", state)
	}
}

func TestAnEditDuringACheckIsNotVerified(t *testing.T) {
	h := newHost(t, "new")
	flows.Project(h)
	for _, c := range []struct {
		command, writes, text string
		want                  vocab.VerifyState
	}{
		{"make test", "answer.py", "edited meanwhile", vocab.VerifyStateStale},
		{"make test", "answer.py", "edited meanwhile", vocab.VerifyStateVerified}, // rewritten as it was
		{"make test", "report.xml", "1", vocab.VerifyStateVerified},
		{"make test", "report.xml", "2", vocab.VerifyStateVerified},
		{"sed -i s/a/b/ answer.py && make test", "answer.py", "edited first", vocab.VerifyStateVerified},
		{". .venv/bin/activate && make test >" + filepath.Join(h.Home, "log"), "answer.py", "again", vocab.VerifyStateStale},
	} {
		event := object{"session_id": "s", "tool_name": "terminal", "args": object{"command": c.command}}
		h.fire("pre_tool_call", event)
		h.Write(c.writes, c.text)
		event["result"] = `{"exit_code": 0}`
		if h.fire("post_tool_call", event); flows.VerifyStatus(t, h).State != c.want {
			t.Errorf("%+v: %s", c, flows.VerifyStatus(t, h).Reason)
		}
	}
}

// Each script here fails if the agent is sent back more often, or less.
func TestWhenTheAgentIsSentBack(t *testing.T) {
	h := newHost(t, "new")
	edit := flows.Edit("answer.py", "ANSWER = 42\n")
	h.Chat("no checks are declared", edit, done)
	flows.Project(h)
	h.Chat("prose", flows.Edit("README.md", "Hi"), done)
	h.Write("docs/guide.txt", "")
	h.Chat("prose in docs", flows.Edit("docs/guide.txt", "Hi"), done)
	h.Chat("a file elsewhere", flows.Edit(filepath.Join(h.Home, "scratch.py"), ""), done)
	h.Chat("only once", flows.Edit("requirements.txt", ""), done, done)
	h.Chat("tested already", edit, flows.Terminal("make test"), done)
	turn := h.Chat("edited since", flows.Terminal("make test"), flows.Edit("answer.py", "ANSWER = 1\n"), done, done)
	flows.Contains(t, turn.After[2], "changed since")
	h.Run("omh", "settings", "set", "--verify-before-finish", "off")
	h.Chat("turned off", flows.Edit("answer.py", ""), done)
}

func TestAToolThatNothingCaresAboutStartsNoProcess(t *testing.T) {
	h := newHost(t, "old")
	read := func() (blocked string, started int) {
		before := h.report().Started
		blocked = h.fire("pre_tool_call", object{"tool_name": "read_file", "args": object{"path": ".env"}})
		h.fire("post_tool_call", object{"tool_name": "read_file", "result": "{}"})
		return blocked, h.report().Started - before
	}
	if _, started := read(); started != 0 {
		t.Errorf("without rules: %d processes", started)
	}
	flows.Rules(h, `{"name": "a", "tools": ["terminal"], "pattern": "x", "message": "No."}`)
	read()
	if _, started := read(); started != 0 {
		t.Errorf("with a rule about another tool: %d processes", started)
	}
	flows.Rules(h, `{"name": "secrets", "tools": ["read_*"], "pattern": "\\.env$", "message": "Not that file."}`)
	blocked, _ := read()
	flows.Contains(t, blocked, "Not that file.")
}

func TestACommandThatNothingCaresAboutStartsNoProcess(t *testing.T) {
	h := newHost(t, "new")
	flows.Project(h)
	flows.Rules(h, `{"name": "a", "tools": ["terminal"], "pattern": "git\\s+push", "message": "Not yet."}`)
	run := func(command string) (blocked string, started int) {
		before, args := h.report().Started, object{"command": command}
		blocked = h.fire("pre_tool_call", object{"tool_name": "terminal", "args": args})
		h.fire("post_tool_call", object{"tool_name": "terminal", "args": args, "result": `{"exit_code": 0}`})
		return blocked, h.report().Started - before
	}
	run("ls")
	run("ls")
	if _, started := run("./gate.sh"); started != 0 {
		t.Errorf("%d processes", started)
	}
	blocked, _ := run("git  push")
	flows.Contains(t, blocked, "Not yet.")
	if run("make test"); flows.VerifyStatus(t, h).State != vocab.VerifyStateVerified {
		t.Error("a test command was passed over")
	}
	h.Write(".omh/checks.json", `{"checks": [{"name": "gate", "command": ["./gate.sh"]}]}`)
	run("ls")
	if run("./gate.sh"); flows.VerifyStatus(t, h).State != vocab.VerifyStateVerified {
		t.Error("a check that was declared since was passed over")
	}
}

func TestARuleCanBlockOnce(t *testing.T) {
	h := newHost(t, "new")
	flows.Rules(h, `{"name": "think", "pattern": "echo", "message": "Sure?", "repeat": "once"}`)
	for range 2 {
		turn := h.Chat("hi", flows.Terminal("echo ran"), flows.Terminal("echo ran"), done)
		flows.Contains(t, turn.After[0], "Sure?")
		flows.Contains(t, turn.After[1], `"ran"`)
	}
}

func TestAnUnknownRoleIsAWarning(t *testing.T) {
	h := newHost(t, "new")
	delegate := func(role string) flows.Step {
		return flows.Step{Tool: "delegate_task", Args: object{"tasks": []object{{"goal": "[omh-role:" + role + "] look"}}}}
	}
	if h.Chat("hi", delegate("Reviewer"), done); h.report().Log != "" {
		t.Error(h.report().Log)
	}
	flows.Contains(t, h.reply("hi", delegate("wizard"), done).After[0], "dispatched")
	flows.Contains(t, h.report().Log, `no role "wizard"`)
	flows.Contains(t, h.reply("hi", done).Message, `no role "wizard"`)
	if got := h.reply("hi", done).Message; got != "hi" {
		t.Errorf("the warning came again: %s", got)
	}
}

func TestSlashCommand(t *testing.T) {
	h := newHost(t, "old")
	slash := func(words string) string { return ask[string](h, "slash", object{"name": "omh", "words": words}) }
	all := slash("")
	if flows.Contains(t, all, "plugin:ready", "omh-debug"); len(all) > 2000 {
		t.Errorf("%d characters do not fit a Discord message", len(all))
	}
	flows.Contains(t, slash("checkout crashes with a 500 since the last deploy"), "Nothing has started", "`/omh-debug`")
	flows.Contains(t, slash("good morning to you"), "No workflow fits")
	flows.Contains(t, slash("aprove ab12"), "not a form of /omh", "`/omh approve <code>`")
	flows.Contains(t, slash("approve"), "not a form of /omh")
	if h.Run("omh", "skill", "disable", "debug"); strings.Contains(slash(""), "omh-debug") {
		t.Error("the picker offers a skill that is off")
	}
}

func TestRulesStayInForceAfterSlowAnswers(t *testing.T) {
	h := newHost(t, "new")
	flows.Rules(h, `{"name": "a", "pattern": "push", "message": "Not yet."}`)
	push := func() string {
		return h.fire("pre_tool_call", object{"tool_name": "terminal", "args": object{"command": "git push"}})
	}
	ask[any](h, "time_out", object{"on": true})
	for range 3 {
		push()
	}
	ask[any](h, "time_out", object{"on": false})
	flows.Contains(t, push(), "Not yet.")
}
