package health

import (
	"maps"
	"path/filepath"
	"slices"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/runtime/core/bundle"
	"omh/runtime/core/settings"
	"omh/runtime/host/hermes"
	"omh/runtime/host/hermes/statedb"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/view"
)

// checkHermes reads the Hermes home as Hermes would.
func (s *Survey) checkHermes() []record.DoctorCheck {
	if s.homeErr != nil {
		fix := "choose a Hermes home that exists, or pass --hermes-home"
		return []record.DoctorCheck{Subject{groupHermes, "hermes_home"}.Blocks(fix, "%v", s.homeErr)}
	}
	program := []record.DoctorCheck{s.checkHermesProgram()}
	return slices.Concat(program, s.checkConfig(), s.checkPlugin(), s.checkTargets())
}

func (s *Survey) checkHermesProgram() record.DoctorCheck {
	about := Subject{groupHermes, "hermes_program"}
	switch program := hermes.ProcessEnv().FindProgram(s.Hermes); {
	case program.Version != "":
		return about.Passes("Hermes %s is at %s", record.Summary.Clean(program.Version), program.Path)
	case program.Path != "":
		return about.Passes("Hermes is at %s", program.Path)
	case disk.Exists(statedb.Path(s.Hermes.Dir)): // as when it runs in a container
		return about.Passes("Hermes is not on PATH, but has kept sessions in this home")
	}
	return about.Warns("install Hermes, or put it on PATH",
		"Hermes was not found, and has never run in %s", s.Hermes.Dir)
}

// checkConfig says what Hermes would try to load. Whether the plugin did load is for the plugin to record.
func (s *Survey) checkConfig() (checks []record.DoctorCheck) {
	if s.ConfigErr != nil {
		about := Subject{groupHermes, "hermes_config"}
		fix := "mend " + s.Hermes.ConfigPath()
		return append(checks, about.Blocks(fix, "Hermes cannot read its config, and runs on defaults: %v", s.ConfigErr))
	}
	if s.Config.Exists {
		checks = append(checks, CheckRepeatedKeys(s.Hermes, s.Config))
	}
	names := CheckSkillNames(s.Layout, s.Settings, s.Hermes, s.Config)
	checks = append(checks, s.checkScanned(), names, s.checkEnabled())
	return append(checks, CheckSwitches(s.Settings, s.Hermes, s.Config)...)
}

// howToRegister is the fix for a value that is missing from Hermes' config.
func (s *Survey) howToRegister() string {
	if hermes.ProcessEnv().Managed(s.Hermes) {
		return "add the values that `omh apply` names to the source of Hermes' config"
	}
	return runSetup
}

func (s *Survey) checkScanned() record.DoctorCheck {
	about := Subject{groupHermes, "external_dir"}
	if s.Layout.ScannedBy(s.Hermes, s.Config) {
		return about.Passes("Hermes scans omh's skills")
	}
	return about.Blocks(s.howToRegister(),
		"skills.external_dirs in %s does not lead to %s", s.Hermes.ConfigPath(), s.Layout.SkillsDir())
}

func (s *Survey) checkEnabled() record.DoctorCheck {
	about := Subject{groupPlugin, "plugin_enabled_in_hermes"}
	switch {
	case slices.Contains(s.Config.DisabledPlugins, policy.Name):
		return about.Blocks("run `hermes plugins enable omh`", "plugins.disabled names omh")
	case !s.Config.PluginEnabled(policy.Name):
		return about.Blocks(s.howToRegister(), "plugins.enabled is not a list that names omh")
	case hermes.ProcessEnv().SafeMode():
		return about.Warns("unset HERMES_SAFE_MODE", "HERMES_SAFE_MODE keeps Hermes from loading any plugin")
	}
	return about.Passes("the plugin is enabled")
}

// CheckRepeatedKeys finds a key that a config holds twice.
func CheckRepeatedKeys(home hermes.Home, config hermes.Config) record.DoctorCheck {
	about := Subject{groupHermes, "hermes_config"}
	if config.RepeatedKey != nil {
		return about.Warns("merge the two in "+home.ConfigPath(),
			"Hermes 0.19 takes the last of a repeated key, and newer versions reject the config: %v",
			config.RepeatedKey)
	}
	return about.Passes("Hermes' config parses")
}

// CheckSkillNames finds other skills that answer to one of our names. Hermes then loads neither.
func CheckSkillNames(l bundle.Layout, s *record.Settings, home hermes.Home, config hermes.Config) record.DoctorCheck {
	root := disk.Resolve(l.SkillsDir())
	ourPaths := map[string]string{}
	for _, skill := range settings.EnabledSkills(s) {
		ourPaths[skill.Display] = filepath.Join(root, bundle.SkillFile(skill.Display))
	}
	var clashes []string
	// Our root comes first, so that our own files are found under the paths above.
	roots := append([]string{root}, config.SkillRoots(home)...)
	for _, found := range hermes.FindSkills(roots, slices.Collect(maps.Keys(ourPaths))) {
		isTaken := func(name string) bool { return ourPaths[name] != "" && ourPaths[name] != found.Path }
		if slices.ContainsFunc(found.Names, isTaken) {
			clashes = append(clashes, found.Path)
		}
	}
	about := Subject{groupHermes, "identity_conflicts"}
	if len(clashes) > 0 {
		return about.Blocks("move them out of every skills folder",
			"these share a name with an omh skill, so Hermes loads neither: %s", view.Some(clashes))
	}
	return about.Passes("no other skill has the name of one of omh's")
}

func (s *Survey) checkTargets() []record.DoctorCheck {
	about := Subject{"targets", "target_registry"}
	switch file, _ := registry.Targets.Path(s.Home, ""); {
	case !disk.Exists(file):
		return nil
	case s.targetsErr != nil:
		return []record.DoctorCheck{about.Warns("delete "+file, "%s", Describe(s.targetsErr))}
	}
	agents := s.Targets.Topology.ActiveAgentCount
	return []record.DoctorCheck{about.Passes("Hermes agents that use this omh home: %d", agents)}
}
