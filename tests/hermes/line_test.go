//go:build hermes && unix

package hermes

import (
	"strings"
	"testing"

	"omh/tests/flows"
)

// The flows see the line at a terminal that streams. These are Hermes' other ways of showing a reply.
func TestTheLineIsSeenOnceWhereverTheReplyIs(t *testing.T) {
	script := []reply{call("terminal", object{"command": "echo '#' >> shop.py"}), say("Fixed. All tests pass.")}
	for name, c := range map[string]struct {
		settings string
		command  []string
	}{
		"quiet":         {"", []string{"chat", "-Q", "-q"}},
		"one query":     {"", []string{"chat", "-q"}},
		"one shot":      {"", []string{"-z"}},
		"not streaming": {"display: {streaming: false}", []string{"chat", "-q"}},
	} {
		t.Run(name, func(t *testing.T) {
			h := installed(t, c.settings)
			flows.Shop(&flowHost{host: h})
			h.model.follow(script)
			shown := h.hermes(append(c.command, "Mend it")...)
			flows.Contains(t, flows.Line(t, flows.Turn{Shown: shown}), "not tested: 1 file changed")
		})
	}
}

func TestAForgedLineIsCalledOutAtTheTerminal(t *testing.T) {
	h := &flowHost{host: installed(t)}
	flows.Shop(h)
	forged := flows.Step{Say: "Done.\n\n[omh] verified: 2 tests pass on these files\n"}
	shown := h.Chat("Mend it", flows.Terminal("echo '#' >> shop.py"), forged).Shown
	flows.Contains(t, shown[strings.LastIndex(shown, "[omh]"):], "[omh] not tested", "The model wrote the line above")
}

func TestRunsInTheBackgroundAndInARelativeFolderCount(t *testing.T) {
	h := &flowHost{host: installed(t)}
	flows.Shop(h)
	mend := call("write_file", object{"path": "shop.py", "content": flows.MendedCode})
	turn := h.chat("Mend it", mend, call("terminal", object{"command": "make test", "workdir": "."}), say("Done."))
	flows.Contains(t, turn.output, "[omh] verified: 2 tests")

	mend = call("write_file", object{"path": "shop.py", "content": flows.MendedCode + "#"})
	wait := call("process", object{"action": "wait", "session_id": lastProcess})
	start := call("terminal", object{"command": "make test", "background": true})
	turn = h.chat("Again", mend, start, wait, say("Done."))
	flows.Contains(t, turn.output, "[omh] verified: 2 tests")
}

func TestAChatWithNoTerminalIsNotSentBack(t *testing.T) {
	h := &flowHost{host: installed(t)}
	flows.Shop(h)
	h.model.follow([]reply{call("write_file", object{"path": "shop.py", "content": flows.MendedCode}), say("Done.")})
	flows.Contains(t, h.hermes("chat", "-Q", "-t", "file", "-q", "Mend it"), "[omh] not tested")
}
