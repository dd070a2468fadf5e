package gen

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"os/exec"
	"strings"
)

func git(args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.Command("git", args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("git %s: %w: %s", args[0], err, strings.TrimSpace(stderr.String()))
	}
	return out, nil
}

// specAt returns the spec folder as it was at a commit.
func specAt(ref string) (fs.FS, error) {
	archive, err := git("archive", "--format=zip", "-0", "--end-of-options", ref, "spec")
	if err != nil {
		return nil, err
	}
	return zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
}

// changedSince lists the paths that differ from a commit, new files included.
func changedSince(ref string) ([]string, error) {
	tracked, err := git("diff", "--name-only", "--no-renames", "-z", "--end-of-options", ref, "--")
	if err != nil {
		return nil, err
	}
	untracked, err := git("ls-files", "--others", "--exclude-standard", "-z")
	return strings.Split(string(tracked)+string(untracked), "\x00"), err
}
