package proc

import (
	"bytes"
	"os"
	"strconv"
	"strings"
)

// Positions in /proc/<pid>/stat, counted from the field after the name. See proc_pid_stat(5).
const (
	statState   = 0
	statGroup   = 2
	statSession = 3
	statThreads = 17
	statStart   = 19
)

// readStat returns nil when there is no such process.
func readStat(pid string) []string {
	data, err := os.ReadFile("/proc/" + pid + "/stat")
	if err != nil {
		return nil
	}
	// The name is in brackets and may itself hold spaces and brackets.
	fields := strings.Fields(string(data[bytes.LastIndexByte(data, ')')+1:]))
	if len(fields) <= statStart {
		return nil
	}
	return fields
}

// bootID qualifies start times, which count from boot.
func bootID() string {
	data, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return strings.TrimSpace(string(data)) + ":"
}

func sameBoot(id Identity) bool { return strings.HasPrefix(id.Start, bootID()) }

// identify leaves Start empty when there is no such process.
func identify(pid int) Identity {
	id := Identity{PID: pid}
	if stat := readStat(strconv.Itoa(pid)); stat != nil {
		id.Start = bootID() + stat[statStart]
	}
	return id
}

// liveGroups returns the process group of each live process in a session.
func liveGroups(session int) ([]int, error) {
	entries, err := os.ReadDir("/proc")
	if err != nil {
		return nil, err
	}
	var groups []int
	for _, entry := range entries {
		if _, err := strconv.Atoi(entry.Name()); err != nil {
			continue
		}
		stat := readStat(entry.Name())
		if stat == nil || stat[statSession] != strconv.Itoa(session) {
			continue
		}
		// A process whose first thread has left reads as a zombie while the others run.
		if stat[statState] == "Z" && stat[statThreads] == "1" {
			continue
		}
		if pgid, err := strconv.Atoi(stat[statGroup]); err == nil && pgid > 1 {
			groups = append(groups, pgid)
		}
	}
	return groups, nil
}
