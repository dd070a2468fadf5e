package status

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/hosts"
	"omh/runtime/core/runs"
	"omh/runtime/host/hermes"
	"omh/runtime/host/hermes/statedb"
	"omh/runtime/kit/env"
)

// MenubarStatus implements op.StatusHandler.
func (Area) MenubarStatus(r *env.Reader, args *op.MenubarStatusArgs) (*record.MenubarStatus, error) {
	if args.Now != "" {
		now, err := time.Parse(time.RFC3339, args.Now)
		if err != nil {
			return nil, errors.New("--now is not a time; give one such as 2027-01-02T06:11:19Z")
		}
		r.Now = now
	}
	if r.JSON && args.Format == vocab.MenuFormatXbar {
		return nil, errors.New("--format xbar is not JSON; leave out --json, and unset OMH_OUTPUT")
	}

	status := read(r).menubar(args.Limit)
	if args.ObserveLocalProcesses {
		status.HermesProcesses = scanProcesses(r.Context)
	}
	if args.Overlay != "" {
		var overlay record.ProcessOverlay
		if err := r.ReadJSON(args.Overlay, &overlay); err != nil {
			return nil, err
		}
		applyOverlay(status, overlay, r.Now)
	}
	status.Display = menu(status)
	if args.Format == vocab.MenuFormatXbar {
		status.Text = xbarMenu(status)
	} else if !r.JSON {
		status.Text = plainMenu(status)
	}
	return status, nil
}

func (s *reading) menubar(runLimit int) *record.MenubarStatus {
	database := statedb.Path(s.HermesHome)
	status := &record.MenubarStatus{
		HermesSessions:  s.sessions(),
		ModelSettings:   s.models(),
		HermesAgents:    s.agents(),
		Settings:        s.menuSettings(),
		HermesProcesses: record.HermesProcesses{Reason: string(vocab.MenuGapNotRequested)},
		Versions:        map[string]string{policy.Name: policy.Version, "hermes": s.hermesVersion()},
		WatchPaths:      []string{s.Hermes.ConfigPath(), database, database + "-wal", runs.Dir(s.Home, "")},
		ProcessOverlay: record.OverlayOutcome{
			Status:               vocab.OverlayStatusNotSupplied,
			TTLSeconds:           int(policy.OverlayTTL.Seconds()),
			RestartWindowSeconds: int(policy.RestartWindow.Seconds()),
		},
	}
	addExecutors(status, handoffs(s.recentRuns(runLimit)).Rows)
	status.Warnings = s.warnings
	return status
}

func (s *reading) hermesVersion() string {
	program := hermes.ProcessEnv().FindProgram(s.Hermes)
	if program.Path == "" {
		return string(vocab.NoVersionNotFound)
	}
	return cmp.Or(record.Summary.Clean(program.Version), string(vocab.NoVersionUnknown))
}

func (s *reading) sessions() record.HermesSessions {
	window := int(policy.LiveWindow.Seconds())
	found, err := statedb.Read(s.HermesHome, s.Now.Add(-policy.LiveWindow))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return record.HermesSessions{LiveWindowSeconds: window, Reason: vocab.MenuGapStateDbMissing}
	case err != nil:
		s.warn(fmt.Errorf("%s: %w", statedb.Path(s.HermesHome), err))
		return record.HermesSessions{LiveWindowSeconds: window, Reason: vocab.MenuGapStateDbUnreadable}
	}
	return record.HermesSessions{
		LiveWindowSeconds: window, Observed: true, CurrentModel: record.Summary.Clean(found.Model),
		Live: found.Live, Open: found.Open, Stale: found.Open - found.Live, Total: found.Total,
	}
}

