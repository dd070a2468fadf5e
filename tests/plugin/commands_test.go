package plugin_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"omh/generated/vocab"
	"omh/tests/flows"
)

const passed = `{"output": "", "exit_code": 0, "error": null}`

// counts reports whether something verifies files that were not verified before.
func (h *host) counts(do func()) bool {
	h.t.Helper()
	h.sessions++
	h.Write("answer.py", fmt.Sprint("ANSWER = 42 # ", h.sessions))
	do()
	return flows.VerifyStatus(h.t, h).State == vocab.VerifyStateVerified
}

// passCounts reports whether a call of the terminal that exits with 0 verifies the files.
func (h *host) passCounts(args object) bool {
	h.t.Helper()
	return h.counts(func() { h.call(h.session(), "terminal", args, passed) })
}

func TestWhatIsNotAPass(t *testing.T) {
	h := newHost(t, "new")
	flows.Project(h)
	for _, result := range []string{
		`{"exit_code": 0, "pid": 7, "session_id": "proc_1"}`, `{"exit_code": 0, "promoted_from_foreground": true}`,
		`{"exit_code": 124, "error": null}`, `{"exit_code": -1, "error": "denied", "status": "blocked"}`,
		`{"error": "blocked by a plugin"}`, `{"output": ""}`, `not JSON`,
	} {
		h.call("s", "terminal", object{"command": "make test"}, result)
		if state := flows.VerifyStatus(t, h).State; state != vocab.VerifyStateNone {
			t.Fatalf("%s left the state %s", result, state)
		}
	}
}

func TestTheFolderOfACommand(t *testing.T) {
	h := newHost(t, "new")
	flows.Project(h)
	h.Write("docs/index.md", "")
	h.Write(filepath.Join(h.Home, ".hermes", "home", "as-in-every-named-profile"), "")
	fromHome, err := filepath.Rel(h.Home, h.Dir)
	h.Must(err)
	throughHome := object{"command": "cd ~/" + fromHome + " && make test"}
	for _, args := range []object{{"command": "make test", "workdir": "."}, throughHome} {
		if !h.passCounts(args) {
			t.Errorf("%v did not count", args)
		}
	}
	if h.passCounts(object{"command": "make test", "workdir": "docs"}) {
		t.Error("a run in another folder counted")
	}
	h.answerWith("hermes_constants", "get_subprocess_home", filepath.Join(h.Home, ".hermes", "home"))
	if h.passCounts(throughHome) {
		t.Error("~ was taken for the user's home, although the terminal has its own")
	}
}

func TestTheBackendIsThatOfTheCallingProfile(t *testing.T) {
	h := newHost(t, "new")
	flows.Project(h)
	run := object{"command": "make test", "workdir": h.Dir}
	ask[any](h, "setenv", object{"name": "TERMINAL_ENV", "value": "ssh"})
	if h.passCounts(run) {
		t.Error("a remote pass counted")
	}
	h.answerWith("tools.terminal_scope", "terminal_env", "local")
	if !h.passCounts(run) {
		t.Error("a local pass did not count in a process that was launched for a remote profile")
	}
	ask[any](h, "setenv", object{"name": "TERMINAL_ENV", "value": "local"})
	h.answerWith("tools.terminal_scope", "terminal_env", "docker")
	if h.passCounts(run) {
		t.Error("a remote pass counted in a process that was launched for a local profile")
	}
}

func TestAnIsolatedPluginFollowsTheTerminalItself(t *testing.T) {
	h := newHost(t, "new")
	flows.Project(h)
	ask[any](h, "forget_module", object{"name": "tools.terminal_tool"})
	after := func(command, result string) bool {
		return h.counts(func() {
			h.call(h.session(), "terminal", object{"command": command}, result)
			h.call(h.session(), "terminal", object{"command": "make test"}, passed)
		})
	}
	if !after("ls", passed) || !after("cd $PWD", fmt.Sprintf(`{"exit_code": 0, "cwd": %q}`, h.Dir)) {
		t.Error("a pass in a known folder did not count")
	}
	if after("cd $ELSEWHERE", passed) {
		t.Error("a pass in an unknown folder counted")
	}
	h.Write(filepath.Join(h.Home, ".hermes", "config.yaml"), "terminal: {backend: ssh}\n")
	if after("ls", passed) {
		t.Error("a remote pass counted")
	}
}

