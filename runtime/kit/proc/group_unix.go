//go:build linux || darwin

package proc

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// group is a session, named by its leader. A session, unlike a bare process
// group, still holds children that start groups of their own, as timeout(1)
// and shells with job control do.
type group struct {
	leader int
	// marker names a variable that the program's descendants inherit, also those that leave the session.
	marker string
}

// guardsAttached says that only the guard can end a program when omh is killed.
const guardsAttached = true

func ownSession() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// isPrivate reports whether only this user can enter a folder.
func isPrivate(info os.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Geteuid() && info.Mode().Perm() == 0o700
}

func startGroup(cmd *exec.Cmd, w watch) (group, error) {
	cmd.SysProcAttr = ownSession()
	if err := cmd.Start(); err != nil {
		return group{}, err
	}
	return group{leader: cmd.Process.Pid, marker: w.Marker}, nil
}

func (group) release() {}

// occupied is the cheap test for leftovers after a normal exit.
func (g group) occupied() bool { return g.leader > 1 && syscall.Kill(-g.leader, 0) == nil }

// end ends the processes in the session.
func (g group) end(stop os.Signal, grace time.Duration) error {
	return newSearch(g, false).end(stop, grace)
}

// endWithDaemons also ends the descendants that have left the session.
func (g group) endWithDaemons(stop os.Signal, grace time.Duration) error {
	return newSearch(g, true).end(stop, grace)
}

func stateOf(id Identity) State {
	holder := identify(id.PID)
	reused := holder.Start != "" && holder != id
	switch {
	case reused || !sameBoot(id) || len(newSearch(group{leader: id.PID}, false).targets()) == 0:
		return Gone
	case holder == id:
		return Running
	default:
		return Orphaned
	}
}

func endByIdentity(id Identity, grace time.Duration) error {
	return group{leader: id.PID}.endWithDaemons(syscall.SIGTERM, grace)
}

// endAbandoned is how the guard ends a program.
func endAbandoned(w watch, withDaemons bool) error {
	return newSearch(group{leader: w.Leader.PID, marker: w.Marker}, withDaemons).end(syscall.SIGTERM, w.Grace)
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
