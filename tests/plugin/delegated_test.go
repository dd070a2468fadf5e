package plugin_test

import (
	"strings"
	"testing"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/approvals"
	"omh/runtime/core/goal"
	"omh/tests/flows"
)

func TestATurnThatRanAGoalEndsWithWhereItStands(t *testing.T) {
	h := newHost(t, "new")
	flows.Shop(h)
	h.OK("goal", "create", "--goal-id", "half", "--title", "Mend half", "--objective", "Mend", "--criterion", "Exact")
	h.Git("branch", "work")
	w := h.Writer()
	w.Dir = h.Dir
	_, err := goal.RecordWork(w, "half", record.GoalWork{
		Branch: "work", Commit: strings.TrimSpace(h.Git("rev-parse", "work")),
		Verdict: vocab.VerifyStateFailed, Obstacle: "test_odd fails.",
	})
	h.Must(err)
	const stopped = "[omh] goal `Mend half`: stopped: test_odd fails."
	turnWith := func(command, output string) string {
		h.begin("s", "Hello")
		h.call("s", "terminal", object{"command": command}, `{"exit_code": 1, "output": "`+output+`"}`)
		return h.end("s")
	}
	silent := func(shown string) {
		t.Helper()
		if strings.Contains(shown, "[omh]") {
			t.Errorf("want no line in: %s", shown)
		}
	}

	silent(turnWith("ls", ""))
	silent(turnWith("omh goal status", ""))
	flows.Contains(t, turnWith("omh goal run --note 'Try again'", ""), stopped)
	silent(turnWith("ls", ""))

	h.begin("s", "Hello")
	inBackground := object{"command": "omh goal run", "background": true}
	h.call("s", "terminal", inBackground, `{"exit_code": 0, "session_id": "p"}`)
	silent(h.end("s"))
	h.begin("s", "[IMPORTANT: Background process p exited (exit code 1).\nCommand: omh goal run\nOutput:\n]")
	flows.Contains(t, h.end("s"), stopped)

	code, _, err := approvals.Require(w, approvals.Subject{
		Work: "half", Action: vocab.ApprovalActionRepoEdit, Content: "work", Summary: "Land Mend half",
	})
	h.Must(err)
	flows.Contains(t, turnWith("omh goal land", "type /omh approve "+code),
		"[omh] To allow `Land Mend half`, type /omh approve")
	if shown := turnWith("omh goal land", "type /omh approve 00000000"); strings.Contains(shown, "approve") {
		t.Errorf("a code that names nothing is offered: %s", shown)
	}
}
