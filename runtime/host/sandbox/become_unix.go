//go:build unix

package sandbox

import (
	"os"
	"os/exec"
	"syscall"
)

// become replaces the launcher with the program, which so keeps its identity.
func become(argv []string) (status int, err error) {
	path, err := exec.LookPath(argv[0])
	if err != nil {
		return 0, err
	}
	return 0, syscall.Exec(path, argv, os.Environ()) //nolint:gosec // Running the caller's program is the job.
}
