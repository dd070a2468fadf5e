//go:build hermes

package hermes

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

const (
	modelName = "scripted"
	// lastProcess stands, in a script, for the id of the background process that has just been started.
	lastProcess = "<last process>"
)

type object = map[string]any

// reply is one line of the model's script.
type reply struct {
	text string
	tool string
	args object
}

// say answers with text, which ends the turn unless Hermes asks for more.
func say(text string) reply { return reply{text: text} }

// call answers with a tool call.
func call(tool string, args object) reply { return reply{tool: tool, args: args} }

// model is an OpenAI-style chat completions server that follows a script.
type model struct {
	t   *testing.T
	url string

	mu       sync.Mutex
	script   []reply
	requests []request
	calls    int
}

func newModel(t *testing.T) *model {
	m := &model{t: t}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/chat/completions", m.complete)
	routes.HandleFunc("GET /v1/models", func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, object{"object": "list", "data": []object{{"id": modelName, "object": "model"}}})
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	m.url = server.URL + "/v1"
	return m
}

// follow gives the model a script. The returned function ends it, and returns
// the requests that it answered and the replies that nobody asked for.
func (m *model) follow(script []reply) func() ([]request, []reply) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script, m.requests = script, nil
	return func() ([]request, []reply) {
		m.mu.Lock()
		defer m.mu.Unlock()
		return m.requests, m.script
	}
}

// answer returns the assistant's next message and its finish reason.
func (m *model) answer(req request) (object, string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	// Side requests, such as one for a session title, offer no tools and are not part of the script.
	// Nor is the review of its skills that Hermes starts in the background after a turn with many tool calls.
	next := say("Untitled")
	if len(req.Tools) > 0 && !strings.HasPrefix(string(req.last().Content), "Review the conversation above") {
		m.requests = append(m.requests, req)
		if len(m.script) == 0 {
			m.t.Errorf("the script has ended, but Hermes sent: %s", req.last().Content)
		} else {
			next, m.script = m.script[0], m.script[1:]
		}
	}
	if next.tool == "" {
		return object{"role": "assistant", "content": next.text}, "stop"
	}

	if next.args["session_id"] == lastProcess {
		next.args["session_id"] = regexp.MustCompile(`proc_\w+`).FindString(string(req.last().Content))
	}
	// A Hermes that defers plugin tools reaches them through a bridge tool.
	if tools := req.toolNames(); !slices.Contains(tools, next.tool) && slices.Contains(tools, "tool_call") {
		next = call("tool_call", object{"name": next.tool, "arguments": next.args})
	}
	m.calls++
	return object{"role": "assistant", "content": nil, "tool_calls": []object{{
		"index": 0, "id": fmt.Sprint("call_", m.calls), "type": "function",
		"function": object{"name": next.tool, "arguments": encode(next.args)},
	}}}, "tool_calls"
}

func (m *model) complete(w http.ResponseWriter, r *http.Request) {
	var req request
	if err := json.NewDecoder(r.Body).Decode(&req); err != nil {
		m.t.Errorf("unreadable request to the model: %v", err)
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	message, finish := m.answer(req)
	if !req.Stream {
		writeJSON(w, completion("chat.completion", object{"message": message, "finish_reason": finish}))
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, choice := range []object{{"delta": message}, {"delta": object{}, "finish_reason": finish}} {
		fmt.Fprintf(w, "data: %s\n\n", encode(completion("chat.completion.chunk", choice)))
	}
	fmt.Fprint(w, "data: [DONE]\n\n")
}

func completion(kind string, choice object) object {
	choice["index"] = 0
	return object{
		"id": "chatcmpl-scripted", "object": kind, "created": 0, "model": modelName, "choices": []object{choice},
		"usage": object{"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
	}
}

func writeJSON(w http.ResponseWriter, body object) {
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, encode(body))
}

func encode(value object) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // A script gave an argument that is not JSON.
	}
	return string(data)
}
