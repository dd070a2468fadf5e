package install

import (
	"path/filepath"
	"slices"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/core/settings"
	"omh/runtime/host/hermes"
	"omh/runtime/kit/disk"
)

// checkHermes reads a Hermes home as Hermes would. It says what Hermes would try to
// load; whether the plugin did load is for the plugin to record.
func (l layout) checkHermes(s *record.Settings, home hermes.Home) []record.DoctorCheck {
	host := hermes.ProcessEnv()
	config, err := host.ReadConfig(home)
	if err != nil {
		return []record.DoctorCheck{subject{groupHermes, "hermes_config"}.blocks("mend "+home.ConfigPath(), "Hermes cannot read its config, and runs on defaults: %v", err)}
	}
	var checks []record.DoctorCheck
	if config.Exists {
		checks = append(checks, checkRepeats(home, config))
	}

	register := runSetup
	if host.Managed(home) {
		register = "add the values that `omh apply` names to the source of Hermes' config"
	}
	listed := subject{groupHermes, "external_dir"}
	if l.scanned(home, config) {
		checks = append(checks, listed.passes("Hermes scans omh's skills"))
	} else {
		checks = append(checks, listed.blocks(register, "skills.external_dirs in %s does not lead to %s", home.ConfigPath(), l.skillsDir()))
	}
	checks = append(checks, l.checkSkillNames(s, home, config))

	var hidden []string
	for _, skill := range settings.EnabledSkills(s) {
		if slices.Contains(config.DisabledSkills, skill.Display) {
			hidden = append(hidden, skill.Display)
		}
	}
	if len(hidden) > 0 {
		checks = append(checks, subject{groupHermes, "disabled_in_hermes"}.warns("run `omh skill disable "+hidden[0]+"`, or take it out of skills.disabled",
			"Hermes hides skills that omh still routes to: %s", some(hidden)))
	}

	switch enabled := (subject{groupPlugin, "plugin_enabled_in_hermes"}); {
	case slices.Contains(config.DisabledPlugins, policy.Name):
		return append(checks, enabled.blocks("run `hermes plugins enable omh`", "plugins.disabled names omh"))
	case !config.PluginEnabled(policy.Name):
		return append(checks, enabled.blocks(register, "plugins.enabled is not a list that names omh"))
	case host.SafeMode():
		return append(checks, enabled.warns("unset HERMES_SAFE_MODE", "HERMES_SAFE_MODE keeps Hermes from loading any plugin"))
	default:
		return append(checks, enabled.passes("the plugin is enabled"))
	}
}

func checkRepeats(home hermes.Home, config hermes.Config) record.DoctorCheck {
	about := subject{groupHermes, "hermes_config"}
	if config.RepeatedKey != nil {
		return about.warns("merge the two in "+home.ConfigPath(), "Hermes 0.19 takes the last of a repeated key, and newer versions reject the config: %v", config.RepeatedKey)
	}
	return about.passes("Hermes' config parses")
}

// checkSkillNames finds other skills that answer to one of our names. Hermes then loads neither.
func (l layout) checkSkillNames(s *record.Settings, home hermes.Home, config hermes.Config) record.DoctorCheck {
	about := subject{groupHermes, "identity_conflicts"}
	root := disk.Resolve(l.skillsDir())
	ours := map[string]string{}
	for _, skill := range settings.EnabledSkills(s) {
		ours[skill.Display] = filepath.Join(root, skillFolder(skill.Display), skillFile)
	}
	var twins []string
	// Our root comes first, so that our files are found under the paths above.
	for _, found := range hermes.FindSkills(append([]string{root}, config.SkillRoots(home)...)) {
		if slices.ContainsFunc(found.Names, func(name string) bool { return ours[name] != "" && ours[name] != found.Path }) {
			twins = append(twins, found.Path)
		}
	}
	if len(twins) > 0 {
		return about.blocks("move them out of every skills folder", "these share a name with an omh skill, so Hermes loads neither: %s", some(twins))
	}
	return about.passes("no other skill has the name of one of omh's")
}

func (l layout) checkPlugin(home hermes.Home) []record.DoctorCheck {
	bundle := subject{groupPlugin, "plugin_bundle"}
	if l.takenOver(home) {
		return []record.DoctorCheck{bundle.blocks("run `omh setup --force`, or use that home", "the plugin runs from another omh home, %s", home.OMHHome())}
	}
	plugin, pluginErr := l.pluginFiles()
	binary, binaryErr := binaryFiles()
	return []record.DoctorCheck{
		checkProgram(bundle, "the plugin", l.plugin(home), plugin, pluginErr),
		checkProgram(subject{groupPlugin, "plugin_binary"}, "the plugin's binary", l.binary(), binary, binaryErr),
		l.checkPluginCopies(home),
	}
}

func (l layout) checkPluginCopies(home hermes.Home) record.DoctorCheck {
	about := subject{groupPlugin, "plugin_copies"}
	copies := slices.DeleteFunc(home.PluginDirs(policy.Name), func(dir string) bool { return dir == home.OMHPluginDir() })
	if len(copies) > 0 {
		return about.blocks("move them out of the plugins folder", "Hermes can load these in place of omh's plugin: %s", some(copies))
	}
	return about.passes("no other plugin is named omh")
}
