package status

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shirou/gopsutil/v4/process"

	"omh/generated/policy"
	"omh/generated/record"
)

// scanProcesses finds Hermes among this machine's processes. One that cannot be read is passed over.
func scanProcesses(ctx context.Context) (found record.HermesProcesses) {
	ctx, cancel := context.WithTimeout(ctx, policy.ProcessScan)
	defer cancel()
	pids, err := process.PidsWithContext(ctx)
	for _, pid := range pids {
		if err = ctx.Err(); err != nil {
			break
		}
		p := &process.Process{Pid: pid}
		if argv, _ := p.CmdlineSliceWithContext(ctx); isHermes(argv) {
			parent, _ := p.PpidWithContext(ctx)
			found.Rows = append(found.Rows, record.HermesProcess{PID: int(pid), Ppid: int(parent)})
		}
	}
	if err != nil {
		return record.HermesProcesses{Reason: describe(err)}
	}
	for i := range found.Rows {
		row := &found.Rows[i]
		if row.IsAgent = !slices.ContainsFunc(found.Rows, func(p record.HermesProcess) bool { return p.PID == row.Ppid }); row.IsAgent {
			found.AgentCount++
		}
	}
	found.Observed, found.ProcessCount = true, len(found.Rows)
	return found
}

// isHermes goes by the program, so that an editor with a file named hermes open is not taken for it.
func isHermes(argv []string) bool {
	name := func(path string) string { return strings.TrimSuffix(strings.ToLower(filepath.Base(path)), ".exe") }
	if len(argv) > 0 && strings.HasPrefix(name(argv[0]), "python") {
		for argv = argv[1:]; len(argv) > 0 && strings.HasPrefix(argv[0], "-"); {
			argv = argv[1:]
		}
	}
	return len(argv) > 0 && slices.Contains(policy.HermesPrograms, name(argv[0]))
}
