package status

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/active"
	"omh/runtime/core/checklist"
	"omh/runtime/core/toolrules"
	"omh/runtime/core/verdict"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

const (
	defaultInterval = 2 * time.Second
	leastInterval   = 100 * time.Millisecond
)

// HUD implements op.StatusHandler.
func (Area) HUD(r *env.Reader, args *op.HUDArgs) (*record.HUD, error) {
	look := func() *record.HUD {
		h, _ := survey(r).hud(args.Preset, args.Limit, args.TokenFigures)
		if !r.JSON {
			if args.Preset != vocab.HUDPresetFull {
				h.Display.WidgetLines, h.Display.TodoLines = nil, nil
			}
			h.Text = text(slices.Concat([]string{h.Display.Line}, h.Display.WidgetLines, h.Display.TodoLines, h.Warnings))
		}
		return h
	}
	interval := defaultInterval
	if args.Interval != nil {
		interval = time.Duration(*args.Interval * float64(time.Second))
	}
	switch {
	case !args.Watch && args.Interval != nil:
		return nil, errors.New("--interval only applies to --watch; add that, or leave it out")
	case interval < leastInterval:
		return nil, fmt.Errorf("--interval is too short; give at least %g", leastInterval.Seconds())
	case !args.Watch:
		return look(), nil
	}
	var shown []byte
	for clock := r.Clock(); ; r.Now = clock() {
		h := look()
		now, err := codec.Encode(h)
		if err == nil && !bytes.Equal(now, shown) {
			shown, err = now, r.Emit(h)
		}
		if err != nil {
			return nil, err
		}
		time.Sleep(interval)
	}
}

// text joins lines that may hold anything into what is safe to print.
func text(lines []string) string { return codec.Printable(strings.Join(lines, "\n")) + "\n" }

// Line returns the HUD's status line, and what could not be read.
func Line(r *env.Reader) (line string, warnings []string) {
	h, _ := survey(r).hud(vocab.HUDPresetFocused, 1, record.TokenFigures{})
	return h.Display.Line, h.Warnings
}

// Overview implements op.StatusHandler.
func (Area) Overview(r *env.Reader, args *op.OverviewArgs) (*record.Overview, error) {
	s := survey(r)
	h, recent := s.hud(args.Preset, args.Limit, record.TokenFigures{})
	o := &record.Overview{Line: h.Display.Line}
	for _, run := range recent {
		o.Runs, o.LatestRunSummary = append(o.Runs, run.brief()), cmp.Or(o.LatestRunSummary, run.status.SafeSummary)
	}
	if active, err := active.Active(r.Home, r.Session); !s.warn(err) && active != nil {
		o.ActiveWorkflow = active.Workflow
	}
	if checks, err := verdict.Status(r, r.Dir); !s.warn(err) {
		o.Checks = &record.ChecksBrief{State: checks.State, Basis: checks.Basis, Reason: checks.Reason}
	}
	o.Warnings = s.warnings
	return o, nil
}

func (s *site) hud(preset vocab.HUDPreset, limit int, figures record.TokenFigures) (*record.HUD, []recentRun) {
	recent := s.recentRuns(limit)
	h := &record.HUD{
		Version: policy.Version, Package: policy.Name, Preset: preset, Plugin: s.plugin, TargetTopology: *s.targets.Topology,
		Executor: s.executor(), Tokens: tokens(figures), Subagents: delegations(recent),
	}
	if len(recent) > 0 {
		latest := recent[0]
		h.Runtime = record.HUDRuntime{
			LatestRunID: latest.RunID, Workflow: latest.Skill, Phase: latest.Phase, ExecutorTarget: latest.status.Prepared.ExecutorTarget,
			ObservationStatus: latest.ObservationStatus, EvidenceState: latest.status.Claim, RecentRunCount: len(recent),
		}
	}
	var err error
	h.Todo, err = checklist.Load(s.Home, s.Session)
	s.warn(err)
	_, err = toolrules.Load(s.Reader)
	s.warn(err)
	h.Warnings = s.warnings
	h.Display = display(h, recent)
	return h, recent
}

func tokens(figures record.TokenFigures) record.HUDTokens {
	var parts []string
	add := func(figure *float64, unit string) {
		if figure != nil {
			parts = append(parts, fmt.Sprintf("%.0f%s", *figure, unit))
		}
	}
	add(figures.TokensRemaining, " left")
	add(figures.TokenBudget, " allowed")
	add(figures.InputTokens, " in")
	add(figures.OutputTokens, " out")
	add(figures.ContextRemainingPercent, "% of context left")
	if len(parts) == 0 {
		return record.HUDTokens{Status: "unobserved", Summary: "unobserved"}
	}
	return record.HUDTokens{Status: string(vocab.BasisReported), Summary: strings.Join(parts, ", "), Values: figures}
}

func delegations(recent []recentRun) (d record.HUDDelegations) {
	for _, run := range recent {
		if !run.status.Prepared.Available {
			continue
		}
		d.Rows = append(d.Rows, run.brief())
		switch status := run.status.LifecycleStatus; {
		case run.status.CanReportCompletion:
			d.Completed++
		case status == vocab.LifecycleStatusDispatched:
			d.Running++
			d.Active++
		case strings.HasPrefix(string(status), "awaiting_"):
			d.Active++
		}
	}
	return d
}

func display(h *record.HUD, recent []recentRun) record.HUDDisplay {
	d := record.HUDDisplay{Segments: []string{"[omh] v" + h.Version}}
	add := func(when bool, format string, args ...any) {
		if when {
			d.Segments = append(d.Segments, fmt.Sprintf(format, args...))
		}
	}
	minimal, counts := h.Preset == vocab.HUDPresetMinimal, h.Todo.Counts
	topology, _, _ := strings.Cut(string(h.TargetTopology.Mode), "_")
	add(!minimal, "plugin:%s", h.Plugin.Status)
	add(!minimal, "target:%s", topology)
	add(!minimal, "coding-agent:%s", codingAgent(h))
	add(minimal && len(recent) == 0, "idle")
	add(len(recent) > 0, "evidence:%s", h.Runtime.EvidenceState)
	add(!minimal && counts.Total > 0, "todo:%d/%d", counts.Done, counts.Total)
	add(len(h.Warnings) > 0, "warnings:%d", len(h.Warnings))
	d.Line = strings.Join(d.Segments, " | ")
	if minimal {
		return d
	}
	for _, run := range recent {
		d.WidgetLines = append(d.WidgetLines, fmt.Sprintf("%s  %s: %s", run.UpdatedAt, run.Skill, run.status.SafeSummary))
	}
	if h.Todo.Title != "" {
		d.TodoLines = []string{h.Todo.Title}
	}
	marks := map[vocab.TodoState]string{vocab.TodoStatePending: "[ ] ", vocab.TodoStateActive: "[>] ", vocab.TodoStateDone: "[x] "}
	for _, item := range h.Todo.Items {
		d.TodoLines = append(d.TodoLines, marks[item.State]+item.Text)
	}
	return d
}

// codingAgent names the executor of the latest handoff with its state, or else the default one.
func codingAgent(h *record.HUD) string {
	switch rows := h.Subagents.Rows; {
	case len(rows) > 0:
		return fmt.Sprintf("%s(%s)", rows[0].Status, cmp.Or(rows[0].ExecutorTarget, string(vocab.ExecutorChoose)))
	case h.Executor.Configured:
		return fmt.Sprintf("idle(%s)", h.Executor.Default)
	}
	return "not-selected"
}
