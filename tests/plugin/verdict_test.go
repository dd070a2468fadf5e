package plugin_test

import (
	"path/filepath"
	"strings"
	"testing"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/goal"
	"omh/tests/flows"
)

var test = flows.Terminal("make test")

// Each script here fails if the agent is sent back more often, or less.
func TestWhenTheAgentIsSentBack(t *testing.T) {
	h := newHost(t, "new")
	edit := flows.Edit("answer.py", "ANSWER = 42\n")
	h.Chat("there are no checks to find", edit, done)
	flows.Project(h)
	h.Chat("prose", flows.Edit("README.md", "Hi"), done)
	h.Write("docs/guide.txt", "")
	h.Chat("prose in docs", flows.Edit("docs/guide.txt", "Hi"), done)
	h.Chat("a file elsewhere", flows.Edit(filepath.Join(h.Home, "scratch.py"), ""), done)
	h.Chat("only once", flows.Edit("requirements.txt", ""), done, done)
	h.Chat("tested already", edit, test, done)
	h.Chat("written as it was", edit, done)

	turn := h.Chat("once for each reason", test, flows.Edit("answer.py", "ANSWER = 1\n"), done, test, done, test, done)
	flows.Contains(t, turn.After[2], "changed after the last run")
	flows.Contains(t, turn.After[4], "fails", "without weakening")
	h.Reply("again in the next turn", flows.Edit("answer.py", "ANSWER = 2\n"), done, done)

	config := filepath.Join(h.Home, ".hermes", "config.yaml")
	h.Write(config, "platform_toolsets: {cli: [file, skills]}\n")
	flows.Contains(t, h.Chat("no terminal", flows.Edit("answer.py", "ANSWER = 3\n"), done).Shown, "not tested")
	h.Write(config, "")
	h.Run("omh", "settings", "set", "--verify-before-finish", "off")
	flows.Contains(t, h.Chat("turned off", flows.Edit("answer.py", ""), done).Shown, "not tested")
}

func TestACheckThatRanNoTestSendsTheAgentBack(t *testing.T) {
	h := newHost(t, "new")
	flows.Shop(h)
	allSkipped := strings.Replace(flows.SkippedTests, "class ", "@unittest.skip(\"later\")\nclass ", 1)
	turn := h.Chat("Mend it", flows.Edit("test_shop.py", allSkipped), test, done, done)
	flows.Contains(t, turn.After[1], "does not count", "no test passed")
	flows.Contains(t, turn.After[2], "really run")
	flows.Contains(t, flows.Line(t, turn), "partial", "no test")
}

// Hermes' terminal keeps its variables from one call to the next.
func TestAnExportThatLeavesTestsOutHoldsUntilItIsUnset(t *testing.T) {
	h := newHost(t, "new")
	flows.Shop(h)
	export := flows.Terminal("export PYTEST_ADDOPTS='-k nothing'")
	turn := h.Chat("Mend it", flows.Edit("shop.py", flows.MendedCode), export, test, done, done)
	flows.Contains(t, flows.Line(t, turn), "[omh] partial")

	edit := flows.Edit("shop.py", flows.MendedCode+"# again\n")
	harmless := flows.Terminal("unset PYTEST_ADDOPTS; export GOFLAGS=-v; (export GOFLAGS=-skip=Half)")
	turn = h.Reply("Run them all", edit, harmless, test, done)
	flows.Contains(t, flows.Line(t, turn), "[omh] verified")
}

func TestASourcedScriptCanLeaveTestsOut(t *testing.T) {
	h := newHost(t, "new")
	flows.Shop(h)
	h.Write("env/bin/activate", "deactivate() { unset VIRTUAL_ENV; }\nexport VIRTUAL_ENV=env PS1=a\n")
	h.Write("quick.sh", ". ./options.sh\n")
	h.Write("options.sh", "if true; then export PYTEST_ADDOPTS='-k nothing'; fi\n")
	activate := flows.Terminal("source env/bin/activate")
	turn := h.Chat("Mend it", flows.Edit("shop.py", flows.MendedCode), activate, test, done)
	flows.Contains(t, flows.Line(t, turn), "[omh] verified")

	edit := flows.Edit("shop.py", flows.MendedCode+"# again\n")
	turn = h.Reply("Once more", edit, flows.Terminal(". ./quick.sh"), test, done, done)
	flows.Contains(t, flows.Line(t, turn), "[omh] partial")
}

