package health

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/bundle"
	"omh/runtime/core/hosts"
	"omh/runtime/core/settings"
	"omh/runtime/host/hermes"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
)

// A Survey is a quick reading of the omh home and the Hermes home. What cannot be read has its
// defaults and an error beside it, because a status is most wanted when something is wrong.
type Survey struct {
	*env.Reader
	Layout bundle.Layout

	Hermes    hermes.Home
	homeErr   error
	Config    hermes.Config
	ConfigErr error // also set when there is no Hermes home

	Settings    *record.Settings
	settingsErr error
	Targets     *record.TargetRegistry
	targetsErr  error

	Plugin record.InstalledPlugin
	// PluginEvents are the plugin's latest observed events, newest first.
	PluginEvents []*record.PluginObservation
}

// Take reads the two homes.
func Take(r *env.Reader) *Survey {
	s := &Survey{Reader: r, Layout: bundle.In(r.Home), PluginEvents: hosts.PluginEvents(r)}
	s.Hermes, s.homeErr = bundle.ActiveHome(r)
	s.ConfigErr = s.homeErr
	if s.homeErr == nil {
		s.Config, s.ConfigErr = hermes.ProcessEnv().ReadConfig(s.Hermes)
	}
	s.Settings, s.settingsErr = settings.Load(r.Home)
	if s.settingsErr != nil {
		s.Settings = new(record.Settings)
		codec.SetDefaults(s.Settings)
	}
	s.Targets, s.targetsErr = hosts.Load(r.Home)
	s.Plugin = s.readPlugin()
	return s
}

// Faults describes each thing that could not be read.
func (s *Survey) Faults() (faults []string) {
	for _, err := range []error{s.ConfigErr, s.settingsErr, s.targetsErr} {
		if err != nil {
			faults = append(faults, Describe(err))
		}
	}
	return faults
}

func (s *Survey) readPlugin() record.InstalledPlugin {
	manifest, err := os.ReadFile(filepath.Join(s.Hermes.OMHPluginDir(), "plugin.yaml"))
	_, rest, _ := strings.Cut(string(manifest), "\nversion: ")
	quoted, _ := strconv.QuotedPrefix(rest)
	version := strings.Trim(quoted, `"`)

	plugin := record.InstalledPlugin{
		Status: vocab.PluginStateReady, Version: version, Stale: err == nil && version != policy.Version,
		RuntimeObserved: len(s.PluginEvents) > 0,
	}
	switch {
	case err != nil || !disk.Exists(s.Layout.BinaryPath()):
		plugin.Status = vocab.PluginStateMissing
	case !s.Config.PluginEnabled(policy.Name):
		plugin.Status = vocab.PluginStateDisabled
	case plugin.Stale:
		plugin.Status = vocab.PluginStateStale
	}
	return plugin
}
