package proc

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

// The guard ends omh's programs when omh cannot, because it was killed or suspended. It is a copy of omh in a session
// of its own, started before the first program. omh describes each program on the guard's standard input, and that
// pipe closes when omh dies, however it dies. Last, the guard removes omh's scratch folders.

// guardWord is the first argument of an omh that runs as the guard. Any others name where scratch folders lie.
const guardWord = "__guard"

const (
	// guardInterval is how often the guard looks whether a detached program has ended by itself.
	guardInterval = 250 * time.Millisecond
	// abandonedGrace bounds the grace of a program that is ended because omh has died.
	abandonedGrace = time.Second
)

// Every program that links this package can be its own guard, test binaries too.
func init() {
	if len(os.Args) >= 2 && os.Args[1] == guardWord {
		omh := os.Getppid()
		parents := keepWatch(os.Stdin)
		if len(parents) > 0 { // A dying omh may close the pipe before it lets go of its locks.
			await(abandonedGrace, func() bool { return os.Getppid() != omh })
		}
		for _, parent := range append(parents, os.Args[2:]...) {
			sweep(parent)
		}
		os.Exit(0)
	}
}

// A watch is what the guard knows of one program. A later watch with the same marker replaces it.
type watch struct {
	Marker string
	// Leader is zero until the program has started.
	Leader         Identity
	Timeout, Grace time.Duration
	Detached       bool
}

// The lines that the guard reads: a watch, or a folder that holds scratch folders.
const (
	watchFormat = "%q %d %q %d %d %t\n"
	sweepFormat = "sweep %q\n"
)

// guard is this process's side of its guard.
var guard struct {
	sync.Mutex
	cmd   *exec.Cmd
	input io.WriteCloser
}

// send tells the guard of a program.
func (w watch) send() error {
	if !w.Detached && !guardsAttached {
		return nil
	}
	return tellGuard(fmt.Sprintf(watchFormat, w.Marker, w.Leader.PID, w.Leader.Start, w.Timeout, w.Grace, w.Detached))
}

// tellGuard starts a guard if none is listening.
func tellGuard(line string) error {
	guard.Lock()
	defer guard.Unlock()
	if guard.cmd != nil {
		if _, err := io.WriteString(guard.input, line); err == nil {
			return nil
		}
		stopGuard()
	}
	if err := startGuard(); err != nil {
		return errors.New("omh could not start the copy of itself that ends its programs: " + err.Error())
	}
	_, err := io.WriteString(guard.input, line)
	return err
}

// cancel tells the guard that a program has ended.
func (w watch) cancel() {
	w.Timeout = 0
	_ = w.send() // A guard that cannot be reached ends nothing.
}

func startGuard() error {
	program, err := ownProgram()
	if err != nil {
		return err
	}
	cmd := exec.Command(program, guardWord)
	cmd.Args[0] = "omh"
	cmd.Dir = filepath.Dir(program) // so that it keeps no folder of the user in use
	cmd.SysProcAttr = ownSession()
	input, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		guard.cmd, guard.input = cmd, input
	}
	return err
}

// Shutdown removes the guard, so that an omh that ends in order leaves no process. Call it when no run is under way.
func Shutdown() {
	guard.Lock()
	defer guard.Unlock()
	if guard.cmd != nil {
		stopGuard()
	}
}

func stopGuard() {
	_ = guard.cmd.Process.Kill() // It may be dead already.
	_ = guard.cmd.Wait()
	guard.cmd = nil
}

// keepWatch is the guard. It returns when input has closed and every program in it has ended.
func keepWatch(input io.Reader) (scratchParents []string) {
	omhGone := make(chan struct{})
	cancels := map[string]chan struct{}{}
	var watchers sync.WaitGroup
	for lines := bufio.NewScanner(input); lines.Scan(); {
		var parent string
		if _, err := fmt.Sscanf(lines.Text()+"\n", sweepFormat, &parent); err == nil {
			scratchParents = slices.Compact(append(scratchParents, parent))
			continue
		}
		var w watch
		fields := []any{&w.Marker, &w.Leader.PID, &w.Leader.Start, &w.Timeout, &w.Grace, &w.Detached}
		if _, err := fmt.Sscanf(lines.Text()+"\n", watchFormat, fields...); err != nil {
			continue
		}
		if earlier, ok := cancels[w.Marker]; ok {
			close(earlier)
			delete(cancels, w.Marker)
		}
		if w.Timeout > 0 {
			cancelled := make(chan struct{})
			cancels[w.Marker] = cancelled
			watchers.Go(func() { w.keep(cancelled, omhGone) })
		}
	}
	close(omhGone)
	watchers.Wait()
	return scratchParents
}

// keep ends the program when omh has died, or has let its deadline pass.
func (w watch) keep(cancelled, omhGone <-chan struct{}) {
	began := time.Now()
	deadline := began.Add(w.Timeout)
	select {
	case <-cancelled:
	case <-omhGone:
	case <-time.After(w.Timeout + w.Grace + abandonedGrace):
	}
	select {
	case <-cancelled:
		return
	default:
	}
	if !w.Detached || w.Leader.PID == 0 {
		time.Sleep(startUp - time.Since(began))
		w.Grace = min(w.Grace, abandonedGrace)
		_ = endAbandoned(w, true) // Nobody is left to tell.
		return
	}
	for time.Now().Before(deadline) && w.Leader.State() == Running {
		time.Sleep(guardInterval)
	}
	if state := w.Leader.State(); state != Gone {
		_ = endAbandoned(w, state == Running)
	}
}
