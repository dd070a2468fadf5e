package install

import (
	"path/filepath"
	"slices"

	"omh/generated/policy"
	"omh/runtime/core/bundle"
	"omh/runtime/host/hermes"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/managed"
	"omh/runtime/kit/managed/splice"
)

// unregister plans to undo every recorded edit to a config.
func (p *plan) unregister() error {
	configs, err := managed.Configs(p.UndoDir())
	if err != nil {
		return err
	}
	var ofHermes []managed.Config
	for _, config := range configs {
		if config.Format == splice.YAML {
			ofHermes = append(ofHermes, config)
		} else if err := p.withdraw(config, nil, nil); err != nil {
			return err
		}
	}
	return p.unregisterFromHermes(ofHermes)
}

// unregisterFromHermes undoes the recorded edits, and the copies of them that Hermes made when it cloned a profile.
func (p *plan) unregisterFromHermes(configs []managed.Config) error {
	skillRoot := hermes.AddSkillRoot(p.SkillsDir())
	ours := []splice.Edit{skillRoot, hermes.EnablePlugin(policy.Name)}
	var edited, registered []hermes.Home
	for _, config := range configs {
		edits, err := config.Edits()
		if err != nil {
			return err
		}
		home := hermes.Home{Dir: filepath.Dir(config.Path)}
		edited = append(edited, home)
		if slices.ContainsFunc(edits, skillRoot.Equal) {
			registered = append(registered, home)
		}
		aliases := slices.DeleteFunc(edits, func(e splice.Edit) bool { return e.Op != splice.OpSet })
		ours = append(ours, aliases...)
	}
	for _, home := range p.withProfiles(edited) {
		var copied []splice.Edit
		if !slices.Contains(registered, home) && p.ListedIn(home) {
			copied = p.copiesIn(home, ours)
		}
		if copied == nil && !slices.Contains(edited, home) {
			continue
		}
		p.noteHome(home)
		if err := p.withdraw(home.ConfigFile(p.UndoDir()), &home, copied); err != nil {
			return err
		}
	}
	return nil
}

// copiesIn returns those of our edits that a home's config holds a copy of. The first edit lists the skills.
// If the config spells that one in another way, the user wrote it, and nothing is returned.
func (p *plan) copiesIn(home hermes.Home, ours []splice.Edit) []splice.Edit {
	notCopied := func(e splice.Edit) bool {
		change, err := home.ConfigFile(p.UndoDir()).Plan(managed.Request{Discard: []splice.Edit{e.Undo()}})
		return err != nil || !change.Changes()
	}
	if p.env.Managed(home) || notCopied(ours[0]) {
		p.warn("%s lists omh's skills, but omh did not write that; remove it yourself, and omh from plugins.enabled",
			home.ConfigPath())
		return nil
	}
	return slices.DeleteFunc(slices.Clone(ours), notCopied)
}

// withdraw plans to take the recorded edits out of one config, and the copied ones.
func (p *plan) withdraw(config managed.Config, home *hermes.Home, copied []splice.Edit) error {
	var spared []splice.Edit
	if home != nil && p.TakenOver(*home) { // these serve the omh home that has taken our place
		successor := bundle.Layout{Root: home.OMHHome()}
		spared = []splice.Edit{hermes.EnablePlugin(policy.Name), hermes.AddSkillRoot(successor.SkillsDir())}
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
	for _, e := range p.lastConfig().Altered {
		p.warn("%s in %s was changed after setup, so it stays; remove it yourself if it names omh",
			e.Key(), config.Path)
	}
	return nil
}

// withProfiles returns homes, followed by the other profiles of their installations and of the active one.
func (p *plan) withProfiles(homes []hermes.Home) []hermes.Home {
	all := slices.Clone(homes)
	if active, err := bundle.ActiveHome(&p.w.Reader); err == nil { // uninstalling needs only the records
		homes = append(slices.Clip(homes), active)
	}
	for _, home := range homes {
		for _, profile := range p.env.Profiles(home) {
			if !includesHome(all, profile) {
				all = append(all, profile)
			}
		}
	}
	return all
}

// includesHome reports whether homes has one that leads to the same folder as home.
func includesHome(homes []hermes.Home, home hermes.Home) bool {
	return slices.ContainsFunc(homes, func(other hermes.Home) bool { return disk.Same(other.Dir, home.Dir) })
}
