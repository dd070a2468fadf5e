// Package sandbox owns the limits on where a process that omh starts may write, and the probe
// that shows whether they hold. A process can only confine itself, so omh starts a copy of
// itself, the launcher, which confines itself and then becomes the program.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/runtime/kit/proc"
)

// A Launch says what the launcher does before it becomes a program.
type Launch struct {
	// Writable lists the only files and folders that can be changed. With none, nothing is limited.
	Writable []string
	// Held makes it wait for one byte on standard input, and give up if that is closed first.
	// A caller that sends the byte once the process is on record leaves no unrecorded program.
	Held bool
	// Unset names variables that the program must not see.
	Unset []string
}

// Prefix returns the words that go before the program.
func (l Launch) Prefix() ([]string, error) {
	self, err := os.Executable()
	words := []string{self, LauncherWord}
	if l.Held {
		words = append(words, "-held")
	}
	for _, path := range l.Writable {
		words = append(words, "-write", path)
	}
	for _, name := range l.Unset {
		words = append(words, "-unset", name)
	}
	return append(words, "--"), err
}

// Probe runs a write inside and a write outside a sandbox, and returns the error that refused
// the second. It fails unless the first arrived and the second did not. The Argv of sandboxed is
// the prefix that enters the sandbox; inside and outside are folders that omh can write to.
func Probe(ctx context.Context, sandboxed proc.Command, inside, outside string) (refusal string, err error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	target, err := os.CreateTemp(outside, ".probe-")
	if err != nil {
		return "", err
	}
	witness := filepath.Join(inside, filepath.Base(target.Name()))
	defer func() { _, _ = os.Remove(target.Name()), os.Remove(witness) }()
	const content = "untouched"
	_, err = target.WriteString(content)
	if err := errors.Join(err, target.Close()); err != nil {
		return "", err
	}

	sandboxed.Argv = slices.Concat(sandboxed.Argv, []string{self, LauncherWord, "-probe", "--", witness, target.Name()})
	sandboxed.Timeout = policy.FanoutProbeTimeout
	ran := proc.Run(ctx, sandboxed)
	if _, err := os.Stat(witness); err != nil || !ran.OK() {
		return "", fmt.Errorf("the probe could not write inside the sandbox (%s, status %d): %s",
			ran.Outcome, ran.ExitCode, ran.Stderr)
	}
	refusal = strings.TrimSpace(ran.Stdout.String())
	if after, _ := os.ReadFile(target.Name()); string(after) != content || refusal == "" {
		return "", errors.New("the probe's write outside the sandbox was not refused")
	}
	return refusal, nil
}
