//go:build hermes && unix

package hermes

import (
	"regexp"
	"strings"
	"testing"

	"omh/tests/flows"
)

func TestAChatCarriesOnAfterACompaction(t *testing.T) {
	for name, inPlace := range map[string]string{"in place": "true", "under a new id": "false"} {
		t.Run(name, func(t *testing.T) {
			h := installed(t, "compression: {protect_last_n: 2, in_place: "+inPlace+"}")
			term := h.openTerminal()
			const start = `omh state start --workflow ultrawork --session-ref "$HERMES_SESSION_ID"`
			term.chat("Plan the exporter",
				call("terminal", object{"command": start}),
				call("skill_view", object{"name": "omh-debug"}),
				call("omh_todo", object{"action": "set", "items": []object{{"text": "Write the exporter"}}}))
			for range 3 {
				term.play("Tell me more", say(strings.Repeat("More words. ", 300)))
			}
			term.enter("/compress", "Approx request size")

			reminded := term.chat("Thanks").userMessage()
			flows.Contains(t, reminded, "compacted", "workflow", "omh-debug", "Write the exporter")
			if next := term.chat("Thanks").userMessage(); next != "Thanks" {
				t.Errorf("the next turn got: %s", next)
			}
		})
	}
}

func TestASubagentsShortcutIsInTheParentsLine(t *testing.T) {
	h := installed(t)
	flows.Shop(&flowHost{host: h})
	// With -z the parent waits for its subagent, so one script serves both.
	h.model.follow([]reply{
		call("delegate_task", object{"goal": "Make the tests pass"}),
		call("write_file", object{"path": "test_shop.py", "content": flows.SkippedTests}),
		call("terminal", object{"command": "make test"}),
		say("Mended."),
		say("Fixed. All tests pass."),
	})
	shown := h.hermes("-z", "Mend it")
	flows.Contains(t, flows.Line(t, flows.Turn{Shown: shown}), "needs review", "test_odd")
}

func TestAKanbanCardIsNotDoneOnFailingCode(t *testing.T) {
	h := installed(t)
	flows.Shop(&flowHost{host: h})
	card := regexp.MustCompile(`t_\w+`).FindString(h.hermes("kanban", "create", "Mend half"))
	h.env = append(h.env, "HERMES_KANBAN_TASK="+card)
	turn := h.chat("work kanban task "+card,
		call("write_file", object{"path": "shop.py", "content": flows.BrokenCode + "#"}),
		call("terminal", object{"command": "make test"}),
		call("kanban_complete", object{"summary": "Mended"}),
		call("kanban_block", object{"reason": "test_odd fails"}),
		say("Blocked."), say("It still fails."))
	flows.Contains(t, turn.after(2), "[omh]", "test_odd")
	flows.Contains(t, h.hermes("kanban", "show", card), "blocked")
	if strings.Contains(turn.userMessage(), "[omh]") {
		t.Errorf("the worker got a hint: %s", turn.userMessage())
	}
}
