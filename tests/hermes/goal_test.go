//go:build hermes && unix

package hermes

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// mendsInRoundTwo plays Codex. It writes the right greeting only when its prompt holds the failed check's output.
const mendsInRoundTwo = `#!/bin/sh
[ "$1" = sandbox ] && exit 2
if grep -q 'wrong greeting: hullo'; then echo hello; else echo hullo; fi >greeting
echo '{"type":"item.completed","item":{"type":"agent_message","text":"Wrote the greeting."}}'
echo '{"type":"turn.completed"}'
`

const greetingCheck = `{"checks": [{"name": "test",
  "command": ["sh", "-c", "grep -qx hello greeting || { echo wrong greeting: $(cat greeting); exit 1; }"]}]}`

func TestHermesRunsAndLandsAGoalAsItsSkillSays(t *testing.T) {
	h := installed(t, "skills:\n  creation_nudge_interval: 0\nmemory:\n  nudge_interval: 0\n")
	// Hermes starts its commands from a login shell, which may set PATH anew.
	bin := filepath.Join(h.home, "bin")
	h.write(filepath.Join(bin, "codex"), mendsInRoundTwo)
	h.must(os.Chmod(filepath.Join(bin, "codex"), 0o700))
	h.write(filepath.Join(h.home, ".profile"), "export PATH="+bin+":"+filepath.Dir(omhBinary)+":$PATH\n")
	h.write(filepath.Join(h.home, ".gitconfig"), "[user]\nname = test\nemail = test@example.com\n")
	h.write(".omh/checks.json", greetingCheck)
	h.run("sh", "-c", "git init -q -b main && git add -A && git commit -qm start")

	term := h.openTerminal()
	brief := filepath.Join(h.home, "brief.md")
	const run, land = "omh goal run --plan ", "omh goal land"
	end := h.model.follow([]reply{
		call("skill_view", object{"name": "ulw-maestro"}),
		call("write_file",
			object{"path": brief, "content": "# Greet the visitor\n\nPut hello in the file greeting.\n"}),
		call("terminal", object{"command": run + brief, "background": true, "notify_on_complete": true}),
		say("It has started."),
		// Hermes begins this turn by itself, when the command ends.
		call("terminal", object{"command": land, "background": true, "notify_on_complete": true}),
		say("Landing it."),
		say("It waits for your approval."),
	})
	term.enter("Have Codex add a greeting, and put it on main.", "It waits for your approval.")
	requests, _ := end()
	said := func(i int) string { return string(requests[i].last().Content) }
	if skill := said(1); !strings.Contains(skill, run) || !strings.Contains(skill, land) {
		t.Errorf("the skill does not name the commands:\n%s", skill)
	}
	for _, text := range []string{"exit code 0", "Verified: Greet the visitor (2 rounds)", "Wrote the greeting."} {
		if !strings.Contains(said(4), text) {
			t.Errorf("the notice of the end lacks %q:\n%s", text, said(4))
		}
	}
	code := regexp.MustCompile("/omh approve ([^ `]+)").FindStringSubmatch(said(6))
	if code == nil {
		t.Fatalf("landing asked for no approval:\n%s", said(6))
	}

	term.enter("/omh approve "+code[1], "Approved.")
	landed := term.chat("Go on.", call("terminal", object{"command": land})).after(0)
	if got := h.run("git", "log", "-1", "--format=%an: %s"); got != "test: Greet the visitor\n" {
		t.Errorf("the last commit is %q, after:\n%s", got, landed)
	}
}
