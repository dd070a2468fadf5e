// Package turn makes the decisions of omh's hooks, for every host: what the model is told, which tool calls are
// blocked, what counts as evidence, when the agent is sent back, and the line that the person sees under the reply.
//
// Each event of a host starts a new process, so a [Chat] keeps what it must remember in a file.
package turn

import (
	"bytes"
	"errors"
	"os"
	"slices"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/runtime/core/active"
	"omh/runtime/core/checklist"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// Tag opens everything that omh says in a chat.
const Tag = "[omh]"

// A Host holds what differs between the programs in which omh is installed.
type Host struct {
	// AcceptCommand is what a person types to accept findings, and StatusCommand to see the verdict.
	AcceptCommand, StatusCommand string
	// ApproveCommand is what a person types before an approval's code. It is empty for a host that takes none.
	ApproveCommand string
	// VerifyCommand is what the agent must run where the host does not show the exit status of a command.
	VerifyCommand string
	// NoHints is set for a host that cannot load most of the skills that a hint could name.
	NoHints bool
}

// A Chat is a conversation with its subagents, during one event. It is locked until [Chat.Close].
type Chat struct {
	w        *env.Writer
	host     Host
	state    *record.ChatState
	subagent bool // the event comes from one
	tooSlow  bool // a working tree could not be read in time

	path    string // empty when the state cannot be kept
	stored  []byte
	unlock  func()
	problem error
}

// Open returns the chat of w's session. A chat whose file is lost, damaged or locked starts afresh.
func Open(w *env.Writer, host Host) *Chat {
	c := &Chat{w: w, host: host, state: &record.ChatState{}, unlock: func() {}}
	if w.Session == "" {
		return c
	}
	key, subagent := resolve(w.Home, w.Session)
	c.subagent = subagent
	path, err := registry.ChatStates.Path(w.Home, key)
	if err == nil {
		c.unlock, err = store.Lock(path)
	}
	if err != nil {
		c.unlock = func() {}
		c.problem = err
		return c
	}
	c.path = path
	if state, err := registry.ChatStates.Get(w.Home, key); err == nil {
		c.state = state
		c.stored, _ = codec.Encode(state)
	}
	return c
}

// Close saves what has changed. It does not wait for the disk: a person is waiting, and little can be lost.
func (c *Chat) Close() error {
	defer c.unlock()
	if c.path == "" {
		return c.problem
	}
	if err := codec.Scrub(c.state); err != nil {
		return err
	}
	data, err := codec.Encode(c.state)
	if err != nil || bytes.Equal(data, c.stored) {
		return err
	}
	return store.WriteCache(c.path, data)
}

// Platform returns where the chat takes place, or "" before its first message.
func (c *Chat) Platform() string { return c.state.Platform }

// IsSubagent reports whether the event comes from a subagent of the chat.
func (c *Chat) IsSubagent() bool { return c.subagent }

// IsKnown reports whether omh remembers a session.
func IsKnown(home store.Reader, session string) bool {
	return registry.ChatStates.Has(home, keyOf(session))
}

// AddSubagent makes a session part of the chat that started it.
func AddSubagent(w *env.Writer, parent, child string) error {
	key, _ := resolve(w.Home, parent)
	return write(w, child, &record.ChatState{PartOf: key, Subagent: true})
}

// Continue carries a chat over to w's session, which is the new id that a compaction gave it.
func Continue(w *env.Writer, earlier string) error {
	state, err := registry.ChatStates.Get(w.Home, keyOf(earlier))
	if err != nil {
		state = &record.ChatState{}
	}
	state.Compacted = true
	if err := write(w, w.Session, state); err != nil {
		return err
	}
	// Subagents that are still at work know the chat by its earlier id.
	if err := write(w, earlier, &record.ChatState{PartOf: keyOf(w.Session)}); err != nil {
		return err
	}
	return errors.Join(active.Move(w, earlier, w.Session), checklist.Move(w.Store, earlier, w.Session))
}

// Sweep forgets the chats in which nothing has happened for long. It reads every name, so keep it out of a turn.
func Sweep(w *env.Writer) error {
	keys, err := registry.ChatStates.Keys(w.Home)
	for _, key := range keys {
		path, _ := registry.ChatStates.Path(w.Home, key)
		if info, statErr := os.Stat(path); statErr == nil && w.Now.Sub(info.ModTime()) > policy.ChatKept {
			err = errors.Join(err, store.Remove(path))
		}
	}
	return err
}

// keyOf names a session's file, because a session's id can hold characters that a file name cannot.
func keyOf(session string) string { return codec.Digest(session)[:24] }

// resolve returns the key of the chat that a session is part of.
func resolve(home store.Reader, session string) (key string, subagent bool) {
	const mostLinks = 16
	key = keyOf(session)
	for range mostLinks {
		state, err := registry.ChatStates.Get(home, key)
		if err != nil || state.PartOf == "" {
			break
		}
		key = state.PartOf
		subagent = subagent || state.Subagent
	}
	return key, subagent
}

// peek reads a chat's state without a lock.
func peek(r *env.Reader) *record.ChatState {
	key, _ := resolve(r.Home, r.Session)
	state, err := registry.ChatStates.Get(r.Home, key)
	if err != nil {
		return &record.ChatState{}
	}
	return state
}

func write(w *env.Writer, session string, state *record.ChatState) error {
	path, err := registry.ChatStates.Path(w.Home, keyOf(session))
	if err != nil {
		return err
	}
	data, err := codec.Encode(state)
	if err != nil {
		return err
	}
	return store.WriteCache(path, data)
}

// keepLast drops the oldest items of a list that has grown past a limit.
func keepLast[T any](items []T, limit int) []T { return items[max(0, len(items)-limit):] }

// remember adds items to a list of things that are said or done only once.
func remember(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return keepLast(list, policy.ChatReminders)
}
