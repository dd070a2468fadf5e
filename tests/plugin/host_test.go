package plugin_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"omh/tests/flows"
	"omh/tests/harness"
)

type object = map[string]any

// python is the interpreter itself, since a launcher would not work in the test's bare environment.
var python = sync.OnceValues(func() (string, error) {
	path, err := exec.Command("python3", "-c", "import sys; print(sys.executable)").Output()
	return strings.TrimSpace(string(path)), err
})

// A host is testdata/host.py on a machine where omh is set up. It starts at the first request.
type host struct {
	*harness.User
	t          *testing.T
	generation string
	requests   *json.Encoder
	replies    *json.Decoder
	stop       func() string
	sessions   int
}

func newHost(t *testing.T, generation string) *host {
	t.Helper()
	t.Parallel()
	h := &host{User: harness.NewUser(t), t: t, generation: generation}
	h.Run("omh", "setup", "--yes")
	return h
}

func (h *host) start() {
	h.t.Helper()
	interpreter, err := python()
	h.Must(err)
	standIn := filepath.Join(harness.Repo(), "tests", "plugin", "testdata", "host.py")
	cmd := exec.Command(interpreter, "-I", "-S", standIn, h.generation)
	var stderr bytes.Buffer
	cmd.Dir = h.Dir
	cmd.Env = append(slices.Clone(h.Env), "PATH="+h.searchPath(filepath.Dir(interpreter)))
	cmd.Stderr = &stderr
	stdin, err := cmd.StdinPipe()
	h.Must(err)
	stdout, err := cmd.StdoutPipe()
	h.Must(err)
	h.Must(cmd.Start())
	h.requests, h.replies = json.NewEncoder(stdin), json.NewDecoder(stdout)
	h.stop = sync.OnceValue(func() string { return fmt.Sprintln(stdin.Close(), cmd.Wait(), stderr.String()) })
	h.t.Cleanup(func() { h.stop() })
}

// searchPath is the user's PATH with one more folder.
func (h *host) searchPath(dir string) (path string) {
	for _, variable := range h.Env {
		if value, found := strings.CutPrefix(variable, "PATH="); found {
			path = value
		}
	}
	return path + string(os.PathListSeparator) + dir
}

// ask calls a method of the stand-in.
func ask[T any](h *host, method string, arguments object) (reply T) {
	h.t.Helper()
	if h.stop == nil {
		h.start()
	}
	if h.requests.Encode([]any{method, arguments}) != nil || h.replies.Decode(&reply) != nil {
		h.t.Fatal(h.stop())
	}
	return reply
}

func (h *host) Chat(message string, script ...flows.Step) flows.Turn {
	h.t.Helper()
	h.sessions++
	return h.turn(message, script, true)
}

func (h *host) Reply(message string, script ...flows.Step) flows.Turn {
	h.t.Helper()
	return h.turn(message, script, false)
}

func (h *host) turn(message string, script []flows.Step, first bool) flows.Turn {
	h.t.Helper()
	arguments := object{"session": h.session(), "message": message, "script": script, "first": first}
	return ask[flows.Turn](h, "turn", arguments)
}

func (h *host) session() string { return fmt.Sprint("s", h.sessions) }

func (h *host) Type(command, ending string) string {
	h.t.Helper()
	answer := ask[string](h, "slash", object{"name": "omh", "words": strings.TrimPrefix(command, "/omh")})
	flows.Contains(h.t, answer, ending)
	return answer
}

// fire fires one hook, and returns the text of its answer.
func (h *host) fire(name string, event object) string {
	h.t.Helper()
	event["name"] = name
	switch answer := ask[any](h, "hook", event).(type) {
	case string:
		return answer
	case object:
		return fmt.Sprint(cmp.Or(answer["context"], answer["message"]))
	default:
		return ""
	}
}

// call fires the hooks around a tool call that the stand-in does not run.
func (h *host) call(session, tool string, args object, result string) {
	h.t.Helper()
	event := object{"session_id": session, "task_id": session, "tool_name": tool, "args": args}
	if blocked := h.fire("pre_tool_call", event); blocked != "" {
		h.t.Fatalf("%s was blocked: %s", tool, blocked)
	}
	event["result"] = result
	h.fire("post_tool_call", event)
}

// begin starts a later turn, and returns what omh added to the message.
func (h *host) begin(session, message string) string {
	h.t.Helper()
	return h.fire("pre_llm_call", object{"session_id": session, "user_message": message, "is_first_turn": false})
}

// end ends a turn, and returns omh's line.
func (h *host) end(session string) string {
	h.t.Helper()
	shown := h.fire("transform_llm_output", object{"session_id": session, "response_text": "Done."})
	return strings.TrimPrefix(shown, "Done.\n\n")
}

// answerWith gives the stand-in a function of another version of Hermes.
func (h *host) answerWith(module, function string, value any) {
	ask[any](h, "answer_with", object{"module": module, "function": function, "value": value})
}

// A report holds Hermes' log, and how many processes the plugin has started.
type report struct {
	Log     string
	Started int
}

func (h *host) report() report { return ask[report](h, "report", object{}) }

func (h *host) Run(argv ...string) string {
	h.t.Helper()
	if argv[0] == "omh" {
		return h.User.Run("", argv[1:]...).Stdout
	}
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = h.Dir, h.Env
	output, _ := cmd.Output()
	return string(output)
}

func (h *host) OMHHome(path string) string { return filepath.Join(h.Home, ".omh", path) }
