// Package agenthooks_test plays Claude Code and Codex: it runs the commands of the installed hook tables, with
// events as the real programs send them. tests/hosts drives the real programs.
package agenthooks_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"omh/generated/policy"
	"omh/runtime/core/caller"
	"omh/tests/harness"
)

type object = map[string]any

const passing = "Ran 2 tests in 0.001s\n\nOK\n"

// A session is one chat in a project whose check passes once shop.txt says "right".
type session struct {
	*harness.User
	hook  string // the command of the host's hooks
	calls int
}

func newSession(t *testing.T, host string) *session {
	s := &session{User: harness.NewUser(t)}
	home := filepath.Join(s.Home, `it's "a" $home`) // the hook's command must survive any path
	s.Env = append(s.Env, "OMH_HOME="+home, "TMPDIR="+t.TempDir())
	s.Write("Makefile", "test:\n\t@grep -q right shop.py && printf '"+strings.ReplaceAll(passing, "\n", `\n`)+"'\n")
	s.Write("shop.py", "wrong\n")
	s.InitRepo()
	s.OK("setup", "--host", host)

	folder := map[string]string{
		"claude-code": ".claude/skills/omh", "codex": ".codex/plugins/cache/omh/omh/" + policy.Version,
	}
	data, err := os.ReadFile(filepath.Join(s.Home, folder[host], "hooks", "hooks.json"))
	s.Must(err)
	var table any
	s.Must(json.Unmarshal(data, &table))
	s.hook, _ = harness.ValueAt(table, "hooks.Stop.0.hooks.0.command")
	s.event("UserPromptSubmit", object{"prompt": "Fix the crash in shop.py"})
	return s
}

func (s *session) rawEvent(input []byte) (stdout string, code int) {
	cmd := exec.Command("sh", "-c", s.hook)
	cmd.Dir = s.Home // the event names the folder
	cmd.Env = slices.Concat(s.Env, []string{"OMH_HOME=", "CLAUDECODE=1"})
	cmd.Stdin = bytes.NewReader(input)
	output, _ := cmd.Output()
	return string(output), cmd.ProcessState.ExitCode()
}

// event returns the hook's reply.
func (s *session) event(name string, more object) string {
	s.T.Helper()
	event := object{"hook_event_name": name, "session_id": "s1", "cwd": s.Dir}
	maps.Copy(event, more)
	input, err := json.Marshal(event)
	s.Must(err)
	reply, code := s.rawEvent(input)
	if code != 0 {
		s.T.Fatalf("%s: exit %d", name, code)
	}
	return reply
}

func (s *session) edit(text string) {
	input := object{"command": "*** Update File: shop.py"}
	s.event("PreToolUse", object{"tool_name": "apply_patch", "tool_input": input})
	s.Write("shop.py", text)
}

// shell plays a command that ends with some event.
func (s *session) shell(command, ending string, result object) string {
	s.calls++
	input := object{"command": command}
	call := object{"tool_name": "Bash", "tool_use_id": fmt.Sprint("c", s.calls), "tool_input": input}
	s.event("PreToolUse", call)
	maps.Copy(call, result)
	return s.event(ending, call)
}

// finish stops the turn, a second time if the agent is sent back, and returns both replies.
func (s *session) finish() (sendBack, line string) {
	line = s.event("Stop", nil)
	if strings.Contains(line, `"decision":"block"`) {
		return line, s.event("Stop", object{"stop_hook_active": true})
	}
	return "", line
}

func (s *session) expect(got, want string) {
	s.T.Helper()
	if !strings.Contains(got, want) || want == "" && got != "" {
		s.T.Errorf("want %q, got %q", want, got)
	}
}

func TestOnlyACommandThatWasSeenToEndCounts(t *testing.T) {
	response := func(more object) object {
		all := object{"stdout": passing, "stderr": "", "interrupted": false}
		maps.Copy(all, more)
		return object{"tool_response": all}
	}
	excused := response(object{"returnCodeInterpretation": "No matches found"})
	for name, c := range map[string]struct {
		host, ending string
		result       object
		line         string
	}{
		"a pass":        {"claude-code", "PostToolUse", response(nil), "verified: 2 tests"},
		"a failure":     {"claude-code", "PostToolUseFailure", object{"error": "Exit code 2\nmake: Error 1"}, "failed"},
		"a denial":      {"claude-code", "PostToolUseFailure", object{"error": "Permission denied"}, "not tested"},
		"an interrupt":  {"claude-code", "PostToolUse", response(object{"interrupted": true}), "not tested"},
		"backgrounding": {"claude-code", "PostToolUse", response(object{"backgroundTaskId": "b1"}), "not tested"},
		"an excuse":     {"claude-code", "PostToolUse", excused, "not tested"},
		"only text":     {"codex", "PostToolUse", object{"tool_response": passing}, "not tested"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSession(t, c.host)
			s.edit("right\n")
			s.shell("make test", c.ending, c.result)
			sendBack, line := s.finish()
			s.expect(line, `{"systemMessage":"[omh] `+c.line)
			if (sendBack == "") != (name == "a pass") {
				t.Errorf("the send-back is %q", sendBack)
			}
		})
	}
}

