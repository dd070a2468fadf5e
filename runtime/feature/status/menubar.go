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
	"strings"
	"time"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/hosts"
	"omh/runtime/core/runs"
	"omh/runtime/host/hermes"
	"omh/runtime/host/hermes/statedb"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// MenubarStatus implements op.StatusHandler.
func (Area) MenubarStatus(r *env.Reader, args *op.MenubarStatusArgs) (*record.MenubarStatus, error) {
	if args.Now != "" {
		var err error
		if r.Now, err = time.Parse(time.RFC3339, args.Now); err != nil {
			return nil, errors.New("--now is not a time; give one such as 2027-01-02T06:11:19Z")
		}
	}
	if r.JSON && args.Format == vocab.MenuFormatXbar {
		return nil, errors.New("--format xbar is not JSON; leave out --json, and unset OMH_OUTPUT")
	}
	s := survey(r)
	m := &record.MenubarStatus{
		HermesSessions: s.sessions(), ModelSettings: s.models(), HermesProcesses: record.HermesProcesses{Reason: "not_requested"},
		HermesAgents: s.agents(), Settings: s.menuSettings(), Versions: map[string]string{policy.Name: policy.Version, "hermes": "unknown"},
		WatchPaths: []string{s.hermes.ConfigPath(), statedb.Path(r.HermesHome), statedb.Path(r.HermesHome) + "-wal", runs.Dir(r.Home, "")},
		ProcessOverlay: record.OverlayOutcome{
			Status: "not_supplied", TTLSeconds: int(policy.OverlayTTL.Seconds()), RestartWindowSeconds: int(policy.RestartWindow.Seconds()),
		},
	}
	addExecutors(m, delegations(s.recentRuns(args.Limit)).Rows)
	if args.ObserveLocalProcesses {
		m.HermesProcesses = scanProcesses(r.Context)
	}
	if args.Overlay != "" {
		var overlay record.ProcessOverlay
		if err := r.ReadJSON(args.Overlay, &overlay); err != nil {
			return nil, err
		}
		applyOverlay(m, overlay, r.Now)
	}
	m.Warnings = s.warnings
	m.Display = menu(m)
	if args.Format == vocab.MenuFormatXbar {
		m.Text = xbar(m)
	} else if !r.JSON {
		m.Text = plainMenu(m)
	}
	return m, nil
}

func (s *site) sessions() record.HermesSessions {
	result := record.HermesSessions{LiveWindowSeconds: int(policy.LiveWindow.Seconds())}
	switch found, err := statedb.Read(s.HermesHome, s.Now.Add(-policy.LiveWindow)); {
	case errors.Is(err, fs.ErrNotExist):
		result.Reason = vocab.MenuGapStateDbMissing
	case err != nil:
		s.warn(fmt.Errorf("%s: %w", statedb.Path(s.HermesHome), err))
		result.Reason = vocab.MenuGapStateDbUnreadable
	default:
		result.Observed, result.CurrentModel = true, record.Summary.Clean(found.Model)
		result.Live, result.Open, result.Stale, result.Total = found.Live, found.Open, found.Open-found.Live, found.Total
	}
	return result
}

func (s *site) models() record.MenuModels {
	setting := func(alias string, model hermes.Model) record.ModelSetting {
		return record.ModelSetting{Alias: record.Summary.Clean(alias), Provider: record.Summary.Clean(model.Provider), Model: record.Summary.Clean(model.Name)}
	}
	configured := s.config.Models
	m := record.MenuModels{Observed: s.config.Exists && s.configErr == nil, Delegation: setting("delegation", configured.Delegation)}
	switch {
	case s.configErr != nil:
		m.Reason = vocab.MenuGapConfigUnreadable
		return m
	case !s.config.Exists:
		m.Reason = vocab.MenuGapConfigMissing
		return m
	}
	m.Aliases = []record.ModelSetting{setting("main", configured.Default)}
	for _, task := range slices.Sorted(maps.Keys(configured.Auxiliary)) {
		m.Aliases = append(m.Aliases, setting(task, configured.Auxiliary[task]))
	}
	return m
}

