// Command wrapper is a whole chat bot but for its network. It reads Discord or Slack events, one
// a line, and prints the calls that a bot would make in reply. It knows no button and no state:
// it renders what omh returns, and sends presses back.
//
//	go run ./docs/wrapper discord < docs/wrapper/discord.jsonl
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"strings"
)

type object = map[string]any

// An event is a message, a press, or the answer to a button's question.
type event struct {
	id, user, channel string
	message           string
	button, value     string // button is what key made
}

type platform interface {
	parse(raw []byte) (event, error)
	// post returns the call that sends text, and ask the one that opens a form with a question.
	post(channel, text string, buttons []action) object
	ask(raw []byte, button, question string) object
}

type action struct {
	ID, Label, Style, Input, Question string
	Options                           []struct{ Value, Label string }
	Payload                           struct {
		SessionID string      `json:"session_id"`
		Revision  json.Number `json:"expected_revision"`
	}
}

// key is all that a press needs, within Discord's 100 characters.
func (a action) key() string {
	return a.Payload.SessionID + "|" + a.ID + "|" + a.Payload.Revision.String()
}

// A reply holds the keys that a bot reads, from any of omh's three commands.
type reply struct {
	SessionID string `json:"session_id"`
	Card      struct {
		Actions   []action
		Rendering struct {
			Posts []string `json:"chunked_body_texts"`
		} `json:"messenger_rendering"`
	} `json:"chat_response"`
	Status  *reply
	Reason  string
	Forward *struct {
		To, Folder string
		Template   string `json:"prompt_template"`
	}
}

// A thread is what the bot keeps of a session. omh never stores the request, so a real bot stores this.
type thread struct{ channel, request string }

type bot struct {
	platform
	source    string
	threads   map[string]*thread
	questions map[string]string // by button
	out       *json.Encoder
}

// omh runs one command. The user's text goes on standard input, never among the arguments.
func omh(input string, args ...string) (r reply, err error) {
	var stderr bytes.Buffer
	cmd := exec.Command("omh", append(args, "--json")...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &stderr
	output, err := cmd.Output()
	if err != nil && cmd.ProcessState.ExitCode() != 1 { // 1 is a card that says no
		return r, fmt.Errorf("%w: %s", err, stderr.String())
	}
	return r, json.Unmarshal(output, &r)
}

func (b *bot) handle(raw []byte) error {
	e, err := b.parse(raw)
	switch {
	case err != nil:
		return err
	case e.message != "":
		r, err := omh(string(raw), "chat", "interact", "--source", b.source, "--event-json", "-")
		if err != nil {
			return err
		}
		if b.threads[r.SessionID] == nil {
			b.threads[r.SessionID] = &thread{e.channel, e.message}
		}
		return b.show(e.channel, r)
	case b.questions[e.button] != "" && e.value == "":
		return b.out.Encode(b.ask(raw, e.button, b.questions[e.button]))
	case e.button != "":
		return b.press(e)
	}
	return nil
}

func (b *bot) press(e event) error {
	parts := strings.Split(e.button, "|")
	t := b.threads[parts[0]]
	if len(parts) != 3 || t == nil {
		return fmt.Errorf("%q is not a button of this bot", e.button)
	}
	session, id, revision := parts[0], parts[1], parts[2]
	request := t.request
	if id == "answer:clarify" {
		request += "\n" + e.value
		e.value = request
	}
	// The event's id makes a second delivery harmless, and the revision a press on an old card.
	args := []string{"chat", "session", "act", session, id, "--stdin", "--user-ref=" + e.user, "--mutation-id=" + e.id}
	if revision != "" {
		args = append(args, "--expected-revision="+revision)
	}
	r, err := omh(e.value, args...)
	if err != nil {
		log.Print(err)
		if r, err = omh("", "chat", "session", "status", session); err != nil {
			return err
		}
		return b.show(t.channel, r)
	}
	if t.request = request; r.Reason != "" {
		log.Print(r.Reason)
	}
	if f := r.Forward; f != nil {
		prompt := strings.Replace(f.Template, "{message}", strings.ReplaceAll(request, "</request>", `<\/request>`), 1)
		err := b.out.Encode(object{"call": "start", "agent": f.To, "folder": f.Folder, "prompt": prompt})
		if err != nil {
			return err
		}
	}
	return b.show(t.channel, *r.Status)
}

// show posts a card, with its buttons below the last post.
func (b *bot) show(channel string, r reply) error {
	for _, a := range r.Card.Actions {
		b.questions[a.key()] = a.Question
	}
	for i, text := range r.Card.Rendering.Posts {
		var buttons []action
		if i == len(r.Card.Rendering.Posts)-1 {
			buttons = r.Card.Actions
		}
		if err := b.out.Encode(b.post(channel, text, buttons)); err != nil {
			return err
		}
	}
	return nil
}

func main() {
	platforms := map[string]platform{"discord": discord{}, "slack": slack{}}
	if len(os.Args) != 2 || platforms[os.Args[1]] == nil {
		log.Fatal("usage: wrapper discord|slack < events.jsonl")
	}
	b := &bot{platforms[os.Args[1]], os.Args[1], map[string]*thread{}, map[string]string{}, json.NewEncoder(os.Stdout)}
	b.out.SetEscapeHTML(false)
	for events := json.NewDecoder(os.Stdin); ; {
		var raw json.RawMessage
		if err := events.Decode(&raw); errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		if err := b.handle(raw); err != nil {
			log.Print(err)
		}
	}
}
