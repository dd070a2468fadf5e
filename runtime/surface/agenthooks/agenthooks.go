// Package agenthooks is the adapter for Claude Code and Codex. It turns their events into calls of package turn,
// and the answers into their replies. It decides nothing itself.
package agenthooks

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/bundle"
	"omh/runtime/core/caller"
	"omh/runtime/core/handout"
	"omh/runtime/core/turn"
	"omh/runtime/host/hermes"
	"omh/runtime/host/shell"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
)

// What a person types as a whole message. These hosts refuse a slash command that they do not know.
const (
	acceptMessage = policy.Name + " accept"
	statusMessage = policy.Name + " status"
)

// Command is the word by which the hosts' hooks call omh.
const Command = "host-hook"

// Area handles the hooks of Claude Code and Codex.
type Area struct{}

// An event is what a host writes to a hook's standard input.
type event struct {
	Name    vocab.HostEvent `json:"hook_event_name"`
	Session string          `json:"session_id"`
	Dir     string          `json:"cwd"`
	Source  string          `json:"source"` // of SessionStart
	Prompt  string          `json:"prompt"`

	Tool       string         `json:"tool_name"`
	ToolCallID string         `json:"tool_use_id"`
	Input      jsontext.Value `json:"tool_input"`
	Response   jsontext.Value `json:"tool_response"`
	Error      string         `json:"error"`
	Interrupt  bool           `json:"is_interrupt"`
	DurationMs float64        `json:"duration_ms"`

	SentBack   bool             `json:"stop_hook_active"`
	Reply      string           `json:"last_assistant_message"`
	Background []jsontext.Value `json:"background_tasks"`
}

// A reply is what a host reads from a hook's standard output.
type reply struct {
	Decision  string    `json:"decision,omitempty"`
	Reason    string    `json:"reason,omitempty"`
	ForPerson string    `json:"systemMessage,omitempty"`
	Specific  *specific `json:"hookSpecificOutput,omitempty"`
}

type specific struct {
	Event        vocab.HostEvent `json:"hookEventName"`
	ForModel     string          `json:"additionalContext,omitempty"`
	Permission   string          `json:"permissionDecision,omitempty"`
	DenialReason string          `json:"permissionDecisionReason,omitempty"`
}

func block(reason string) reply { return reply{Decision: "block", Reason: reason} }

// A hook is one event of one host.
type hook struct {
	event
	w    *env.Writer
	host *record.AgentHostRow
}

// HostHook implements op.AgenthooksHandler. A fault goes to standard error, and never changes the reply.
func (Area) HostHook(w *env.Writer, args *op.HostHookArgs) error {
	h := hook{w: w, host: policy.AgentHostsRow(args.Host)}
	input, err := io.ReadAll(io.LimitReader(w.Stdin, policy.HostEventBytes))
	if err == nil && len(input) > 0 {
		err = json.Unmarshal(input, &h.event, jsontext.AllowInvalidUTF8(true))
	}
	if err != nil {
		return fmt.Errorf("standard input is not one event of %s, in JSON of at most %d MiB; "+
			"this command is only for its hooks", args.Host.Meaning(), policy.HostEventBytes>>20)
	}
	w.Session = h.Session
	w.Surface = env.Hook
	if filepath.IsAbs(h.Dir) {
		w.Dir = h.Dir
	}

	answer, err := h.answer()
	if err != nil {
		fmt.Fprintf(w.Stderr, "%s: %s; run `omh doctor`\n", policy.Name, record.Summary.Clean(err.Error()))
	}
	if answer == (reply{}) {
		return nil
	}
	return json.MarshalWrite(w.Stdout, answer, jsontext.AllowInvalidUTF8(true))
}

