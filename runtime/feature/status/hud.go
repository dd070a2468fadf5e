package status

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/term"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/active"
	"omh/runtime/core/checklist"
	"omh/runtime/core/goal"
	"omh/runtime/core/runs"
	"omh/runtime/core/toolrules"
	"omh/runtime/core/verdict"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
)

const (
	defaultInterval  = 2 * time.Second
	shortestInterval = 100 * time.Millisecond
)

// HUD implements op.StatusHandler.
func (Area) HUD(r *env.Reader, args *op.HUDArgs) (*record.HUD, error) {
	interval := defaultInterval
	if args.Interval != nil {
		interval = time.Duration(*args.Interval * float64(time.Second))
	}
	switch {
	case interval < shortestInterval:
		return nil, fmt.Errorf("--interval is too short; give at least %g", shortestInterval.Seconds())
	case args.Watch:
		return nil, watch(r, args, interval)
	}
	return printableHUD(r, args), nil
}

// watch shows the HUD whenever it changes. It returns only when it cannot show it.
func watch(r *env.Reader, args *op.HUDArgs, interval time.Duration) error {
	clock := r.Clock()
	var shown []byte
	for {
		hud := printableHUD(r, args)
		current, err := codec.Encode(hud)
		if err != nil {
			return err
		}
		if !bytes.Equal(current, shown) {
			if err := r.Emit(hud); err != nil {
				return err
			}
			shown = current
		}
		time.Sleep(interval)
		r.Now = clock()
	}
}

func printableHUD(r *env.Reader, args *op.HUDArgs) *record.HUD {
	hud, recent := read(r).hud(args.Preset, args.Limit)
	hud.Tokens = tokens(args.TokenFigures)
	if r.JSON {
		return hud
	}
	lines := []string{hud.Display.Line}
	// A status bar or a prompt that captures the output gets the one line.
	if args.Preset != vocab.HUDPresetMinimal && r.Interactive && term.IsTerminal(int(os.Stdout.Fd())) {
		lines = slices.Concat(thisTree(r, hud.Verdict), lines, runElsewhere(r, recent))
	}
	if args.Preset == vocab.HUDPresetFull {
		lines = slices.Concat(lines, hud.Display.WidgetLines, hud.Display.TodoLines)
	}
	hud.Text = text(append(lines, hud.Warnings...))
	return hud
}

// thisTree says where the work stands in the caller's folder.
func thisTree(r *env.Reader, checks *record.ChecksBrief) (lines []string) {
	if checks != nil && checks.State == vocab.VerifyStateNone {
		lines = append(lines, "This tree: "+checks.Reason)
	} else if checks != nil {
		lines = append(lines, fmt.Sprintf("This tree: %s: %s", checks.State, checks.Reason))
	}
	if open := goal.Unfinished(r); open != nil {
		lines = append(lines,
			fmt.Sprintf("Goal: %s (%s criteria met). Next: %s", open.Title, open.Progress, open.NextCommand))
	}
	return lines
}

// runElsewhere keeps the line's latest run from being taken for one in the caller's folder.
func runElsewhere(r *env.Reader, recent []recentRun) []string {
	if len(recent) == 0 {
		return nil
	}
	if tree := runs.Workspace(r.Home, recent[0].Run); tree != "" && !disk.Within(r.Dir, tree) {
		return []string{"The latest run was not in this folder, but in " + tree}
	}
	return nil
}

// Line returns the HUD's status line, and what could not be read.
func Line(r *env.Reader) (line string, warnings []string) {
	hud, _ := read(r).hud(vocab.HUDPresetFocused, 1)
	return hud.Display.Line, hud.Warnings
}

// Overview implements op.StatusHandler.
func (Area) Overview(r *env.Reader, args *op.OverviewArgs) (*record.Overview, error) {
	s := read(r)
	hud, recent := s.hud(args.Preset, args.Limit)
	overview := &record.Overview{Line: hud.Display.Line, Checks: hud.Verdict}
	for _, run := range recent {
		overview.Runs = append(overview.Runs, run.brief())
		overview.LatestRunSummary = cmp.Or(overview.LatestRunSummary, run.status.SafeSummary)
	}
	workflow, err := active.Active(r, r.Session)
	s.warn(err)
	if workflow != nil {
		overview.ActiveWorkflow = workflow.Workflow
	}
	overview.Warnings = s.warnings
	return overview, nil
}

