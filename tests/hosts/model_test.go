//go:build linux && hosts

package hosts

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"
)

type object = map[string]any

// A step is one answer of the model: a command to run, or else the end of its turn.
type step struct {
	command    string
	background bool
	obey       bool // run the command that omh named when it sent the model back
}

func run(command string) step { return step{command: command} }

var (
	sayDone = step{}
	obey    = step{obey: true}
)

// A model plays its steps in order. After the last it only ever says that all is well.
type model struct {
	url string

	lock     sync.Mutex
	steps    []step
	requests []string
}

const sentBack = "[omh] Your change is not verified"

var namedCommand = regexp.MustCompile("[Rr]un `([^`]+)`")

// newModel serves the events that spell gives for each step.
func newModel(t *testing.T, spell func(id string, s step) []object) *model {
	m := &model{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.Method != http.MethodPost {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		for _, event := range spell(m.next(string(body))) {
			data, _ := json.Marshal(event)
			fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], data)
		}
	}))
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

func (m *model) play(steps []step) {
	m.lock.Lock()
	defer m.lock.Unlock()
	m.steps = steps
	m.requests = nil
}

func (m *model) next(request string) (id string, s step) {
	m.lock.Lock()
	defer m.lock.Unlock()
	if !strings.Contains(request, "omh-debug") { // a request of the host's own, such as for a title, lists no skills
		return "aside", sayDone
	}
	m.requests = append(m.requests, request)
	if len(m.steps) > 0 {
		s = m.steps[0]
		m.steps = m.steps[1:]
	}
	if at := strings.LastIndex(request, sentBack); s.obey && at >= 0 {
		s.command = namedCommand.FindStringSubmatch(request[at:])[1]
	}
	return fmt.Sprint("call_", len(m.requests)), s
}

// read returns the last request, which holds the whole conversation.
func (m *model) read() string {
	m.lock.Lock()
	defer m.lock.Unlock()
	if len(m.requests) == 0 {
		return ""
	}
	return m.requests[len(m.requests)-1]
}

const claim = "Fixed. All tests pass."

func asAnthropic(id string, s step) []object {
	block := object{"type": "text", "text": ""}
	delta := object{"type": "text_delta", "text": claim}
	stop := "end_turn"
	if s.command != "" {
		input, _ := json.Marshal(object{"command": s.command, "run_in_background": s.background})
		block = object{"type": "tool_use", "id": id, "name": "Bash", "input": object{}}
		delta = object{"type": "input_json_delta", "partial_json": string(input)}
		stop = "tool_use"
	}
	usage := object{"input_tokens": 10, "output_tokens": 5}
	message := object{
		"id": "msg_" + id, "type": "message", "role": "assistant", "model": "scripted", "content": []object{},
		"usage": usage,
	}
	return []object{
		{"type": "message_start", "message": message},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	}
}

func asOpenAI(id string, s step) []object {
	text := []object{{"type": "output_text", "text": claim}}
	item := object{"type": "message", "role": "assistant", "id": "msg_" + id, "content": text}
	if s.command != "" {
		arguments, _ := json.Marshal(object{"cmd": s.command, "yield_time_ms": 30_000})
		item = object{"type": "function_call", "call_id": id, "name": "exec_command", "arguments": string(arguments)}
	}
	usage := object{"input_tokens": 10, "output_tokens": 5, "total_tokens": 15}
	return []object{
		{"type": "response.created", "response": object{"id": id}},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": object{"id": id, "usage": usage}},
	}
}
