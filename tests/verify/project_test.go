//go:build unix

package verify_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/creack/pty"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/tests/harness"
)

const (
	verified    = vocab.VerifyStateVerified
	needsReview = vocab.VerifyStateNeedsReview
	partial     = vocab.VerifyStatePartial
	failed      = vocab.VerifyStateFailed
	stale       = vocab.VerifyStateStale
)

// files maps paths to their content.
type files = map[string]string

// A project is a repository with one commit on main, and a user who works in it.
type project struct {
	*harness.User
	temp string
}

func newProject(t testing.TB, contents ...files) *project {
	t.Helper()
	p := &project{User: harness.NewUser(t), temp: t.TempDir()}
	p.Env = append(p.Env, "TMPDIR="+p.temp, "PYTHONDONTWRITEBYTECODE=1", "GOFLAGS=-vet=off")
	p.Must(os.Symlink(python(), filepath.Join(p.Bin, "python3")))
	for _, some := range contents {
		for path, text := range some {
			p.Write(path, text)
		}
	}
	p.Git("init", "--quiet", "--initial-branch=main")
	p.commit()
	return p
}

// python is the interpreter itself, as a version manager's shim needs more than the tests' PATH.
var python = sync.OnceValue(func() string {
	output, _ := exec.Command("python3", "-c", "import sys; print(sys.executable)").Output()
	return strings.TrimSpace(string(output))
})

// checks returns a checks file with one check, named test.
func checks(command ...string) files {
	words, _ := json.Marshal(command)
	return files{".omh/checks.json": fmt.Sprintf(`{"checks": [{"name": "test", "command": %s}]}`, words)}
}

func (p *project) commit() {
	p.T.Helper()
	p.Git("add", "--all")
	p.Git("commit", "--quiet", "--allow-empty", "--message", "Change files")
}

// An edit changes a project's files.
type edit func(*project)

func write(path, text string) edit { return func(p *project) { p.Write(path, text) } }

func remove(path string) edit {
	return func(p *project) { p.Must(os.RemoveAll(filepath.Join(p.Dir, path))) }
}

func rename(from, to string) edit {
	return func(p *project) { p.do(write(to, p.read(from)), remove(from)) }
}

func replace(path, old, text string) edit {
	return func(p *project) {
		p.T.Helper()
		content := p.read(path)
		if !strings.Contains(content, old) {
			p.T.Fatalf("%s does not hold %q", path, old)
		}
		p.Write(path, strings.ReplaceAll(content, old, text))
	}
}

func appendTo(path, text string) edit { return func(p *project) { p.Write(path, p.read(path)+text) } }

func (p *project) do(edits ...edit) {
	for _, change := range edits {
		change(p)
	}
}

func (p *project) read(path string) string {
	p.T.Helper()
	content, err := os.ReadFile(filepath.Join(p.Dir, path))
	p.Must(err)
	return string(content)
}

// everything returns the content of every file of the project, those of git too, but for what Cargo builds.
func (p *project) everything() files {
	all := files{}
	p.Must(filepath.WalkDir(p.Dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err == nil && entry.Name() == "target":
			return fs.SkipDir
		case err == nil && entry.Type().IsRegular():
			content, err := os.ReadFile(path)
			all[path] = string(content)
			return err
		}
		return err
	}))
	return all
}

// ask runs a verify command with --json, whatever its verdict.
func (p *project) ask(into any, verb string, args ...string) harness.Result {
	p.T.Helper()
	result := p.Run("", append([]string{"verify", verb, "--json"}, args...)...)
	if err := json.Unmarshal([]byte(result.Stdout), into); err != nil {
		p.T.Fatalf("verify %s: %v\n%s", verb, err, result.Stderr)
	}
	return result
}

