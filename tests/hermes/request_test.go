//go:build hermes

package hermes

import (
	"encoding/json"
	"strings"
)

// request is what Hermes sent to the model in one call.
type request struct {
	Stream   bool
	Messages []message
	Tools    []struct {
		Function struct{ Name, Description string }
	}
}

type message struct {
	Role    string
	Content content
}

// content is a message's text, which arrives as a string or as a list of parts.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	var parts []struct{ Text content }
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, (*string)(c))
	}
	for _, part := range parts {
		*c += part.Text
	}
	return nil
}

func (r request) last() message { return r.Messages[len(r.Messages)-1] }

// texts returns the messages of one role: system, user, assistant or tool.
func (r request) texts(role string) []string {
	var texts []string
	for _, m := range r.Messages {
		if m.Role == role {
			texts = append(texts, string(m.Content))
		}
	}
	return texts
}

func (r request) toolNames() []string {
	var names []string
	for _, tool := range r.Tools {
		names = append(names, tool.Function.Name)
	}
	return names
}

// turn is one user message and all that followed from it.
type turn struct {
	// requests has one entry for each reply of the script.
	requests []request
	// output is what Hermes printed for the user.
	output string
}

func (t turn) systemPrompt() string { return strings.Join(t.requests[0].texts("system"), "\n") }

// userMessage is the user's message as the model saw it, with what hooks added.
func (t turn) userMessage() string { return string(t.requests[0].last().Content) }

// after returns what Hermes sent in answer to the script's reply at index i: a
// tool's result, or a nudge to carry on.
func (t turn) after(i int) string { return string(t.requests[i+1].last().Content) }

// skillRows returns the lines of the system prompt's skill index, by skill name.
func (t turn) skillRows() map[string]string {
	_, index, _ := strings.Cut(t.systemPrompt(), "<available_skills>\n")
	index, _, _ = strings.Cut(index, "</available_skills>")
	rows := map[string]string{}
	for line := range strings.Lines(index) {
		if row, ok := strings.CutPrefix(strings.TrimSpace(line), "- "); ok {
			name, _, _ := strings.Cut(row, ":")
			rows[name] = line
		}
	}
	return rows
}
