//go:build extras

// Package archive_test uses both programs as someone does who has only a release archive.
package archive_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"omh/tests/harness"
	"omh/tests/packs"
)

// unpack builds this platform's archive, and returns the folder that it unpacks into.
func unpack(t *testing.T) string {
	dir := t.TempDir()
	script := `go run ./cmd/dist -out "$0/dist" "$1" && tar -xzf "$0"/dist/*.tar.gz -C "$0" --strip-components=1`
	cmd := exec.Command("sh", "-c", script, dir, runtime.GOOS+"/"+runtime.GOARCH)
	cmd.Dir = harness.Repo()
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return dir
}

func TestBothProgramsWorkWithoutGoOrTheCheckout(t *testing.T) {
	unpacked, tools := unpack(t), t.TempDir()
	u := harness.NewUser(t)
	for _, name := range []string{"git", "sh", "mkdir", "ln"} { // the manual itself uses the last two
		path, err := exec.LookPath(name)
		u.Must(err)
		u.Must(os.Symlink(path, filepath.Join(tools, name)))
	}
	env := harness.Environment(u.Home, unpacked+":"+tools)
	run := func(script, want string) {
		t.Helper()
		cmd := exec.Command("sh", "-ec", script)
		cmd.Dir, cmd.Env = u.Dir, env
		if output, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(output), want) {
			t.Fatalf("%s: %v, want %q in:\n%s", script, err, want, output)
		}
	}

	run("omh setup --yes; omh setup --host claude-code --host codex", "is set up in Claude Code and Codex")
	run("omh doctor --json", "the omh on PATH is this one")
	u.Write(filepath.Join(u.Dir, ".omh", "checks.json"), `{"checks": [{"name": "a", "command": ["sh", "-c", ":"]}]}`)
	u.InitRepo()
	run("omh verify run", "verified: ")

	pack := t.TempDir()
	output := packs.FollowManual(t, filepath.Join(unpacked, "omhgen"), pack, env)
	if !strings.Contains(output, "The request fits acme-refund") || !strings.Contains(output, "1 of 1 pass") {
		t.Errorf("the manual printed:\n%s", output)
	}
	run("cd '"+pack+"'; omhgen check; omhgen lint skills", "0 finding")
	run("omh uninstall --purge", "omh is uninstalled")

	for _, name := range []string{"README.md", "docs/install.md", "man/man1/omh.1", "completions/omh.bash"} {
		_, err := os.Stat(filepath.Join(unpacked, name))
		u.Must(err)
	}
}
