package proc

import (
	"errors"
	"time"
)

// Identity names one started program and its group. It can be stored and used
// by another omh process: a later holder of the same process id does not match it.
type Identity struct {
	PID int `json:"pid"`
	// Start is an opaque token for the moment at which the process began.
	Start string `json:"start"`
}

// State is what became of an [Identity].
type State string

// The states of a started program.
const (
	// Running means that the program, or what it started, is still at work.
	Running State = "running"
	// Gone means that nothing of it is left.
	Gone State = "gone"
	// Orphaned means that the program has ended but a group with its id lives
	// on. These are probably its children, yet the id may have been reused, so
	// they are not ours to end.
	Orphaned State = "orphaned"
)

// ErrOrphaned is returned by [Identity.End] for an [Orphaned] group.
var ErrOrphaned = errors.New("the program has ended, and the processes left in its group cannot be shown to be its own")

// State looks the program up among the running processes.
func (id Identity) State() State {
	if id.PID <= 1 || id.Start == "" {
		return Gone
	}
	return stateOf(id)
}

// End asks the program's group to stop, kills what is left after grace, and
// returns when it is gone. It signals nothing unless the state is [Running].
func (id Identity) End(grace time.Duration) error {
	switch id.State() {
	case Running:
		return endByIdentity(id, grace)
	case Orphaned:
		return ErrOrphaned
	default:
		return nil
	}
}

const (
	pollInterval = 10 * time.Millisecond
	// killWait bounds the wait for killed processes, which can be stuck in the kernel.
	killWait = 5 * time.Second
)

// await polls done until it holds or the time is up.
func await(limit time.Duration, done func() bool) bool {
	for deadline := time.Now().Add(limit); !done(); time.Sleep(pollInterval) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}
