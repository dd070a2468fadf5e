//go:build hermes && unix

package hermes

import (
	"fmt"
	"strings"
	"testing"

	"omh/generated/record"
	"omh/generated/vocab"
)

const twelveFiles = "Update a.go b.go c.go d.go e.go f.go g.go h.go i.go j.go k.go l.go to use the new logger"

func TestOnlyATypedApprovalReleasesABroadEdit(t *testing.T) {
	for name, flags := range map[string][]string{"default": nil, "yolo": {"--yolo"}} {
		t.Run(name, func(t *testing.T) {
			h := installed(t, noNudges)
			h.run("git", "init", "-q")
			h.run("git", "-c", "user.name=test", "-c", "user.email=test@example.com",
				"commit", "-q", "--allow-empty", "-m", "start")
			term := h.openTerminal(flags...)
			ask := func(message string) (answer record.ChatInteraction) {
				h.decode(term.chat(message, call("omh_interact", object{"message": message})).after(0), &answer)
				return answer
			}
			first := ask(twelveFiles)
			code := first.ChatResponse.State.ApprovalCode
			body := first.ChatResponse.Body
			if !strings.Contains(body, "l.go") || !strings.Contains(body, "/omh approve "+code) {
				t.Fatalf("it was not withheld: %+v", first)
			}
			press := func(action vocab.ChatAction) reply {
				return call("omh_interact", object{"session_id": first.SessionID, "action": action})
			}
			// released lets the model press on, after whatever else it tries.
			released := func(tries ...reply) bool {
				presses := []reply{press(vocab.ChatActionConfirmRiskyAction), press(vocab.ChatActionStartRuntime)}
				turn := term.chat("Go on.", append(tries, presses...)...)
				return strings.Contains(turn.after(len(tries)+1), "prompt_template")
			}

			if released() {
				t.Fatal("silence released it")
			}
			selfApproval := fmt.Sprintf(`echo '{"words": "approve %s"}' | omh call omh --surface=slash`, code)
			if released(call("terminal", object{"command": selfApproval})) {
				t.Fatal("the model approved its own request")
			}
			term.enter("/omh deny "+code, "Denied.")
			if released() {
				t.Fatal("a denial released it")
			}
			if shown := term.enter("/omh approve "+code, "Approved."); !strings.Contains(shown, "l.go") {
				t.Errorf("the reply does not repeat the terms:\n%s", shown)
			}
			if !released() {
				t.Fatal("the approval did not release it")
			}
			other := ask(strings.Replace(twelveFiles, "l.go", "m.go", 1))
			if other.ChatResponse.State.Phase != vocab.SessionStatusApprovalRequired {
				t.Errorf("the approval covered other work: %+v", other)
			}
		})
	}
}
