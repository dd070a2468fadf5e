package status

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/health"
)

// scanProcesses finds Hermes among this machine's processes. One that cannot be read is passed over.
func scanProcesses(ctx context.Context) record.HermesProcesses {
	ctx, cancel := context.WithTimeout(ctx, policy.ProcessScan)
	defer cancel()
	all, err := listProcesses(ctx, isHermes)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return record.HermesProcesses{Reason: health.Describe(err)}
	}
	found := record.HermesProcesses{Observed: true, Rows: all}
	isHermesPID := map[int]bool{}
	for _, row := range all {
		isHermesPID[row.PID] = true
	}
	for i, row := range found.Rows {
		if !isHermesPID[row.Ppid] {
			found.Rows[i].IsAgent = true
			found.AgentCount++
		}
	}
	found.ProcessCount = len(found.Rows)
	return found
}

// isHermes goes by the program, so that an editor with a file named hermes open is not taken for it.
func isHermes(argv []string) bool {
	name := func(path string) string { return strings.TrimSuffix(strings.ToLower(filepath.Base(path)), ".exe") }
	if len(argv) > 0 && strings.HasPrefix(name(argv[0]), "python") {
		argv = argv[1:]
		for len(argv) > 0 && strings.HasPrefix(argv[0], "-") {
			argv = argv[1:]
		}
	}
	return len(argv) > 0 && slices.Contains(policy.HermesPrograms, name(argv[0]))
}

// applyOverlay gives rows the process state that the caller saw, while that is fresh.
func applyOverlay(status *record.MenubarStatus, overlay record.ProcessOverlay, now time.Time) {
	outcome := &status.ProcessOverlay
	fresh := overlay.ObservedAt.Fresh(now, policy.OverlayTTL)
	outcome.Status = vocab.OverlayStatusExpired
	if fresh {
		outcome.Status = vocab.OverlayStatusApplied
	}
	rows := map[string]*record.MenuAgent{}
	for _, list := range [][]record.MenuAgent{status.HermesAgents, status.ExternalCodingExecutors} {
		for i := range list {
			rows[list[i].ID] = &list[i]
		}
	}
	for _, seen := range overlay.Rows {
		row := rows[seen.ID]
		if row == nil {
			outcome.Errors = append(outcome.Errors, "no row has the id "+seen.ID)
		}
		restartBegan := cmp.Or(seen.RestartStartedAt, overlay.ObservedAt)
		stuck := seen.Status == vocab.ProcessStatusRestarting && !restartBegan.Fresh(now, policy.RestartWindow)
		if row == nil || !fresh || stuck {
			outcome.Skipped = append(outcome.Skipped, seen.ID)
			continue
		}
		row.Status = string(seen.Status)
		row.StatusLabel = seen.Status.Meaning()
		row.StatusObserved = true
		row.Source = vocab.MenuSourceProcessOverlay
		row.PID = seen.PID
		row.PIDObserved = seen.PID != nil
		outcome.Applied = append(outcome.Applied, seen.ID)
	}
}
