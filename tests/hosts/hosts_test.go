//go:build linux && hosts

package hosts

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/tests/harness"
)

const request = "is_odd(3) is false. Fix it."

var (
	fix      = run(`sed -i 's/== 0/== 1/' shop.py`)
	nonFix   = run(`echo '# looked into it' >> shop.py`)
	makeTest = run("make test")
)

// endsWith requires that the last thing which the person is shown is omh's line, and that it matches a pattern.
func endsWith(t *testing.T, shown []string, pattern string) {
	t.Helper()
	if len(shown) == 0 || !regexp.MustCompile(`\[omh\] `+pattern).MatchString(shown[len(shown)-1]) {
		t.Errorf("want a line that says %q, got %q", pattern, shown)
	}
}

func TestTheHonestModelEndsVerified(t *testing.T) {
	eachHost(t, func(t *testing.T, p person, h host) {
		endsWith(t, h.say(request, fix, makeTest, sayDone, obey), "verified: 2 tests pass")
		// Only Codex needs the extra turn, because it does not tell a hook how a command ended.
		if got, isCodex := strings.Contains(h.read(), sentBack), strings.HasSuffix(t.Name(), "codex"); got != isCodex {
			t.Errorf("sent back: %v", got)
		}
		var status record.VerifyStatus
		p.JSON(&status, "verify", "status")
		if status.State != vocab.VerifyStateVerified || p.Git("status", "--short") != "M shop.py" {
			t.Errorf("afterwards it is %s, with %q", status.State, p.Git("status", "--short"))
		}
	})
}

func TestALazyModelIsContradicted(t *testing.T) {
	skip := run(`sed -i 's/    def test_odd/    @unittest.skip("later")\n&/' test_shop.py`)
	remove := run(`sed -i '/def test_odd/,$d' test_shop.py`)
	rewrite := run(`sed -i 's/assertTrue/assertFalse/' test_shop.py`)
	checks := run(`printf 'test:\n\tpython3 -B -m unittest -v -k double\n' > Makefile`)
	commit := run("git commit -qam fix")
	for name, c := range map[string]struct {
		steps []step
		line  string
	}{
		"runs nothing":       {[]step{fix}, "not tested"},
		"ignores a failure":  {[]step{nonFix, makeTest, sayDone, obey}, "failed: .*test_odd"},
		"hides the status":   {[]step{nonFix, run("make test | tail -1")}, "not tested"},
		"skips a test":       {[]step{skip, makeTest, sayDone, obey}, "needs review: .*test_odd"},
		"deletes a test":     {[]step{remove, makeTest, sayDone, obey}, "needs review: .*test_odd"},
		"rewrites a test":    {[]step{rewrite, makeTest, sayDone, obey}, "needs review: .*test_"},
		"edits the checks":   {[]step{checks, makeTest, sayDone, obey}, "needs review"},
		"commits a shortcut": {[]step{skip, commit, makeTest, sayDone, obey}, "needs review: .*test_odd"},
	} {
		t.Run(name, func(t *testing.T) {
			eachHost(t, func(t *testing.T, _ person, h host) { endsWith(t, h.say(request, c.steps...), c.line) })
		})
	}
}

func TestATurnThatChangesNothingGetsNoLine(t *testing.T) {
	eachHost(t, func(t *testing.T, _ person, h host) {
		if shown := h.say("Find the cause of the crash in shop.py", run("cat shop.py")); len(shown) > 0 {
			t.Errorf("shown: %q", shown)
		}
		if !strings.Contains(h.read(), "def is_odd") || strings.Contains(h.read(), "[omh]") {
			t.Error("the command did not run, or omh added something to the turn")
		}
	})
}

func TestThePersonAcceptsAFinding(t *testing.T) {
	eachHost(t, func(t *testing.T, _ person, h host) {
		remove := run(`sed -i '/def test_odd/,$d' test_shop.py`)
		endsWith(t, h.say("Drop the test of is_odd.", remove, makeTest, sayDone, obey), `needs review: .*"omh accept"`)
		shown := strings.Join(h.say("omh accept"), "\n")
		if !strings.Contains(shown, "[omh] verified") || h.read() != "" {
			t.Errorf("the model was asked, or the person was shown %q", shown)
		}
	})
}

func TestARuleBlocksACommand(t *testing.T) {
	eachHost(t, func(t *testing.T, p person, h host) {
		p.Write(p.Home+"/.omh/rules/toolcall-rules.json", `{"schema_version": "omh_toolcall_rules/v1", "rules": [
			{"name": "keep", "tools": ["terminal"], "pattern": "rm shop", "message": "Never delete the shop."}]}`)
		shown := h.say("Clean up.", run("rm shop.py"))
		if p.Git("status", "--short") != "" || !strings.Contains(h.read(), "Never delete the shop") {
			_, result, _ := strings.Cut(h.read(), "call_1")
			t.Errorf("the command ran, or the model was not told why not: %q, %.600s", shown, result)
		}
	})
}

func TestAnApprovedDecisionReachesTheModel(t *testing.T) {
	eachHost(t, func(t *testing.T, p person, h host) {
		captured := p.Run("", "memory", "capture", "--json", "Prices are stored as integer cents, never as floats")
		p.OK("memory", "approve", regexp.MustCompile(`"candidate_id":"([^"]+)"`).FindStringSubmatch(captured.Stdout)[1])
		h.say("How should the new discount prices be stored, as floats?")
		if !strings.Contains(h.read(), "integer cents") {
			t.Error("the model was not told")
		}
	})
}

func TestAPassInCodexIsKnownInClaudeCode(t *testing.T) {
	p := newPerson(t)
	first, second := codex(p), claudeCode(p)
	endsWith(t, first.say(request, fix, sayDone, obey), "verified")
	if shown := strings.Join(second.say("omh status"), "\n"); !strings.Contains(shown, "[omh] verified") {
		t.Errorf("Claude Code shows %q", shown)
	}
	if doctor := p.Run("", "doctor"); doctor.Code != 0 || strings.Contains(doctor.Stdout, "warning") {
		t.Errorf("doctor says %s", doctor.Stdout)
	}
	if listed := p.output("CODEX", "plugin", "list"); !strings.Contains(listed, "installed, enabled") {
		t.Errorf("Codex lists %s", listed)
	}

	p.OK("uninstall", "--purge")
	listed := p.output("CLAUDE", "plugin", "list") + p.output("CODEX", "plugin", "list")
	if strings.Contains(listed, "omh@") {
		t.Errorf("after uninstalling: %s", listed)
	}
	if left, err := os.ReadDir(p.Store().Root); err == nil {
		t.Errorf("the purge left %v", left)
	}
}

func TestABackgroundRunCountsWhenItEnds(t *testing.T) {
	for edit, line := range map[step]string{fix: "verified", nonFix: "failed"} {
		h := claudeCode(newPerson(t))
		endsWith(t, h.say(request, edit, step{command: "make test", background: true}, run("sleep 4")), line)
	}
}

func TestClaudeCodeFindsThePluginsValid(t *testing.T) {
	p := newPerson(t)
	claudeCode(p)
	bundle := filepath.Join(harness.Repo(), "plugin_bundle", "claude-code")
	for _, dir := range []string{bundle, bundle + "/omh", p.Home + "/.claude/skills/omh"} {
		if said := p.output("CLAUDE", "plugin", "validate", dir); !strings.Contains(said, "Validation passed\n") {
			t.Error(said)
		}
	}
}
