//go:build hermes && unix

package hermes

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"omh/tests/flows"
)

func TestFlows(t *testing.T) {
	flows.Run(t, func(t *testing.T) flows.Host {
		if !strings.HasSuffix(t.Name(), "/tools") {
			return &flowHost{host: installed(t)}
		}
		bridge := fmt.Sprintf("mcp_servers: {bridge: {command: %q, args: [mcp, serve]}}\n", omhBinary)
		return &flowHost{host: installed(t, "mcp_discovery_timeout: 60", bridge)}
	})
}

// flowHost offers the real Hermes to the flows. Each chat is at a terminal of its own.
type flowHost struct {
	*host
	term *terminal
}

func (h *flowHost) Chat(message string, steps ...flows.Step) flows.Turn {
	h.t.Helper()
	h.term = h.openTerminal()
	return h.Reply(message, steps...)
}

func (h *flowHost) Reply(message string, steps ...flows.Step) flows.Turn {
	h.t.Helper()
	return h.term.play(message, scriptOf(steps)...).seen()
}

func (h *flowHost) Type(command, ending string) string { return h.term.enter(command, ending) }

func scriptOf(steps []flows.Step) (script []reply) {
	for _, step := range steps {
		script = append(script, reply{text: step.Say, tool: step.Tool, args: step.Args})
	}
	return script
}

func (t turn) seen() flows.Turn {
	seen := flows.Turn{Message: t.userMessage(), Shown: t.output}
	for i := range len(t.requests) - 1 {
		seen.After = append(seen.After, t.after(i))
	}
	return seen
}

func (h *flowHost) Run(argv ...string) string {
	if argv[0] == "omh" {
		argv[0] = omhBinary
	}
	return h.try(argv...).Stdout.String()
}

func (h *flowHost) Write(path, text string)    { h.write(path, text) }
func (h *flowHost) OMHHome(path string) string { return filepath.Join(h.home, ".omh", path) }

func TestStatusReadsWhatHermesLeft(t *testing.T) {
	h := installed(t)
	h.chat("Hello", say("Hello."))
	before, _ := filepath.Glob(filepath.Join(h.hermesHome, "*"))
	flows.Contains(t, h.omh("menubar", "status", "--json"), `"observed":true,"reason":""`, `"total":1`, modelName)
	flows.Contains(t, h.omh("plugin", "observations"), "plugin_load", "on_session_start", `"checkpoint"`)
	flows.Contains(t, h.omh("doctor", "--json"), "the plugin was loaded at")
	if after, _ := filepath.Glob(filepath.Join(h.hermesHome, "*")); len(after) != len(before) {
		t.Errorf("Hermes' folder held %q and now holds %q", before, after)
	}
}
