package plugin_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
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
	cmd := exec.Command(interpreter, "-I", "-S", filepath.Join(harness.Repo(), "tests", "plugin", "testdata", "host.py"), h.generation)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stderr = h.Dir, h.Env, &stderr
	stdin, err := cmd.StdinPipe()
	h.Must(err)
	stdout, err := cmd.StdoutPipe()
	h.Must(err)
	h.Must(cmd.Start())
	h.requests, h.replies = json.NewEncoder(stdin), json.NewDecoder(stdout)
	h.stop = sync.OnceValue(func() string { return fmt.Sprintln(stdin.Close(), cmd.Wait(), stderr.String()) })
	h.t.Cleanup(func() { h.stop() })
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
	return h.reply(message, script...)
}

// reply is another turn in the last session.
func (h *host) reply(message string, script ...flows.Step) flows.Turn {
	h.t.Helper()
	return ask[flows.Turn](h, "turn", object{"session": fmt.Sprint("s", h.sessions), "message": message, "script": script, "first": true})
}

// fire fires one hook, and returns the text of its directive.
func (h *host) fire(name string, event object) string {
	h.t.Helper()
	event["name"] = name
	directive := ask[map[string]string](h, "hook", event)
	return directive["context"] + directive["message"]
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