func (h hook) answer() (reply, error) {
	if h.Name == vocab.HostEventPreToolUse {
		if reason := h.brokenRule(); reason != "" {
			return reply{Specific: &specific{Event: h.Name, Permission: "deny", DenialReason: reason}}, nil
		}
	}
	// omh started this executor itself. It gave it the memories, and it judges and retries its work.
	if caller.InUnit() {
		return reply{}, nil
	}
	switch h.Name {
	case vocab.HostEventSessionStart:
		return h.inChat(h.startSession)
	case vocab.HostEventUserPromptSubmit:
		return h.message()
	case vocab.HostEventPreToolUse:
		if h.readsOnly() {
			return reply{}, nil
		}
		return h.inChat(h.beforeTool)
	case vocab.HostEventPostToolUse, vocab.HostEventPostToolUseFailure:
		return h.inChat(h.afterTool)
	case vocab.HostEventStop:
		return h.inChat(h.stop)
	case vocab.HostEventSessionEnd:
		return h.inChat(h.endSession)
	}
	return reply{}, nil
}

func (h hook) inChat(handle func(*turn.Chat) (reply, error)) (reply, error) {
	collectErr := handout.Collect(h.w)
	chat := turn.Open(h.w, h.words())
	answer, err := handle(chat)
	return answer, errors.Join(collectErr, err, chat.Close())
}

// words returns how omh's messages name things on this host.
func (h hook) words() turn.Host {
	host := turn.Host{AcceptCommand: `"` + acceptMessage + `"`, StatusCommand: `"` + statusMessage + `"`, NoHints: true}
	if h.host.ShowsExitStatus {
		return host
	}
	// The agent's shell is a login shell, whose PATH need not have omh.
	command := []string{policy.Name, "verify", "run"}
	if installed := bundle.In(h.w.Home).BinaryPath(); disk.Exists(installed) {
		command[0] = filepath.ToSlash(installed)
	}
	if h.w.Home.Root != filepath.Join(hermes.ProcessEnv().UserHome(), ".omh") {
		command = append(command, "--omh-home", filepath.ToSlash(h.w.Home.Root))
	}
	host.VerifyCommand = shell.Join(command)
	return host
}

// forModel adds text to what the model reads next.
func (h hook) forModel(text string) reply {
	if text == "" {
		return reply{}
	}
	return reply{Specific: &specific{Event: h.Name, ForModel: text}}
}

func (h hook) startSession(chat *turn.Chat) (reply, error) {
	if h.Source != "compact" {
		return reply{}, turn.Sweep(h.w)
	}
	chat.Compacted()
	return reply{}, nil
}

func (h hook) endSession(chat *turn.Chat) (reply, error) {
	handout.Finish(h.w)
	return reply{}, chat.RememberFindings()
}

// message answers a person's command to omh in the model's place, or else begins a turn.
func (h hook) message() (reply, error) {
	var text string
	var err error
	switch strings.ToLower(strings.Trim(h.Prompt, " \t\r\n/\"")) {
	case acceptMessage:
		text, err = turn.Accept(h.w)
	case statusMessage:
		text, err = turn.Status(&h.w.Reader, h.words())
	default:
		return h.inChat(h.beginTurn)
	}
	if err != nil {
		text = policy.Name + ": " + err.Error()
	}
	return block(text), nil
}

func (h hook) beginTurn(chat *turn.Chat) (reply, error) {
	message := turn.Message{Text: h.Prompt, Author: turn.Person, Platform: string(h.host.Host)}
	var endErr error
	if strings.HasPrefix(h.Prompt, taskNotice) {
		message.Author = turn.BackgroundWork
		endErr = endTasks(chat, h.Prompt)
	}
	text, err := chat.Begin(message)
	return h.forModel(text), errors.Join(endErr, err)
}

// stop sends the agent back, or shows the verdict. The hosts ask not to be blocked twice in a row, and an agent
// that stops to wait for a background command has not finished.
func (h hook) stop(chat *turn.Chat) (reply, error) {
	var sendBackErr error
	if !h.SentBack && len(h.Background) == 0 {
		var message string
		if message, sendBackErr = chat.SendBack(); message != "" {
			return block(message), sendBackErr
		}
	}
	handout.Finish(h.w)
	ending, err := chat.End(h.Reply)
	return reply{ForPerson: ending.Line}, errors.Join(sendBackErr, err)
}