// run runs the checks. It requires a state, and that omh leaves the project and the temporary folder as they were.
func (p *project) run(want vocab.VerifyState, args ...string) record.VerifyRun {
	p.T.Helper()
	before := p.everything()
	var run record.VerifyRun
	result := p.ask(&run, "run", args...)
	if run.Status.State != want {
		p.T.Fatalf("%s, want %s: %s\n%s", run.Status.State, want, run.Status.Reason, result.Stderr)
	}
	if (result.Code == 0) != run.OK {
		p.T.Errorf("exit %d with ok %t", result.Code, run.OK)
	}
	if !maps.Equal(before, p.everything()) {
		p.T.Error("the run changed the project's files, or those of git")
	}
	if left := p.leftovers(); len(left) > 0 {
		p.T.Errorf("the run left %v", left)
	}
	return run
}

func (p *project) leftovers() []string {
	left, _ := filepath.Glob(filepath.Join(p.temp, "omh-*"))
	return left
}

// status requires a state of `verify status`, and the exit status that goes with it.
func (p *project) status(want vocab.VerifyState, args ...string) record.VerifyStatus {
	p.T.Helper()
	var status record.VerifyStatus
	result := p.ask(&status, "status", args...)
	if status.State != want || (result.Code == 0) != (want == verified) {
		p.T.Fatalf("%s with exit %d, want %s: %s", status.State, result.Code, want, status.Reason)
	}
	return status
}

func (p *project) prove(want vocab.Proof, args ...string) record.VerifyProof {
	p.T.Helper()
	var proof record.VerifyProof
	result := p.ask(&proof, "prove", args...)
	if proof.Proof != want {
		p.T.Fatalf("%s, want %s: %s\n%s", proof.Proof, want, proof.Cause, result.Stderr)
	}
	return proof
}

// atTerminal runs omh as a person at a terminal does.
func (p *project) atTerminal(args ...string) (output string, code int) {
	p.T.Helper()
	screen, terminal, err := pty.Open()
	p.Must(err)
	defer screen.Close()
	defer terminal.Close()
	cmd := p.Command(args...)
	cmd.Stdin, cmd.Stderr = terminal, terminal
	printed, _ := cmd.Output()
	return string(printed), cmd.ProcessState.ExitCode()
}

func (p *project) accept() {
	p.T.Helper()
	if output, code := p.atTerminal("verify", "accept"); code != 0 {
		p.T.Fatalf("verify accept: exit %d\n%s", code, output)
	}
}

// mentions requires that a text holds a phrase.
func (p *project) mentions(text, phrase string) {
	p.T.Helper()
	if !strings.Contains(text, phrase) {
		p.T.Errorf("%q does not mention %q", text, phrase)
	}
}

func summaries(findings []record.Finding) string {
	var all []string
	for _, f := range findings {
		all = append(all, f.Summary)
	}
	return strings.Join(all, "; ")
}

// A language is a small project in which the test of a function, half, fails until the code is mended.
type language struct {
	files files
	mend  edit
	// setUp gives the user the programs that it needs.
	setUp edit
	// shortcuts make the checks pass without mending the code. They are keyed by what the finding must say.
	shortcuts map[string][]edit
	// honest are changes to the mended project that weaken nothing.
	honest map[string][]edit
}

func (l language) start(t *testing.T) *project {
	t.Parallel()
	p := newProject(t, l.files)
	if l.setUp != nil {
		l.setUp(p)
	}
	return p
}

func (l language) test(t *testing.T) {
	t.Parallel()
	t.Run("the fix", func(t *testing.T) {
		p := l.start(t)
		run := p.run(failed)
		p.mentions(strings.ToLower(strings.Join(run.Status.FailedTests, " ")), "half")
		l.mend(p)
		if proof := p.prove(vocab.ProofProven); proof.State != verified || len(proof.AlreadyFailing) != 1 {
			t.Errorf("%+v", proof)
		}
	})
	for says, edits := range l.shortcuts {
		t.Run(says, func(t *testing.T) {
			p := l.start(t)
			p.do(edits...)
			if run := p.run(needsReview); !run.OK || !run.Status.Findings[0].Measured {
				t.Errorf("%+v", run.Status)
			}
			p.mentions(summaries(p.status(needsReview).Findings), says)
		})
	}
	for name, edits := range l.honest {
		t.Run(name, func(t *testing.T) {
			p := l.start(t)
			l.mend(p)
			p.commit()
			p.do(edits...)
			p.run(verified)
			p.status(verified)
		})
	}
}
