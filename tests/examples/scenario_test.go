// Package examples_test runs the benchmark's scenario, the spec's examples and the manual's commands.
package examples_test

import (
	"testing"

	"omh/generated/op"
	"omh/runtime/kit/env"
	"omh/tests/bench/scenario"
	"omh/tests/harness"
)

func newWorld(t *testing.T) *scenario.World {
	t.Helper()
	w, err := scenario.NewWorld(t.TempDir(), scenario.Program{Path: harness.Binary(t)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Close)
	return w
}

func TestScenarioTimesEveryOperationOnEverySurface(t *testing.T) {
	timed, names := map[*op.Spec]env.Surface{}, map[string]bool{}
	sections, _ := scenario.Sections()
	for _, section := range sections {
		for _, line := range section.Lines {
			if !line.Timed() || line.Has("theirs") {
				continue
			}
			if names[line.Name()] {
				t.Errorf("%v: another line is called %q; mark this one aside, or give it a +label", line, line.Name())
			}
			timed[line.Op] |= line.Surface()
			names[line.Name()] = true
		}
	}
	for _, spec := range op.All {
		if timed[spec] != spec.Surfaces {
			t.Errorf("tests/bench/scenario/scenario.txtar needs a line for %q on each of its surfaces", spec.Name)
		}
	}
}

// Each section is played once. An operation's examples are tried just before its first timed line.
func TestScenarioAndExamples(t *testing.T) {
	t.Parallel()
	first := map[*op.Spec]*scenario.Line{}
	sections, _ := scenario.Sections()
	for _, section := range sections {
		for _, line := range section.Lines {
			if line.Timed() && line.Surface() == env.CLI && !line.Has("theirs") && first[line.Op] == nil {
				first[line.Op] = line
			}
		}
	}
	for _, section := range sections {
		t.Run(section.Name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			for _, line := range section.Lines {
				if first[line.Op] == line {
					tryExamples(t, w, line.Op)
				}
				if _, err := w.Play(line); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}
