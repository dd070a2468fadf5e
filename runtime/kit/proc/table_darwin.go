package proc

import (
	"bytes"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// zombie is SZOMB in <sys/proc.h>.
const zombie = 5

func sameBoot(id Identity) bool {
	boot, bootErr := unix.SysctlTimeval("kern.boottime")
	start, err := strconv.ParseInt(id.Start, 10, 64)
	return err == nil && (bootErr != nil || start >= boot.Nano())
}

// identify leaves Start empty when there is no such process.
func identify(pid int) Identity {
	id := Identity{PID: pid}
	if info, err := unix.SysctlKinfoProc("kern.proc.pid", pid); err == nil {
		id.Start = strconv.FormatInt(info.Proc.P_starttime.Nano(), 10)
	}
	return id
}

func listProcesses() ([]entry, error) {
	all, err := unix.SysctlKinfoProcSlice("kern.proc.all")
	if err != nil {
		return nil, err
	}
	var entries []entry
	for i := range all {
		info := &all[i]
		pid := int(info.Proc.P_pid)
		session, err := unix.Getsid(pid)
		if err != nil || info.Proc.P_stat == zombie {
			continue
		}
		entries = append(entries, entry{
			id:     Identity{PID: pid, Start: strconv.FormatInt(info.Proc.P_starttime.Nano(), 10)},
			parent: int(info.Eproc.Ppid), group: int(info.Eproc.Pgid), session: session,
		})
	}
	return entries, nil
}

// hasVariable reports whether a process was started with a variable in its environment.
func hasVariable(pid int, name string) bool {
	block, _ := unix.SysctlRaw("kern.procargs2", pid) // Another user's process is none of ours.
	return bytes.Contains(block, []byte("\x00"+name+"="))
}

// ownProgram returns a path that starts another copy of omh.
func ownProgram() (string, error) { return os.Executable() }
