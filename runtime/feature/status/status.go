// Package status shows where things stand: the HUD, the probe, readiness and the menu bar. It writes nothing.
package status

import (
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/health"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// Area handles the status commands.
type Area struct{}

// A reading collects what one status shows. What cannot be read becomes a warning beside the rest.
type reading struct {
	*health.Survey
	warnings []string
}

func read(r *env.Reader) *reading {
	survey := health.Take(r)
	return &reading{Survey: survey, warnings: survey.Faults()}
}

// warn notes an error, if there is one.
func (s *reading) warn(err error) {
	if err != nil {
		s.warnings = append(s.warnings, health.Describe(err))
	}
}

func (s *reading) executor() record.HUDExecutor {
	chosen := s.Settings.DefaultExecutor
	executor := record.HUDExecutor{
		Default: chosen, Configured: chosen != vocab.ExecutorChoose, DispatchPolicy: vocab.DispatchPolicyPrepareOnly,
	}
	if slices.ContainsFunc(policy.Executors, func(row record.ExecutorRow) bool {
		return row.Profile == chosen && row.WorkOwnerMode == vocab.WorkOwnerModeExternalExecutor
	}) {
		executor.DispatchPolicy = vocab.DispatchPolicyAskBeforeDispatch
	}
	return executor
}

// shortMode is the first word of a topology's mode: single, multi or unknown.
func shortMode(topology *record.TargetTopology) string {
	word, _, _ := strings.Cut(string(topology.Mode), "_")
	return word
}

// text joins lines that may hold anything into what is safe to print.
func text(lines []string) string { return codec.Printable(strings.Join(lines, "\n")) + "\n" }
