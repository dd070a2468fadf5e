//go:build hermes

package hermes

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// When this fails, the fault is in the rig or in Hermes, not in omh.
func TestRigDrivesHermes(t *testing.T) {
	t.Setenv("DEVELOPER_SECRET", "leaked")
	h := newHost(t)
	t.Log(strings.SplitN(h.hermes("--version"), "\n", 2)[0])

	turn := h.chat("Where am I?",
		call("terminal", object{"command": `echo "[$DEVELOPER_SECRET]" > seen`}),
		call("terminal", object{"command": "echo hello"}),
		say("In the project."),
	)

	var result struct{ Output string }
	h.decode(turn.after(1), &result)
	answered := strings.Contains(turn.output, "In the project.")
	if turn.userMessage() != "Where am I?" || result.Output != "hello" || !answered {
		t.Errorf("message %q, tool output %q, answer %q", turn.userMessage(), result.Output, turn.output)
	}
	if seen, err := os.ReadFile(filepath.Join(h.project, "seen")); string(seen) != "[]\n" {
		t.Errorf("the command saw %q (%v), want an empty variable", seen, err)
	}
}

// Hermes streams a turn, but not its side requests or a retry after a broken stream.
func TestModelAnswersWithoutStreaming(t *testing.T) {
	h := newHost(t)
	h.model.follow([]reply{say("Hello.")})
	response, err := http.Post(h.model.url+"/chat/completions", "application/json",
		strings.NewReader(`{"messages": [{"role": "user", "content": [{"text": "Hi"}]}], "tools": [{}]}`))
	h.must(err)
	defer response.Body.Close()
	var answer struct{ Choices []struct{ Message message } }
	h.must(json.NewDecoder(response.Body).Decode(&answer))
	if len(answer.Choices) != 1 || answer.Choices[0].Message.Content != "Hello." {
		t.Errorf("got %+v", answer)
	}
}
