//go:build hermes && unix

package hermes

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The README's day, with each next step taken from what omh printed.
func TestADayFromSetupToUninstall(t *testing.T) {
	h := newHost(t, noNudges)
	h.env = append(h.env, "OMH_OUTPUT=text")
	config := filepath.Join(h.hermesHome, "config.yaml")
	before, err := os.ReadFile(config)
	h.must(err)
	h.write("limit", "3\n")
	h.write("Makefile", "test:\n\tgrep -qx 30 limit\n")
	h.run("git", "init", "-q")
	shows := func(text, want string) {
		t.Helper()
		t.Log(text)
		if !strings.Contains(text, want) {
			t.Fatalf("%q is missing", want)
		}
	}
	follow := func(text string) string {
		t.Helper()
		return h.run("sh", "-c", regexp.MustCompile("`(omh [^`]+)`").FindStringSubmatch(text)[1])
	}

	h.omh("setup", "--yes")
	h.omh("verify", "init")
	captured := h.omh("memory", "capture", "--type", "decision", "The login timeout must stay under a minute")
	shows(follow(captured), "approved")

	term := h.openTerminal()
	turn := term.chat("Login fails with a timeout error after three seconds",
		call("skill_view", object{"name": "omh-debug"}),
		call("terminal", object{"command": "echo 30 > limit"}),
		call("terminal", object{"command": "make test"}),
		call("omh_status", object{}),
	)
	shows(turn.userMessage(), "omh-debug")
	shows(turn.userMessage(), "must stay under a minute")
	shows(turn.after(3), "verified")
	shows(turn.output, "[omh] verified")
	shows(term.enter("/omh", "Say what you need"), "verified")
	shows(h.omh("verify", "status"), "host_observed")

	shows(h.omh("update"), "nothing had to change")
	shows(h.omh("doctor"), "checks pass")
	h.omh("uninstall")
	after, err := os.ReadFile(config)
	if err != nil || strings.Contains(string(after), "omh") || !strings.HasPrefix(string(after), string(before)) {
		t.Errorf("the config after uninstall (%v):\n%s", err, after)
	}
}
