package router

import (
	"os"
	"slices"
	"strings"
	"testing"

	"omh/runtime/core/skills"
)

// The bars lie a little below what the model reaches, so that they catch a real loss and not one changed turn.
func TestHintsOnChatsThatTheModelHasNotSeen(t *testing.T) {
	content, err := os.ReadFile("testdata/chats.txt")
	if err != nil {
		t.Fatal(err)
	}
	router := defaultRouter(t)
	count := map[string]int{}
	for _, chat := range strings.Split(strings.TrimSpace(string(content)), "\n\n")[1:] {
		var turn Turn
		for line := range strings.SplitSeq(chat, "\n") {
			fields := strings.SplitN(line, "|", 3)
			need := fields[0]
			turn.Message = strings.ReplaceAll(fields[2], `\n`, "\n")
			hint := router.Hint(turn)
			turn.Later = true
			if hint.Skill != "" {
				turn.Hinted = hint.Skill
			}
			fits := turn.Hinted != "" && slices.Contains(strings.Fields(fields[1]), skills.Lookup(turn.Hinted).Name)
			for what, holds := range map[string]bool{
				need: true, "hint": hint.Skill != "", "fitting hint": hint.Skill != "" && fits,
				"served": need == "required" && fits, "noise": need == "none" && hint.Skill != "",
			} {
				if holds {
					count[what]++
				}
			}
		}
	}
	precision := 100 * count["fitting hint"] / count["hint"]
	recall := 100 * count["served"] / count["required"]
	noise := 100 * count["noise"] / count["none"]
	t.Logf("precision %d, recall %d, noise %d", precision, recall, noise)
	if precision < 85 || recall < 70 || noise > 5 {
		t.Error("the hints have become worse")
	}
}

func TestWhatATurnGets(t *testing.T) {
	router := defaultRouter(t)
	const crash = "the importer crashes on an empty file, please find out why"
	for _, c := range []struct {
		turn Turn
		want string
	}{
		{Turn{Message: crash}, "omh-debug"},
		{Turn{Message: crash, Later: true, Hinted: "omh-implement"}, "omh-debug"},
		{Turn{Message: crash, Later: true, Hinted: "omh-debug"}, ""},
		{Turn{Message: "Fix the crash in app.py and add a test"}, "omh-debug"},
		{Turn{Message: "have codex add a Has(json, path) function", Later: true}, "ulw-maestro"},
		{Turn{Message: "Please ask Claude Code to rename the flag"}, "ulw-maestro"},
		{Turn{Message: "remember: no batching", Later: true}, "omh-memory-new"},
		{Turn{Message: "remember that bug?", Later: true}, ""},
		{Turn{Message: "I have codex installed", Later: true}, ""},
		{Turn{Message: "test it now", Later: true}, ""},
		{Turn{Message: "review"}, ""},
		{Turn{Message: "/omh-plan the move"}, ""},
		{Turn{Message: "use the plan skill for the move"}, "omh-plan"},
		{Turn{Message: "use the house-style skill to write a blog post"}, ""},
		{Turn{Message: "rebase this branch on main and resolve the conflicts"}, "omh-git-rebase"},
		{Turn{Message: "reproduce this Hermes setup on another MacBook"}, "omh-agent-ops-review"},
	} {
		if got := router.Hint(c.turn).Skill; got != c.want {
			t.Errorf("%+v gets %q, want %q", c.turn, got, c.want)
		}
	}
}