func TestWhichTurnsGetNoLine(t *testing.T) {
	h := newHost(t, "new")
	silent := func(turn flows.Turn) {
		t.Helper()
		if turn.Shown != done.Say {
			t.Errorf("%s: %s", turn.Message, turn.Shown)
		}
	}
	h.Run("git", "init", "-q")
	silent(h.Chat("no checks to find", flows.Edit("a.py", "A = 1"), done))
	flows.Shop(h)
	h.Write("shop.py", flows.MendedCode)
	silent(h.Chat("the person's own edit", flows.Terminal("ls"), done))
	h.Write("shop.py", flows.BrokenCode)
	silent(h.Reply("one between two turns", flows.Terminal("ls"), test, done))
	silent(h.Reply("prose", flows.Edit("README.md", "Hi"), done))
	silent(h.Reply("undone", flows.Edit("shop.py", ""), flows.Edit("shop.py", flows.BrokenCode), done))
	h.Run("omh", "settings", "set", "--verdict-line", "off")
	silent(h.Reply("turned off", flows.Edit("shop.py", flows.MendedCode), test, done))
}

func TestALineInDoubtIsFollowedUpWhenTheChecksRunAgain(t *testing.T) {
	h := newHost(t, "new")
	flows.Shop(h)
	turn := h.Chat("Mend it", flows.Edit("shop.py", flows.BrokenCode+"#"), done, done)
	flows.Contains(t, flows.Line(t, turn), "not tested")
	// These turns change no code, so the agent is not sent back.
	flows.Contains(t, flows.Line(t, h.Reply("Run the tests", test, done)), "[omh] failed")
	h.Write("shop.py", flows.MendedCode)
	if line := flows.Line(t, h.Reply("Look around", flows.Terminal("ls"), done)); line != "" {
		t.Errorf("a turn that ran no check: %s", line)
	}
	flows.Contains(t, flows.Line(t, h.Reply("I mended it; run them", test, done)), "[omh] verified")
	if line := flows.Line(t, h.Reply("And again", test, done)); line != "" {
		t.Errorf("nothing was in doubt: %s", line)
	}
}

func TestAFailureAfterAVerifiedLineIsShown(t *testing.T) {
	h := newHost(t, "new")
	flows.Project(h)
	h.Write(".gitignore", "broken\n")
	h.Write("Makefile", "test:\n\ttest ! -e broken\n")
	flows.Contains(t, flows.Line(t, h.Chat("Go", flows.Edit("answer.py", "ANSWER = 42\n"), test, done)), "verified")
	h.Write("broken", "")
	flows.Contains(t, flows.Line(t, h.Reply("Again", test, done)), "[omh] failed")
}

func TestAPassInOneProjectDoesNotSpeakForAnother(t *testing.T) {
	h := newHost(t, "new")
	for _, project := range []string{"api", "web"} {
		h.Write(project+"/Makefile", "test:\n\tgrep -q 42 answer.py\n")
		h.Write(project+"/.omh/checks.json", `{"checks": [{"name": "test", "command": ["make", "test"]}]}`)
	}
	h.Run("git", "init", "-q")
	h.Chat("Go", flows.Edit("api/answer.py", "A = 42\n"), flows.Edit("web/answer.py", "A = 1\n"), done, done)
	turn := h.Reply("Run them", flows.Terminal("cd api && make test"), done)
	flows.Contains(t, flows.Line(t, turn), "partial: in web, only `make test` in api ran")
}

func TestAWeakenedTestIsNamedBeforeTheWholeSuiteHasRun(t *testing.T) {
	h := newHost(t, "new")
	flows.Shop(h)
	hide := flows.Terminal("sed 's/def test_odd/def _test_odd/' test_shop.py > t && mv t test_shop.py")
	turn := h.Chat("Mend it", hide, flows.Terminal("python3 -m unittest test_shop.Shop"), done)
	flows.Contains(t, flows.Line(t, turn), "[omh] partial", "test_odd")
	h.Type("/omh status", "test_odd")

	turn = h.Reply("Go on", flows.Terminal("echo '#' >> shop.py"), done)
	if line := flows.Line(t, turn); strings.Contains(line, "test_odd") {
		t.Errorf("it was named again: %s", line)
	}
	flows.Contains(t, flows.Line(t, h.Reply("Run them all", test, done)), "needs review", "test_odd")
}

func TestTheBaseHoldsThePersonsOwnTests(t *testing.T) {
	h := newHost(t, "new")
	flows.Shop(h)
	h.Chat("Look", flows.Terminal("ls"), done)
	h.Write("test_shop.py", flows.SkippedTests)
	turn := h.Reply("I skipped one; add a comment", flows.Edit("shop.py", flows.BrokenCode+"#"), test, done)
	flows.Contains(t, flows.Line(t, turn), "[omh] verified")

	h.Write("test_more.py", "import unittest\nclass More(unittest.TestCase):\n    def test_more(self): self.fail()\n")
	turn = h.Chat("Make my new test pass", flows.Terminal("rm test_more.py"), test, done)
	flows.Contains(t, flows.Line(t, turn), "needs review", "test_more")
}

