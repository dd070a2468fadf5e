//go:build hermes

package hermes

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const repositoryRoot = "../.."

var (
	hermesCommand []string
	omhBinary     string
)

func TestMain(m *testing.M) {
	if err := prepareAndRun(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func prepareAndRun(m *testing.M) (err error) {
	if hermesCommand, err = findHermes(os.Getenv("HERMES")); err != nil {
		return err
	}
	bin, err := os.MkdirTemp("", "omh-bin-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(bin) }()
	build := exec.Command("go", "build", "-o", bin, "./cmd/omh")
	build.Dir = repositoryRoot
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building omh: %w\n%s", err, out)
	}
	if omhBinary, err = exec.LookPath(filepath.Join(bin, "omh")); err != nil {
		return err
	}
	m.Run()
	return nil
}

// findHermes accepts one path, which may hold spaces, or a program and its arguments.
func findHermes(command string) ([]string, error) {
	words := strings.Fields(command)
	if len(words) == 0 {
		return nil, errors.New("no Hermes was given: run `make test-hermes HERMES=hermes`, or name its path")
	}
	if program, err := findProgram(command); err == nil {
		return []string{program}, nil
	}
	program, err := findProgram(words[0])
	if err != nil {
		return nil, fmt.Errorf("HERMES=%s cannot be run: %w", command, err)
	}
	return append([]string{program}, words[1:]...), nil
}

// findProgram takes a relative path from the repository's root, where make runs.
func findProgram(name string) (string, error) {
	if filepath.Base(name) != name && !filepath.IsAbs(name) {
		name = filepath.Join(repositoryRoot, name)
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}
