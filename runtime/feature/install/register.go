package install

import (
	"fmt"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/runtime/host/hermes"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/managed"
	"omh/runtime/kit/managed/splice"
)

// register plans the edit that makes a Hermes home load the skills, and the plugin if asked.
func (p *plan) register(home hermes.Home, plugin bool) error {
	p.noteHome(home)
	skillRoot := hermes.AddSkillRoot(p.skillsDir())
	request := managed.Request{
		Add: []splice.Edit{skillRoot},
		// The omh home may have moved.
		Withdraw: func(e splice.Edit) bool { return slices.Equal(e.Path, skillRoot.Path) },
	}
	if plugin {
		request.Add = append(request.Add, hermes.EnablePlugin(policy.Name))
	}
	if earlier := home.OMHHome(); earlier != "" && !disk.Same(earlier, p.root) {
		// With both folders listed, every skill would exist twice and none would load.
		request.Discard = []splice.Edit{splice.Remove(skillRoot.Path, layout{earlier}.skillsDir())}
	}
	if !p.host.Managed(home) {
		return p.addConfig(home.ConfigFile(p.undoDir()), request, &home)
	}

	var snippet []byte
	var values []string
	for _, e := range request.Add {
		snippet, _, _ = splice.YAML.Apply(snippet, e)
		values = append(values, spell(e, "to"))
	}
	p.report.ConfigLines = append(p.report.ConfigLines, strings.Split(strings.TrimSpace(string(snippet)), "\n")...)
	p.warn("a package manager owns %s, so omh does not edit it; in its source, add %s", home.ConfigPath(), strings.Join(values, ", and "))
	return nil
}

// vet refuses a Hermes home in which this omh home could not work, and warns about what
// will keep a part of it from loading.
func (p *plan) vet(home hermes.Home) error {
	if err := p.refuseLegacy(home); err != nil {
		return err
	}
	if p.takenOver(home) && !p.mode.Force {
		return fmt.Errorf("%s is set up from the omh home %s; uninstall that one, or pass --force to take its place", home.Dir, home.OMHHome())
	}
	if p.host.SkillRoot(home, p.skillsDir()) != disk.Resolve(p.skillsDir()) {
		return fmt.Errorf("the path %s holds a variable that Hermes would expand; choose another folder with --omh-home", p.root)
	}
	config, _ := p.host.ReadConfig(home) // planning the edit reports a fault in the file
	for _, scanned := range append(config.SkillRoots(home), home.PluginsDir()) {
		if disk.Within(p.root, scanned) {
			return fmt.Errorf("%s is inside %s, where Hermes would load omh's backups; choose another folder with --omh-home", p.root, scanned)
		}
	}

	if p.takenOver(home) {
		other := disk.Resolve(layout{home.OMHHome()}.skillsDir())
		config.ExternalDirs = slices.DeleteFunc(config.ExternalDirs, func(dir string) bool { return dir == other })
	}
	if slices.Contains(config.DisabledPlugins, policy.Name) {
		p.warn("plugins.disabled in %s names omh, so Hermes will not load the plugin; run `hermes plugins enable omh`", home.ConfigPath())
	}
	p.warnOf(checkRepeats(home, config), p.checkSkillNames(p.settings, home, config), p.checkPluginCopies(home))
	return nil
}

// warnOfOtherHome says so if Hermes, started now, would not look where we register.
func (p *plan) warnOfOtherHome(homes []hermes.Home) {
	used, err := p.host.ActiveHome()
	if err == nil && !slices.ContainsFunc(homes, func(h hermes.Home) bool { return disk.Same(h.Dir, used.Dir) }) {
		p.warn("Hermes started from this shell uses %s; to use this setup, start it with HERMES_HOME=%s", used.Dir, homes[0].Dir)
	}
}