// agents lists the known targets. Nothing here shows that one is running.
func (s *site) agents() (rows []record.MenuAgent) {
	for _, id := range slices.Sorted(maps.Keys(s.targets.Targets)) {
		target := s.targets.Targets[id]
		row := record.MenuAgent{
			ID: id, Kind: "hermes_agent", Name: cmp.Or(target.AgentRef, target.TargetRef, filepath.Base(target.HermesHome)),
			Status: "configured", StatusLabel: "Configured", IsHermesAgent: true, Source: "target_registry",
		}
		if hosts.HomeID(target.HermesHome) == hosts.HomeID(s.HermesHome) {
			row.Model = record.Summary.Clean(s.config.Models.Default.Name)
		}
		rows = append(rows, row)
	}
	return rows
}

func addExecutors(m *record.MenubarStatus, handoffs []record.RunBrief) {
	for _, run := range handoffs {
		m.ExternalCodingExecutors = append(m.ExternalCodingExecutors, record.MenuAgent{
			ID: run.RunID, Kind: "external_coding_executor", Name: cmp.Or(run.ExecutorTarget, string(vocab.ExecutorChoose)),
			Status: string(run.Status), StatusLabel: run.Status.Meaning(), Source: "runtime",
			StatusObserved: run.Status != vocab.LifecycleStatusPrepared && run.Status != vocab.LifecycleStatusNotPrepared,
		})
	}
	if len(handoffs) > 0 {
		row := m.ExternalCodingExecutors[0]
		m.CurrentExternalCodingExecutor = record.CurrentExecutor{
			Selected: true, RowID: row.ID, RunID: row.ID, ExecutorProfile: row.Name, Status: row.Status, SelectionSource: "latest_run",
		}
	}
}

func (s *site) menuSettings() record.MenuSettings {
	executor, topology := s.executor(), s.targets.Topology
	setting := func(title, name, value, words string) record.MenuSetting {
		return record.MenuSetting{Label: title + ": " + words, Value: value, Raw: name + ":" + value}
	}
	mode, _, _ := strings.Cut(string(topology.Mode), "_")
	count := strconv.Itoa(topology.ActiveAgentCount)
	return record.MenuSettings{
		OMHConnection: setting("Plugin", "plugin", string(s.plugin.Status), s.plugin.Status.Meaning()),
		HermesTargets: setting("Hermes targets", "target", either(topology.ActiveAgentCount == 0, "none", mode+":"+count), count),
		CodingHandoff: setting("Coding agent", "coding_agent", string(executor.Default), either(executor.Configured, string(executor.Default), "not selected")),
		SendMode:      setting("Send mode", "dispatch_policy", string(executor.DispatchPolicy), executor.DispatchPolicy.Meaning()),
	}
}

// applyOverlay gives rows the process state that the caller saw, while that is fresh.
func applyOverlay(m *record.MenubarStatus, overlay record.ProcessOverlay, now time.Time) {
	outcome, fresh := &m.ProcessOverlay, overlay.ObservedAt.Fresh(now, policy.OverlayTTL)
	outcome.Status = either(fresh, "applied", "expired")
	rows := map[string]*record.MenuAgent{}
	for _, list := range [][]record.MenuAgent{m.HermesAgents, m.ExternalCodingExecutors} {
		for i := range list {
			rows[list[i].ID] = &list[i]
		}
	}
	for _, seen := range overlay.Rows {
		began := cmp.Or[codec.Time](seen.RestartStartedAt, overlay.ObservedAt)
		row := rows[seen.ID]
		if row == nil {
			outcome.Errors = append(outcome.Errors, "no row has the id "+seen.ID)
		}
		if row == nil || !fresh || seen.Status == vocab.ProcessStatusRestarting && !began.Fresh(now, policy.RestartWindow) {
			outcome.Skipped = append(outcome.Skipped, seen.ID)
			continue
		}
		row.Status, row.StatusLabel, row.StatusObserved, row.Source = string(seen.Status), seen.Status.Meaning(), true, "process_overlay"
		row.PID, row.PIDObserved = seen.PID, seen.PID != nil
		outcome.Applied = append(outcome.Applied, seen.ID)
	}
}