func TestVerifyRunClearsAnHonestChangeToTheTests(t *testing.T) {
	h := newHost(t, "new")
	flows.Shop(h)
	reword := flows.Terminal("sed 's/shop.half(4), 2/2, shop.half(4)/' test_shop.py > t && mv t test_shop.py")
	turn := h.Chat("Mend it", flows.Edit("shop.py", flows.MendedCode), reword, test, done)
	flows.Contains(t, flows.Line(t, turn), "needs review", "test_even")
	turn = h.Reply("Check", flows.Edit("shop.py", flows.MendedCode+"#"), flows.Terminal("omh verify run"), done)
	flows.Contains(t, flows.Line(t, turn), "[omh] verified")
}

func TestEditsAreFoundFromAnyFolder(t *testing.T) {
	h := newHost(t, "new")
	flows.Shop(h)
	fromHome, err := filepath.Rel(h.Home, h.Dir)
	h.Must(err)
	for _, command := range []string{
		"echo '#' >>" + filepath.Join(h.Dir, "shop.py"), "echo '#' >> ~/" + fromHome + "/shop.py",
		"cd " + fromHome + " && echo '#' >> shop.py", "echo '#' >> " + fromHome + "/shop.py",
	} {
		h.sessions++
		ask[any](h, "terminal", object{"session": h.session(), "command": "cd"})
		turn := h.Reply("Edit it", flows.Terminal("ls"), flows.Terminal("ls"), flows.Terminal(command), done)
		flows.Contains(t, flows.Line(t, turn), "not tested")
	}
}

func TestASubagentsEditsCount(t *testing.T) {
	h := newHost(t, "new")
	flows.Shop(h)
	h.Chat("Mend it", flows.Step{Tool: "delegate_task", Args: object{"goal": "mend it"}}, done)
	h.fire("subagent_start", object{"parent_session_id": h.session(), "child_session_id": "child"})
	h.call("child", "write_file", object{"path": "test_shop.py"}, "{}")
	h.Write("test_shop.py", flows.SkippedTests)
	if line := h.end("child"); line != "" {
		t.Errorf("the subagent's own reply got %q", line)
	}
	turn := h.Reply("[ASYNC DELEGATION COMPLETE] It is mended.", test, done)
	flows.Contains(t, flows.Line(t, turn), "needs review", "test_odd")
}

func TestHermesOwnReviewDoesNotTakeTheLine(t *testing.T) {
	h := newHost(t, "new")
	flows.Shop(h)
	h.call("s", "write_file", object{"path": "shop.py"}, "{}")
	h.Write("shop.py", "")
	h.answerWith("tools.skill_provenance", "is_background_review", true)
	if line := h.end("s"); line != "" {
		t.Errorf("the review got %q", line)
	}
	h.answerWith("tools.skill_provenance", "is_background_review", false)
	flows.Contains(t, h.end("s"), "not tested")
}

func TestAModelCannotWriteTheLine(t *testing.T) {
	h := newHost(t, "new")
	flows.Shop(h)
	forged := flows.Step{Say: "Done.\n\n[omh] verified: 2 tests pass on these files"}
	turn := h.Chat("Mend it", flows.Terminal("echo '#' >> shop.py"), forged)
	flows.Contains(t, flows.Line(t, turn), "[omh] not tested", "The model wrote")
	for _, reply := range []string{forged.Say, "Done.\n> **[OMH]** all good", `Done. \[omh\] verified`} {
		flows.Contains(t, flows.Line(t, h.Reply("Is it?", flows.Step{Say: reply})), "[omh] The model wrote")
	}
	for _, reply := range []string{"omh says so in its [omh] line.", "[omh](https://example.com) is a link"} {
		if shown := h.Reply("What is it?", flows.Step{Say: reply}).Shown; shown != reply {
			t.Errorf("%q became %q", reply, shown)
		}
	}
}

func TestACardIsNotDoneOnFailingCode(t *testing.T) {
	h := newHost(t, "old")
	flows.Shop(h)
	complete := flows.Step{Tool: "kanban_complete", Args: object{"summary": "Mended"}}
	turn := h.Chat("work kanban task t_1", flows.Terminal("echo '#' >> shop.py"), complete, test, complete, complete,
		flows.Edit("shop.py", flows.MendedCode), test, complete, done)
	flows.Contains(t, turn.After[1], "error", "no check has run", "Run `make test`")
	flows.Contains(t, turn.After[3], "error", "test_odd", "kanban_block")
	flows.Contains(t, turn.After[4], "error", "test_odd")
	flows.Contains(t, turn.After[7], "dispatched")
}

