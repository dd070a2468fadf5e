//go:build unix

package mishaps

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"omh/generated/record"
	"omh/tests/harness"
)

func TestCtrlCLosesNothingThatWasAcknowledged(t *testing.T) {
	t.Parallel()
	u, random := harness.NewUser(t), rand.New(rand.NewPCG(1, 2))
	u.Run("", "goal", "create", "--goal-id", "g", "--objective", "Export", "--criterion", "It works")
	var acknowledged []string
	for i, window := 0, 10*time.Millisecond; i < 60; i++ {
		summary := fmt.Sprintf("step %d.", i)
		cmd := u.Command("goal", "blocker", "--goal", "g", "--summary", summary)
		must(t, cmd.Start())
		timer := time.AfterFunc(time.Duration(random.Int64N(int64(window))),
			func() { _ = cmd.Process.Signal(os.Interrupt) })
		// The window follows the machine's speed, so that about half are cut short.
		if cmd.Wait() == nil {
			acknowledged, window = append(acknowledged, summary), window*3/4
		} else {
			window = window * 4 / 3
		}
		timer.Stop()
	}
	u.JSON(new(record.RuntimeValidation), "runtime", "validate")
	status := u.Run("", "goal", "journey", "--goal", "g", "--json")
	for _, summary := range acknowledged {
		if !strings.Contains(status.Stdout, summary) {
			t.Errorf("%s is lost: %s", summary, status.Stderr)
		}
	}
}

func TestEndlessInputIsRefused(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	for _, line := range []string{
		"chat interact --stdin", "chat route --event-json -", "coding fanout validate --units -",
		"evidence sources -", "call omh_recommend",
	} {
		zeros, err := os.Open("/dev/zero")
		must(t, err)
		cmd := u.Command(strings.Fields(line)...)
		cmd.Stdin = zeros
		if output, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(output), "larger than") {
			t.Errorf("%s: %v: %.200s", line, err, output)
		}
		must(t, zeros.Close())
	}
}
