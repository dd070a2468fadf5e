//go:build linux && hosts

package hosts

import (
	"encoding/json"
	"fmt"
	"testing"
)

const codexConfig = `model_provider = "scripted"

[model_providers.scripted]
name = "scripted"
base_url = %q
wire_api = "responses"
env_key = "OPENAI_API_KEY"
`

// codex is driven through its app server, as its terminal and editor interfaces are. `codex exec` does not
// print what a hook says to the person.
func codex(p person) host {
	m := newModel(p.T.(*testing.T), asOpenAI)
	p.Env = append(p.Env, "OPENAI_API_KEY=made-up")
	p.Write(p.Home+"/.codex/config.toml", fmt.Sprintf(codexConfig, m.url))
	p.OK("setup", "--host", "codex")
	withAppServer(p, trustHooks)

	return host{m, func(message string) (shown []string) {
		withAppServer(p, func(s *appServer) {
			var started struct{ Thread struct{ ID string } }
			thread := object{"cwd": p.Dir, "sandbox": "workspace-write", "approvalPolicy": "never"}
			s.call("thread/start", thread, &started)
			input := []object{{"type": "text", "text": message}}
			s.call("turn/start", object{"threadId": started.Thread.ID, "input": input}, nil)
			for s.receive().Method != "turn/completed" {
				continue
			}
			shown = s.shown
		})
		return shown
	}}
}

// trustHooks does what Codex does when the person chooses to trust all hooks.
func trustHooks(s *appServer) {
	var listed struct {
		Data []struct {
			Hooks []struct{ Key, CurrentHash string }
		}
	}
	s.call("hooks/list", object{"cwds": []string{s.Dir}}, &listed)
	states := object{}
	for _, hook := range listed.Data[0].Hooks {
		states[hook.Key] = object{"trusted_hash": hook.CurrentHash}
	}
	s.call("config/value/write", object{"keyPath": "hooks.state", "value": states, "mergeStrategy": "upsert"}, nil)
}

type appServer struct {
	person
	requests *json.Encoder
	messages *json.Decoder
	shown    []string // what hooks have said to the person
}

type message struct {
	ID            any
	Method        string
	Result, Error json.RawMessage
	Params        struct {
		Run struct {
			Entries []struct{ Kind, Text string }
		}
	}
}

func withAppServer(p person, use func(*appServer)) {
	cmd := p.command("CODEX", "app-server")
	in, err := cmd.StdinPipe()
	p.Must(err)
	out, err := cmd.StdoutPipe()
	p.Must(err)
	p.Must(cmd.Start())
	defer func() {
		_ = in.Close()
		_ = cmd.Wait()
	}()
	s := &appServer{person: p, requests: json.NewEncoder(in), messages: json.NewDecoder(out)}
	s.call("initialize", object{"clientInfo": object{"name": "omh-tests", "version": "1"}}, nil)
	p.Must(s.requests.Encode(object{"method": "initialized"}))
	use(s)
}

func (s *appServer) call(method string, params object, result any) {
	s.T.Helper()
	s.Must(s.requests.Encode(object{"id": method, "method": method, "params": params}))
	answer := s.receive()
	for answer.ID != method {
		answer = s.receive()
	}
	if answer.Error != nil {
		s.T.Fatalf("%s: %s", method, answer.Error)
	}
	if result != nil {
		s.Must(json.Unmarshal(answer.Result, result))
	}
}

func (s *appServer) receive() (m message) {
	s.T.Helper()
	s.Must(s.messages.Decode(&m))
	for _, entry := range m.Params.Run.Entries {
		if m.Method == "hook/completed" && entry.Kind != "context" {
			s.shown = append(s.shown, entry.Text)
		}
	}
	return m
}