func (s *reading) models() record.MenuModels {
	configured := s.Config.Models
	models := record.MenuModels{Delegation: modelSetting("delegation", configured.Delegation)}
	switch {
	case s.ConfigErr != nil:
		models.Reason = vocab.MenuGapConfigUnreadable
	case !s.Config.Exists:
		models.Reason = vocab.MenuGapConfigMissing
	default:
		models.Observed = true
		models.Aliases = []record.ModelSetting{modelSetting("main", configured.Default)}
		for _, task := range slices.Sorted(maps.Keys(configured.Auxiliary)) {
			models.Aliases = append(models.Aliases, modelSetting(task, configured.Auxiliary[task]))
		}
	}
	return models
}

func modelSetting(alias string, model hermes.Model) record.ModelSetting {
	clean := record.Summary.Clean
	return record.ModelSetting{Alias: clean(alias), Provider: clean(model.Provider), Model: clean(model.Name)}
}

// agents lists the known targets. Nothing here shows that one is running.
func (s *reading) agents() (rows []record.MenuAgent) {
	for _, id := range slices.Sorted(maps.Keys(s.Targets.Targets)) {
		target := s.Targets.Targets[id]
		row := record.MenuAgent{
			ID: id, Kind: vocab.MenuAgentKindHermesAgent, IsHermesAgent: true, Source: vocab.MenuSourceTargetRegistry,
			Name:   cmp.Or(target.AgentRef, target.TargetRef, filepath.Base(target.HermesHome)),
			Status: string(vocab.TargetStatusConfigured), StatusLabel: "Configured",
		}
		if hosts.HomeID(target.HermesHome) == hosts.HomeID(s.HermesHome) {
			row.Model = record.Summary.Clean(s.Config.Models.Default.Name)
		}
		rows = append(rows, row)
	}
	return rows
}

// addExecutors adds a row for each handoff, of which the first is the latest.
func addExecutors(status *record.MenubarStatus, handoffs []record.RunBrief) {
	for _, run := range handoffs {
		begun := run.Status != vocab.LifecycleStatusPrepared && run.Status != vocab.LifecycleStatusNotPrepared
		status.ExternalCodingExecutors = append(status.ExternalCodingExecutors, record.MenuAgent{
			ID: run.RunID, Kind: vocab.MenuAgentKindExternalCodingExecutor, Source: vocab.MenuSourceRuntime,
			Name:   cmp.Or(run.ExecutorTarget, string(vocab.ExecutorChoose)),
			Status: string(run.Status), StatusLabel: run.Status.Meaning(),
			StatusObserved: begun && run.Basis != vocab.BasisReported,
		})
	}
	if len(handoffs) > 0 {
		row := status.ExternalCodingExecutors[0]
		status.CurrentExternalCodingExecutor = record.CurrentExecutor{
			Selected: true, RowID: row.ID, RunID: row.ID, ExecutorProfile: row.Name, Status: handoffs[0].Status,
			SelectionSource: vocab.MenuSourceLatestRun,
		}
	}
}

func (s *reading) menuSettings() record.MenuSettings {
	setting := func(title, name, value, words string) record.MenuSetting {
		return record.MenuSetting{Label: title + ": " + words, Value: value, Raw: name + ":" + value}
	}
	agents := s.Targets.Topology.ActiveAgentCount
	targets := "none"
	if agents > 0 {
		targets = fmt.Sprint(shortMode(s.Targets.Topology), ":", agents)
	}
	executor := s.executor()
	chosen := string(executor.Default)
	sending := executor.DispatchPolicy
	return record.MenuSettings{
		OMHConnection: setting("Plugin", "plugin", string(s.Plugin.Status), s.Plugin.Status.Meaning()),
		HermesTargets: setting("Hermes targets", "target", targets, strconv.Itoa(agents)),
		CodingHandoff: setting("Coding agent", "coding_agent", chosen, executorLabel(chosen)),
		SendMode:      setting("Send mode", "dispatch_policy", string(sending), sending.Meaning()),
	}
}

func executorLabel(executor string) string {
	if executor == string(vocab.ExecutorChoose) {
		return "not selected"
	}
	return executor
}
