package install_test

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"omh/tests/harness"
)

func TestSetupRefusesWhatItMayNotWrite(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can act as another user")
	}
	const visitor = 12345
	u := newUser(t, plainConfig)
	u.Must(os.Chmod(filepath.Dir(u.Home), 0o755))

	// The visitor is given the home, and then Hermes' folder, but never the config.
	steps := []struct{ given, want string }{{u.Home, "cannot write in"}, {u.hermes.Dir, "belongs to another user"}}
	for _, step := range steps {
		u.Must(os.Chown(step.given, visitor, visitor))
		before := u.snapshot()
		setup := u.Command("setup", "--yes")
		harness.AsVisitor(t, setup, visitor)
		output, err := setup.CombinedOutput()
		if err == nil || !strings.Contains(string(output), step.want) || !maps.Equal(before, u.snapshot()) {
			t.Errorf("want %q and nothing written, got %v: %s", step.want, err, output)
		}
	}

	// Once the visitor may write to it, it is edited and stays its owner's.
	u.Must(os.Chmod(u.hermes.ConfigPath(), 0o666))
	setup := u.Command("setup", "--yes")
	harness.AsVisitor(t, setup, visitor)
	output, err := setup.CombinedOutput()
	info, _ := os.Stat(u.hermes.ConfigPath())
	if err != nil || info.Sys().(*syscall.Stat_t).Uid != 0 || info.Size() <= int64(len(plainConfig)) {
		t.Errorf("%v: %s", err, output)
	}
}

func TestDoctorFailsWithAReadOnlyHome(t *testing.T) {
	for _, folder := range []string{".", "hosts"} {
		u := newUser(t, plainConfig)
		u.OK("setup", "--yes")
		doctor := u.Command("doctor")
		if os.Geteuid() == 0 { // root can write anywhere
			const visitor = 12345
			u.Must(os.Chmod(filepath.Dir(u.Home), 0o755))
			u.Must(filepath.WalkDir(u.Home, func(path string, _ fs.DirEntry, _ error) error {
				return os.Chown(path, visitor, visitor)
			}))
			harness.AsVisitor(t, doctor, visitor)
		}
		readOnly := filepath.Join(u.Store().Root, folder)
		u.Must(os.Chmod(readOnly, 0o500))
		output, _ := doctor.CombinedOutput()
		u.Must(os.Chmod(readOnly, 0o700))
		if doctor.ProcessState.ExitCode() != 1 || !strings.Contains(string(output), "cannot write in "+readOnly) {
			t.Errorf("with %s read-only: %s", folder, output)
		}
	}
}
