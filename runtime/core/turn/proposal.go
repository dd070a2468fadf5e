package turn

import (
	"fmt"

	"omh/runtime/core/approvals"
	"omh/runtime/core/memory"
	"omh/runtime/kit/env"
)

// Proposed notes that the model has proposed a memory which waits for approval. The person is then asked under the
// reply, in omh's own words, because a model may leave out the code or reword the note.
func Proposed(w *env.Writer, code string) error {
	c := Open(w, Host{})
	c.state.Proposed = remember(c.state.Proposed, code)
	return c.Close()
}

// questions returns a line for each memory that the turn has proposed, and each approval that it has asked for, as
// long as they wait.
func (c *Chat) questions() (lines []string) {
	const mostLines, mostBytes = 5, 200
	for _, code := range keepLast(c.state.Proposed, mostLines) {
		if summary := memory.Waiting(&c.w.Reader, code); summary != "" {
			note := quoted(fit(summary, mostBytes))
			lines = append(lines, fmt.Sprintf("%s To remember %s, type /omh approve %s", Tag, note, code))
		} else if summary := approvals.Waiting(&c.w.Reader, code); summary != "" {
			work := quoted(fit(summary, mostBytes))
			lines = append(lines, fmt.Sprintf("%s To allow %s, type /omh approve %s", Tag, work, code))
		}
	}
	return lines
}
