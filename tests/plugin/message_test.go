package plugin_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"

	"omh/generated/policy"
	"omh/tests/flows"
)

func TestWhoGetsAHint(t *testing.T) {
	h := newHost(t, "new")
	described := "[The user sent an image~ Here's what I can see:\n[1]\n" + flows.BugReport + "]\n" +
		"[If you need a closer look, use vision_analyze with image_url: a.png ~]\n\n"
	for name, c := range map[string]struct {
		message  any
		platform string
		want     string
	}{
		"a catalog question":  {"what can you do?", "cli", ""},
		"a captioned image":   {[]object{{"type": "image_url"}, {"text": flows.BugReport}}, "cli", "omh-debug"},
		"a pasted log":        {flows.BugReport + strings.Repeat("\n12:00:01 INFO served", 35000), "cli", "omh-debug"},
		"a kanban card":       {"work kanban task t_12ab", "cli", ""},
		"a standing goal":     {"[Continuing toward your standing goal]\nGoal: " + flows.BugReport, "cli", ""},
		"a described image":   {described + "nice, isn't it?", "telegram", ""},
		"words after a note":  {described + flows.BugReport, "telegram", "omh-debug"},
		"a system note":       {"[System note: " + flows.BugReport + "]\n\nhi", "telegram", ""},
		"a subagent":          {flows.BugReport, "subagent", ""},
		"a background review": {"Review the conversation above and update the skill library.", "cli", ""},
		"a process notice":    {"[IMPORTANT: Background process proc_1 failed] " + flows.BugReport, "cli", ""},
		"a loaded skill":      {`[IMPORTANT: The user has invoked the "a" skill] ` + flows.BugReport, "cli", ""},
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

func TestAHintIsNotRepeatedInAChat(t *testing.T) {
	h := newHost(t, "old")
	flows.Contains(t, h.Chat(flows.BugReport, done).Message, "omh-debug")
	if got := h.Reply(flows.BugReport, done).Message; got != flows.BugReport {
		t.Errorf("the second time: %s", got)
	}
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
	if got := hint("other") + hint("") + hint("mine"); got != "" {
		t.Errorf("another chat, or the same one at once, got %q", got)
	}
	h.setClock(policy.SteeringRepeat + time.Minute)
	flows.Contains(t, hint("mine"), "is in the workflow")
	h.fire("on_session_finalize", object{"session_id": "mine"})
	observed := h.Run("omh", "plugin", "observations", "--limit", "1")
	flows.Contains(t, observed, "session_end", `"checkpoint":{"workflow":"plan"`)
	h.setClock(policy.WorkflowSteering + time.Minute)
	if hint("mine") != "" {
		t.Error("the workflow did not expire")
	}
}

func TestStopEndsTheSteering(t *testing.T) {
	h := newHost(t, "old")
	for message, stops := range map[string]bool{
		"stop": true, "Cancel ultrawork": true, "ok, please stop, I changed my mind": true, "그만해": true,
		"/omh-cancel": true, `[IMPORTANT: The user has invoked the "omh-cancel" skill]`: true,
		"don't stop": false, "stop the server and go on": false, "the cancel button is broken": false,
	} {
		h.sessions++
		h.Run("omh", "state", "start", "--workflow", "ultrawork", "--session-ref", h.session())
		said := h.begin(h.session(), message) + h.begin(h.session(), "and now?")
		if strings.Contains(said, "Carry on") == stops {
			t.Errorf("%q and the next message got %q", message, said)
		}
	}
}

func TestAfterACompactionTheModelIsRemindedOnce(t *testing.T) {
	h := newHost(t, "new")
	h.Chat(flows.BugReport, done)
	h.call(h.session(), "skill_view", object{"name": "omh-debug"}, `{"success": true}`)
	h.call(h.session(), "skill_view", object{"name": "no-such-skill"}, `{"success": false}`)
	event := object{
		"session_id": h.session(), "user_message": "go on", "is_first_turn": false,
		"conversation_history": []object{{"role": "user", "content": "[CONTEXT COMPACTION] We were debugging."}},
	}
	flows.Contains(t, h.fire("pre_llm_call", event), "compacted", "need: omh-debug.")
	if again := h.fire("pre_llm_call", event); again != "" {
		t.Errorf("the next turn got %q", again)
	}
}

func TestAChatCarriesOnUnderTheIDThatACompactionGaveIt(t *testing.T) {
	h := newHost(t, "old")
	flows.Shop(h)
	db, err := sqlite3.Open(filepath.Join(h.Home, ".hermes", "state.db"))
	h.Must(err)
	h.Must(db.Exec(`CREATE TABLE sessions(id, parent_session_id, end_reason);
		INSERT INTO sessions VALUES ('s1', NULL, 'compression'), ('between', 's1', 'compression'),
			('new', 'between', NULL), ('branch', 'new', NULL)`))
	h.Must(db.Close())
	h.Run("omh", "state", "start", "--workflow", "ultrawork", "--session-ref", "s1")
	checklist := object{"action": "set", "items": []object{{"text": "Export"}}}
	h.Chat("Go", flows.Step{Tool: "omh_todo", Args: checklist}, done)

	// The id changes in the middle of a turn, after an edit.
	h.call("s1", "terminal", object{"command": "true"}, `{"exit_code": 0}`)
	h.Write("shop.py", "")
	flows.Contains(t, h.end("new"), "not tested: 1 file changed")
	flows.Contains(t, h.begin("new", "go on"), "compacted", "is in the workflow", `the next is "Export"`)
	if got := h.begin("new", "go on") + h.begin("branch", "go on"); got != "" {
		t.Errorf("the next turn, or a branch, got %q", got)
	}
}

func TestACommandTypedDuringATurnOnlyTakesAway(t *testing.T) {
	h := newHost(t, "new")
	flows.Contains(t, h.begin("s", "/omh revoke ab12cd"), "omh has answered", "nothing has that code")
	flows.Contains(t, h.begin("s", "/omh approve ab12cd"), "did nothing")
	flows.Contains(t, h.begin("s", "/omh accept"), "did nothing")
}

func TestAnUnfinishedGoalComesBackWhenItBearsOnTheTurn(t *testing.T) {
	h := newHost(t, "new")
	flows.Shop(h)
	h.OK("goal", "create", "--title", "Export invoices as CSV", "--objective", "Export them", "--criterion", "It works")
	for _, message := range []string{
		"Where were we?", "continue", "how is the invoices export going", "let's finish the CSV work", "ok, land it",
		"let's finish", "finish the CSV work and then run the tests again",
	} {
		flows.Contains(t, h.Chat(message, done).Message, "unfinished goal", "Export invoices as CSV")
		if again := h.Reply(message, done).Message; strings.Contains(again, "unfinished goal") {
			t.Errorf("the second time: %s", again)
		}
	}
	for _, message := range []string{
		"good morning!", "finish the letter to my landlord", "the login page is complete now", "don't finish it",
	} {
		if got := h.Chat(message, done).Message; strings.Contains(got, "unfinished goal") {
			t.Errorf("a message about something else became: %s", got)
		}
	}
}
