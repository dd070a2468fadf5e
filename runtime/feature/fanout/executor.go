package fanout

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
)

// findExecutor returns how to start an executor, or why it cannot be started. No other stands in for it.
func findExecutor(owner vocab.Executor) (*record.HeadlessExecutor, *blockage) {
	switch executor := policy.HeadlessExecutorsRow(owner); {
	case executor == nil:
		return nil, &blockage{vocab.UnitReasonNotDispatchable, "Its owner is " + string(owner) + "."}
	case !installed(executor.Program):
		return nil, &blockage{vocab.UnitReasonNotStarted, executor.Program + " is not on PATH."}
	default:
		return executor, nil
	}
}

func installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

// effortName returns an executor's word for a reasoning effort, and whether that is only the nearest that it has.
func effortName(executor *record.HeadlessExecutor, effort string) (name string, nearest bool) {
	for _, row := range executor.EffortNames {
		if strings.EqualFold(string(row.Effort), effort) {
			return row.Name, row.Nearest
		}
	}
	return strings.ToLower(effort), false
}

// checkEffort refuses an effort that a unit's executor would ignore. The note says when it gets another.
func checkEffort(u *record.FanoutUnit) (note string, err error) {
	executor := policy.HeadlessExecutorsRow(u.Owner)
	if executor == nil || u.ReasoningEffort == "" {
		return "", nil
	}
	name, nearest := effortName(executor, u.ReasoningEffort)
	switch {
	case nearest:
		return fmt.Sprintf("%s has no effort %s, so %s runs at %s", u.Owner, u.ReasoningEffort, u.UnitID, name), nil
	case len(executor.Efforts) > 0 && !slices.Contains(executor.Efforts, name):
		return "", fmt.Errorf("%s has no effort %s; give %s one of %s",
			u.Owner, codec.Quote(u.ReasoningEffort), u.UnitID, strings.Join(executor.Efforts, ", "))
	}
	return "", nil
}

// executorCommand returns the command line that starts a unit's executor in its sandbox.
func (s *unitSandbox) executorCommand(u *record.FanoutUnit) []string {
	executor := s.executor
	argv := slices.Concat(s.launcher, []string{executor.Program}, fill(executor.Arguments, "{worktree}", s.dir))
	if u.Model != "" {
		argv = append(argv, fill(executor.ModelArguments, "{model}", u.Model)...)
	}
	if u.ReasoningEffort != "" {
		effort, _ := effortName(executor, u.ReasoningEffort)
		argv = append(argv, fill(executor.EffortArguments, "{effort}", effort)...)
	}
	for _, place := range s.shared {
		argv = append(argv, fill(executor.PlaceArguments, "{place}", place)...)
	}
	if s.receipt.Backend == vocab.SandboxBackendLandlock {
		argv = append(argv, executor.LandlockArguments...)
	}
	if s.receipt.State == vocab.ConfinementStateMeasured {
		argv = append(argv, executor.ConfinedArguments...)
	}
	return append(argv, executor.PromptArguments...)
}

func fill(words []string, placeholder, value string) (filled []string) {
	for _, word := range words {
		filled = append(filled, strings.ReplaceAll(word, placeholder, value))
	}
	return filled
}
