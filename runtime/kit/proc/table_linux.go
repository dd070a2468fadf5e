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
	statParent  = 1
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

// maxListings bounds listProcesses on a machine where other programs keep starting processes.
const maxListings = 8

// listProcesses returns the live processes. One can fork and end between the listing of /proc and the look at it,
// so when a listed process is gone, /proc is listed again for the newcomers.
func listProcesses() ([]entry, error) {
	var entries []entry
	seen := map[string]bool{}
	for range maxListings {
		files, err := os.ReadDir("/proc")
		if err != nil {
			return nil, err
		}
		someEnded := false
		for _, file := range files {
			pid, err := strconv.Atoi(file.Name())
			if err != nil || seen[file.Name()] {
				continue
			}
			seen[file.Name()] = true
			stat := readStat(file.Name())
			// A process whose first thread has left reads as a zombie while the others run.
			if stat == nil || stat[statState] == "Z" && stat[statThreads] == "1" {
				someEnded = true
				continue
			}
			entries = append(entries, entryOf(pid, stat))
		}
		if !someEnded {
			break
		}
	}
	return entries, nil
}

func entryOf(pid int, stat []string) entry {
	number := func(position int) int {
		n, _ := strconv.Atoi(stat[position])
		return n
	}
	return entry{
		id:     Identity{PID: pid, Start: stat[statStart]},
		parent: number(statParent), group: number(statGroup), session: number(statSession),
	}
}

// hasVariable reports whether a process was started with a variable in its environment.
func hasVariable(pid int, name string) bool {
	block, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ") // Another user's process is none of ours.
	return bytes.Contains(block, []byte(name+"="))
}

// ownProgram returns a path that starts another copy of omh, also after an update has replaced its file.
func ownProgram() (string, error) { return "/proc/self/exe", nil }
