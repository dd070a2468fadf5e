// Package gittest makes real repositories for tests, out of reach of the
// developer's own git settings.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Tree is a directory in which a test edits files and runs git. Any failure ends the test.
type Tree struct {
	Dir string
	t   testing.TB
}

// New returns an empty repository on the branch main. Options go to git init.
func New(t testing.TB, options ...string) Tree {
	t.Helper()
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") {
			t.Setenv(name, "") // Restores it when the test ends.
			_ = os.Unsetenv(name)
		}
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	dir, err := filepath.EvalSymlinks(t.TempDir())
	tree := At(t, dir)
	tree.Must(err)
	tree.Git(append([]string{"init", "--initial-branch=main"}, options...)...)
	return tree
}

// At returns the tree in an existing directory.
func At(t testing.TB, dir string) Tree { return Tree{Dir: dir, t: t} }

// Path returns the absolute form of a path in the tree.
func (tr Tree) Path(name string) string { return filepath.Join(tr.Dir, name) }

// Write creates or replaces a file, and its directories.
func (tr Tree) Write(name, content string) {
	tr.t.Helper()
	tr.Must(os.MkdirAll(filepath.Dir(tr.Path(name)), 0o755))
	tr.Must(os.WriteFile(tr.Path(name), []byte(content), 0o644))
}

// Remove deletes a file or a directory.
func (tr Tree) Remove(name string) {
	tr.t.Helper()
	tr.Must(os.RemoveAll(tr.Path(name)))
}

// Git runs git and returns its trimmed output.
func (tr Tree) Git(args ...string) string {
	tr.t.Helper()
	cmd := exec.Command("git", append([]string{
		"-c", "user.name=test", "-c", "user.email=test@example.invalid",
		"-c", "protocol.file.allow=always", "-c", "gc.auto=0", "-c", "maintenance.auto=false",
	}, args...)...)
	cmd.Dir = tr.Dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		tr.t.Fatalf("git %q: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// Commit commits everything and returns the commit's id.
func (tr Tree) Commit() string {
	tr.t.Helper()
	tr.Git("add", "--all")
	tr.Git("commit", "--quiet", "--allow-empty", "--message", "Change files")
	return tr.Git("rev-parse", "HEAD")
}

// Must ends the test on an error.
func (tr Tree) Must(err error) {
	tr.t.Helper()
	if err != nil {
		tr.t.Fatal(err)
	}
}
