//go:build hermes

package hermes

import (
	"fmt"
	"path/filepath"
	"testing"

	"omh/tests/flows"
)

func TestFlows(t *testing.T) {
	flows.Run(t, func(t *testing.T) flows.Host {
		return flowHost{installed(t, "agent: {verify_on_stop: false}", "mcp_discovery_timeout: 60",
			fmt.Sprintf("mcp_servers: {bridge: {command: %q, args: [mcp, serve]}}\n", omhBinary))}
	})
}

// flowHost offers the real Hermes to the flows.
type flowHost struct{ *host }

func (h flowHost) Chat(message string, steps ...flows.Step) flows.Turn {
	h.t.Helper()
	var script []reply
	for _, step := range steps {
		script = append(script, reply{text: step.Say, tool: step.Tool, args: step.Args})
	}
	turn := h.chat(message, script...)
	seen := flows.Turn{Message: turn.userMessage()}
	for i := range len(steps) - 1 {
		seen.After = append(seen.After, turn.after(i))
	}
	return seen
}

func (h flowHost) Run(argv ...string) string {
	if argv[0] == "omh" {
		argv[0] = omhBinary
	}
	return h.try(argv...).Stdout.String()
}

func (h flowHost) Write(path, text string)    { h.write(path, text) }
func (h flowHost) OMHHome(path string) string { return filepath.Join(h.home, ".omh", path) }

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
