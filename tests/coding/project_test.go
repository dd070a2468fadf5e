package coding

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"omh/generated/record"
	"omh/runtime/check"
	"omh/tests/harness"
)

const (
	request = "fix the crash on an empty cart"
	broad   = "update a.py b.py c.py d.py e.py f.py g.py h.py i.py to use the new logger"
)

// A project is a user in a git repository that has no commit yet.
type project struct{ *harness.User }

func newProject(t *testing.T) project {
	t.Helper()
	p := project{harness.NewUser(t)}
	p.write("src/cart.py", "")
	p.git("init", "-q", "-b", "main")
	return p
}

func (p project) must(err error) {
	p.T.Helper()
	if err != nil {
		p.T.Fatal(err)
	}
}

func (p project) git(args ...string) {
	p.T.Helper()
	git := exec.Command("git", args...)
	git.Dir, git.Env = p.Dir, p.Env
	if out, err := git.CombinedOutput(); err != nil {
		p.T.Fatalf("git %v: %s", args, out)
	}
}

func (p project) write(name, content string) {
	p.T.Helper()
	path := filepath.Join(p.Dir, name)
	p.must(os.MkdirAll(filepath.Dir(path), 0o700))
	p.must(os.WriteFile(path, []byte(content), 0o600))
}

func (p project) link(name, target string) {
	if err := os.Symlink(target, filepath.Join(p.Dir, name)); err != nil {
		p.T.Skip(err)
	}
}

func (p project) ok(args ...string) {
	p.T.Helper()
	if r := p.Run("", args...); r.Code != 0 {
		p.T.Fatalf("%v: %+v", args, r)
	}
}

func (p project) refuses(cause string, args ...string) {
	p.T.Helper()
	if r := p.Run("", args...); r.Code != 2 || !strings.Contains(r.Stderr, cause) {
		p.T.Fatalf("%v was not refused for %q: %+v", args, cause, r)
	}
}

func (p project) delegate(message string, flags ...string) (d record.CodingDelegation, code int) {
	p.T.Helper()
	r := p.Run(message, append([]string{"coding", "delegate", "--stdin", "--executor", "codex", "--record"}, flags...)...)
	if err := check.Decode([]byte(r.Stdout), &d); err != nil {
		p.T.Fatalf("%v: %+v", err, r)
	}
	return d, r.Code
}

func (p project) startWith(message string, flags ...string) string {
	p.T.Helper()
	d, _ := p.delegate(message, flags...)
	if !d.Runtime.Recorded {
		p.T.Fatalf("%q: %s", message, d.Summary)
	}
	return d.Runtime.Run.RunID
}

func (p project) start(flags ...string) string {
	p.T.Helper()
	return p.startWith(request, flags...)
}

// stops requires that the gate gives no handoff and no run, and leaves a record of why.
func (p project) stops(reason, message string, flags ...string) {
	p.T.Helper()
	d, code := p.delegate(message, flags...)
	if code != 1 || d.Dispatchable || d.ExecutorHandoff != nil || d.Runtime.Recorded || !p.stored(`"reason_code":"`+reason+`"`) {
		p.T.Fatalf("%q was not stopped for %s: exit %d, %s", message, reason, code, d.Summary)
	}
}

func (p project) stored(text string) (found bool) {
	p.must(filepath.WalkDir(p.Home, func(path string, _ os.DirEntry, err error) error {
		data, _ := os.ReadFile(path)
		found = found || strings.Contains(string(data), text)
		return err
	}))
	return found
}

// edited starts a run and changes its stored handoff, as a person with an editor might.
func (p project) edited(old, replacement string) string {
	p.T.Helper()
	run := p.start()
	path := filepath.Join(p.Home, ".omh", "runtime", "runs", run, "coding_delegation.json")
	data, err := os.ReadFile(path)
	p.must(err)
	p.must(os.WriteFile(path, []byte(strings.Replace(string(data), old, replacement, 1)), 0o600))
	return run
}

// neverDispatches tries every command that can report a dispatch.
func (p project) neverDispatches(cause, run string) {
	p.T.Helper()
	p.refuses(cause, "coding", "lifecycle", "dispatch", "--run", run)
	p.refuses(cause, "runtime", "wrapper", "--run", run, "--prompt-dispatched")
}

func (p project) verified() string {
	p.T.Helper()
	run := p.start()
	p.ok("coding", "lifecycle", "dispatch", "--run", run)
	p.ok("coding", "lifecycle", "result", "--run", run, "--result", "completed")
	p.ok("coding", "lifecycle", "verify", "--run", run)
	return run
}

func (p project) report(run string) (status record.DelegatedStatus) {
	p.JSON(&status, "coding", "lifecycle", "report", "--run", run)
	return status
}
