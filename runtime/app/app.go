// Package app wires the areas to the surfaces, and finds the homes that they work in.
package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/upgrade"
	"omh/runtime/host/hermes"
	"omh/runtime/host/sandbox"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/proc"
	"omh/runtime/surface/agenthooks"
	"omh/runtime/surface/cli"
)

// refused is the exit code of a command that has written nothing.
const refused = 2

// Main runs omh and returns its exit code.
func Main(args []string) int {
	defer proc.Shutdown()
	if len(args) > 0 && args[0] == sandbox.LauncherWord {
		return sandbox.Main(args[1:])
	}
	var newHome *env.Reader
	program := cli.Program{Handlers: areas{}, Environment: func(flags record.GlobalFlags) (env.Reader, error) {
		r, err := environment(flags)
		if err != nil || upgrade.Done(r.Home) {
			return r, err
		}
		newHome = &r
		return r, upgradeHome(r)
	}}
	code := program.Run(args)
	if newHome != nil && code != refused {
		// If this command made the home, mark it as up to date, so that the next one need not write that.
		_ = upgradeHome(*newHome)
	}
	if code == refused && len(args) > 0 && args[0] == agenthooks.Command {
		return 1 // the hosts would take a refusal as an order to block
	}
	return code
}

func environment(flags record.GlobalFlags) (env.Reader, error) {
	r := env.Reader{
		Context:    context.Background(),
		Project:    flags.Scope == vocab.HomeScopeProject,
		InputLimit: policy.InputBytes,
	}
	var err error
	if r.Now, err = now(); err != nil {
		return r, err
	}
	if r.Dir, err = os.Getwd(); err != nil {
		return r, fmt.Errorf("cannot tell the working directory (%w); change to a folder that exists", err)
	}
	if r.Project {
		flags.OMHHome, flags.HermesHome = cmp.Or(flags.OMHHome, ".omh"), cmp.Or(flags.HermesHome, ".hermes")
	}
	host := hermes.ProcessEnv()
	if flags.HermesHome == "" {
		// Most operations never touch Hermes. Those that do ask again, and report why there is no home.
		if home, err := host.ActiveHome(); err == nil {
			flags.HermesHome = home.Dir
		}
	}
	if flags.HermesHome != "" {
		r.HermesHome = r.Abs(expand(flags.HermesHome, host))
	}
	home := cmp.Or(flags.OMHHome, strings.TrimSpace(os.Getenv("OMH_HOME")))
	if home == "" && r.HermesHome != "" {
		// Hermes' terminal can have another HOME than its plugin, and both must reach the same files.
		home = hermes.Home{Dir: r.HermesHome}.OMHHome()
		if !disk.Exists(home) && disk.IsDir(expand("~/.omh", host)) {
			home = "" // the user's whole folder has moved
		}
	}
	if home == "" && host.UserHome() == "" {
		return r, errors.New("HOME is not set; set it or OMH_HOME, or pass --omh-home")
	}
	r.Home.Root = r.Abs(expand(cmp.Or(home, "~/.omh"), host))
	return r, nil
}

// expand resolves a leading ~, which a shell leaves alone in --flag=~/x and in a config file.
func expand(path string, host hermes.Env) string {
	rest, ok := strings.CutPrefix(path, "~")
	if ok && (rest == "" || os.IsPathSeparator(rest[0])) && host.UserHome() != "" {
		return host.UserHome() + rest
	}
	return path
}

// now is the clock, unless OMH_NOW fixes it to make output repeatable.
func now() (time.Time, error) {
	fixed := os.Getenv("OMH_NOW")
	if fixed == "" {
		return time.Now(), nil
	}
	t, err := time.Parse(time.RFC3339, fixed)
	if err != nil {
		return t, errors.New("OMH_NOW must be a time such as 2027-01-02T06:11:19Z; correct or unset it")
	}
	return t, nil
}
