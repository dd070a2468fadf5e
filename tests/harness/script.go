package harness

import (
	"encoding/json"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// Scripts runs the txtar files in testdata/. Each starts in $WORK with an empty $HOME
// outside it, and has these commands beside testscript's own:
//
//	omh ARGS             run omh and require exit 0
//	negative ARGS        run omh and require exit 1
//	refused ARGS         run omh and require exit 2
//	json PATH VALUE      the last stdout has VALUE at a dotted PATH; a list has the key "length"
//	json PATH ~ REGEXP   likewise, by pattern
//	json PATH            the path is present; "! json" negates all three
//	keep NAME PATH       set $NAME to the value at PATH
//	nowhere TEXT         TEXT is in no file and no file name below $HOME
//	repo                 make the current folder a git repository, with its files committed
//
// The PATH also has each program whose path is given.
func Scripts(t *testing.T, programs ...string) {
	t.Helper()
	path := tools(t, programs...)
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(e *testscript.Env) error {
			home, err := os.MkdirTemp("", "omh-home-")
			e.Defer(func() { _ = os.RemoveAll(home) })
			e.Vars = append(e.Vars, Environment(home, path)...)
			e.Setenv("REPO", Repo())
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"omh": expectExit(0), "negative": expectExit(1), "refused": expectExit(2),
			"json": assertJSON, "keep": keep, "nowhere": nowhere, "repo": repo,
		},
	})
}

func expectExit(want int) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated {
			ts.Fatalf("say how it fails: use negative or refused")
		}
		result := Result{Code: exitCode(ts.Exec("omh", args...))}
		result.Stdout, result.Stderr = ts.ReadFile("stdout"), ts.ReadFile("stderr")
		if result.Code != want {
			ts.Fatalf("exit %d, want %d", result.Code, want)
		}
		ts.Check(conventions(args, result))
	}
}

// valueAt returns the value at a path in the last stdout.
func valueAt(ts *testscript.TestScript, path string) (text string, found bool) {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &value))
	return ValueAt(value, path)
}

// ValueAt returns what decoded JSON holds at a dotted path: a string as it is, anything else as JSON.
func ValueAt(value any, path string) (text string, found bool) {
	for key := range strings.SplitSeq(path, ".") {
		list, isList := value.([]any)
		object, _ := value.(map[string]any)
		switch i, err := strconv.Atoi(key); {
		case isList && key == "length":
			value = len(list)
		case isList && err == nil && i >= 0 && i < len(list):
			value = list[i]
		default:
			if value = object[key]; value == nil {
				return "", false
			}
		}
	}
	if s, ok := value.(string); ok {
		return s, true
	}
	data, err := json.Marshal(value)
	return string(data), err == nil
}

func assertJSON(ts *testscript.TestScript, negated bool, args []string) {
	got, holds := valueAt(ts, args[0])
	switch {
	case len(args) > 1 && !holds:
		ts.Fatalf("there is no %s", args[0])
	case len(args) == 2:
		holds = got == args[1]
	case len(args) == 3 && args[1] == "~":
		holds = regexp.MustCompile(args[2]).MatchString(got)
	case len(args) != 1:
		ts.Fatalf("usage: json PATH [[~] VALUE]")
	}
	if holds == negated {
		ts.Fatalf("%s is %q", args[0], got)
	}
}

func keep(ts *testscript.TestScript, _ bool, args []string) {
	value, found := valueAt(ts, args[1])
	if !found {
		ts.Fatalf("there is no %s", args[1])
	}
	ts.Setenv(args[0], value)
}

func nowhere(ts *testscript.TestScript, _ bool, args []string) {
	path, err := holder(ts.Getenv("HOME"), args[0])
	ts.Check(err)
	if path != "" {
		ts.Fatalf("it is in %s", path)
	}
}

func repo(ts *testscript.TestScript, _ bool, _ []string) {
	for _, command := range repoCommands {
		ts.Check(ts.Exec("git", strings.Fields(command)...))
	}
}
