//go:build hermes && unix

package hermes

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"omh/tests/flows"
)

// mendsInRoundTwo plays Codex. It writes the right greeting only when its prompt holds the failed check's output.
// It does not begin while the file "hold" lies beside it.
const mendsInRoundTwo = `#!/bin/sh
[ "$1" = sandbox ] && exit 2
while [ -e "${0%/*}/hold" ]; do sleep 0.1; done
if grep -q 'wrong greeting: hullo'; then echo hello; else echo hullo; fi >greeting
echo '{"type":"item.completed","item":{"type":"agent_message","text":"Wrote the greeting."}}'
echo '{"type":"turn.completed"}'
`

const greetingCheck = `{"checks": [{"name": "test",
  "command": ["sh", "-c", "grep -qx hello greeting || { echo wrong greeting: $(cat greeting); exit 1; }"]}]}`

// withExecutor returns a host whose project is a repository with one check, and whose Codex is the stand-in.
func withExecutor(t *testing.T) *host {
	t.Helper()
	h := installed(t, noNudges)
	// Hermes starts its commands from a login shell, which may set PATH anew.
	bin := filepath.Join(h.home, "bin")
	h.write(filepath.Join(bin, "codex"), mendsInRoundTwo)
	h.must(os.Chmod(filepath.Join(bin, "codex"), 0o700))
	h.write(filepath.Join(h.home, ".profile"), "export PATH="+bin+":"+filepath.Dir(omhBinary)+":$PATH\n")
	h.write(filepath.Join(h.home, ".gitconfig"), "[user]\nname = test\nemail = test@example.com\n")
	h.write(".omh/checks.json", greetingCheck)
	h.run("sh", "-c", "git init -q -b main && git add -A && git commit -qm start")
	return h
}

// approve types the approval that a text asks for.
func (term *terminal) approve(text string) {
	term.t.Helper()
	command := regexp.MustCompile(`/omh approve( \w{8}\b)?`).FindString(text)
	if command == "" {
		term.t.Fatalf("no approval is asked for in:\n%s", text)
	}
	term.enter(command, "Approved.")
}

func TestHermesRunsAndLandsAGoalAsItsSkillSays(t *testing.T) {
	h := withExecutor(t)
	term := h.openTerminal()
	brief := filepath.Join(h.home, "brief.md")
	hold := filepath.Join(h.home, "bin", "hold")
	h.write(hold, "")
	const run, land = "omh goal run --plan ", "omh goal land"
	end := h.model.follow([]reply{
		call("skill_view", object{"name": "ulw-maestro"}),
		call("write_file",
			object{"path": brief, "content": "# Greet the visitor\n\nPut hello in the file greeting.\n"}),
		call("terminal", object{"command": run + brief, "background": true, "notify_on_complete": true}),
		call("process", object{"action": "poll", "session_id": lastProcess}),
		say("It has started."),
		// Hermes begins this turn by itself, when the command ends.
		call("terminal", object{"command": land}),
		say("It waits for your approval."),
	})
	term.enter("Have Codex add a greeting, and put it on main.", "It has started.")
	h.must(os.Remove(hold))
	shown := term.await("It waits for your approval.", "╯")
	requests, _ := end()
	said := func(i int) string { return string(requests[i].last().Content) }
	if skill := said(1); !strings.Contains(skill, run) || !strings.Contains(skill, land) {
		t.Errorf("the skill does not name the commands:\n%s", skill)
	}
	for _, text := range []string{"exit code 0", "Verified: Greet the visitor (2 rounds)", "Wrote the greeting."} {
		if !strings.Contains(said(5), text) {
			t.Errorf("the notice of the end lacks %q:\n%s", text, said(5))
		}
	}

	term.approve(shown)
	landed := term.chat("Go on.", call("terminal", object{"command": land})).after(0)
	if got := h.run("git", "log", "-1", "--format=%an: %s"); got != "test: Greet the visitor\n" {
		t.Errorf("the last commit is %q, after:\n%s", got, landed)
	}
}

// Neither the person nor the model gives an id. The second chat has only what omh tells it.
func TestASecondChatFinishesTheGoalOfTheFirst(t *testing.T) {
	h := withExecutor(t)
	shell := func(command string) reply { return call("terminal", object{"command": command}) }

	first := h.chat("Have Codex add a greeting for the visitor",
		shell(`omh goal run --rounds 1 "Greet the visitor"`), say("It does not pass yet."))
	flows.Contains(t, first.after(0), "Not verified: Greet the visitor", "omh goal run")
	flows.Contains(t, first.output, "[omh] goal `Greet the visitor`: stopped")

	term := h.openTerminal()
	if told := term.chat("What is the capital of Peru?").userMessage(); strings.Contains(told, "[omh]") {
		t.Errorf("a question about something else got: %s", told)
	}
	second := term.chat("Where were we?", shell("omh goal run"), shell("omh goal land"))
	flows.Contains(t, second.userMessage(), "unfinished goal", "Greet the visitor", "omh goal run")
	flows.Contains(t, second.after(0), "Verified: Greet the visitor", "omh goal land")
	if got := h.run("git", "log", "--format=%s"); got != "start\n" {
		t.Fatalf("before the approval, the commits are %q", got)
	}

	term.approve(second.output) // the model did not pass the question on
	landed := term.chat("Go on.", shell("omh goal land")).after(0)
	if got := h.run("git", "log", "--format=%s"); got != "Greet the visitor\nstart\n" {
		t.Fatalf("the commits are %q, after:\n%s", got, landed)
	}
	flows.Contains(t, h.run("cat", "greeting"), "hello")
	h.omh("verify", "status")
	if told := h.chat("Where were we?", say("All is done.")).userMessage(); strings.Contains(told, "unfinished") {
		t.Errorf("after landing, a third chat got: %s", told)
	}
}