func TestABackgroundRunCountsWhenItEnds(t *testing.T) {
	h := newHost(t, "new")
	flows.Project(h)
	const exited = `{"status": "exited", "exit_code": 0}`
	const killed = `{"status": "exited", "completion_reason": "killed", "exit_code": 0}`
	asked := func(result string) func() {
		return func() { h.call(h.session(), "process", object{"action": "wait", "session_id": "proc_1"}, result) }
	}
	editedMeanwhile := func() {
		h.Write("answer.py", "ANSWER = 0")
		asked(exited)()
	}
	notice := func() {
		h.begin(h.session(), "[IMPORTANT: Background process proc_1 completed normally (exit code 0).\nOutput:\n]")
	}
	for name, c := range map[string]struct {
		command string
		then    func()
		counts  bool
	}{
		"waited for":           {"make test", asked(exited), true},
		"announced":            {"make test", notice, true},
		"after a step":         {"touch answer.py && make test", notice, true},
		"still running":        {"make test", asked(`{"status": "running"}`), false},
		"failed":               {"make test", asked(`{"status": "exited", "exit_code": 2}`), false},
		"killed":               {"make test", asked(killed), false},
		"edited meanwhile":     {"make test", editedMeanwhile, false},
		"a step, then an edit": {"touch answer.py && make test", editedMeanwhile, false},
	} {
		counts := h.counts(func() {
			started := `{"exit_code": 0, "pid": 7, "session_id": "proc_1"}`
			h.call(h.session(), "terminal", object{"command": c.command, "background": true}, started)
			c.then()
		})
		if counts != c.counts {
			t.Errorf("%s: %s", name, flows.VerifyStatus(t, h).Reason)
		}
	}
}

func TestASubagentsWorktreeHasItsOwnEvidence(t *testing.T) {
	h := newHost(t, "new")
	flows.Shop(h)
	worktree := filepath.Join(h.Home, "worktree")
	h.Git("worktree", "add", "-q", worktree)
	h.Chat("Go", flows.Terminal("true"), done)
	// The subagent reads as part of its parent's session, but its task has a folder of its own.
	ask[any](h, "terminal", object{"session": "child", "command": "cd " + worktree})
	h.answerWith("tools.approval", "get_current_session_key", h.session())
	h.call("child", "terminal", object{"command": "make test"},
		`{"exit_code": 0, "output": "Ran 2 tests in 0.1s\n\nOK"}`)
	if state := flows.VerifyStatus(t, h).State; state != vocab.VerifyStateNone {
		t.Errorf("the parent's tree is %s", state)
	}
	h.Dir = worktree
	if state := flows.VerifyStatus(t, h).State; state != vocab.VerifyStateVerified {
		t.Errorf("the worktree is %s", state)
	}
}

func TestAnEditDuringACheckIsNotVerified(t *testing.T) {
	h := newHost(t, "new")
	flows.Project(h)
	log := filepath.Join(h.Home, "log")
	for _, c := range []struct {
		command, writes, text string
		want                  vocab.VerifyState
	}{
		{"make test", "answer.py", "edited meanwhile", vocab.VerifyStateStale},
		{"make test", "answer.py", "edited meanwhile", vocab.VerifyStateVerified}, // rewritten as it was
		{"make test", "report.xml", "1", vocab.VerifyStateVerified},
		{"make test", "report.xml", "2", vocab.VerifyStateVerified},
		{"sed -i s/a/b/ answer.py && make test", "answer.py", "edited first", vocab.VerifyStateVerified},
		{"npm ci && make test", "package-lock.json", "{}", vocab.VerifyStateVerified},
		{"npm ci && make test", "answer.py", "edited during the tests", vocab.VerifyStateStale},
		{". .venv/bin/activate && make test >" + log, "answer.py", "again", vocab.VerifyStateStale},
	} {
		event := object{"session_id": "s", "tool_name": "terminal", "args": object{"command": c.command}}
		h.fire("pre_tool_call", event)
		h.Write(c.writes, c.text)
		event["result"] = `{"exit_code": 0}`
		h.fire("post_tool_call", event)
		if flows.VerifyStatus(t, h).State != c.want {
			t.Errorf("%+v: %s", c, flows.VerifyStatus(t, h).Reason)
		}
	}
}

func TestTheModelIsToldWhereOMHIs(t *testing.T) {
	h := newHost(t, "new")
	result := h.fire("transform_tool_result", object{
		"tool_name": "terminal", "args": object{"command": "omh goal list"},
		"result": `{"output": "bash: line 3: omh: command not found", "exit_code": 127, "error": null}`,
	})
	flows.Contains(t, result, `"exit_code": 127`, h.OMHHome("bin/omh"))
}
