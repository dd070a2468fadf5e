package turn

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"omh/runtime/core/approvals"
	"omh/runtime/core/memory"
	"omh/runtime/kit/env"
)

const mostQuestions = 5

// A question is something that waits for a person's yes.
type question struct {
	code string
	// purpose completes "To ..., type". It is empty for work that a card has shown, with its code.
	purpose string
}

// Proposed notes that the model has proposed a memory, or work, which waits for approval. The person is then asked
// under the reply, in omh's own words, because a model may leave out the code or reword the note.
func Proposed(w *env.Writer, code string) error {
	c := Open(w, Host{})
	c.state.Proposed = remember(c.state.Proposed, code)
	return c.Close()
}

// Answering returns the code of the question that a person is answering, which then no longer waits in this chat.
// They need type no code while only one question waits.
func Answering(w *env.Writer, typed string) (code string, err error) {
	c := Open(w, Host{})
	defer func() { _ = c.Close() }() // at worst, the next question is asked with its code
	code = typed
	if code == "" {
		waiting := c.waiting(c.state.Asked)
		switch len(waiting) {
		case 0:
			return "", errors.New("no question of this chat waits for an answer; if you were given a code, add it")
		case 1:
			code = waiting[0].code
		default:
			lines := append([]string{"several questions wait, so add the code of one"}, ask(waiting, true)...)
			return "", errors.New(strings.Join(lines, "\n"))
		}
	}
	c.state.Asked = slices.DeleteFunc(c.state.Asked, func(asked string) bool { return asked == code })
	return code, nil
}

// questions returns a line for each memory that the turn has proposed, and each approval that it has asked for, as
// long as they wait.
func (c *Chat) questions(proposed []string) []string {
	if len(proposed) == 0 {
		return nil
	}
	all := c.waiting(remember(c.state.Asked, proposed...))
	c.state.Asked = nil
	var ofThisTurn []question
	for _, q := range all {
		c.state.Asked = append(c.state.Asked, q.code)
		if slices.Contains(proposed, q.code) {
			ofThisTurn = append(ofThisTurn, q)
		}
	}
	return ask(ofThisTurn, len(all) > 1)
}

// waiting returns the latest of some questions that have not been settled, here or at a terminal.
func (c *Chat) waiting(codes []string) (questions []question) {
	const mostBytes = 200
	for _, code := range codes {
		q := question{code: code}
		if note := memory.Waiting(&c.w.Reader, code); note != "" {
			q.purpose = "remember " + quoted(fit(note, mostBytes))
		} else if work, waits := approvals.Waiting(&c.w.Reader, code); !waits {
			continue
		} else if work != "" {
			q.purpose = "allow " + quoted(fit(work, mostBytes))
		}
		questions = append(questions, q)
	}
	return keepLast(questions, mostQuestions)
}

// ask words a line for each question that no card has asked.
func ask(questions []question, withCodes bool) (lines []string) {
	for _, q := range questions {
		if q.purpose == "" {
			continue
		}
		line := fmt.Sprintf("%s To %s, type /omh approve", Tag, q.purpose)
		if withCodes {
			line += " " + q.code
		}
		lines = append(lines, line)
	}
	return lines
}
