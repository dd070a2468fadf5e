package chat

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"omh/tests/harness"
)

func TestReferenceWrapperCarriesARequestToItsMerge(t *testing.T) {
	source, bin := filepath.Join(harness.Repo(), "docs", "wrapper"), t.TempDir()
	if output, err := exec.Command("go", "build", "-o", bin, source).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for platform, want := range map[string]struct {
		request, mention string
		stale            int
	}{
		"discord": {"Fix the login timeout bug", "@everyone", 1},
		"slack":   {`fix it\nThe total in cart.go`, "<!channel>", 0},
	} {
		t.Run(platform, func(t *testing.T) {
			u := newUser(t)
			events, err := os.ReadFile(filepath.Join(source, platform+".jsonl"))
			if err != nil {
				t.Fatal(err)
			}
			var log strings.Builder
			wrapper := exec.Command(filepath.Join(bin, "wrapper"), platform)
			wrapper.Dir, wrapper.Env, wrapper.Stdin, wrapper.Stderr = u.Dir, u.Env, bytes.NewReader(events), &log
			output, err := wrapper.Output()
			if err != nil || strings.Count(log.String(), "omh: ") != want.stale ||
				strings.Count(log.String(), "stale revision") != want.stale {
				t.Fatalf("%v: %s", err, &log)
			}
			for _, pressed := range regexp.MustCompile(`"ws-\w+\|[^"]*"`).FindAll(events, -1) {
				if !bytes.Contains(output, pressed) {
					t.Errorf("no card had the button %s", pressed)
				}
			}
			var started int
			var last string
			for call := range strings.Lines(string(output)) {
				if last = call; strings.Contains(call, `"call":"start"`) && strings.Contains(call, want.request) {
					started++
				} else if strings.Contains(call, want.mention) {
					t.Errorf("a post would notify everyone: %s", call)
				}
			}
			if started != 1 || !strings.Contains(last, "Merge: done (as reported)") {
				t.Errorf("the agent was started %d times, and the last call is %s", started, last)
			}
		})
	}
}
