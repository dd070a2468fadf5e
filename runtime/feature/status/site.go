package status

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/hosts"
	"omh/runtime/core/runs"
	"omh/runtime/core/runs/claims"
	"omh/runtime/core/settings"
	"omh/runtime/feature/install"
	"omh/runtime/host/hermes"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
)

// A site is what every status starts from: the two homes, as far as they can be read.
// What cannot be read is a warning, because a status is most wanted when something is wrong.
type site struct {
	*env.Reader
	hermes    hermes.Home
	config    hermes.Config
	configErr error
	settings  *record.Settings
	targets   *record.TargetRegistry
	plugin    record.PluginStanding
	lastEvent *record.PluginObservation // the plugin's, or nil
	warnings  []string
}

func survey(r *env.Reader) *site {
	s := &site{Reader: r, hermes: hermes.Home{Dir: r.HermesHome}}
	if events := hosts.PluginEvents(r); len(events) > 0 {
		s.lastEvent = events[0]
	}
	if r.HermesHome == "" {
		_, s.configErr = hermes.ProcessEnv().ActiveHome()
	} else {
		s.config, s.configErr = hermes.ProcessEnv().ReadConfig(s.hermes)
	}
	s.warn(s.configErr)
	var err error
	if s.settings, err = settings.Load(r.Home); s.warn(err) {
		s.settings = new(record.Settings)
		codec.SetDefaults(s.settings)
	}
	s.targets, err = hosts.Load(r.Home)
	s.warn(err)
	s.plugin = s.pluginStanding()
	return s
}

// warn notes an error, and reports whether there was one.
func (s *site) warn(err error) bool {
	if err != nil {
		s.warnings = append(s.warnings, describe(err))
	}
	return err != nil
}

func describe(err error) string { return record.Summary.Clean(err.Error()) }

func (s *site) pluginStanding() record.PluginStanding {
	manifest, err := os.ReadFile(filepath.Join(s.hermes.OMHPluginDir(), "plugin.yaml"))
	_, rest, _ := strings.Cut(string(manifest), "\nversion: ")
	quoted, _ := strconv.QuotedPrefix(rest)
	p := record.PluginStanding{Status: vocab.PluginStateReady, Version: strings.Trim(quoted, `"`), RuntimeObserved: s.lastEvent != nil}
	switch p.Stale = err == nil && p.Version != policy.Version; {
	case err != nil || !disk.Exists(install.BinaryPath(s.Home)):
		p.Status = vocab.PluginStateMissing
	case !s.config.PluginEnabled(policy.Name):
		p.Status = vocab.PluginStateDisabled
	case p.Stale:
		p.Status = vocab.PluginStateStale
	}
	return p
}

func (s *site) executor() record.HUDExecutor {
	chosen := s.settings.DefaultExecutor
	e := record.HUDExecutor{Default: chosen, Configured: chosen != vocab.ExecutorChoose, DispatchPolicy: vocab.DispatchPolicyPrepareOnly}
	if slices.ContainsFunc(policy.Executors, func(row record.ExecutorRow) bool {
		return row.Profile == chosen && row.WorkOwnerMode == vocab.WorkOwnerModeExternalExecutor
	}) {
		e.DispatchPolicy = vocab.DispatchPolicyAskBeforeDispatch
	}
	return e
}

// A recentRun is a run with all that its evidence supports.
type recentRun struct {
	*record.Run
	status *record.DelegatedStatus
}

// recentRuns returns the last runs, newest first.
func (s *site) recentRuns(limit int) (recent []recentRun) {
	for _, id := range runs.Recent(s.Home, limit) {
		if run, evidence, err := runs.Get(s.Reader, id); !s.warn(err) {
			recent = append(recent, recentRun{run, claims.Status(evidence)})
			s.warnings = append(s.warnings, evidence.Warnings...)
		}
	}
	return recent
}

func (r recentRun) brief() record.RunBrief {
	return record.RunBrief{
		RunID: r.RunID, Workflow: r.Skill, ExecutorTarget: r.status.Prepared.ExecutorTarget,
		Status: r.status.LifecycleStatus, EvidenceState: r.status.Claim, Basis: r.status.Execution.Basis,
	}
}
