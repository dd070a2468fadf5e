//go:build unix

package mishaps

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"omh/runtime/kit/operation"
	"omh/tests/harness"
)

const nobody = 65534

func setting(variable string) func(*exec.Cmd) {
	return func(cmd *exec.Cmd) { cmd.Env = append(cmd.Env, variable) }
}

func afterShell(script string) func(*exec.Cmd) {
	return func(cmd *exec.Cmd) {
		cmd.Path, cmd.Args = "/bin/sh", slices.Concat([]string{"sh", "-c", script + ` && exec "$@"`, "sh"}, cmd.Args)
	}
}

func (s *step) trySurroundings() {
	for i, mishap := range []struct {
		name        string
		cause       func(*exec.Cmd)
		sparesReads bool
	}{
		{"a full disk", afterShell("ulimit -f 0"), true},
		{"a read-only home", s.readOnlyHome, true},
		{"no HOME", setting("HOME="), false},
		{"no git", setting("PATH=" + s.world.Home), false},
		{"a clock far behind", setting("OMH_NOW=1970-01-01T00:00:00Z"), true},
		{"a clock far ahead", setting("OMH_NOW=2999-12-31T23:59:59Z"), true},
		{"a closed pipe", s.closedPipe, true},
		{"a deleted working directory", afterShell("mkdir gone && cd gone && /bin/rmdir ../gone"), false},
	} {
		if !s.sampled(i, 6) {
			continue
		}
		o := s.try(mishap.name, s.args, mishap.cause)
		switch {
		case o.Code == 2 && mishap.sparesReads && s.op.Effect == operation.Read:
			s.fail(mishap.name, o, "a read was refused")
		case o.Code == 2 && !strings.Contains(o.Stderr, "; "):
			s.fail(mishap.name, o, "the refusal names no next step")
		}
	}
}

// readOnlyHome also gives up root, for whom nothing is read-only.
func (s *step) readOnlyHome(cmd *exec.Cmd) {
	must(s.T, os.WriteFile(filepath.Join(s.world.Home, ".gitconfig"), []byte("[safe]\ndirectory = *\n"), 0o600))
	must(s.T, os.Chmod(filepath.Dir(s.world.Root), 0o755))
	for path, f := range scan(s.T, s.world.Root, s.before) {
		switch {
		case f.mode&os.ModeSymlink != 0:
		case os.Getuid() == 0:
			must(s.T, os.Chmod(path, f.mode.Perm()|f.mode.Perm()&0o500>>6))
		case strings.HasPrefix(path, s.world.Home):
			must(s.T, os.Chmod(path, f.mode.Perm()&^0o222))
		}
	}
	if os.Getuid() == 0 {
		harness.AsVisitor(s.T, cmd, nobody)
	}
}

func (s *step) closedPipe(cmd *exec.Cmd) {
	reader, writer, err := os.Pipe()
	must(s.T, err)
	must(s.T, reader.Close())
	s.Cleanup(func() { _ = writer.Close() })
	cmd.Stdout = writer
}

// tryDamagedStores spoils each stored file in turn. What omh cannot read, it must not write over.
func (s *step) tryDamagedStores() {
	version := regexp.MustCompile(`("schema_version": ?"[^"]*/v)\d+`)
	var paths []string
	for path := range s.before {
		isScratchCopy := strings.Contains(filepath.ToSlash(path), "/checkouts/") // of the project's own files
		if strings.HasPrefix(path, filepath.Join(s.world.Home, ".omh")) && !isScratchCopy &&
			strings.HasPrefix(filepath.Ext(path), ".json") {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	for i, path := range paths {
		whole := s.before[path].data
		for j, damaged := range [][]byte{whole[:len(whole)/2], version.ReplaceAll(whole, []byte("${1}99"))} {
			if bytes.Equal(damaged, whole) || !s.sampled(2*i+j, 16) {
				continue
			}
			name := []string{"a torn ", "a newer "}[j] + strings.TrimPrefix(path, s.world.Home)
			o := s.try(name, s.args, func(*exec.Cmd) { must(s.T, os.WriteFile(path, damaged, 0o600)) })
			after, kept := o.after[path]
			isIndex := filepath.Base(filepath.Dir(path)) == "open-goals" // it only points at goals, and is made again
			if !isIndex && !bytes.HasPrefix(after.data, damaged) && (kept || !strings.HasSuffix(s.op.Name, " clear")) {
				s.fail(name, o, "it was overwritten")
			}
		}
	}
}
