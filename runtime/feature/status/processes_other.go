//go:build !linux

package status

import (
	"context"

	"github.com/shirou/gopsutil/v4/process"

	"omh/generated/record"
)

// listProcesses returns the processes whose command line is wanted.
func listProcesses(ctx context.Context, wanted func(argv []string) bool) (found []record.HermesProcess, err error) {
	pids, err := process.PidsWithContext(ctx)
	for _, pid := range pids {
		if ctx.Err() != nil {
			break
		}
		candidate := &process.Process{Pid: pid}
		if argv, _ := candidate.CmdlineSliceWithContext(ctx); wanted(argv) {
			parent, _ := candidate.PpidWithContext(ctx)
			found = append(found, record.HermesProcess{PID: int(pid), Ppid: int(parent)})
		}
	}
	return found, err
}
