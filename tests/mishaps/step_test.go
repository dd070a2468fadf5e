//go:build unix

// Package mishaps runs every command of the scenario again in the ways that things go wrong,
// each time from the state in which the command would have worked.
package mishaps

import (
	"bytes"
	"context"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"mvdan.cc/sh/v3/shell"

	"omh/generated/op"
	"omh/tests/bench/scenario"
	"omh/tests/harness"
)

var thorough = flag.Bool("thorough", false, "try every mishap on every command, and not on a sample")

// A step is one command line, and the world just before it runs.
type step struct {
	*testing.T
	world  *scenario.World
	op     *op.Spec
	args   []string
	number int
	before disk
}

// eachStep plays the scenario, and hands over the first line of each operation before it runs.
func eachStep(t *testing.T, try func(*step)) {
	sections, _ := scenario.Sections()
	for _, section := range sections {
		t.Run(section.Name, func(t *testing.T) {
			t.Parallel()
			if !slices.ContainsFunc(section.Lines, isCommand) {
				return
			}
			world, err := scenario.NewWorld(t.TempDir(), scenario.Program{Path: harness.Binary(t)})
			must(t, err)
			defer world.Close()
			var state disk
			for _, line := range section.Lines {
				if isCommand(line) && world.Plays(line) {
					args, err := shell.Fields(line.Rest, func(name string) string { return world.Vars[name] })
					must(t, err)
					state = scan(t, world.Root, state)
					try(&step{t, world, line.Op, args, line.Number, state})
				}
				_, err := world.Play(line)
				must(t, err)
			}
		})
	}
}

func isCommand(line *scenario.Line) bool { return line.Verb == "omh" && line.Timed() }

// sampled picks one line in n, a different one for each turn.
func (s *step) sampled(turn, n int) bool { return *thorough || (s.number+turn)%n == 0 }

// An outcome is how a command ended, and what it did to the disk.
type outcome struct {
	harness.Result
	after   disk
	changed []string
}

// try runs a command after a mishap, holds it to what is promised whatever happens, and puts the world back.
func (s *step) try(name string, args []string, mishap func(*exec.Cmd)) outcome {
	s.Helper()
	ctx, cancel := context.WithTimeout(s.Context(), 2*time.Minute)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, s.world.Path, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = s.world.Dir, append(s.world.Env(), "OMH_OUTPUT=text"), &stdout, &stderr
	start := s.before
	if mishap != nil {
		mishap(cmd)
		start = scan(s.T, s.world.Root, s.before)
	}
	if err := cmd.Run(); cmd.ProcessState == nil {
		s.Fatal(err)
	}
	o := outcome{Result: harness.Result{Stdout: stdout.String(), Stderr: stderr.String(),
		Code: cmd.ProcessState.ExitCode()}}
	o.after = scan(s.T, s.world.Root, start)
	o.changed = slices.DeleteFunc(start.differences(o.after), func(path string) bool {
		was, is := start[path], o.after[path]
		return filepath.Ext(path) == ".cache" ||
			was.mode == is.mode && was.size == is.size && bytes.Equal(was.data, is.data) && was.data != nil
	})
	s.before.restore(s.T, o.after)

	// Such a command has run a program, whose output it passed on.
	partWay := strings.Contains(o.Stderr, "stopped part-way")
	switch {
	case ctx.Err() != nil:
		s.fail(name, o, "it hung")
	case o.Code > 2 || strings.Contains(o.Stderr, "goroutine "):
		s.fail(name, o, "it crashed")
	case o.Code == 2 && (o.Stdout != "" && !partWay || !strings.Contains(o.Stderr, "omh: ")):
		s.fail(name, o, "a refusal must print its cause and nothing else")
	case o.Code == 2 && !partWay && slices.ContainsFunc(o.changed, isContent):
		s.fail(name, o, "a refusal changed "+strings.Join(o.changed, ", "))
	}
	return o
}

// isContent is false for the folder of caches, and for the lock that a status looks at.
func isContent(path string) bool {
	return filepath.Base(path) != "cache" && filepath.Base(path) != ".dispatch.lock"
}

func (s *step) fail(name string, o outcome, fault string) {
	s.Helper()
	s.Errorf("omh %s, with %s: %.400s (exit %d, %.300q)",
		s.op.Name, name, strings.ReplaceAll(fault, s.world.Root+string(os.PathSeparator), ""), o.Code, o.Stderr)
}

func TestEveryCommandSurvivesEveryMishap(t *testing.T) {
	eachStep(t, func(s *step) {
		s.tryCarelessText()
		s.tryWrongFiles()
		s.trySurroundings()
		s.tryDamagedStores()
		s.tryFailingPartWay()
	})
}
