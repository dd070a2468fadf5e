package route_test

import (
	"fmt"
	"strings"
	"testing"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/kit/codec"
	"omh/tests/harness"
)

const (
	request = "review my pull request for bugs\n"
	logLine = "2027-01-02T06:11:19Z ERROR deploy failed: production is down, rolling back the release\n"
)

func longMessage() string { return request + strings.Repeat(logLine, 1<<20/len(logLine)) }

func TestScripts(t *testing.T) { harness.Scripts(t) }

func TestRequestBeforeAMegabyteOfLogIsRouted(t *testing.T) {
	result := harness.NewUser(t).Run(longMessage(), "chat", "route", "--stdin", "--json")
	var routed record.RoutedMessage
	if err := codec.Decode([]byte(result.Stdout), &routed); err != nil {
		t.Fatal(err, result.Stderr)
	}
	if got := routed.Route.SelectedSkill; got != "code-review" {
		t.Errorf("selected %s", got)
	}
}

func TestMessagePastTheLimitIsRefused(t *testing.T) {
	result := harness.NewUser(t).Run(strings.Repeat("a", policy.InputBytes+1), "chat", "route", "--stdin")
	if result.Code != 2 || !strings.Contains(result.Stderr, "larger than the limit") {
		t.Errorf("exit %d: %s", result.Code, result.Stderr)
	}
}

func TestToolResultStaysSmall(t *testing.T) {
	arguments := fmt.Sprintf(`{"message": %q, "limit": 70}`, longMessage())
	result := harness.NewUser(t).Run(arguments, "call", "omh_recommend")
	if !strings.Contains(result.Stdout, `"skill":"code-review"`) || len(result.Stdout) > policy.RouteToolBytes {
		t.Errorf("%d bytes: %s%s", len(result.Stdout), codec.Clip(result.Stdout, 400), result.Stderr)
	}
}

func TestSecretsAreNotRepeated(t *testing.T) {
	u := harness.NewUser(t)
	for _, command := range []string{"recommend", "chat route", "playbook recommend", "hermes compose"} {
		const message = "research our competitors, then debug password=debugger9crash"
		result := u.Run("", append(strings.Fields(command), "--json", message)...)
		if result.Code != 0 || strings.Contains(result.Stdout, "debugger9") {
			t.Errorf("%s: %s%s", command, result.Stdout, result.Stderr)
		}
	}
}

func BenchmarkChatRoute(b *testing.B) {
	u := harness.NewUser(b)
	for name, message := range map[string]string{"request": request, "megabyte": longMessage()} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if result := u.Run(message, "chat", "route", "--stdin"); result.Code != 0 {
					b.Fatal(result.Stderr)
				}
			}
		})
	}
}
