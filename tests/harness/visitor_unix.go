//go:build unix

package harness

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

// AsVisitor makes a command of omh run as another user, which needs root. The checkout
// may lie where that user cannot go, so the command is given a copy of the binary.
func AsVisitor(t testing.TB, cmd *exec.Cmd, id uint32) {
	t.Helper()
	dir := t.TempDir()
	cmd.Path = filepath.Join(dir, "omh")
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: id, Gid: id}}
	// Another process copies it: a file that this one is writing while it forks cannot be run.
	if output, err := exec.Command("cp", Binary(t), cmd.Path).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for _, path := range []string{cmd.Path, dir, filepath.Dir(dir)} {
		if err := os.Chmod(path, 0o755); err != nil {
			t.Fatal(err)
		}
	}
}