func (s *reading) hud(preset vocab.HUDPreset, limit int) (*record.HUD, []recentRun) {
	recent := s.recentRuns(limit)
	todo, err := checklist.Load(s.Home, s.Session)
	s.warn(err)
	_, err = toolrules.Load(s.Reader)
	s.warn(err)
	hud := &record.HUD{
		Version: policy.Version, Package: policy.Name, Preset: preset, Plugin: s.Plugin,
		TargetTopology: *s.Targets.Topology, Executor: s.executor(), Verdict: s.verdict(),
		Runtime: latestRun(recent), Subagents: handoffs(recent), Todo: todo,
	}
	hud.Warnings = s.warnings

	hud.Display.Segments = segments(hud)
	hud.Display.Line = strings.Join(hud.Display.Segments, " | ")
	if preset != vocab.HUDPresetMinimal {
		for _, run := range recent {
			line := fmt.Sprintf("%s  %s: %s", run.UpdatedAt, run.Skill, run.status.SafeSummary)
			hud.Display.WidgetLines = append(hud.Display.WidgetLines, line)
		}
		hud.Display.TodoLines = todoLines(todo)
	}
	return hud, recent
}

// verdict is omh's answer on the caller's workspace, or nil if that cannot be read.
func (s *reading) verdict() *record.ChecksBrief {
	status, err := verdict.Status(s.Reader, s.Dir)
	if err != nil {
		s.warn(err)
		return nil
	}
	return &record.ChecksBrief{State: status.State, Basis: status.Basis, Reason: status.Reason}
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
		return record.HUDTokens{Status: vocab.TokenSourceUnobserved, Summary: string(vocab.TokenSourceUnobserved)}
	}
	return record.HUDTokens{Status: vocab.TokenSourceReported, Summary: strings.Join(parts, ", "), Values: figures}
}

// segments returns the parts of the status line.
func segments(hud *record.HUD) []string {
	parts := []string{"[omh] v" + hud.Version}
	if hud.Verdict != nil && hud.Verdict.State != vocab.VerifyStateNone {
		parts = append(parts, "verdict:"+string(hud.Verdict.State))
	}
	minimal := hud.Preset == vocab.HUDPresetMinimal
	if !minimal {
		parts = append(parts,
			"plugin:"+string(hud.Plugin.Status),
			"target:"+shortMode(&hud.TargetTopology),
			"coding-agent:"+codingAgent(hud))
	}
	if hud.Runtime.RecentRunCount > 0 {
		parts = append(parts, "evidence:"+string(hud.Runtime.EvidenceState))
	} else if minimal {
		parts = append(parts, "idle")
	}
	if counts := hud.Todo.Counts; !minimal && counts.Total > 0 {
		parts = append(parts, fmt.Sprintf("todo:%d/%d", counts.Done, counts.Total))
	}
	if len(hud.Warnings) > 0 {
		parts = append(parts, fmt.Sprint("warnings:", len(hud.Warnings)))
	}
	return parts
}

// codingAgent names the executor of the latest handoff with its state, or else the default executor.
func codingAgent(hud *record.HUD) string {
	switch rows := hud.Subagents.Rows; {
	case len(rows) > 0:
		return fmt.Sprintf("%s(%s)", rows[0].Status, cmp.Or(rows[0].ExecutorTarget, string(vocab.ExecutorChoose)))
	case hud.Executor.Configured:
		return fmt.Sprintf("idle(%s)", hud.Executor.Default)
	}
	return "not-selected"
}

func todoLines(todo record.TodoView) (lines []string) {
	if todo.Title != "" {
		lines = append(lines, todo.Title)
	}
	marks := map[vocab.TodoState]string{
		vocab.TodoStatePending: "[ ] ", vocab.TodoStateActive: "[>] ", vocab.TodoStateDone: "[x] ",
	}
	for _, item := range todo.Items {
		line := marks[item.State] + item.Text
		if item.Phase != "" {
			line += " (" + item.Phase + ")"
		}
		if item.BlockedReason != "" {
			line += "; blocked: " + item.BlockedReason
		}
		lines = append(lines, line)
	}
	return lines
}
