package proc

import (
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

// liveGroups returns the process group of each live process in a session.
func liveGroups(session int) ([]int, error) {
	all, err := unix.SysctlKinfoProcSlice("kern.proc.all")
	if err != nil {
		return nil, err
	}
	var groups []int
	for i := range all {
		info := &all[i]
		if info.Proc.P_stat == zombie || info.Eproc.Pgid <= 1 {
			continue
		}
		if sid, err := unix.Getsid(int(info.Proc.P_pid)); err == nil && sid == session {
			groups = append(groups, int(info.Eproc.Pgid))
		}
	}
	return groups, nil
}
