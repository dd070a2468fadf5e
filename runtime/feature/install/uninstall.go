package install

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/runtime/host/hermes"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/managed"
	"omh/runtime/kit/managed/splice"
)

// Uninstall implements op.InstallHandler.
func (Area) Uninstall(w *env.Writer, args *op.UninstallArgs) (*record.InstallReport, error) {
	purge := args.Purge || args.All
	if args.RegistrationOnly && (purge || args.RemoveFiles || args.Force) {
		return nil, errors.New("--registration-only removes no file, so it excludes --purge, --remove-files and --force; pass one")
	}
	mode := args.InstallMode
	mode.Force = mode.Force || purge
	return transact(w, mode, func(p *plan) error {
		p.removing, p.report.OperatorSummary = true, "omh is not registered with Hermes"
		if err := p.unregister(); err != nil || args.RegistrationOnly {
			return err
		}
		keepBinary := args.KeepCommand || p.cannotRemoveBinary()
		if keepBinary && disk.Taken(p.binaryPath()) {
			p.report.KeptPaths = append(p.report.KeptPaths, p.binaryPath())
		}
		if err := p.removeFiles(keepBinary, purge); err != nil {
			return err
		}
		p.report.OperatorSummary = "omh is uninstalled"
		if purge {
			return p.addPurge(keepBinary)
		}
		if disk.Taken(p.root) {
			p.report.OperatorSummary += ", and your data stays in " + p.root
		}
		return nil
	})
}

// unregister plans to undo every recorded edit, in Hermes' configs and in MCP hosts', and
// the copies of them that Hermes made when it cloned a profile.
func (p *plan) unregister() error {
	configs, err := managed.Configs(p.undoDir())
	if err != nil {
		return err
	}
	skillRoot := hermes.AddSkillRoot(p.skillsDir())
	ours := []splice.Edit{skillRoot, hermes.EnablePlugin(policy.Name)}
	var homes, registered []hermes.Home
	for _, config := range configs {
		if config.Format != splice.YAML {
			if err := p.withdraw(config, nil, nil); err != nil {
				return err
			}
			continue
		}
		home := hermes.Home{Dir: filepath.Dir(config.Path)}
		edits, err := config.Edits()
		if err != nil {
			return err
		}
		if homes = append(homes, home); slices.ContainsFunc(edits, skillRoot.Equal) {
			registered = append(registered, home)
		}
		ours = append(ours, slices.DeleteFunc(edits, func(e splice.Edit) bool { return e.Op != splice.OpSet })...)
	}
	for _, home := range p.withProfiles(homes) {
		var copied []splice.Edit
		if !slices.Contains(registered, home) && p.listedIn(home) {
			copied = p.copiesIn(home, ours)
		}
		if copied == nil && !slices.Contains(homes, home) {
			continue
		}
		p.noteHome(home)
		if err := p.withdraw(home.ConfigFile(p.undoDir()), &home, copied); err != nil {
			return err
		}
	}
	return nil
}

// copiesIn returns those of ours that can be taken out of home's config, if the first, which lists the skills, can.
func (p *plan) copiesIn(home hermes.Home, ours []splice.Edit) []splice.Edit {
	stays := func(e splice.Edit) bool {
		change, err := home.ConfigFile(p.undoDir()).Plan(managed.Request{Discard: []splice.Edit{e.Undo()}})
		return err != nil || !change.Changes()
	}
	if p.host.Managed(home) || stays(ours[0]) {
		p.warn("%s lists omh's skills, but omh did not write that; remove it yourself, and omh from plugins.enabled", home.ConfigPath())
		return nil
	}
	return slices.DeleteFunc(slices.Clone(ours), stays)
}

// withdraw plans to take the recorded edits out of one config, and the copied ones.
func (p *plan) withdraw(config managed.Config, home *hermes.Home, copied []splice.Edit) error {
	var spared []splice.Edit
	if home != nil && p.takenOver(*home) { // these serve the omh home that has taken our place
		spared = []splice.Edit{hermes.EnablePlugin(policy.Name), hermes.AddSkillRoot(layout{home.OMHHome()}.skillsDir())}
	}
	request := managed.Request{Withdraw: func(e splice.Edit) bool { return !slices.ContainsFunc(spared, e.Equal) }}
	for _, e := range copied {
		if request.Withdraw(e) {
			request.Discard = append(request.Discard, e.Undo())
		}
	}
	if err := p.addConfig(config, request, home); err != nil {
		return err
	}
	for _, e := range p.configs[len(p.configs)-1].Altered {
		p.warn("%s in %s was changed after setup, so it stays; remove it yourself if it names omh", e.Key(), config.Path)
	}
	return nil
}

