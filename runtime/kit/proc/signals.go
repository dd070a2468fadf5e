package proc

import (
	"os"
	"os/signal"
	"slices"
	"syscall"
)

// StopSignals returns the signals that ask omh to stop. Under nohup a hang-up is not one of them.
func StopSignals() []os.Signal {
	signals := slices.DeleteFunc([]os.Signal{os.Interrupt, syscall.SIGHUP}, signal.Ignored)
	return append(signals, syscall.SIGTERM)
}

// SurviveBrokenPipe keeps omh alive, until restore is called, when the reader of its output goes away, as head does.
func SurviveBrokenPipe() (restore func()) {
	broken := make(chan os.Signal, 1)
	signal.Notify(broken, syscall.SIGPIPE)
	return func() { signal.Stop(broken) }
}
