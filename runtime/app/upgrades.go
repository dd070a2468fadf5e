package app

import (
	"omh/runtime/core/bundle"
	"omh/runtime/core/upgrade"
	"omh/runtime/feature/goal"
	"omh/runtime/feature/loop"
	"omh/runtime/kit/env"
)

// upgradeSteps lists, in order, what brings the home of an earlier release to the present layout.
func upgradeSteps() []upgrade.Step {
	return []upgrade.Step{
		{Folder: "runtime", Apply: upgrade.Runs},
		{Folder: "goals", Apply: goal.Upgrade},
		{Folder: "loops", Apply: loop.Upgrade},
	}
}

// upgradeHome runs before any command or hook in a home that is not marked as up to date.
func upgradeHome(r env.Reader) error {
	// The Python oh-my-hermes uses the same folder and some of the same names. `omh setup` imports that home.
	if bundle.IsPythonHome(r.Home.Root) {
		return nil
	}
	return upgrade.Apply(r, upgradeSteps())
}
