// Meter runs a command and writes its wall time, CPU time and peak memory to a file, as JSON.
//
// Linux starts a child's peak memory at that of the process that spawned it. So the benchmark, which is
// large, leaves the spawning to this program, which is smaller than anything that it measures.
package main

import (
	"fmt"
	"os"
	"os/signal"
	"time"
)

func main() {
	code, err := measure(os.Args[1], os.Args[2:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "meter:", err)
		code = 125
	}
	os.Exit(code)
}

func measure(report string, argv []string) (code int, err error) {
	interrupted := make(chan os.Signal, 1)
	signal.Notify(interrupted, os.Interrupt)
	start := time.Now()
	child, err := os.StartProcess(argv[0], argv, &os.ProcAttr{Files: []*os.File{os.Stdin, os.Stdout, os.Stderr}})
	if err != nil {
		return 0, err
	}
	go func() {
		<-interrupted
		_ = child.Kill()
	}()
	state, err := child.Wait()
	if err != nil {
		return 0, err
	}
	wall, cpu := time.Since(start), state.UserTime()+state.SystemTime()
	return state.ExitCode(), os.WriteFile(report,
		fmt.Appendf(nil, `{"Wall":%d,"CPU":%d,"Peak":%d}`, wall, cpu, peak(state)), 0o600)
}
