// Package install puts omh into its hosts and takes it out again, switches skills on and off, and runs doctor.
// Every command that writes builds a whole plan first, so that a refusal leaves nothing behind.
package install

import (
	"errors"
	"fmt"
	"path/filepath"

	"omh/runtime/core/bundle"
	"omh/runtime/core/health"
	"omh/runtime/host/hermes"
	"omh/runtime/kit/disk"
)

// Area handles the install commands.
type Area struct {
	// Checkers are the other areas' parts of doctor.
	Checkers []health.Checker
}

func requireInstalled(l bundle.Layout) error {
	if l.Installed() {
		return nil
	}
	if err := refusePython(l); err != nil {
		return err
	}
	return errors.New("omh is not installed in this home; run `omh setup`")
}

// refusePython refuses to mix with the Python oh-my-hermes, whose files share our names.
func refusePython(l bundle.Layout, homes ...hermes.Home) error {
	if bundle.IsPythonHome(l.Root) {
		return fmt.Errorf("%s was made by the Python oh-my-hermes; "+
			"run `omh setup --migrate`, or choose another folder with --omh-home", l.Root)
	}
	for _, home := range homes {
		if root := home.OMHPluginDir(); disk.Taken(filepath.Join(root, ".omh-plugin-manifest.json")) {
			return fmt.Errorf("%s is the plugin of the Python oh-my-hermes; run `omh setup --migrate`", root)
		}
	}
	return nil
}
