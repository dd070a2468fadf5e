// Package packs tests omhgen as a skill author uses it.
package packs

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"omh/tests/harness"
)

// block matches a block of commands, or the content of a file below its name.
var block = regexp.MustCompile("(?ms)^(?:```sh|`(spec/[^`\n]+)`:\n\n```\\w+)\n(.*?)^```")

// FollowManual does in a folder what docs/packs.md says, and returns what its commands printed.
// generator is the omhgen that they run.
func FollowManual(t *testing.T, generator, dir string, env []string) string {
	t.Helper()
	page, err := os.ReadFile(filepath.Join(harness.Repo(), "docs", "packs.md"))
	if err != nil {
		t.Fatal(err)
	}
	var printed strings.Builder
	for _, found := range block.FindAllStringSubmatch(string(page), -1) {
		file, text := found[1], found[2]
		if file != "" {
			if err := os.WriteFile(filepath.Join(dir, file), []byte(text), 0o644); err != nil {
				t.Fatal(err)
			}
			continue
		}
		cmd := exec.Command("sh", "-ec", `PATH="$0:$PATH"; `+text, filepath.Dir(generator))
		cmd.Dir = dir
		cmd.Env = env
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s%v\n%s", text, err, output)
		}
		printed.Write(output)
	}
	return printed.String()
}
