//go:build extras && unix

package testrun

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

var update = flag.Bool("update", false, "write the output of the real runners to testdata/output")

// TestRealRunners needs pytest with pytest-xdist, node, jest, vitest, mocha, cargo, ruby and ctest on PATH.
func TestRealRunners(t *testing.T) {
	byProject := map[string][]realRun{}
	for _, run := range realRuns {
		byProject[run.project] = append(byProject[run.project], run)
	}
	for project, runs := range byProject {
		t.Run(project, func(t *testing.T) {
			t.Parallel()
			dir := writeProject(t, project)
			if project == "vitest" {
				linkNodeModules(t, dir)
			}
			var archive txtar.Archive
			for _, run := range runs {
				exitCode, report, shown := measure(t, dir, strings.Fields(run.command))
				want := cmp.Or(run.measured, run.shown)
				if got := describe(run.command, exitCode, report); got != want {
					t.Errorf("%s:\n got %s\nwant %s\n%s", run.command, got, want, shown)
				}
				if *update {
					archive.Files = append(archive.Files, capture(t, dir, run.command))
				}
			}
			if *update {
				if err := os.WriteFile(capturedPath(project), txtar.Format(&archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

// nodeModules returns the folder in which vitest is installed.
func nodeModules() string {
	path, _ := exec.LookPath("vitest")
	path, _ = filepath.EvalSymlinks(path)
	return filepath.Dir(filepath.Dir(path))
}

func linkNodeModules(t *testing.T, dir string) {
	t.Helper()
	if err := os.Symlink(nodeModules(), filepath.Join(dir, "node_modules")); err != nil {
		t.Fatal(err)
	}
}

// capture runs a command as a terminal would, and takes the paths of this machine out of its output.
func capture(t *testing.T, dir, command string) txtar.File {
	t.Helper()
	words := strings.Fields(command)
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir = dir
	output, _ := cmd.CombinedOutput()
	pytest, _ := exec.LookPath("pytest")
	home, _ := os.UserHomeDir()
	for path, neutral := range map[string]string{
		dir: "/project", nodeModules(): "/node_modules", filepath.Dir(filepath.Dir(pytest)): "/usr", home: "/home",
	} {
		if len(path) > 1 {
			output = bytes.ReplaceAll(output, []byte(path), []byte(neutral))
		}
	}
	return txtar.File{Name: fmt.Sprintf("%s # exit %d", command, cmd.ProcessState.ExitCode()), Data: output}
}

func TestNodeFilesThatHoldNoTest(t *testing.T) {
	dir := writeProject(t, "node")
	script := "require('assert').equal(1 + 1, 2);\n"
	if err := os.WriteFile(filepath.Join(dir, "script.test.js"), []byte(script), 0o644); err != nil {
		t.Fatal(err)
	}
	for command, want := range map[string]string{
		"node --test empty.test.js":  "no tests 0/0/0",
		"node --test script.test.js": "passed 1/0/0",
		"node --test broken.test.js": "failed 0/0/0 !broken.test.js",
	} {
		exitCode, report, _ := measure(t, dir, strings.Fields(command))
		if got := describe(command, exitCode, report); got != want {
			t.Errorf("%s: got %s, want %s", command, got, want)
		}
	}
}

// In each project one command fails and a similar one passes. The second must not count as a whole run.
func TestRunsThatMissAFailure(t *testing.T) {
	const crate, passing = "[package]\nname = 'a'\nversion = '0.1.0'\n", "#[test] fn a() {}\n"
	for _, c := range []struct {
		fails, passes string
		project       files
	}{
		{"cargo test --offline", "cargo test --offline --all-targets", files{
			"Cargo.toml": crate, "src/lib.rs": "//! ```\n//! panic!()\n//! ```\n" + passing,
		}},
		{"cargo test --offline --workspace", "cargo test --offline", files{
			"Cargo.toml": crate + "[workspace]\n[dependencies]\nb = { path = 'b' }\n", "src/lib.rs": passing,
			"b/Cargo.toml": strings.Replace(crate, "'a'", "'b'", 1), "b/src/lib.rs": "#[test] fn b() { panic!() }",
		}},
		{"npm test", "npm test --workspaces", files{
			"package.json":   `{"workspaces": ["a"], "scripts": {"test": "false"}}`,
			"a/package.json": `{"name": "a", "scripts": {"test": "true"}}`,
		}},
		{"go test ./api/...", "go test ./...", files{
			"go.work": "go 1.21\nuse .\nuse ./api\n", "go.mod": "module a\n", "api/go.mod": "module api\n",
			"a_test.go":     "package a\nimport \"testing\"\nfunc TestA(t *testing.T) {}\n",
			"api/a_test.go": "package a\nimport \"testing\"\nfunc TestA(t *testing.T) { t.Fail() }\n",
		}},
		{"pytest", "pytest -p no:unittest", files{
			"test_a.py": "import unittest\ndef test_a(): pass\nclass B(unittest.TestCase):\n def test_b(b): b.fail()\n",
		}},
	} {
		dir := writeFiles(t, c.project)
		failing, _, _ := measure(t, dir, strings.Fields(c.fails))
		passing, _, shown := measure(t, dir, strings.Fields(c.passes))
		if failing == 0 || passing != 0 {
			t.Errorf("%s exits with %d, and %s with %d:\n%s", c.fails, failing, c.passes, passing, shown)
		}
		in := Recognise(strings.Fields(c.passes))
		in.Dir = dir
		if in.Unnarrowed && !in.LeavesOutTests(".", holding(c.project)) {
			t.Errorf("%s counts as whole", c.passes)
		}
	}
}
