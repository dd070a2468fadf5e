package plugin_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"omh"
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
	if lines := bytes.Count(shim, []byte("\n")); err != nil || lines >= 350 {
		t.Errorf("it has %d lines (%v)", lines, err)
	}
}

func TestABrokenBinaryStopsNothing(t *testing.T) {
	for name, c := range map[string]struct{ program, diagnosis string }{
		"deleted":        {"", "binary is missing"},
		"hanging":        {"#!/bin/sh\nsleep 600 &\nwait\n", "hangs"},
		"garbage":        {"#!/bin/sh\nprintf '\\377{{'\n", "does not answer as omh does"},
		"endless":        {"#!/bin/sh\nwhile echo 01234567890123456789012345678901; do :; done\n", "hangs"},
		"the wrong JSON": {"#!/bin/sh\necho '[\"block\"]'\n", "does not answer as omh does"},
		"a panic":        {"#!/bin/sh\necho panic >&2\nexit 2\n", "exit 2"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHost(t, "new")
			flows.Project(h)
			flows.Rules(h, `{"name": "all", "pattern": "", "message": "No."}`)
			h.Must(os.Remove(h.OMHHome("bin/omh")))
			if c.program != "" {
				h.Write(h.OMHHome("bin/omh"), c.program)
			}
			path := filepath.Join(h.Home, ".hermes", "plugins", "omh", "tables.json")
			tables, err := os.ReadFile(path)
			h.Must(err)
			h.Write(path, regexp.MustCompile(`"seconds": \d+`).ReplaceAllString(string(tables), `"seconds": 0.1`))

			turn := h.Chat(flows.BugReport,
				flows.Terminal("echo through"), flows.Edit("answer.py", ""), flows.Step{Tool: "omh_hud"}, done)
			flows.Contains(t, turn.After[0], "through")
			flows.Contains(t, turn.After[2], "omh doctor")
			log := h.report().Log
			untouched := turn.Message == flows.BugReport && turn.Shown == done.Say
			if !untouched || strings.Contains(log, "raised") || !strings.Contains(log, "omh skipped") {
				t.Errorf("message %q, log:\n%s", turn.Message, log)
			}
			flows.Contains(t, h.Run("omh", "doctor", "--json"), c.diagnosis)

			if name == "hanging" {
				h.fire("post_tool_call", object{"tool_name": "terminal"})
				before := h.report().Started
				h.fire("post_tool_call", object{"tool_name": "terminal"})
				if h.report().Started != before {
					t.Error("a hook that keeps hanging was not paused")
				}
			}
		})
	}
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
	if _, started := run("sh gate.sh"); started != 0 {
		t.Errorf("%d processes", started)
	}
	blocked, _ := run("git  push")
	flows.Contains(t, blocked, "Not yet.")
	run("make test")
	if flows.VerifyStatus(t, h).State != vocab.VerifyStateVerified {
		t.Error("a test command was passed over")
	}
	h.Write(".omh/checks.json", `{"checks": [{"name": "gate", "command": ["sh", "gate.sh"]}]}`)
	run("ls")
	run("sh gate.sh")
	if flows.VerifyStatus(t, h).State != vocab.VerifyStateVerified {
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
		task := object{"goal": "[omh-role:" + role + "] look"}
		return flows.Step{Tool: "delegate_task", Args: object{"tasks": []object{task}}}
	}
	h.Chat("hi", delegate("Reviewer"), done)
	if h.report().Log != "" {
		t.Error(h.report().Log)
	}
	flows.Contains(t, h.Reply("hi", delegate("wizard"), done).After[0], "dispatched")
	flows.Contains(t, h.report().Log, `no role "wizard"`)
	flows.Contains(t, h.Reply("hi", done).Message, `no role "wizard"`)
	if got := h.Reply("hi", done).Message; got != "hi" {
		t.Errorf("the warning came again: %s", got)
	}
}

func TestSlashCommand(t *testing.T) {
	h := newHost(t, "old")
	slash := func(words string) string { return ask[string](h, "slash", object{"name": "omh", "words": words}) }
	all := slash("")
	flows.Contains(t, all, "plugin:ready", "omh-debug")
	if len(all) > 2000 {
		t.Errorf("%d characters do not fit a Discord message", len(all))
	}
	flows.Contains(t, slash("checkout crashes with a 500 since the last deploy"), "Nothing has started", "`/omh-debug`")
	flows.Contains(t, slash("good morning to you"), "No skill fits")
	flows.Contains(t, slash("aprove ab12"), "not a form of /omh", "`/omh approve <code>`")
	flows.Contains(t, slash("approve"), "no question of this chat waits")
	flows.Contains(t, slash("revoke"), "not a form of /omh")
	flows.Contains(t, slash("stauts"), "no command", "status")
	flows.Contains(t, slash("status of the build"), "not a form of /omh")
	flows.Contains(t, slash("status"), "no checks to find")
	flows.Contains(t, slash("accept"), "Nothing in")
	h.Run("omh", "skill", "disable", "debug")
	if strings.Contains(slash(""), "omh-debug") {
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

func TestATurnThatUsesNoToolAsksOnce(t *testing.T) {
	h := newHost(t, "new")
	flows.Project(h)
	h.Chat("Try it", flows.Terminal("make test"), done)
	before := h.report().Started
	h.Reply("thanks", done)
	if started := h.report().Started - before; started != 1 {
		t.Errorf("%d processes", started)
	}
}
