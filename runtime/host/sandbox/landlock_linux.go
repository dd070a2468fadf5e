package sandbox

import (
	"os"
	"slices"

	"github.com/landlock-lsm/go-landlock/landlock"
	kernel "github.com/landlock-lsm/go-landlock/landlock/syscall"
)

// Available reports whether this kernel has a Landlock that programs can work in. Its first
// version forbids every rename across folders.
func Available() bool {
	version, err := kernel.LandlockGetABIVersion()
	return err == nil && version >= 2
}

// restrict leaves reading, the network and signals as they are.
func restrict(writable []string) error {
	devices := []string{"/dev/null", "/dev/zero", "/dev/full", "/dev/tty", "/dev/ptmx", "/dev/pts"}
	rules := []landlock.Rule{landlock.RODirs("/")}
	for _, path := range slices.Concat(devices, writable) {
		switch info, err := os.Stat(path); {
		case err != nil:
		case info.IsDir():
			rules = append(rules, landlock.RWDirs(path).WithRefer())
		default:
			rules = append(rules, landlock.RWFiles(path))
		}
	}
	return landlock.V3.BestEffort().RestrictPaths(rules...)
}
