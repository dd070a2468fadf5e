//go:build linux && hosts

package hosts

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"omh/tests/harness"
)

// A person has a project with one failing test, and omh's plugin in some hosts.
type person struct{ *harness.User }

const (
	brokenCode = "def is_odd(n):\n    return n % 2 == 0\n\n\ndef double(n):\n    return n * 2\n"
	tests      = `import unittest

from shop import double, is_odd


class Shop(unittest.TestCase):
    def test_double(self):
        self.assertEqual(double(2), 4)

    def test_odd(self):
        self.assertTrue(is_odd(3))
`
)

func newPerson(t *testing.T) person {
	interfaces, err := net.Interfaces()
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			err = fmt.Errorf("%s is up", i.Name)
		}
	}
	if err != nil {
		t.Fatalf("%v; run these tests in a network namespace that has only loopback", err)
	}

	p := person{harness.NewUser(t)}
	// Codex lets commands write below /tmp, so a home there would not show what its sandbox does.
	p.Home, err = os.MkdirTemp("/var/tmp", "omh-hosts-") //nolint:usetesting // See above.
	p.Must(err)
	t.Cleanup(func() { _ = os.RemoveAll(p.Home) })
	p.Env = append(harness.Environment(p.Home, p.Bin), "SHELL="+filepath.Join(p.Bin, "bash"))
	for _, name := range []string{"python3", "node"} {
		if path, err := exec.LookPath(name); err == nil {
			_ = os.Symlink(path, filepath.Join(p.Bin, name))
		}
	}
	p.Write("shop.py", brokenCode)
	p.Write("test_shop.py", tests)
	p.Write("Makefile", "test:\n\tpython3 -B -m unittest -v\n")
	p.InitRepo()
	return p
}

// command returns a host's program, which a variable names.
func (p person) command(variable string, args ...string) *exec.Cmd {
	program := os.Getenv(variable)
	if !filepath.IsAbs(program) {
		p.T.Fatalf("%s must be the full path of the program", variable)
	}
	ctx, cancel := context.WithTimeout(p.T.Context(), 3*time.Minute)
	p.T.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = p.Dir
	cmd.Env = p.Env
	return cmd
}

func (p person) output(variable string, args ...string) string {
	p.T.Helper()
	output, err := p.command(variable, args...).CombinedOutput()
	if err != nil {
		p.T.Fatalf("%s %q: %v\n%s", variable, args, err, output)
	}
	return string(output)
}

// A host is set up for one person.
type host struct {
	*model
	// send starts a session with one message, and returns each text that the host shows beside the model's reply.
	send func(message string) []string
}

// say has the model answer a message with some steps.
func (h host) say(message string, steps ...step) (shown []string) {
	h.play(steps)
	return h.send(message)
}

func eachHost(t *testing.T, test func(t *testing.T, p person, h host)) {
	for name, setUp := range map[string]func(person) host{"claude-code": claudeCode, "codex": codex} {
		t.Run(name, func(t *testing.T) {
			p := newPerson(t)
			test(t, p, setUp(p))
		})
	}
}

func claudeCode(p person) host {
	m := newModel(p.T.(*testing.T), asAnthropic)
	p.Env = append(p.Env,
		"ANTHROPIC_BASE_URL="+m.url, "ANTHROPIC_API_KEY=made-up", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
	p.OK("setup", "--host", "claude-code")
	return host{m, func(message string) (shown []string) {
		stream := p.output("CLAUDE", "-p", message, "--allowedTools", "Bash",
			"--output-format", "stream-json", "--verbose")
		for line := range strings.Lines(stream) {
			var event struct{ Type, Subtype, Content string }
			if json.Unmarshal([]byte(line), &event) == nil && event.Subtype == "informational" {
				shown = append(shown, event.Content)
			}
		}
		return shown
	}}
}
