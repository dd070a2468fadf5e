package scenario

import (
	"bufio"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
	"time"
)

//go:embed host.py
var pluginHost string

// A server is a process that answers each line of JSON with one: the plugin's host, or `omh mcp serve`.
type server struct {
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stdout *bufio.Reader
	calls  int
}

type object = map[string]any

type answer struct {
	Result  json.RawMessage
	Error   any
	Seconds float64
}

// start starts a server unless it is running.
func (w *World) start(name string, argv ...string) (started bool, err error) {
	if w.servers[name] != nil {
		return false, nil
	}
	s := &server{cmd: w.command(context.Background(), argv...)}
	stdin, inErr := s.cmd.StdinPipe()
	stdout, outErr := s.cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, s.cmd.Start()); err != nil {
		return false, err
	}
	s.stdin, s.stdout, w.servers[name] = stdin, bufio.NewReader(stdout), s
	return true, nil
}

// ask sends a request and waits for its answer. A server that gives none is stopped.
func (w *World) ask(name string, request object) (a answer, err error) {
	s := w.servers[name]
	timer := time.AfterFunc(w.Limit, func() { _ = s.cmd.Process.Kill() })
	var line []byte
	if err = json.NewEncoder(s.stdin).Encode(request); err == nil {
		line, err = s.stdout.ReadBytes('\n')
	}
	if !timer.Stop() {
		err = ErrTimeLimit
	}
	if err != nil {
		w.stop(name)
		return a, err
	}
	if err := json.Unmarshal(line, &a); err != nil || a.Error == nil {
		return a, err
	}
	return a, fmt.Errorf("%.600s", fmt.Sprint(a.Error))
}

func (w *World) stop(name string) {
	s := w.servers[name]
	delete(w.servers, name)
	_ = s.stdin.Close()
	_ = s.cmd.Wait() // only its answers matter
}

// Close stops the world's servers.
func (w *World) Close() {
	for name := range w.servers {
		w.stop(name)
	}
}

// callPlugin goes through the installed shim. The time is taken in Python, as Hermes would pay it.
func (w *World) callPlugin(kind, name string, args any) (result Result, err error) {
	if _, err := w.start("plugin", cmp.Or(w.Python, python()), "-c", pluginHost); err != nil {
		return result, err
	}
	a, err := w.ask("plugin", object{"kind": kind, "name": name, "args": args})
	result.Stdout, result.Wall = string(a.Result), time.Duration(a.Seconds*float64(time.Second))
	return result, err
}

// python looks behind a version manager's launcher, which would not work in a world's environment.
var python = sync.OnceValue(func() string {
	output, _ := exec.Command("python3", "-c", "import sys; print(sys.executable)").Output()
	return cmp.Or(strings.TrimSpace(string(output)), "python3")
})

// callMCP times one round trip to a server that is already running.
func (w *World) callMCP(tool string, args json.RawMessage) (result Result, err error) {
	started, err := w.start("mcp", w.Path, "mcp", "serve")
	if started {
		_, err = w.askMCP("initialize", object{"protocolVersion": "2025-06-18",
			"capabilities": object{}, "clientInfo": object{"name": "bench", "version": "1"}})
	}
	if started && err == nil {
		err = json.NewEncoder(w.servers["mcp"].stdin).
			Encode(object{"jsonrpc": "2.0", "method": "notifications/initialized"})
	}
	if err != nil {
		return result, err
	}
	start := time.Now()
	a, err := w.askMCP("tools/call", object{"name": tool, "arguments": args})
	result.Stdout, result.Wall = string(a.Result), time.Since(start)
	var outcome struct{ IsError bool }
	if json.Unmarshal(a.Result, &outcome) == nil && outcome.IsError {
		result.Code = 2
	}
	return result, err
}

func (w *World) askMCP(method string, params object) (answer, error) {
	w.servers["mcp"].calls++
	return w.ask("mcp", object{"jsonrpc": "2.0", "id": w.servers["mcp"].calls, "method": method, "params": params})
}