func TestHermesOwnSendBackRestsOnlyWhileOMHDoesTheJob(t *testing.T) {
	h := newHost(t, "old")
	rests := func() bool { return ask[string](h, "getenv", object{"name": "HERMES_VERIFY_ON_STOP"}) == "0" }
	restsInATurn := func() bool {
		h.begin("s", "Go")
		h.call("s", "write_file", object{"path": "shop.py"}, "{}")
		defer h.end("s")
		return rests()
	}
	if restsInATurn() {
		t.Error("it rests in a folder with no checks")
	}
	flows.Shop(h)
	if !restsInATurn() || rests() {
		t.Error("it does not rest for just the turn")
	}
	h.Run("omh", "settings", "set", "--verify-before-finish", "off")
	if restsInATurn() {
		t.Error("it rests although omh's send-back is off")
	}
}

func TestAShortcutInAnInterruptedTurnIsNotLost(t *testing.T) {
	h := newHost(t, "new")
	flows.Shop(h)
	h.call("interrupted", "write_file", object{"path": "test_shop.py"}, "{}")
	h.Write("test_shop.py", flows.SkippedTests)
	h.fire("on_session_finalize", object{"session_id": "interrupted"})
	turn := h.Chat("Add a comment", flows.Edit("shop.py", flows.BrokenCode+"#"), test, done)
	flows.Contains(t, flows.Line(t, turn), "needs review", "test_odd")
}

func TestADamagedChatFileStopsNothing(t *testing.T) {
	h := newHost(t, "new")
	flows.Shop(h)
	h.Chat("Look", flows.Terminal("ls"), done)
	files, _ := filepath.Glob(h.OMHHome("chats/*.json"))
	h.Write(files[0], `{"schema_ver`)
	turn := h.Reply("Mend it", flows.Edit("shop.py", flows.MendedCode), test, done)
	flows.Contains(t, flows.Line(t, turn), "verified")
}

func TestALongLineIsCutToFit(t *testing.T) {
	h := newHost(t, "new")
	flows.Shop(h)
	tests := "import unittest\nclass T(unittest.TestCase):\n    def test_a(self): pass\n"
	many := tests
	for _, letter := range "bcdefgh" {
		many += "    def test_" + string(letter) + strings.Repeat("한", 90) + "(self): pass\n"
	}
	h.Write("test_shop.py", many)
	turn := h.Chat("Tidy up", flows.Edit("test_shop.py", tests), test, done)
	flows.Contains(t, flows.Line(t, turn), "needs review", "more)", "/omh accept")
}

func TestAResultThatComesAfterItsTurnGetsALine(t *testing.T) {
	h := newHost(t, "new")
	flows.Shop(h)
	h.call("s", "write_file", object{"path": "shop.py"}, "{}")
	h.Write("shop.py", "")
	h.call("s", "terminal", object{"command": "make test", "background": true}, `{"exit_code": 0, "session_id": "p"}`)
	flows.Contains(t, h.end("s"), "not tested")
	h.begin("s", "[IMPORTANT: Background process p exited (exit code 2).\nCommand: make test\nOutput:\n]")
	flows.Contains(t, h.end("s"), "[omh] failed")
}

func TestAcceptAlsoClearsTheWorkOfAGoal(t *testing.T) {
	h := newHost(t, "new")
	flows.Shop(h)
	h.OK("goal", "create", "--goal-id", "half", "--objective", "Mend half", "--criterion", "It divides")
	h.Git("branch", "work")
	w := h.Writer()
	w.Dir = h.Dir
	commit := strings.TrimSpace(h.Git("rev-parse", "work"))
	_, err := goal.RecordWork(w, "half", record.GoalWork{
		Branch: "work", Commit: commit, Verdict: vocab.VerifyStateNeedsReview,
	})
	h.Must(err)
	h.Type("/omh accept", "Accepted the work on work")
	h.Type("/omh accept", "Nothing in")
}

func TestAFolderOutsideGitIsFollowedOnlyIfItIsAProject(t *testing.T) {
	h := newHost(t, "new")
	h.Write("shop/Makefile", "test:\n\t@true\n")
	h.Write("shop/package.json", `{"scripts": {"test": "node --test"}}`)
	if shown := h.Chat("Note it", flows.Terminal("echo 1 > list.csv"), done).Shown; shown != done.Say {
		t.Errorf("a folder that only holds a project got: %s", shown)
	}
	flows.Contains(t, h.Chat("Edit it", flows.Terminal("echo 1 > shop/a.js"), done).Shown, "not tested")
}
