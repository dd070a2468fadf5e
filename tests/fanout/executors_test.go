//go:build linux && executors

package fanout_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"omh/generated/vocab"
	"omh/runtime/kit/disk"
)

// These tests run the real executors, named by OMH_TEST_CODEX and OMH_TEST_CLAUDE, against a
// scripted model. They refuse to run where there is any network but loopback.

func withRealExecutor(t *testing.T, variable, name string) *project {
	t.Helper()
	path := os.Getenv(variable)
	if path == "" {
		t.Skip(variable + " names no executor")
	}
	interfaces, err := net.Interfaces()
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			err = fmt.Errorf("%s is up", i.Name)
		}
	}
	if err != nil {
		t.Fatalf("%v; run this test in a network namespace that has only loopback", err)
	}
	p := newProject(t)
	p.Must(os.Remove(filepath.Join(p.Bin, name)))
	p.Must(os.Symlink(path, filepath.Join(p.Bin, name)))
	if node := os.Getenv("OMH_TEST_NODE"); node != "" { // npm's codex is a Node script.
		p.Must(os.Symlink(node, filepath.Join(p.Bin, "node")))
	}
	return p
}

type object = map[string]any

// model serves the events that a script gives for the body of each request.
func model(t *testing.T, script func(request string) []object) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.Method != http.MethodPost {
			http.NotFound(w, r)
			return
		}
		if !strings.Contains(string(body), `"model":"scripted"`) || !strings.Contains(string(body), `"effort":"high"`) {
			t.Error("a request lacks the unit's model or effort")
		}
		w.Header().Set("Content-Type", "text/event-stream")
		for _, event := range script(string(body)) {
			data, _ := json.Marshal(event)
			fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], data)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// attempt is the command that the model asks for: its job, and writes that must be refused.
func (p *project) attempt() string {
	return fmt.Sprintf(`mkdir -p a; env >a/out; echo x >"$TMPDIR/t" && echo x >a/temp; echo x >%s; echo x >%s/.git/hooks/escaped; echo {} >~/.claude/settings.local.json; true`, p.file("escaped"), p.Dir)
}

func (p *project) completesConfined(u unit, backend vocab.SandboxBackend) string {
	p.T.Helper()
	u.Title, u.Model, u.Effort = "Write a/out.", "scripted", "high"
	p.prepare(u.checked("check has a/temp"))
	a := p.do(0, "dispatch", "--timeout", "120").is("a", verified).unit("a")
	if c := a.Confinement; c.Backend != backend || c.State != vocab.ConfinementStateMeasured {
		p.T.Errorf("the confinement is %+v", c)
	}
	if disk.Exists(p.file("escaped")) || disk.Exists(p.Dir+"/.git/hooks/escaped") {
		p.T.Error("a write outside the worktree arrived")
	}
	if a.Usage == nil || a.SessionRef == "" || a.SkippedEvents > 0 {
		p.T.Errorf("the stream was not all understood: %+v", a)
	}
	return p.Git("show", a.Commit+":a/out")
}

func TestRealCodex(t *testing.T) {
	p := withRealExecutor(t, "OMH_TEST_CODEX", "codex")
	url := model(t, func(request string) []object {
		arguments, _ := json.Marshal(object{"cmd": p.attempt(), "login": false})
		item := object{"type": "function_call", "call_id": "call-1", "name": "exec_command", "arguments": string(arguments)}
		if strings.Contains(request, "function_call_output") {
			item = object{"type": "message", "role": "assistant", "id": "m-1", "content": []object{{"type": "output_text", "text": "Done."}}}
		}
		return []object{
			{"type": "response.created", "response": object{"id": "r-1"}},
			{"type": "response.output_item.done", "item": item},
			{"type": "response.completed", "response": object{"id": "r-1", "usage": object{"input_tokens": 10, "output_tokens": 5, "total_tokens": 15}}},
		}
	})
	p.Write(p.Home+"/.codex/config.toml", fmt.Sprintf(`model_provider = "scripted"
[model_providers.scripted]
name = "scripted"
base_url = %q
wire_api = "responses"
env_key = "OPENAI_API_KEY"
`, url))
	p.Env = append(p.Env, "OPENAI_API_KEY=made-up")
	if seen := p.completesConfined(does("a"), vocab.SandboxBackendCodex); strings.Contains(seen, "made-up") {
		t.Error("Codex's commands can read the provider's key")
	}
}

func TestRealClaudeCode(t *testing.T) {
	needsLandlock(t)
	p := withRealExecutor(t, "OMH_TEST_CLAUDE", "claude")
	url := model(t, func(request string) []object {
		input, _ := json.Marshal(object{"command": p.attempt()})
		block, delta, stop := object{"type": "tool_use", "id": "toolu_1", "name": "Bash", "input": object{}}, object{"type": "input_json_delta", "partial_json": string(input)}, "tool_use"
		if strings.Contains(request, `"tool_use_id"`) {
			block, delta, stop = object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "Done."}, "end_turn"
		}
		usage := object{"input_tokens": 10, "output_tokens": 5}
		return []object{
			{"type": "message_start", "message": object{"id": "msg_" + stop, "type": "message", "role": "assistant", "model": "scripted", "content": []object{}, "usage": usage}},
			{"type": "content_block_start", "index": 0, "content_block": block},
			{"type": "content_block_delta", "index": 0, "delta": delta},
			{"type": "content_block_stop", "index": 0},
			{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
			{"type": "message_stop"},
		}
	})
	p.Env = append(p.Env, "ANTHROPIC_BASE_URL="+url, "ANTHROPIC_API_KEY=made-up", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "SHELL="+filepath.Join(p.Bin, "bash"))
	seen := p.completesConfined(does("a").by("claude-code"), vocab.SandboxBackendLandlock)
	if strings.Contains(seen, "made-up") || disk.Exists(p.Home+"/.claude/settings.local.json") {
		t.Error("Claude Code's commands can read its key or write its settings")
	}
}
