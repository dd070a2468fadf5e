package install

import (
	"fmt"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/runtime/core/bundle"
	"omh/runtime/core/health"
	"omh/runtime/host/hermes"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/managed"
	"omh/runtime/kit/managed/splice"
)

// register plans the edit that makes a Hermes home load the skills, and the plugin if asked.
func (p *plan) register(home hermes.Home, plugin bool) error {
	p.noteHome(home)
	skillRoot := hermes.AddSkillRoot(p.SkillsDir())
	request := managed.Request{
		Add: []splice.Edit{skillRoot},
		// The omh home may have moved.
		Withdraw: func(e splice.Edit) bool { return slices.Equal(e.Path, skillRoot.Path) },
	}
	if plugin {
		request.Add = append(request.Add, hermes.EnablePlugin(policy.Name))
	}
	if earlier := home.OMHHome(); earlier != "" && !disk.Same(earlier, p.Root) {
		// With both folders listed, every skill would exist twice and none would load.
		request.Discard = []splice.Edit{splice.Remove(skillRoot.Path, bundle.Layout{Root: earlier}.SkillsDir())}
	}
	if !p.env.Managed(home) {
		return p.addConfig(home.ConfigFile(p.UndoDir()), request, &home)
	}
	p.adviseEdits(home, request.Add)
	return nil
}

// adviseEdits tells the user what to add to a config that omh may not edit.
func (p *plan) adviseEdits(home hermes.Home, edits []splice.Edit) {
	var snippet []byte
	var values []string
	for _, edit := range edits {
		snippet, _, _ = splice.YAML.Apply(snippet, edit)
		values = append(values, spell(edit, "to"))
	}
	p.report.ConfigLines = append(p.report.ConfigLines, strings.Split(strings.TrimSpace(string(snippet)), "\n")...)
	p.warn("a package manager owns %s, so omh does not edit it; in its source, add %s",
		home.ConfigPath(), strings.Join(values, ", and "))
}

// vet refuses a Hermes home in which this omh home could not work, and warns about what
// will keep a part of it from working.
func (p *plan) vet(home hermes.Home) error {
	const elsewhere = "choose another folder with --omh-home"
	if err := refusePython(p.Layout, home); err != nil {
		return err
	}
	if p.TakenOver(home) && !p.mode.Force {
		return fmt.Errorf("%s is set up from the omh home %s; uninstall that one, or pass --force to take its place",
			home.Dir, home.OMHHome())
	}
	if p.env.SkillRoot(home, p.SkillsDir()) != disk.Resolve(p.SkillsDir()) {
		return fmt.Errorf("the path %s holds a variable that Hermes would expand; %s", p.Root, elsewhere)
	}
	config, configErr := p.env.ReadConfig(home) // planning the edit reports a fault in the file
	for _, scanned := range append(config.SkillRoots(home), home.PluginsDir()) {
		if disk.Within(p.Root, scanned) {
			return fmt.Errorf("%s is inside %s, where Hermes would load omh's backups; %s", p.Root, scanned, elsewhere)
		}
	}

	if p.TakenOver(home) {
		replaced := disk.Resolve(bundle.Layout{Root: home.OMHHome()}.SkillsDir())
		config.ExternalDirs = slices.DeleteFunc(config.ExternalDirs, func(dir string) bool { return dir == replaced })
	}
	if slices.Contains(config.DisabledPlugins, policy.Name) {
		p.warn("plugins.disabled in %s names omh, so Hermes will not load the plugin; run `hermes plugins enable omh`",
			home.ConfigPath())
	}
	p.warnOf(health.CheckRepeatedKeys(home, config), health.CheckPluginCopies(home))
	p.warnOf(health.CheckSkillNames(p.Layout, p.settings, home, config))
	if configErr == nil {
		p.warnOf(health.CheckSwitches(p.settings, home, config)...)
	}
	return nil
}

// warnOfOtherHome says so if Hermes, started now, would not look where we register.
func (p *plan) warnOfOtherHome(homes []hermes.Home) {
	used, err := p.env.ActiveHome()
	if err == nil && !includesHome(homes, used) {
		p.warn("Hermes started from this shell uses %s; to use this setup, start it with HERMES_HOME=%s",
			used.Dir, homes[0].Dir)
	}
}
