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
	"slices"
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

// A script gives the shell command that the model asks for, from the body of the executor's first request.
type script func(request string) string

// model serves the events that answer the body of each request.
func model(t *testing.T, answer func(request string) []object) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		data, _ := io.ReadAll(r.Body)
		body := string(data)
		if r.Method != http.MethodPost {
			http.NotFound(w, r)
			return
		}
		if !strings.Contains(body, `"model":"scripted"`) || !strings.Contains(body, `"effort":"high"`) {
			t.Error("a request lacks the unit's model or effort")
		}
		w.Header().Set("Content-Type", "text/event-stream")
		for _, event := range answer(body) {
			data, _ := json.Marshal(event)
			fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], data)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func withRealCodex(t *testing.T, command *script) *project {
	t.Helper()
	p := withRealExecutor(t, "OMH_TEST_CODEX", "codex")
	url := model(t, func(request string) []object {
		arguments, _ := json.Marshal(object{"cmd": (*command)(request), "login": false})
		item := object{"type": "function_call", "call_id": "c-1", "name": "exec_command",
			"arguments": string(arguments)}
		if strings.Contains(request, "function_call_output") {
			content := []object{{"type": "output_text", "text": "Done."}}
			item = object{"type": "message", "role": "assistant", "id": "m-1", "content": content}
		}
		usage := object{"input_tokens": 10, "output_tokens": 5, "total_tokens": 15}
		return []object{
			{"type": "response.created", "response": object{"id": "r-1"}},
			{"type": "response.output_item.done", "item": item},
			{"type": "response.completed", "response": object{"id": "r-1", "usage": usage}},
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
	return p
}

// withRealClaudeCode is for a user who has turned its own sandbox on, and whose shell it does not support.
func withRealClaudeCode(t *testing.T, command *script) *project {
	t.Helper()
	needsLandlock(t)
	p := withRealExecutor(t, "OMH_TEST_CLAUDE", "claude")
	url := model(t, func(request string) []object {
		input, _ := json.Marshal(object{"command": (*command)(request)})
		block := object{"type": "tool_use", "id": "toolu_1", "name": "Bash", "input": object{}}
		delta := object{"type": "input_json_delta", "partial_json": string(input)}
		stop := "tool_use"
		if strings.Contains(request, `"tool_use_id"`) {
			block = object{"type": "text", "text": ""}
			delta = object{"type": "text_delta", "text": "Done."}
			stop = "end_turn"
		}
		usage := object{"input_tokens": 10, "output_tokens": 5}
		message := object{
			"id": "msg_" + stop, "type": "message", "role": "assistant", "model": "scripted",
			"content": []object{}, "usage": usage,
		}
		return []object{
			{"type": "message_start", "message": message},
			{"type": "content_block_start", "index": 0, "content_block": block},
			{"type": "content_block_delta", "index": 0, "delta": delta},
			{"type": "content_block_stop", "index": 0},
			{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
			{"type": "message_stop"},
		}
	})
	p.Write(p.Home+"/.claude/settings.json", `{"sandbox": {"enabled": true, "failIfUnavailable": true}}`)
	p.Env = append(p.Env, "ANTHROPIC_BASE_URL="+url, "ANTHROPIC_API_KEY=made-up",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "SHELL="+filepath.Join(p.Bin, "false"))
	return p
}

// completesConfined has the model do a unit's job, and try some writes that must be refused.
func (p *project) completesConfined(command *script, owner string, backend vocab.SandboxBackend) {
	p.T.Helper()
	cache := p.T.TempDir()
	p.Env = append(p.Env, "GOCACHE="+cache)
	outside := []string{p.file("escaped"), p.Dir + "/.git/hooks/escaped", p.Home + "/.claude/settings.local.json"}
	*command = func(string) string {
		return `mkdir -p a; env >a/out; echo x >"$TMPDIR/t" && echo x >a/temp; echo x >` + cache + "/entry; echo x >" +
			strings.Join(outside, "; echo x >") + "; true"
	}
	u := does("a").by(owner).checked("check has a/temp")
	u.Title = "Write a/out."
	u.Model = "scripted"
	u.Effort = "high"
	p.prepare(u)
	a := p.do(0, "dispatch", "--timeout", "120").is("a", verified).unit("a")
	if c := a.Confinement; c.Backend != backend || c.State != vocab.ConfinementStateMeasured {
		p.T.Errorf("the confinement is %+v", c)
	}
	if slices.ContainsFunc(outside, disk.Exists) || !disk.Exists(cache+"/entry") {
		p.T.Error("a write outside the worktree arrived, or one to a build cache did not")
	}
	if a.Usage == nil || a.SessionRef == "" || a.SkippedEvents > 0 {
		p.T.Errorf("the stream was not all understood: %+v", a)
	}
	if strings.Contains(p.Git("show", a.Commit+":a/out"), "made-up") {
		p.T.Error("its commands can read the provider's key")
	}
}

// completesAGoal has the model write the right answer only once it has been shown the failure.
func (p *project) completesAGoal(command *script, owner string) {
	p.T.Helper()
	check := checksFile("sh", "-c", "grep -qx 42 answer || { echo not $(cat answer); exit 1; }")
	p.commit(check[0], check[1])
	*command = func(request string) string {
		if strings.Contains(request, "not 41") {
			return "echo 42 >answer"
		}
		return "echo 41 >answer"
	}
	o := p.goal(0, "run", "Write the answer", "--executor", owner, "--model", "scripted", "--effort", "high")
	if u := o.Units[0]; u.Rounds != 2 || u.LastMessage != "Done." || *o.Cost.InputTokens != 40 {
		p.T.Errorf("the unit is %+v, with %d tokens of input", u, *o.Cost.InputTokens)
	}
	p.goal(0, "land")
	if got := p.read("answer"); got != "42\n" {
		p.T.Errorf("the answer is %q", got)
	}
}

func TestRealCodex(t *testing.T) {
	var command script
	p := withRealCodex(t, &command)
	p.completesConfined(&command, "codex", vocab.SandboxBackendCodex)
	p.completesAGoal(&command, "codex")
}

func TestRealClaudeCode(t *testing.T) {
	var command script
	p := withRealClaudeCode(t, &command)
	p.completesConfined(&command, "claude-code", vocab.SandboxBackendLandlock)
	p.completesAGoal(&command, "claude-code")
}
