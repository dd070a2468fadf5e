package status

import (
	"context"
	"os"
	"slices"
	"strconv"
	"strings"

	"omh/generated/record"
)

// listProcesses returns the processes whose command line is wanted. It reads /proc itself, because linking gopsutil
// makes every start of omh read /proc/stat twice, which is slower the more cores a machine has.
func listProcesses(ctx context.Context, wanted func(argv []string) bool) (found []record.HermesProcess, err error) {
	entries, err := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, notProcess := strconv.Atoi(entry.Name())
		if notProcess != nil || ctx.Err() != nil {
			continue
		}
		commandLine, _ := os.ReadFile("/proc/" + entry.Name() + "/cmdline")
		if wanted(strings.Split(strings.TrimRight(string(commandLine), "\x00"), "\x00")) {
			found = append(found, record.HermesProcess{PID: pid, Ppid: parentOf(entry.Name())})
		}
	}
	slices.SortFunc(found, func(a, b record.HermesProcess) int { return a.PID - b.PID })
	return found, err
}

// parentOf returns the id of a process's parent, or 0 if the process has ended.
func parentOf(pid string) int {
	status, _ := os.ReadFile("/proc/" + pid + "/status")
	_, rest, _ := strings.Cut(string(status), "\nPPid:")
	value, _, _ := strings.Cut(rest, "\n")
	parent, _ := strconv.Atoi(strings.TrimSpace(value))
	return parent
}
