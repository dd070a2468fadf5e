//go:build linux || darwin

package proc

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"
)

// group is a session, named by its leader. A session, unlike a bare process
// group, still holds children that start groups of their own, as timeout(1)
// and shells with job control do.
type group struct{ leader int }

func startGroup(cmd *exec.Cmd) (group, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return group{}, err
	}
	return group{cmd.Process.Pid}, nil
}

func (group) release() {}

// occupied is the cheap test for leftovers after a normal exit.
func (g group) occupied() bool { return syscall.Kill(-g.leader, 0) == nil }

// signal sends each signal to every process group in the session, and reports
// whether any process was alive.
func (g group) signal(signals ...syscall.Signal) bool {
	groups, err := liveGroups(g.leader)
	if err != nil && g.occupied() {
		groups = []int{g.leader}
	}
	slices.Sort(groups)
	for _, pgid := range slices.Compact(groups) {
		for _, sig := range signals {
			_ = syscall.Kill(-pgid, sig) // It may have ended meanwhile.
		}
	}
	return len(groups) > 0
}

func (g group) end(stop os.Signal, grace time.Duration) error {
	sig, ok := stop.(syscall.Signal)
	if !ok {
		sig = syscall.SIGTERM
	}
	// A stopped process acts on a signal only once it is continued.
	if !g.signal(sig, syscall.SIGCONT) ||
		await(grace, func() bool { return !g.signal() }) ||
		await(killWait, func() bool { return !g.signal(syscall.SIGKILL) }) {
		return nil
	}
	return fmt.Errorf("process group %d is still there after SIGKILL", g.leader)
}

func stateOf(id Identity) State {
	holder := identify(id.PID)
	switch {
	case holder.Start != "" && holder != id, !sameBoot(id), !group{id.PID}.signal():
		return Gone
	case holder == id:
		return Running
	default:
		return Orphaned
	}
}

func endByIdentity(id Identity, grace time.Duration) error {
	return group{id.PID}.end(syscall.SIGTERM, grace)
}

// maxPipeBuffer is the most that an unprivileged process can make a pipe hold.
const maxPipeBuffer = 1 << 20

// copyPipe copies to the end of the pipe. When a read deadline interrupts it,
// it takes what is buffered and stops: a daemon that left the session may hold
// the other end for ever.
func copyPipe(to *stream, pipe *os.File) {
	if _, err := io.Copy(to, pipe); !errors.Is(err, os.ErrDeadlineExceeded) {
		return
	}
	conn, err := pipe.SyscallConn()
	if err != nil {
		return
	}
	_ = conn.Control(func(fd uintptr) {
		buffer := make([]byte, maxPipeBuffer)
		if n, _ := syscall.Read(int(fd), buffer); n > 0 { // The descriptor does not block.
			_, _ = to.Write(buffer[:n])
		}
	})
}
