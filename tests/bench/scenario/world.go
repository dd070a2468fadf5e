package scenario

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/creack/pty"
	"mvdan.cc/sh/v3/shell"

	"omh/tests/harness"
)

// The reasons for which a line has no result, apart from a failure of its own.
var (
	ErrTimeLimit = errors.New("over the time limit")
	ErrUnbound   = errors.New("needs an id that no earlier line gave")
)

// A Program is an omh to play the scenario with.
type Program struct {
	Path   string
	Peer   bool          // it is the Python oh-my-hermes
	Python string        // the interpreter that loads its plugin; python3 by default
	Meter  string        // if set, each command is started through this build of ../meter
	Limit  time.Duration // for one line; a minute by default
}

// A Cost is what one line took. Only a metered process has CPU and Peak.
type Cost struct {
	Wall, CPU time.Duration
	Peak      int64 // resident bytes
}

// A Result is how a line ended.
type Result struct {
	Cost
	harness.Result
}

// A World is a home, a git repository that holds the scenario's files, and a PATH of stand-ins.
type World struct {
	Program
	Root, Home, Dir string
	Output          string // the value of OMH_OUTPUT
	Vars            map[string]string

	last    string // the latest output
	servers map[string]*server
}

// NewWorld makes a world in an empty folder.
func NewWorld(root string, program Program) (*World, error) {
	program.Limit = cmp.Or(program.Limit, time.Minute)
	w := &World{Program: program, Root: root, Output: "json",
		Home: filepath.Join(root, "home"), Dir: filepath.Join(root, "project"), servers: map[string]*server{}}
	w.Begin("")
	bin := filepath.Join(root, "bin")
	err := errors.Join(os.MkdirAll(w.Home, 0o700), os.MkdirAll(bin, 0o700),
		os.Symlink(program.Path, filepath.Join(bin, "omh")))
	for name := range strings.FieldsSeq("git sh env cat mkdir true") {
		path, missing := exec.LookPath(name)
		err = errors.Join(err, missing, os.Symlink(path, filepath.Join(bin, name)))
	}
	for _, file := range archive().Files {
		path, mode := filepath.Join(w.Dir, file.Name), os.FileMode(0o600)
		if strings.HasPrefix(file.Name, "bin/") {
			path, mode = filepath.Join(root, file.Name), 0o700
		}
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, file.Data, mode))
	}
	if err != nil {
		return nil, err
	}
	return w, w.shell("git init -q -b main --template= && git add -A && git commit -q -m start")
}

// Begin starts a section afresh. Its lines add $N to each name that may be used only once.
func (w *World) Begin(suffix string) {
	w.Vars = map[string]string{"N": suffix, "PROJECT": w.Dir}
	w.Home = filepath.Join(w.Root, "home")
}

// Env returns the whole environment of the world's programs.
func (w *World) Env() []string {
	return append(harness.Environment(w.Home, filepath.Join(w.Root, "bin")), "OMH_OUTPUT="+w.Output)
}

// Plays reports whether a line is meant for the world's program.
func (w *World) Plays(l *Line) bool {
	return !l.Has("ours") && !l.Has("theirs") || l.Has("theirs") == w.Peer
}

// Play runs one line. Any exit code but 0 is an error.
func (w *World) Play(l *Line) (result Result, err error) {
	if !w.Plays(l) {
		return result, nil
	}
	rest := os.Expand(l.Rest, func(name string) string {
		value, bound := w.Vars[name]
		if !bound {
			err = ErrUnbound
		}
		return value
	})
	if err == nil {
		result, err = w.do(l.Verb, rest)
	}
	if l.Surface() != 0 {
		w.last = result.Stdout
	}
	if err == nil && result.Code != 0 {
		err = fmt.Errorf("exit %d: %.600s", result.Code, cmp.Or(result.Stderr, result.Stdout))
	}
	if err != nil {
		return result, fmt.Errorf("%v: %w", l, err)
	}
	return result, nil
}

func (w *World) do(verb, rest string) (Result, error) {
	first, others, _ := strings.Cut(rest, " ")
	switch verb {
	case "omh":
		return w.RunLine(rest)
	case "tool", "hook":
		return w.callPlugin(verb, first, json.RawMessage(others))
	case "slash":
		return w.callPlugin(verb, "", rest)
	case "mcp":
		return w.callMCP(first, json.RawMessage(others))
	case "keep":
		return Result{}, w.keep(first, strings.Fields(others))
	case "sh":
		return Result{}, w.shell(rest)
	case "home":
		w.Home = filepath.Join(w.Root, rest)
		return Result{}, os.MkdirAll(w.Home, 0o700)
	case "skills":
		count, err := strconv.Atoi(first)
		if err != nil {
			return Result{}, err
		}
		return Result{}, addSkills(filepath.Join(w.Home, ".hermes", "skills"), count)
	case "clone":
		count, err := strconv.Atoi(first)
		if err != nil {
			return Result{}, err
		}
		return Result{}, clone(filepath.Join(w.Home, ".omh"), count, strings.Fields(others))
	}
	return Result{}, errors.New("no such verb")
}

// RunLine is Run for arguments that are quoted as in a shell.
func (w *World) RunLine(arguments string) (Result, error) {
	args, err := shell.Fields(arguments, func(string) string { return "" })
	if err != nil {
		return Result{}, err
	}
	return w.Run(args...)
}

// Run runs the program to its end, whatever its exit code.
func (w *World) Run(args ...string) (Result, error) {
	argv, report := append([]string{w.Path}, args...), filepath.Join(w.Root, "cost.json")
	if w.Meter != "" {
		argv = append([]string{w.Meter, report}, argv...)
	}
	ctx, cancel := context.WithTimeout(context.Background(), w.Limit)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := w.command(ctx, argv...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if strings.HasPrefix(strings.Join(args, " "), "verify accept") { // It works only for a person at a terminal.
		screen, terminal, err := pty.Open()
		if err != nil {
			return Result{}, err
		}
		defer screen.Close()
		defer terminal.Close()
		cmd.Stdin, cmd.Stderr = terminal, terminal
	}
	err := cmd.Run()
	if ctx.Err() != nil {
		return Result{Cost: Cost{Wall: w.Limit}}, ErrTimeLimit
	}
	if cmd.ProcessState == nil {
		return Result{}, err
	}
	result := Result{Result: harness.Result{Stdout: stdout.String(), Stderr: stderr.String(),
		Code: cmd.ProcessState.ExitCode()}}
	if w.Meter == "" {
		return result, nil
	}
	data, err := os.ReadFile(report)
	if err == nil {
		err = json.Unmarshal(data, &result.Cost)
	}
	return result, errors.Join(err, os.Remove(report))
}

func (w *World) command(ctx context.Context, argv ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = w.Dir, w.Env(), 5*time.Second
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // which the meter passes on
	return cmd
}

func (w *World) shell(script string) error {
	if output, err := w.command(context.Background(), "sh", "-c", script).CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
}

// keep binds a variable to the first of some paths that the latest output has.
func (w *World) keep(name string, paths []string) error {
	delete(w.Vars, name)
	var output any
	_ = json.Unmarshal([]byte(w.last), &output) // what is not JSON has none of the paths
	for _, path := range paths {
		if value, found := harness.ValueAt(output, path); found {
			w.Vars[name] = value
			return nil
		}
	}
	return fmt.Errorf("the output has no such key: %.600s", w.last)
}
