package status_test

import (
	"bufio"
	"slices"
	"testing"
	"time"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/hosts"
	"omh/runtime/core/runs"
	"omh/tests/flows"
	"omh/tests/harness"
)

func TestScripts(t *testing.T) { harness.Scripts(t) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAHandoffIsShownAsFarAsItWasSeen(t *testing.T) {
	u := harness.NewUser(t)
	w := u.Writer()
	var run record.Run
	for range policy.RecentRuns + 2 {
		run = record.Run{Skill: "plan", Harness: "planning"}
		w.Now = w.Now.Add(time.Second)
		must(t, runs.Create(w, &run, &record.PreparedWork{ExecutorTarget: vocab.ExecutorCodex, Action: "delegate"}))
	}
	flows.Contains(t, u.Run("", "hud").Stdout, "coding-agent:prepared(codex)", "evidence:handoff_prepared")
	var menu record.MenubarStatus
	u.JSON(&menu, "menubar", "status", "--limit", "2")
	rows := menu.ExternalCodingExecutors
	if len(rows) != 2 || rows[0].ID != run.RunID || rows[0].StatusObserved || rows[0].IsHermesAgent {
		t.Errorf("prepared handoffs: %+v", rows)
	}

	_, err := runs.Dispatch(w, run.RunID, record.Observation{})
	must(t, err)
	var hud record.HUD
	u.JSON(&hud, "hud")
	if hud.Runtime.LatestRunID != run.RunID || hud.Subagents.Running != 1 || hud.Subagents.Completed != 0 {
		t.Errorf("after a dispatch: %+v", hud)
	}
	var team record.TeamReadiness
	u.JSON(&team, "runtime", "team-readiness", "--all")
	seen := team.ObservedRuntime
	if seen.TargetsScanned != policy.RecentRuns+2 ||
		!slices.Contains(seen.ObservedEvents, vocab.RuntimeEventWorkerDispatch) {
		t.Errorf("team readiness: %+v", seen)
	}
	for _, tool := range []string{"omh_hud", "omh_status", "omh_probe"} {
		if result := u.Run("", "call", tool); result.Code != 0 || len(result.Stdout) > policy.ToolResultBytes {
			t.Errorf("%s: %d bytes, %s", tool, len(result.Stdout), result.Stderr)
		}
	}
}

func TestWatchShowsEachChange(t *testing.T) {
	u := harness.NewUser(t)
	watch := u.Command("hud", "--watch", "--interval", "0.1")
	stdout, err := watch.StdoutPipe()
	must(t, err)
	must(t, watch.Start())
	defer func() { _, _ = watch.Process.Kill(), watch.Wait() }()
	lines := bufio.NewScanner(stdout)
	lines.Scan()
	u.Run("", "runtime", "todo", "set", "--item", "Look")
	lines.Scan()
	flows.Contains(t, lines.Text(), "todo:0/1")
}

func TestTopology(t *testing.T) {
	w := harness.NewUser(t).Writer()
	for i, step := range []struct {
		seen   hosts.Sighting
		agents int
		change vocab.TopologyTransition
	}{
		{hosts.Sighting{}, 1, vocab.TopologyTransitionInitialTargetObserved},
		{hosts.Sighting{AgentRef: "a"}, 1, vocab.TopologyTransitionNone},
		{hosts.Sighting{AgentRef: "b"}, 2, vocab.TopologyTransitionSingleToMulti},
		{hosts.Sighting{AgentRef: "a"}, 2, vocab.TopologyTransitionNone},
		{hosts.Sighting{AgentRef: "a", AgentCount: 1}, 1, vocab.TopologyTransitionMultiToSingle},
	} {
		step.seen.Source = "wrapper"

		got, err := hosts.Observe(w, step.seen)
		must(t, err)
		if got.ActiveAgentCount != step.agents || got.Transition != step.change {
			t.Errorf("step %d: %+v", i, got)
		}
	}
}
