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

// maxListings bounds liveGroups on a machine where other programs keep starting processes.
const maxListings = 8

// liveGroups returns the process group of each live process in a session. A process can
// fork and end between the listing and the look at it, so before answering "none" it
// lists again and looks at the newcomers.
func liveGroups(session int) (groups []int, err error) {
	seen := map[string]bool{}
	for range maxListings {
		entries, err := os.ReadDir("/proc")
		if err != nil {
			return nil, err
		}
		known := len(seen)
		for _, entry := range entries {
			if _, err := strconv.Atoi(entry.Name()); err != nil || seen[entry.Name()] {
				continue
			}
			seen[entry.Name()] = true
			if pgid := liveGroup(entry.Name(), session); pgid > 1 {
				groups = append(groups, pgid)
			}
		}
		if len(groups) > 0 || len(seen) == known {
			break
		}
	}
	return groups, nil
}

// liveGroup returns the group of a process if it is alive and in the session, and otherwise 0.
func liveGroup(pid string, session int) int {
	stat := readStat(pid)
	// A process whose first thread has left reads as a zombie while the others run.
	if stat == nil || stat[statSession] != strconv.Itoa(session) || stat[statState] == "Z" && stat[statThreads] == "1" {
		return 0
	}
	pgid, _ := strconv.Atoi(stat[statGroup])
	return pgid
}