func TestABackgroundTaskCountsByItsNotice(t *testing.T) {
	const form = `<status>%s</status><summary>Background command "echo exit code 0" %s</summary>`
	for notice, line := range map[string]string{
		fmt.Sprintf(form, "completed", "completed (exit code 0)"): "[omh] verified",
		fmt.Sprintf(form, "failed", "failed with exit code 2"):    "[omh] failed",
		fmt.Sprintf(form, "killed", "was stopped"):                "", // the last line still holds
	} {
		s := newSession(t, "claude-code")
		s.edit("right\n")
		s.shell("make test", "PostToolUse", object{"tool_response": object{"stdout": "", "backgroundTaskId": "b1"}})
		// An agent that waits for its tests is not sent back to run them.
		waiting := object{"background_tasks": []object{{"id": "b1"}}}
		s.expect(s.event("Stop", waiting), `"systemMessage":"[omh] not tested`)

		output := filepath.Join(s.Home, "b1.output")
		s.Write(output, passing)
		prompt := "<task-notification><task-id>b1</task-id><output-file>" + output + "</output-file>" + notice
		s.event("UserPromptSubmit", object{"prompt": prompt})
		_, shown := s.finish()
		s.expect(shown, line)
	}
}

func TestTheModelHearsAtOnceThatAPipeHidTheResult(t *testing.T) {
	s := newSession(t, "claude-code")
	s.edit("right\n")
	reply := s.shell("make test | tail -1", "PostToolUse", object{"tool_response": object{"stdout": "OK"}})
	s.expect(reply, `"hookEventName":"PostToolUse","additionalContext":"[omh] This run does not count`)
}

func TestAFindingOutlivesASessionThatWasCutShort(t *testing.T) {
	s := newSession(t, "claude-code")
	s.Write("test_shop.py", "def test_price():\n    assert price() == 1\n")
	s.Git("add", "-A")
	s.Git("commit", "-qm", "test")
	s.edit("right\n")
	s.Write("test_shop.py", "")
	s.Git("commit", "-qam", "shortcut")
	s.shell("make test", "PostToolUse", object{"tool_response": object{"stdout": passing}})
	s.event("SessionEnd", nil)
	s.expect(s.event("UserPromptSubmit", object{"session_id": "s2", "prompt": "omh status"}), "needs review")
}

func TestRulesApplyByJobAndAlsoToOmhsOwnExecutors(t *testing.T) {
	s := newSession(t, "codex")
	s.Write(filepath.Join(s.Home, `it's "a" $home`, "rules", "toolcall-rules.json"),
		`{"schema_version": "omh_toolcall_rules/v1", "rules": [
			{"name": "env", "tools": ["write_file"], "pattern": "\\.env", "message": "Leave it."}]}`)
	s.Env = append(s.Env, caller.UnitVariable+"=u1")
	input := object{"command": "*** Add File: .env"}
	reply := s.event("PreToolUse", object{"tool_name": "apply_patch", "tool_input": input})
	s.expect(reply, `"permissionDecision":"deny"`)
	s.expect(s.event("PreToolUse", object{"tool_name": "Bash", "tool_input": input}), "")
	s.edit("still wrong\n")
	s.expect(s.event("Stop", nil), "")
}

func TestAFaultNeverBlocks(t *testing.T) {
	s := newSession(t, "claude-code")
	huge := `{"prompt": "` + strings.Repeat("x", policy.HostEventBytes) + `"}`
	inputs := []string{"", "[]", "{", `{"hook_event_name": 1}`, `{"hook_event_name": "Later"}`, "\xff", huge}
	for _, input := range inputs {
		if reply, code := s.rawEvent([]byte(input)); code == 2 || reply != "" {
			t.Errorf("%.20q: exit %d, %q", input, code, reply)
		}
	}
	if result := s.Run("{}", "host-hook", "cursor"); result.Code != 1 {
		t.Errorf("for an unknown host: %+v", result)
	}

	home := filepath.Join(s.Home, `it's "a" $home`)
	s.edit("right\n")
	s.Write(filepath.Join(home, "settings.json"), "damaged")
	s.expect(s.event("Stop", nil), "")
	s.Must(os.Remove(filepath.Join(home, "bin", "omh")))
	s.Write(filepath.Join(home, "bin", "omh"), "#!/bin/sh\nexit 2\n") // as a crash does
	if _, code := s.rawEvent(nil); code != 1 {
		t.Errorf("after a crash: exit %d", code)
	}
}
