package generator_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"omh/tests/harness"
)

// TestScripts works as a maintainer would, each script in its own copy of the repository.
func TestScripts(t *testing.T) {
	bin := filepath.Dir(harness.Generator(t))
	run := func(name string, args ...string) string {
		cmd := exec.Command(name, args...)
		cmd.Dir = harness.Repo()
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return string(output)
	}
	files := strings.Split(run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"), "\x00")
	goEnv := strings.Split(run("go", "env", "GOCACHE", "GOMODCACHE"), "\n")
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(e *testscript.Env) error {
			e.Setenv("PATH", bin+string(os.PathListSeparator)+e.Getenv("PATH"))
			e.Vars = append(e.Vars, "GOCACHE="+goEnv[0], "GOMODCACHE="+goEnv[1], "GOFLAGS=-buildvcs=false",
				"CGO_ENABLED=0", "GOPROXY=off",
				"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test",
				"GIT_COMMITTER_EMAIL=test@example.com")
			e.Cd = filepath.Join(e.WorkDir, "repo")
			for _, name := range files {
				data, err := os.ReadFile(filepath.Join(harness.Repo(), name))
				if err != nil { // deleted, and not yet committed
					continue
				}
				if err := os.MkdirAll(filepath.Join(e.Cd, filepath.Dir(name)), 0o755); err != nil {
					return err
				}
				if err := os.WriteFile(filepath.Join(e.Cd, name), data, 0o644); err != nil {
					return err
				}
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"edit": edit},
	})
}

// edit FILE OLD NEW replaces the first OLD, in which \n is a line break.
func edit(ts *testscript.TestScript, _ bool, args []string) {
	text, old := ts.ReadFile(args[0]), strings.ReplaceAll(args[1], `\n`, "\n")
	if !strings.Contains(text, old) {
		ts.Fatalf("%s does not hold %q", args[0], old)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]),
		[]byte(strings.Replace(text, old, strings.ReplaceAll(args[2], `\n`, "\n"), 1)), 0o644))
}
