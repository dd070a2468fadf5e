//go:build linux || darwin

package proc

import (
	"fmt"
	"os"
	"slices"
	"syscall"
	"time"
)

// An entry is a live process in the system's table.
type entry struct {
	id                     Identity
	parent, group, session int
}

// A search finds the processes of a group, again and again while they are being ended.
type search struct {
	group
	withDaemons bool
	// ours remembers each process that was looked at, because a daemon cannot be traced once its parent has ended.
	ours map[Identity]bool
}

func newSearch(g group, withDaemons bool) search {
	return search{group: g, withDaemons: withDaemons, ours: map[Identity]bool{}}
}

// targets returns arguments for kill(2) that reach every live process of the group.
func (s search) targets() []int {
	table, err := listProcesses()
	if err != nil && s.occupied() {
		return []int{-s.leader}
	}
	if s.withDaemons {
		s.findDaemons(table)
	}
	var targets []int
	for _, p := range table {
		switch {
		case s.inSession(p):
			targets = append(targets, -p.group)
		case s.ours[p.id]:
			targets = append(targets, p.id.PID)
		}
	}
	slices.Sort(targets)
	return slices.Compact(targets)
}

func (s search) inSession(p entry) bool { return s.leader > 1 && p.session == s.leader && p.group > 1 }

// findDaemons notes the processes that carry the group's marker, and all descendants of these and of the session.
func (s search) findDaemons(table []entry) {
	children := map[int][]entry{}
	var found []entry
	for _, p := range table {
		children[p.parent] = append(children[p.parent], p)
		if _, seen := s.ours[p.id]; !seen {
			s.ours[p.id] = s.inSession(p) || s.marker != "" && hasVariable(p.id.PID, s.marker)
		}
		if s.ours[p.id] {
			found = append(found, p)
		}
	}
	for i := 0; i < len(found); i++ {
		for _, child := range children[found[i].id.PID] {
			if !s.ours[child.id] {
				s.ours[child.id] = true
				found = append(found, child)
			}
		}
	}
}

// signal sends the signals to every process of the group, and reports whether there was any.
func (s search) signal(signals ...syscall.Signal) bool {
	targets := s.targets()
	for _, target := range targets {
		for _, sig := range signals {
			_ = syscall.Kill(target, sig) // It may have ended meanwhile.
		}
	}
	return len(targets) > 0
}

// end asks the processes to stop, and kills those that are left after grace.
func (s search) end(stop os.Signal, grace time.Duration) error {
	sig, ok := stop.(syscall.Signal)
	if !ok {
		sig = syscall.SIGTERM
	}
	anyAlive := s.signal(sig, syscall.SIGCONT) // A stopped process acts on a signal only once it is continued.
	if !anyAlive || await(grace, func() bool { return len(s.targets()) == 0 }) {
		return nil
	}
	killed := await(killWait, func() bool { return !s.signal(syscall.SIGKILL) })
	if !killed {
		return fmt.Errorf("process group %d is still there after SIGKILL", s.leader)
	}
	return nil
}
