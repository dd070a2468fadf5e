package fanout

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/host/sandbox"
	"omh/runtime/kit/proc"
	"omh/runtime/kit/table"
)

// A cell is what an executor, or a series of checks, runs in: a worktree, a private temporary
// folder, a small environment and a sandbox.
type cell struct {
	// executor is nil for checks.
	executor  *record.HeadlessExecutor
	dir, temp string
	env       []string
	// shared are the writable places beside dir and temp.
	shared []string
	// launcher goes before the program.
	launcher []string
	receipt  *record.Confinement
}

func headless(owner vocab.Executor) *record.HeadlessExecutor {
	return table.Find(policy.HeadlessExecutors, func(e record.HeadlessExecutor) bool { return e.Executor == owner })
}

// findExecutor returns the executor of an owner, or why there is none. No other stands in for it.
func findExecutor(owner vocab.Executor) (executor *record.HeadlessExecutor, reason vocab.UnitReason, detail string) {
	switch executor = headless(owner); {
	case executor == nil:
		return nil, vocab.UnitReasonNotDispatchable, "Its owner is " + string(owner) + "."
	case !installed(executor.Program):
		return nil, vocab.UnitReasonNotStarted, executor.Program + " is not on PATH."
	}
	return executor, "", ""
}

func installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

func (d *dispatch) newCell(dir string, executor *record.HeadlessExecutor) (*cell, error) {
	root, err := os.MkdirTemp("", "omh-unit-")
	if err != nil {
		return nil, err
	}
	temp := filepath.Join(root, "t") // The unit cannot change what lies beside it.
	c := &cell{executor: executor, dir: dir, temp: temp}
	c.env = environment(executor, d.args.PassEnv)
	for _, name := range []string{"TMPDIR", "TMP", "TEMP", "CLAUDE_CODE_TMPDIR"} {
		c.env = append(c.env, name+"="+temp)
	}
	c.shared = sharedPlaces(executor, d.repo.Root, d.repo.CommonDir, d.dir)
	if err = errors.Join(os.Mkdir(temp, 0o700), d.lendPackages(c)); err == nil {
		err = d.confine(c)
	}
	if err == nil && executor != nil && executor.ShellPrefixVariable != "" && runtime.GOOS != "windows" {
		err = d.confineCommands(c)
	}
	if err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (c *cell) close() {
	_ = os.RemoveAll(filepath.Dir(c.temp))
}

// confineCommands has an executor start its commands through the launcher once more. They then
// stand as checks do: without the provider's keys, and unable to change the executor's settings.
func (d *dispatch) confineCommands(c *cell) error {
	var launch sandbox.Launch
	if c.receipt.Backend == vocab.SandboxBackendLandlock {
		launch.Writable = append([]string{c.dir, c.temp}, sharedPlaces(nil, d.repo.Root, d.repo.CommonDir, d.dir)...)
	}
	ofChecks := environment(nil, d.args.PassEnv)
	for _, variable := range environment(c.executor, nil) {
		if name, _, _ := strings.Cut(variable, "="); !slices.Contains(ofChecks, variable) {
			launch.Unset = append(launch.Unset, name)
		}
	}
	words, err := launch.Prefix()
	if err != nil {
		return err
	}
	script := "#!/bin/sh\nexec"
	for _, word := range words {
		script += " '" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	path := filepath.Join(filepath.Dir(c.temp), "shell")
	c.env = append(c.env, c.executor.ShellPrefixVariable+"="+path)
	return os.WriteFile(path, []byte(script+` "${SHELL:-sh}" -c "$1"`+"\n"), 0o700) //nolint:gosec // It is a program.
}

// confine chooses the cell's sandbox and probes it.
func (d *dispatch) confine(c *cell) (err error) {
	c.receipt = &record.Confinement{Backend: vocab.SandboxBackendLandlock, State: vocab.ConfinementStateRequested, Network: vocab.NetworkConfinementOpen}
	if c.executor != nil {
		c.receipt.Backend, c.receipt.Network = c.executor.Backend, c.executor.Network
	}
	writable := append([]string{c.dir, c.temp}, c.shared...)
	var launch sandbox.Launch
	var probe []string
	switch {
	case c.receipt.Backend != vocab.SandboxBackendLandlock:
		probe = c.fill(&record.FanoutUnit{}, c.executor.SandboxArguments)
	case sandbox.Available():
		launch.Writable = writable
		if probe, err = launch.Prefix(); err != nil {
			return err
		}
	default:
		c.receipt.Backend, c.receipt.State = vocab.SandboxBackendNone, vocab.ConfinementStateNoBackend
	}
	if probe != nil {
		c.receipt.Writable = writable
		if refusal, err := sandbox.Probe(d.w.Context, proc.Command{Argv: probe, Dir: c.dir, Env: c.env}, c.temp, d.dir); err != nil {
			c.receipt.Probe = strings.ToValidUTF8(err.Error(), "?")
		} else {
			c.receipt.State, c.receipt.Probe = vocab.ConfinementStateMeasured, refusal
		}
	}
	launch.Held = c.executor != nil
	c.launcher, err = launch.Prefix()
	return err
}

func (c *cell) command(argv []string) proc.Command {
	return proc.Command{Argv: slices.Concat(c.launcher, argv), Dir: c.dir, Env: c.env, Grace: policy.FanoutStopGrace}
}

// arguments returns the executor's command line for a unit.
func (c *cell) arguments(u *record.FanoutUnit) []string {
	words := slices.Clone(c.executor.Arguments)
	if u.Model != "" {
		words = append(words, c.executor.ModelArguments...)
	}
	if u.ReasoningEffort != "" {
		words = append(words, c.executor.EffortArguments...)
	}
	if c.receipt.State == vocab.ConfinementStateMeasured {
		words = append(words, c.executor.ConfinedArguments...)
	}
	return c.fill(u, append(words, c.executor.PromptArguments...))
}

func (c *cell) fill(u *record.FanoutUnit, words []string) []string {
	writable, _ := json.Marshal(append([]string{}, c.shared...)) // A JSON list of strings is TOML too.
	values := strings.NewReplacer("{worktree}", c.dir, "{model}", u.Model, "{effort}", u.ReasoningEffort, "{writable}", string(writable))
	argv := []string{c.executor.Program}
	for _, word := range words {
		argv = append(argv, values.Replace(word))
	}
	return argv
}
