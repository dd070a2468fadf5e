package health

import (
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/settings"
	"omh/runtime/host/hermes"
	"omh/runtime/kit/view"
)

// CheckSwitches warns of each setting of Hermes that switches a feature of omh off.
func CheckSwitches(s *record.Settings, home hermes.Home, config hermes.Config) (checks []record.DoctorCheck) {
	where := " in " + home.ConfigPath()
	if backend := config.Tools.TerminalBackend; backend != hermes.LocalBackend {
		checks = append(checks, Subject{groupFeatures, "terminal_backend"}.Warns(
			"for the verdict, set terminal.backend to local"+where,
			"terminal.backend is %s, so commands run elsewhere: omh records no test run, gives no verdict, "+
				"and its skills need an omh there", record.Summary.Clean(backend)))
	}
	if config.PluginsIsolated {
		checks = append(checks, Subject{groupFeatures, "plugin_isolation"}.Warns(
			"for the verdict, remove plugins.isolation"+where,
			"plugins.isolation runs the plugin apart from Hermes, where it cannot see the terminal's folder: "+
				"omh records a test run only if the command names its folder"))
	}
	if config.Tools.NoSendBack && s.VerifyBeforeFinish {
		checks = append(checks, Subject{groupFeatures, "send_back"}.Warns(
			"remove agent.max_verify_nudges"+where,
			"agent.max_verify_nudges is 0, so omh cannot send the agent back to run the checks"))
	}
	for _, toolset := range policy.NeededToolsets {
		has := func(platform string) bool { return config.HasToolset(platform, toolset.Name) }
		if without := slices.DeleteFunc(config.Platforms(), has); len(without) > 0 {
			checks = append(checks, Subject{groupFeatures, toolset.Name + "_toolset"}.Warns(
				"run `hermes tools`, and switch on the "+toolset.Name+" toolset",
				"the %s toolset is off for %s, so %s",
				toolset.Name, record.Summary.Clean(view.Some(without)), toolset.Loss))
		}
	}

	var hidden []string
	for _, skill := range settings.EnabledSkills(s) {
		if slices.Contains(config.DisabledSkills, skill.Display) {
			hidden = append(hidden, skill.Display)
		}
	}
	if len(hidden) > 0 {
		checks = append(checks, Subject{groupHermes, "disabled_in_hermes"}.Warns(
			"run `omh skill disable "+hidden[0]+"`, or take it out of skills.disabled",
			"skills.disabled hides skills that are on in omh: %s", view.Some(hidden)))
	}
	return checks
}

const ownSettings = "own_settings"

// IsRoutine reports whether a check passed, and has nothing to tell a person.
func IsRoutine(check record.DoctorCheck) bool { return check.OK && check.Name != ownSettings }

// checkOwnSwitches names what the user has switched off in omh itself. That is a choice, and no fault.
func (s *Survey) checkOwnSwitches() []record.DoctorCheck {
	var off []string
	if !s.Settings.VerdictLine {
		off = append(off, "the verdict under a reply (verdict_line)")
	}
	if !s.Settings.VerifyBeforeFinish {
		off = append(off, "sending the agent back (verify_before_finish)")
	}
	if s.Settings.Routing == vocab.RoutingModeExplicit {
		off = append(off, "hints (routing)")
	}
	if s.Settings.MemoryMode == vocab.MemoryModeOff {
		off = append(off, "memory (memory_mode)")
	}
	if len(off) == 0 {
		return nil
	}
	about := Subject{groupFeatures, ownSettings}
	return []record.DoctorCheck{about.Passes("your settings switch off %s", strings.Join(off, ", "))}
}
