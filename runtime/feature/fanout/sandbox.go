package fanout

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/caller"
	"omh/runtime/host/sandbox"
	"omh/runtime/host/shell"
	"omh/runtime/kit/proc"
)

// A unitSandbox is what an executor, or a series of checks, runs in: a working tree, a private
// temporary folder, a small environment and a limit on where it can write.
type unitSandbox struct {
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

// newSandbox prepares a sandbox around dir for the unit of that name. Call close afterwards.
func (d *dispatch) newSandbox(name, dir string, executor *record.HeadlessExecutor) (*unitSandbox, error) {
	root, err := d.newTempFolder(executor)
	if err != nil {
		return nil, err
	}
	s := &unitSandbox{executor: executor, dir: dir}
	s.temp = filepath.Join(root, "t") // The unit cannot change what lies beside it.
	if err := d.setUpSandbox(name, s); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

// newTempFolder makes a folder that goes when this command ends, however it ends. Only the executor of a
// plain fanout outlives its command, and so must its folder.
func (d *dispatch) newTempFolder(executor *record.HeadlessExecutor) (string, error) {
	if executor != nil && !d.ofGoal() {
		return os.MkdirTemp("", "omh-unit-")
	}
	return os.MkdirTemp(d.scratch.Dir, "")
}

func (s *unitSandbox) close() { _ = os.RemoveAll(filepath.Dir(s.temp)) }

func (d *dispatch) setUpSandbox(name string, s *unitSandbox) error {
	if err := os.Mkdir(s.temp, 0o700); err != nil {
		return err
	}
	extras, err := d.extras()
	if err != nil {
		return err
	}
	s.env = extras.redirect(environment(s.executor, d.passEnv), s.dir)
	for _, variable := range []string{"TMPDIR", "TMP", "TEMP", "CLAUDE_CODE_TMPDIR"} {
		s.env = append(s.env, variable+"="+s.temp)
	}
	if s.executor != nil {
		s.env = append(s.env, caller.UnitVariable+"="+name)
	}
	if port := d.ports.of(name); port != "" && !slices.Contains(d.passEnv, "PORT") {
		s.env = append(s.env, "PORT="+port)
	}
	s.shared = d.sharedPlaces(s.executor)
	if err := d.confine(s); err != nil {
		return err
	}
	if s.executor != nil && s.executor.ShellPrefixVariable != "" && runtime.GOOS != "windows" {
		return d.confineCommands(s)
	}
	return nil
}

// confine chooses what limits a sandbox's writes, and probes it.
func (d *dispatch) confine(s *unitSandbox) (err error) {
	s.receipt = &record.Confinement{
		Backend: backendOf(s.executor),
		State:   vocab.ConfinementStateRequested,
		Network: vocab.NetworkConfinementOpen,
	}
	if s.executor != nil {
		s.receipt.Network = s.executor.Network
	}
	writable := append([]string{s.dir, s.temp}, s.shared...)
	var launch sandbox.Launch
	switch {
	case s.receipt.Backend != vocab.SandboxBackendLandlock:
		d.probe(s, append([]string{s.executor.Program}, s.executor.SandboxArguments...), writable)
	case sandbox.Available():
		launch.Writable = writable
		prefix, err := launch.Prefix()
		if err != nil {
			return err
		}
		d.probe(s, prefix, writable)
	default:
		s.receipt.Backend = vocab.SandboxBackendNone
		s.receipt.State = vocab.ConfinementStateNoBackend
	}
	launch.Held = s.executor != nil
	s.launcher, err = launch.Prefix()
	return err
}

func backendOf(executor *record.HeadlessExecutor) vocab.SandboxBackend {
	if executor == nil {
		return vocab.SandboxBackendLandlock
	}
	return executor.Backend
}

// probe tries the sandbox that a command line enters, and notes in the receipt whether it held.
func (d *dispatch) probe(s *unitSandbox, prefix, writable []string) {
	s.receipt.Writable = writable
	refusal, err := sandbox.Probe(d.w.Context, proc.Command{Argv: prefix, Dir: s.dir, Env: s.env}, s.temp, d.dir)
	if err != nil {
		s.receipt.Probe = strings.ToValidUTF8(err.Error(), "?")
		return
	}
	s.receipt.State = vocab.ConfinementStateMeasured
	s.receipt.Probe = refusal
}

// confineCommands has an executor start its commands through the launcher once more. They then
// run as checks do: without the provider's keys, and unable to change the executor's settings.
func (d *dispatch) confineCommands(s *unitSandbox) error {
	var launch sandbox.Launch
	if s.receipt.Backend == vocab.SandboxBackendLandlock {
		launch.Writable = append([]string{s.dir, s.temp}, d.sharedPlaces(nil)...)
	}
	ofChecks := environment(nil, d.passEnv)
	for _, variable := range environment(s.executor, nil) {
		if name, _, _ := strings.Cut(variable, "="); !slices.Contains(ofChecks, variable) {
			launch.Unset = append(launch.Unset, name)
		}
	}
	prefix, err := launch.Prefix()
	if err != nil {
		return err
	}
	script := "#!/bin/sh\nexec " + shell.Join(append(prefix, commandShell(), "-c")) + ` "$1"` + "\n"
	path := filepath.Join(filepath.Dir(s.temp), "shell")
	s.env = append(s.env, s.executor.ShellPrefixVariable+"="+path)
	return os.WriteFile(path, []byte(script), 0o700) //nolint:gosec // It is a program.
}

// commandShell returns the shell for Claude Code's command lines, which are written for bash or zsh.
func commandShell() string {
	own := os.Getenv("SHELL")
	if name := filepath.Base(own); (name == "bash" || name == "zsh") && installed(own) {
		return own
	}
	for _, name := range []string{"bash", "zsh"} {
		if installed(name) {
			return name
		}
	}
	return "sh"
}
