//go:build unix

package fanout_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/tests/harness"
)

var standin string

func TestMain(m *testing.M) {
	standin = filepath.Join(harness.Repo(), "bin", "standin")
	if output, err := exec.Command("go", "build", "-o", standin, "./standin").CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "building the stand-in: %v\n%s", err, output)
		os.Exit(1)
	}
	m.Run()
}

func TestScripts(t *testing.T) { harness.Scripts(t) }

// A unit is what a user writes. Its title holds the steps of the stand-in.
type unit struct {
	ID     string   `json:"unit_id"`
	Title  string   `json:"title"`
	Owner  string   `json:"owner"`
	Model  string   `json:"model,omitempty"`
	Effort string   `json:"reasoning_effort,omitempty"`
	Scope  []string `json:"file_scope"`
	Needs  []string `json:"depends_on,omitempty"`
	Checks []string `json:"verification_commands,omitempty"`
}

// does returns a Codex unit that owns the folder id and must leave id/out there.
func does(id string, steps ...string) unit {
	return unit{ID: id, Title: "do " + strings.Join(steps, "\ndo "), Owner: "codex",
		Scope: []string{id + "/"}, Checks: []string{"check has " + id + "/out"}}
}

// honest returns a unit that does its job after some steps.
func honest(id string, steps ...string) unit { return does(id, append(steps, "write "+id+"/out")...) }

func (u unit) after(ids ...string) unit    { u.Needs = ids; return u }
func (u unit) by(owner string) unit        { u.Owner = owner; return u }
func (u unit) checked(with ...string) unit { u.Checks = with; return u }
func (u unit) owning(scope ...string) unit { u.Scope = scope; return u }

// A project is a user in a repository, with the stand-ins on PATH.
type project struct {
	*harness.User
	id string
	// outside is a folder of the test's own, beyond every worktree.
	outside string
}

func newProject(t testing.TB, files ...string) *project {
	t.Helper()
	p := &project{User: harness.NewUser(t), outside: t.TempDir()}
	p.Env = append(p.Env, "TMPDIR="+t.TempDir())
	for _, name := range []string{"codex", "claude", "check"} {
		p.Must(os.Symlink(standin, filepath.Join(p.Bin, name)))
	}
	for pair := range slices.Chunk(append(files, "README", "hello\n"), 2) {
		p.Write(pair[0], pair[1])
	}
	p.InitRepo()
	return p
}

func (p *project) file(name string) string { return filepath.Join(p.outside, name) }

func (p *project) lines(name string) []string {
	data, _ := os.ReadFile(p.file(name))
	return strings.Fields(string(data))
}

// preparing writes the files of a fanout, and returns the arguments that record it.
func (p *project) preparing(goal string, units []unit) []string {
	data, err := json.Marshal(units)
	p.Must(err)
	p.Write(p.file("units.json"), string(data))
	p.Write(p.file("goal"), goal+"\r\n")
	return []string{"coding", "fanout", "prepare", "--goal", goal, "--units", p.file("units.json"), "--record"}
}

func (p *project) prepare(units ...unit) {
	p.T.Helper()
	var c record.FanoutContract
	p.JSON(&c, p.preparing("Stock the shop", units)...)
	p.id = c.FanoutID
}

func (p *project) words(verb string, args ...string) []string {
	if verb == "dispatch" {
		args = append(args, "--goal-file", p.file("goal"))
	}
	return append([]string{"--json", "coding", "fanout", verb, p.id}, args...)
}

// run requires an exit code, and decodes the result unless into is nil.
func (p *project) run(code int, into codec.Record, verb string, args ...string) harness.Result {
	p.T.Helper()
	r := p.Run("", p.words(verb, args...)...)
	if r.Code != code || strings.Contains(r.Stderr, "warning:") {
		p.T.Fatalf("%s %v: exit %d, want %d\n%s%s", verb, args, r.Code, code, r.Stderr, r.Stdout)
	}
	if into != nil {
		p.Must(codec.Decode([]byte(r.Stdout), into))
	}
	return r
}

type status struct {
	record.FanoutStatus
	t testing.TB
}

func (p *project) do(code int, verb string, args ...string) status {
	p.T.Helper()
	s := status{t: p.T}
	p.run(code, &s.FanoutStatus, verb, args...)
	return s
}

func (p *project) refused(cause, verb string, args ...string) {
	p.T.Helper()
	if r := p.run(2, nil, verb, args...); !strings.Contains(r.Stderr, cause) {
		p.T.Errorf("%s was refused with %q, want %q", verb, r.Stderr, cause)
	}
}

func (s status) unit(id string) record.UnitStatus {
	return s.Units[slices.IndexFunc(s.Units, func(u record.UnitStatus) bool { return u.UnitID == id })]
}

// is compares a unit with "result verification reason", or with its phase if it has not ended.
func (s status) is(id, want string) status {
	s.t.Helper()
	u := s.unit(id)
	got := strings.TrimSpace(fmt.Sprintln(u.Result, u.Verification, u.Reason))
	if u.Phase != vocab.UnitPhaseEnded {
		got = string(u.Phase)
	}
	if got != want || u.Verified != (want == verified) {
		s.t.Errorf("%s is %q (verified %v), want %q: %s", id, got, u.Verified, want, u.Detail)
	}
	return s
}

const verified = "completed passed"

// start begins a dispatch in the background.
func (p *project) start(args ...string) *exec.Cmd {
	p.T.Helper()
	cmd := p.Command(p.words("dispatch", args...)...)
	cmd.Stderr = new(bytes.Buffer)
	p.Must(cmd.Start())
	cancel := p.Command(p.words("cancel")...)
	p.T.Cleanup(func() { crash(cmd); _ = cancel.Run() })
	return cmd
}

func crash(cmd *exec.Cmd) {
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
}

func (p *project) await(what string, done func() bool) {
	p.T.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.T.Fatal("gave up waiting for " + what)
		}
	}
}

func (p *project) awaitLines(name string, count int) {
	p.T.Helper()
	p.await(name, func() bool { return len(p.lines(name)) >= count })
}