// withProfiles returns homes, followed by the other profiles of their installations and of the active one.
func (p *plan) withProfiles(homes []hermes.Home) []hermes.Home {
	all := slices.Clone(homes)
	if active, err := activeHome(&p.w.Reader); err == nil { // uninstalling needs only the records
		homes = append(slices.Clip(homes), active)
	}
	for _, home := range homes {
		for _, profile := range p.host.Profiles(home) {
			if !slices.ContainsFunc(all, func(h hermes.Home) bool { return disk.Same(h.Dir, profile.Dir) }) {
				all = append(all, profile)
			}
		}
	}
	return all
}

func (p *plan) removeFiles(keepBinary, purge bool) error {
	homes, err := p.pluginHomes()
	// Copies go first, while the record of their original is still there.
	for i, home := range slices.Backward(p.withProfiles(homes)) {
		tree, recorded := p.plugin(home), i < len(homes)
		switch owner := home.OMHHome(); {
		case p.takenOver(home), !recorded && (owner == "" || !disk.Same(owner, p.root)):
			continue
		case len(homes) == 0:
			p.warn("omh has no record of installing %s; delete that folder yourself", tree.Root)
			continue
		case !recorded:
			tree.CopyOf = p.plugin(homes[0]).Manifest
		}
		err = errors.Join(err, p.addTree("plugin", tree, nil))
		p.noteHome(home)
	}
	err = errors.Join(err, p.addTree("skills", p.skills(), nil))
	if !keepBinary {
		err = errors.Join(err, p.addTree("binary", p.binary(), nil))
	}
	if !p.mode.Force {
		p.report.KeptPaths = append(p.report.KeptPaths, p.edited()...)
	}
	for _, tree := range p.trees {
		if purge && tree.part != "plugin" {
			continue
		}
		foreign, walkErr := tree.Foreign()
		for _, name := range foreign {
			p.report.KeptPaths = append(p.report.KeptPaths, filepath.Join(tree.Root, name))
		}
		err = errors.Join(err, walkErr)
	}
	return err
}

// cannotRemoveBinary is true when Windows is running the installed copy.
func (p *plan) cannotRemoveBinary() bool {
	running, _ := os.Executable()
	return runtime.GOOS == "windows" && disk.Within(running, p.binary().Root)
}

// addPurge plans to delete the user's data. ~/.omh is ours throughout. Any other folder
// may hold the user's things, as a project's .omh holds its checks, so only our names go from it.
func (p *plan) addPurge(keepBinary bool) error {
	for _, precious := range append([]string{p.host.UserHome(), p.w.HermesHome}, p.report.HermesHomes...) {
		if precious != "" && disk.Within(precious, p.root) {
			return fmt.Errorf("the omh home %s holds %s, so it is not purged; uninstall without --purge and delete omh's files yourself", p.root, precious)
		}
	}
	dedicated := disk.Resolve(p.root) == filepath.Join(disk.Resolve(p.host.UserHome()), ".omh")
	entries, err := os.ReadDir(p.root)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	if !dedicated && !disk.Taken(p.lockPath()) && len(entries) > 0 {
		return fmt.Errorf("omh was never installed in %s, so it is not purged; check --omh-home and OMH_HOME", p.root)
	}
	ours := p.ownNames()
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(p.root, entry.Name())
		locked := strings.TrimSuffix(strings.TrimPrefix(name, "."), ".lock")
		switch {
		case path == p.lockPath() || path == p.binary().Root && keepBinary:
		case path == p.binary().Root && !dedicated: // its tree removes our file, and the folder if that empties it
		case dedicated || slices.Contains(ours, name) || name == "."+locked+".lock" && slices.Contains(ours, locked):
			p.purge = append(p.purge, path)
		default:
			p.report.KeptPaths = append(p.report.KeptPaths, path)
		}
	}
	p.purge = append(p.purge, p.backupsDir()) // removing the trees can create it
	return err
}

// ownNames lists what omh creates at the top of its home.
func (l layout) ownNames() []string {
	names := []string{"cache"}
	for _, dir := range []string{l.recordsDir(), l.skillsDir(), l.backupsDir()} {
		names = append(names, filepath.Base(dir))
	}
	for _, family := range registry.All {
		top, _, _ := strings.Cut(family.Where().Pattern, "/")
		names = append(names, top)
	}
	return names
}
