//go:build hermes

package hermes

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"omh/tests/flows"
	"omh/tests/harness"
)

// The files are those that the manual shows under "Your first skill".
func TestATeamsFirstSkillIsHinted(t *testing.T) {
	h := newHost(t)
	omhgen := harness.Generator(t)
	h.run(omhgen, "init", "acme")
	h.run(omhgen, "new", "skill", "acme-refund")
	page, err := os.ReadFile(filepath.Join(harness.Repo(), "docs", "packs.md"))
	h.must(err)
	shownFile := regexp.MustCompile("(?s)`(spec/skills/acme-refund/[\\w.]+)`:\n\n```\\w+\n(.*?)```")
	for _, match := range shownFile.FindAllStringSubmatch(string(page), -1) {
		h.write(filepath.Join(h.project, match[1]), match[2])
	}
	h.run(omhgen)
	h.must(os.MkdirAll(filepath.Join(h.hermesHome, "skills"), 0o700))
	h.must(os.Symlink(filepath.Join(h.project, "skills"), filepath.Join(h.hermesHome, "skills", "acme")))
	h.omh("setup", "--yes")

	turn := h.chat("refund order 4410 for the customer",
		call("skill_view", object{"name": "acme-refund"}),
		say("Done."),
	)
	flows.Contains(t, turn.userMessage(), "acme-refund")
	flows.Contains(t, turn.after(0), "Find the order before you promise anything.")
}
