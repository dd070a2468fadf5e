package install

import (
	"errors"
	"os"
	"runtime"
	"slices"

	"omh/generated/op"
	"omh/generated/record"
	"omh/runtime/host/hermes"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
)

// Uninstall implements op.InstallHandler.
func (Area) Uninstall(w *env.Writer, args *op.UninstallArgs) (*record.InstallReport, error) {
	return transact(w, args.InstallMode, func(p *plan) error {
		p.removing = true
		p.report.OperatorSummary = "omh is not registered with any host"
		if err := p.unregister(); err != nil {
			return err
		}
		if err := p.removeAgentPlugins(args.RegistrationOnly); err != nil {
			return err
		}
		if args.RegistrationOnly {
			p.keep(p.edited()...)
			return nil
		}
		if err := p.removeFiles(args.KeepCommand || p.cannotRemoveBinary()); err != nil {
			return err
		}
		p.report.OperatorSummary = "omh is uninstalled"
		if args.Purge || args.All {
			return p.addPurge()
		}
		if disk.Taken(p.Root) {
			p.report.OperatorSummary += ", and your data stays in " + p.Root
		}
		return nil
	})
}

// removeFiles plans to remove every installed file that is as omh installed it, and names those that stay.
func (p *plan) removeFiles(keepBinary bool) error {
	if err := errors.Join(p.removePlugins(), p.addTree(partSkills, p.Skills(), nil)); err != nil {
		return err
	}
	if !keepBinary {
		if err := p.addTree(partBinary, p.Binary(), nil); err != nil {
			return err
		}
	} else if disk.Taken(p.BinaryPath()) {
		p.keep(p.BinaryPath())
	}
	if !p.mode.Force {
		p.keep(p.edited()...)
	}
	for _, tree := range p.trees {
		added, err := tree.Foreign()
		if err != nil {
			return err
		}
		p.keep(tree.paths(added)...)
	}
	return nil
}

func (p *plan) removePlugins() error {
	recorded, err := p.PluginHomes()
	if err != nil {
		return err
	}
	// A plugin that was copied into another profile goes first, while the record of its original is still there.
	for _, home := range slices.Backward(p.withProfiles(recorded)) {
		tree := p.Plugin(home)
		switch {
		case p.TakenOver(home):
			continue
		case slices.Contains(recorded, home):
		case !p.runsFromHere(home):
			continue
		case len(recorded) == 0:
			p.warn("omh has no record of installing %s; delete that folder yourself", tree.Root)
			continue
		default:
			tree.CopyOf = p.Plugin(recorded[0]).Manifest
		}
		if err := p.addTree(partPlugin, tree, nil); err != nil {
			return err
		}
		p.noteHome(home)
	}
	return nil
}

// runsFromHere reports whether the plugin in a Hermes home names this omh home.
func (p *plan) runsFromHere(home hermes.Home) bool {
	owner := home.OMHHome()
	return owner != "" && disk.Same(owner, p.Root)
}

// cannotRemoveBinary is true when Windows is running the installed copy.
func (p *plan) cannotRemoveBinary() bool {
	running, _ := os.Executable()
	return runtime.GOOS == "windows" && disk.Within(running, p.Binary().Root)
}
