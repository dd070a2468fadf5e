// Package harness runs the real omh binary in throw-away homes, for scripts and for Go tests.
package harness

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"omh/runtime/kit/codec"
	"omh/runtime/kit/store"
)

// Repo returns the root of the repository.
var Repo = sync.OnceValue(func() string {
	dir, err := os.Getwd()
	for err == nil && dir != filepath.Dir(dir) {
		if _, missing := os.Stat(filepath.Join(dir, "go.mod")); missing == nil {
			return dir
		}
		dir = filepath.Dir(dir)
	}
	panic("harness: not inside the repository")
})

// Race reports whether omh is built with the race detector, and so takes several times its usual memory.
func Race() bool { return os.Getenv("OMH_TEST_RACE") == "1" }

// Build makes bin/omh, or bin/race/omh when it is to have the race detector.
var Build = sync.OnceValues(func() (string, error) { return build("omh", Race()) })

var buildGenerator = sync.OnceValues(func() (string, error) { return build("omhgen", false) })

// build makes a program of cmd/. Test packages run at once, so they take turns. All but the first find it up to date.
func build(name string, withRace bool) (string, error) {
	binary := filepath.Join(Repo(), "bin", name)
	args := []string{"build", "-ldflags=-s -w"}
	cgo := "CGO_ENABLED=0"
	if withRace {
		binary = filepath.Join(Repo(), "bin", "race", name)
		args = append(args, "-race")
		cgo = "CGO_ENABLED=1"
	}
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	unlock, err := store.Lock(binary)
	for attempt := 0; err != nil && attempt < 20; attempt++ { // a first build can outlast one wait
		unlock, err = store.Lock(binary)
	}
	if err != nil {
		return "", err
	}
	defer unlock()
	cmd := exec.Command("go", append(args, "-o", binary, "./cmd/"+name)...)
	cmd.Dir = Repo()
	cmd.Env = append(os.Environ(), cgo)
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", name, err, output)
	}
	return binary, nil
}

// Binary returns the path of omh, built from the working tree.
func Binary(t testing.TB) string {
	t.Helper()
	binary, err := Build()
	if err != nil {
		t.Fatal(err)
	}
	return binary
}

// Generator returns the path of omhgen, built from the working tree.
func Generator(t testing.TB) string {
	t.Helper()
	binary, err := buildGenerator()
	if err != nil {
		t.Fatal(err)
	}
	return binary
}

const commonPrograms = "git go make sh bash env cat echo true false sleep test touch mkdir rm mv cp ln chmod tail " +
	"grep sed tr dirname basename uname"

// tools is a folder that holds omh and the few programs that tests use. It is the whole
// PATH, so that no test can reach an executor or a Hermes that the machine has installed.
func tools(t testing.TB, more ...string) string {
	t.Helper()
	dir := t.TempDir()
	targets := append([]string{Binary(t)}, more...)
	for name := range strings.FieldsSeq(commonPrograms) {
		if path, err := exec.LookPath(name); err == nil {
			targets = append(targets, path)
		}
	}
	for _, target := range targets {
		if err := os.Symlink(target, filepath.Join(dir, filepath.Base(target))); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

var goCache = sync.OnceValue(func() string {
	output, _ := exec.Command("go", "env", "GOCACHE").Output()
	return strings.TrimSpace(string(output))
})

// Environment is built from scratch, so nothing of the developer's own setup reaches omh.
func Environment(home, path string) []string {
	return []string{
		"HOME=" + home, "USERPROFILE=" + home, "PATH=" + path, "LANG=C.UTF-8",
		"GOCACHE=" + goCache(), "GOTOOLCHAIN=local",
		"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
		// Without this, a build with the race detector ends every run with a second's sleep.
		"GORACE=halt_on_error=1 atexit_sleep_ms=0",
	}
}

// A User has an empty home folder and an empty working directory.
type User struct {
	T         testing.TB
	Home, Dir string
	Bin       string   // the only folder on PATH; a test may add stand-ins to it
	Env       []string // a later entry overrides an earlier one
}

// NewUser returns a user who has never run omh.
func NewUser(t testing.TB) *User {
	t.Helper()
	u := &User{T: t, Home: t.TempDir(), Dir: t.TempDir(), Bin: tools(t)}
	u.Env = Environment(u.Home, u.Bin)
	return u
}

// Command returns omh, ready to start as the user.
func (u *User) Command(args ...string) *exec.Cmd {
	cmd := exec.Command(Binary(u.T), args...)
	cmd.Dir, cmd.Env = u.Dir, u.Env
	return cmd
}

// A Result is how one run of omh ended.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Run runs omh with some standard input. It is safe to call from several goroutines.
func (u *User) Run(stdin string, args ...string) Result {
	u.T.Helper()
	var stdout, stderr bytes.Buffer
	cmd := u.Command(args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	result := Result{Code: exitCode(cmd.Run())}
	result.Stdout, result.Stderr = stdout.String(), stderr.String()
	if err := conventions(args, result); err != nil {
		u.T.Errorf("omh %s: %v", strings.Join(args, " "), err)
	}
	return result
}

// JSON runs omh, requires exit 0, and decodes its result.
func (u *User) JSON(into codec.Record, args ...string) {
	u.T.Helper()
	result := u.Run("", append([]string{"--json"}, args...)...)
	if result.Code != 0 {
		u.T.Fatalf("omh %s: exit %d\n%s%s", strings.Join(args, " "), result.Code, result.Stderr, result.Stdout)
	}
	if err := codec.Decode([]byte(result.Stdout), into); err != nil {
		u.T.Fatal(err)
	}
}

func exitCode(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	} else if err != nil {
		return -1
	}
	return 0
}
