package examples_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"

	"omh/tests/bench/scenario"
	"omh/tests/harness"
)

var (
	shellBlock = regexp.MustCompile("(?ms)^ *```sh\n(.*?)^ *```")
	callsOMH   = regexp.MustCompile(`(?m)(^|[(|;&]) *omh `)
)

// A page's blocks are one shell session in a world of its own. A placeholder such as <run-id>
// stands for the run_id that omh printed last.
func TestManual(t *testing.T) {
	t.Parallel()
	for _, page := range pages() {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		var script string
		for _, block := range shellBlock.FindAllStringSubmatch(string(text), -1) {
			if callsOMH.MatchString(block[1]) {
				script += block[1]
			}
		}
		if script != "" {
			t.Run(filepath.Base(page), func(t *testing.T) {
				t.Parallel()
				follow(t, script)
			})
		}
	}
}

func follow(t *testing.T, script string) {
	r := reader{newWorld(t)}
	shell, err := interp.New(interp.Dir(r.Dir), interp.Env(expand.ListEnviron(r.Env()...)),
		interp.ExecHandlers(r.handler))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(strings.ReplaceAll(script, "\\\n", "")) {
		parsed, err := syntax.NewParser().Parse(strings.NewReader(bind(t, r.World, line)), "")
		if err == nil {
			err = shell.Run(t.Context(), parsed)
		}
		if err != nil {
			t.Fatalf("%s%v", line, err)
		}
	}
}

// A reader runs a page's commands: omh, git where it stays on this machine, and jq for one key.
// Other programs are passed over, so that no page can build, download or install anything.
type reader struct {
	*scenario.World
}

func (r reader) handler(next interp.ExecHandlerFunc) interp.ExecHandlerFunc {
	return func(ctx context.Context, args []string) error {
		streams := interp.HandlerCtx(ctx)
		switch {
		case args[0] == "omh":
			return r.omh(args[1:], streams.Stdout)
		case args[0] == "git" && slices.Contains([]string{"checkout", "merge", "rev-parse", "worktree"}, args[1]):
			return next(ctx, args)
		case args[0] == "jq" && len(args) > 2 && strings.HasPrefix(args[2], "."):
			return jq(streams, args[2][1:], args[3:])
		case args[0] == "openssl":
			fmt.Fprintln(streams.Stdout, strings.Repeat("5a", 32))
		}
		return nil
	}
}

func (r reader) omh(args []string, stdout io.Writer) error {
	result, err := r.Run(args...)
	if err := refusal(result, err); err != nil {
		return err
	}
	var output map[string]any
	if json.Unmarshal([]byte(result.Stdout), &output) == nil {
		r.note(output, 3)
	}
	_, err = io.WriteString(stdout, result.Stdout)
	return err
}

// note binds each string of an output to its key. The outermost wins.
func (r reader) note(output map[string]any, depth int) {
	for _, value := range output {
		if inner, ok := value.(map[string]any); ok && depth > 0 {
			r.note(inner, depth-1)
		}
	}
	for key, value := range output {
		if text, ok := value.(string); ok && text != "" {
			r.Vars[key] = text
		}
	}
}

func jq(streams interp.HandlerContext, path string, files []string) error {
	input := streams.Stdin
	if len(files) > 0 {
		file, err := os.Open(filepath.Join(streams.Dir, files[0]))
		if err != nil {
			return err
		}
		defer file.Close()
		input = file
	}
	var document any
	if err := json.NewDecoder(input).Decode(&document); err != nil {
		return err
	}
	value, found := harness.ValueAt(document, path)
	if !found {
		return fmt.Errorf("the output has no %s", path)
	}
	_, err := fmt.Fprintln(streams.Stdout, value)
	return err
}
