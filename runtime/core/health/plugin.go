package health

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/bundle"
	"omh/runtime/core/toolrules"
	"omh/runtime/host/hermes"
	"omh/runtime/host/hermes/statedb"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/view"
)

func (s *Survey) checkPlugin() []record.DoctorCheck {
	about := Subject{groupPlugin, "plugin_bundle"}
	if s.Layout.TakenOver(s.Hermes) {
		fix := "run `omh setup --force`, or use that home"
		return []record.DoctorCheck{about.Blocks(fix, "the plugin runs from another omh home, %s", s.Hermes.OMHHome())}
	}
	checks := []record.DoctorCheck{
		installed{about, "the plugin", "omh setup", s.Layout.Plugin(s.Hermes)}.check(s.Layout.PluginFiles),
		s.checkBinary("omh setup"),
		CheckPluginCopies(s.Hermes),
	}
	if s.Plugin.Status == vocab.PluginStateReady {
		checks = append(checks, s.checkLoaded())
	}
	return checks
}

func (s *Survey) checkBinary(setup string) record.DoctorCheck {
	about := Subject{groupPlugin, "plugin_binary"}
	return installed{about, "the plugin's binary", setup, s.Layout.Binary()}.check(bundle.BinaryFiles)
}

// CheckPluginCopies finds other plugins that are named omh.
func CheckPluginCopies(home hermes.Home) record.DoctorCheck {
	about := Subject{groupPlugin, "plugin_copies"}
	isOurs := func(dir string) bool { return dir == home.OMHPluginDir() }
	copies := slices.DeleteFunc(home.PluginDirs(policy.Name), isOurs)
	if len(copies) > 0 {
		return about.Blocks("move them out of the plugins folder",
			"Hermes can load these in place of omh's plugin: %s", view.Some(copies))
	}
	return about.Passes("no other plugin is named omh")
}

// checkLoaded tells an enabled plugin from a loaded one, which Hermes' own listing does not.
func (s *Survey) checkLoaded() record.DoctorCheck {
	about := Subject{groupPlugin, "plugin_runtime_observed"}
	if began, found := s.sessionWithoutPlugin(); found {
		return about.Warns("restart Hermes and its gateway, send a message, and look for omh in Hermes' logs/agent.log",
			"the plugin is enabled, but Hermes began a session at %s without it", codec.At(began))
	}
	return about.Passes("%s", s.lastLoad())
}

func (s *Survey) lastLoad() string {
	if len(s.PluginEvents) == 0 {
		return "the plugin has not been loaded yet"
	}
	event := s.PluginEvents[0]
	return fmt.Sprintf("the plugin was loaded at %s (%s)", event.RecordedAt, event.Basis)
}

// sessionWithoutPlugin finds a session that Hermes began after the plugin was installed, and well after the
// plugin's last event. A loaded plugin would have recorded its start.
func (s *Survey) sessionWithoutPlugin() (began time.Time, found bool) {
	var since time.Time
	if installed, err := os.Stat(filepath.Join(s.Hermes.OMHPluginDir(), policy.HomeFile)); err == nil {
		since = installed.ModTime()
	}
	if len(s.PluginEvents) > 0 {
		if seen := s.PluginEvents[0].RecordedAt.Time().Add(policy.PluginLoadSlack); seen.After(since) {
			since = seen
		}
	}
	sessions, err := statedb.Read(s.Hermes.Dir, s.Now)
	if err != nil {
		return time.Time{}, false
	}
	return sessions.LastStart, sessions.LastStart.After(since)
}

func (s *Survey) checkRules() []record.DoctorCheck {
	about := Subject{groupPlugin, "toolcall_rules"}
	file := toolrules.Path(s.Reader)
	switch rules, problem := toolrules.Load(s.Reader); {
	case problem != nil:
		return []record.DoctorCheck{about.Blocks("mend "+file, "not enforced: %s", Describe(problem))}
	case disk.Exists(file):
		return []record.DoctorCheck{about.Passes("tool-call rules in force: %d", len(rules))}
	}
	return nil
}
