package evidence_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"omh/tests/harness"
)

// history gives a user so many runs of ten events each, and returns the latest.
func history(b *testing.B, u *harness.User, n int) string {
	b.Helper()
	run := newRun(u)
	for range 10 {
		u.Run("", observe(run, "up")...)
	}
	dir := filepath.Join(u.Home, ".omh", "runtime", "runs")
	for _, name := range []string{"run.json", "events.jsonl"} {
		data, err := os.ReadFile(filepath.Join(dir, run, name))
		for i := 1; i < n && err == nil; i++ {
			id := fmt.Sprintf("20200101T%012dZ-implement-coding-handling-000000", i)
			if err = os.MkdirAll(filepath.Join(dir, id), 0o700); err == nil {
				err = os.WriteFile(filepath.Join(dir, id, name), bytes.ReplaceAll(data, []byte(run), []byte(id)), 0o600)
			}
		}
		if err != nil {
			b.Fatal(err)
		}
	}
	return run
}

// The first four commands should cost the same at every size, and the last two grow in step with it.
func BenchmarkHistory(b *testing.B) {
	for _, n := range []int{10, 1000, 10000} {
		u := harness.NewUser(b)
		run := history(b, u, n)
		for _, command := range []string{
			"status", "show RUN", "delegation-status --run RUN", "observe --run RUN --event runtime_start --summary up",
			"validate", "export --all",
		} {
			args := strings.Fields("runtime " + strings.ReplaceAll(command, "RUN", run))
			b.Run(fmt.Sprintf("%s/runs=%d", args[1], n), func(b *testing.B) {
				for b.Loop() {
					if err := u.Command(args...).Run(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
