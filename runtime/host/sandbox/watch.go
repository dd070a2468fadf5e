package sandbox

import (
	"context"
	"io"
	"os"
	"strconv"
	"time"

	"omh/generated/policy"
	"omh/runtime/kit/proc"
)

// watchInterval is how often a watcher looks whether its process has ended by itself.
const watchInterval = 250 * time.Millisecond

// Watch keeps a process's deadline if omh is killed. It starts a copy of omh, which does
// nothing while this one lives. Calling dismiss ends that copy.
func Watch(id proc.Identity, timeout time.Duration) (dismiss func(), err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	input, lifeline, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	outcome, ended := make(chan error, 2), make(chan struct{})
	go func() {
		defer close(ended)
		outcome <- proc.Run(ctx, proc.Command{
			Argv:  []string{self, LauncherWord, "-watch", timeout.String(), "--", strconv.Itoa(id.PID), id.Start},
			Stdin: input, MaxOutput: proc.NoCapture, Timeout: policy.FanoutDispatchTimeout,
			Started: func(proc.Identity) error { outcome <- nil; return nil },
		}).Err
	}()
	dismiss = func() {
		cancel()
		<-ended
		_, _ = input.Close(), lifeline.Close()
	}
	if err := <-outcome; err != nil {
		dismiss()
		return nil, err
	}
	return dismiss, nil
}

// watch is the watcher. Its standard input closes when the omh that started it dies.
func watch(pid, start string, timeout time.Duration) (err error) {
	deadline, id := time.Now().Add(timeout), proc.Identity{Start: start}
	if id.PID, err = strconv.Atoi(pid); err != nil {
		return err
	}
	_, _ = io.Copy(io.Discard, os.Stdin)
	for time.Now().Before(deadline) && id.State() == proc.Running {
		time.Sleep(watchInterval)
	}
	return id.End(policy.FanoutStopGrace)
}
