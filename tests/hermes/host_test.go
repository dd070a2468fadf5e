//go:build hermes

package hermes

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"omh/runtime/kit/proc"
)

// config points Hermes at the scripted model and turns off what would download anything.
const config = `model:
  provider: custom
  default: %s
  base_url: %s
  api_key: unused
  context_length: 200000
model_catalog:
  enabled: false
lsp:
  install_strategy: manual
security:
  allow_lazy_installs: false
  tirith_enabled: false
`

// noNudges keeps Hermes from starting turns of its own, to review its skills and its memory.
const noNudges = "skills:\n  creation_nudge_interval: 0\nmemory:\n  nudge_interval: 0\n"

// host is one user's machine: a home, a project folder, Hermes and omh.
type host struct {
	t          *testing.T
	model      *model
	home       string
	hermesHome string
	// project is the working directory of every command.
	project string
	env     []string
}

// newHost returns a host on which omh has not been set up. Each of settings is
// YAML for further top-level keys of Hermes' config.
func newHost(t *testing.T, settings ...string) *host {
	t.Helper()
	home := t.TempDir()
	h := &host{
		t: t, model: newModel(t), home: home,
		hermesHome: filepath.Join(home, ".hermes"), project: filepath.Join(home, "project"),
	}
	h.must(os.Mkdir(h.project, 0o700))
	// Hermes makes a socket here, whose path must be short.
	temp, err := os.MkdirTemp("", "tmp") //nolint:usetesting // t.TempDir has the test's name in it.
	h.must(err)
	t.Cleanup(func() { _ = os.RemoveAll(temp) })
	h.env = []string{
		"HOME=" + home, "USERPROFILE=" + home, "HERMES_HOME=" + h.hermesHome, "TMPDIR=" + temp, "TEMP=" + temp,
		"PATH=" + strings.Join(searchPath(), string(os.PathListSeparator)),
		"LANG=C.UTF-8", "TERM=dumb", "NO_COLOR=1", "GIT_CONFIG_NOSYSTEM=1",
	}
	// Hermes' terminal is a login shell, and some systems reset PATH there.
	h.write(filepath.Join(home, ".profile"), fmt.Sprintf("PATH=%q:$PATH\n", filepath.Dir(omhBinary)))
	ours := fmt.Sprintf(config, modelName, h.model.url)
	h.write(filepath.Join(h.hermesHome, "config.yaml"), ours+strings.Join(settings, "\n"))
	return h
}

// searchPath holds the omh under test, Hermes, the tools that tests use, and the system's own.
func searchPath() []string {
	dirs := []string{filepath.Dir(omhBinary), filepath.Dir(hermesCommand[0])}
	for _, tool := range []string{"git", "go", "make"} {
		if path, err := findProgram(tool); err == nil {
			dirs = append(dirs, filepath.Dir(path))
		}
	}
	return append(dirs, "/usr/bin", "/bin")
}

// installed returns a host after `omh setup --yes`.
func installed(t *testing.T, settings ...string) *host {
	t.Helper()
	h := newHost(t, settings...)
	h.omh("setup", "--yes")
	return h
}

// chat sends one message in a new session, while the model follows the script
// to its end and no further.
func (h *host) chat(text string, script ...reply) turn {
	h.t.Helper()
	end := h.model.follow(script)
	output := h.hermes("chat", "-Q", "-q", text)
	requests, unused := end()
	if len(unused) > 0 {
		h.t.Fatalf("Hermes ended the turn with %d replies of the script unused. It printed:\n%s", len(unused), output)
	}
	return turn{requests: requests, output: output}
}

func (h *host) hermes(args ...string) string {
	h.t.Helper()
	return h.run(slices.Concat(hermesCommand, args)...)
}

func (h *host) omh(args ...string) string {
	h.t.Helper()
	return h.run(append([]string{omhBinary}, args...)...)
}

// run returns the standard output of a command that must succeed.
func (h *host) run(argv ...string) string {
	h.t.Helper()
	result := h.try(argv...)
	if !result.OK() {
		h.t.Fatalf("%q: %s with code %d (%v)\n%s%s",
			argv, result.Outcome, result.ExitCode, result.Err, result.Stdout, result.Stderr)
	}
	return result.Stdout.String()
}

// try runs a command that may fail.
func (h *host) try(argv ...string) proc.Result {
	return proc.Run(h.t.Context(), proc.Command{Argv: argv, Dir: h.project, Env: h.env, Timeout: 3 * time.Minute})
}

// write creates a file. A relative path starts at the project.
func (h *host) write(path, text string) {
	h.t.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(h.project, path)
	}
	h.must(os.MkdirAll(filepath.Dir(path), 0o700))
	h.must(os.WriteFile(path, []byte(text), 0o600))
}

// decode reads a tool's result or a command's output as JSON.
func (h *host) decode(text string, into any) {
	h.t.Helper()
	if err := json.Unmarshal([]byte(text), into); err != nil {
		h.t.Fatalf("%v in:\n%s", err, text)
	}
}

func (h *host) must(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}
