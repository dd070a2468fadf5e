package coding

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"omh/generated/record"
	"omh/runtime/kit/codec"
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
	p.Write("src/cart.py", "")
	p.Git("init", "-q", "-b", "main")
	return p
}

func (p project) link(name, target string) {
	if err := os.Symlink(target, filepath.Join(p.Dir, name)); err != nil {
		p.T.Skip(err)
	}
}

func (p project) delegate(message string, flags ...string) (d record.CodingDelegation, code int) {
	p.T.Helper()
	r := p.Run(message,
		append([]string{"coding", "delegate", "--stdin", "--executor", "codex", "--record"}, flags...)...)
	if err := codec.Decode([]byte(r.Stdout), &d); err != nil {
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
	if code != 1 || d.Dispatchable || d.ExecutorHandoff != nil || d.Runtime.Recorded ||
		p.Stored(`"reason_code":"`+reason+`"`) == "" {
		p.T.Fatalf("%q was not stopped for %s: exit %d, %s", message, reason, code, d.Summary)
	}
}

// edited starts a run and changes its stored handoff, as a person with an editor might.
func (p project) edited(old, replacement string) string {
	p.T.Helper()
	return p.edit(p.start(), old, replacement)
}

func (p project) edit(run, old, replacement string) string {
	p.T.Helper()
	path := filepath.Join(p.Home, ".omh", "runtime", "runs", run, "coding_delegation.json")
	data, err := os.ReadFile(path)
	p.Must(err)
	p.Must(os.WriteFile(path, []byte(strings.Replace(string(data), old, replacement, 1)), 0o600))
	return run
}

// neverDispatches tries every command that can report a dispatch.
func (p project) neverDispatches(cause, run string) {
	p.T.Helper()
	p.Refuses(cause, "coding", "lifecycle", "dispatch", "--run", run)
	p.Refuses(cause, "runtime", "wrapper", "--run", run, "--prompt-dispatched")
}

func (p project) verified() string {
	p.T.Helper()
	run := p.start()
	p.OK("coding", "lifecycle", "dispatch", "--run", run)
	p.OK("coding", "lifecycle", "result", "--run", run, "--result", "completed")
	p.OK("coding", "lifecycle", "verify", "--run", run)
	return run
}

func (p project) report(run string) (status record.DelegatedStatus) {
	p.JSON(&status, "coding", "lifecycle", "report", "--run", run)
	return status
}
