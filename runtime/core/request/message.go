// Package request turns the words, standard input or platform event that a caller gave into one
// message with the ids of its origin. The text stays in memory; only its digest is fit to store.
package request

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// Placeholder stands for the user's message in every template.
const Placeholder = "{message}"

// A Message is what a user said, and where.
type Message struct {
	Text     string // never empty; without the space around it, and with \n ending each line
	Source   vocab.Source
	Metadata record.SourceMetadata
}

// Given reports whether the caller used any way of giving a message.
func Given(in record.MessageInput) bool { return in.Message != "" || in.Stdin || in.EventJSON != "" }

// Read returns the message that the arguments give. Standard input can be read only once.
func Read(r *env.Reader, in record.MessageInput, source vocab.Source, meta record.MessageMeta) (Message, error) {
	text, err := givenText(r, in)
	if err != nil {
		return Message{}, err
	}
	m := Message{Source: cmp.Or(source, vocab.SourceGeneric)}
	if in.EventJSON != "" {
		text, m.Metadata, err = ParseEvent(text)
		if err != nil {
			return Message{}, err
		}
	}
	m.Text = Normal(text)
	if m.Text == "" {
		return Message{}, errors.New("the message is empty; say what you want done")
	}
	ids := &m.Metadata.MessageMeta
	ids.SourceEventID = cmp.Or(meta.SourceEventID, ids.SourceEventID)
	ids.ChannelRef = cmp.Or(meta.ChannelRef, ids.ChannelRef)
	ids.UserRef = cmp.Or(meta.UserRef, ids.UserRef)
	return m, nil
}

// givenText returns the words, the standard input or the event, whichever one was given.
func givenText(r *env.Reader, in record.MessageInput) (string, error) {
	switch {
	case !Given(in):
		return "", errors.New("no message was given; pass it as words or with --stdin")
	case in.Stdin && in.EventJSON != "", in.Message != "" && (in.Stdin || in.EventJSON != ""):
		return "", errors.New("the message was given in two ways; use only one of words, --stdin and --event-json")
	case in.Stdin:
		return readLeniently(r, "-")
	case in.EventJSON != "":
		return readLeniently(r, in.EventJSON)
	case len(in.Message) > policy.InputBytes:
		return "", fmt.Errorf(
			"the message is larger than the limit of %d bytes; send the request without what is pasted",
			policy.InputBytes)
	}
	return in.Message, nil
}

// readLeniently allows bytes that are not text: people paste logs, and platforms cut a message inside a character.
func readLeniently(r *env.Reader, path string) (string, error) {
	file, err := r.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := codec.ReadText(codec.TextReader(file), r.InputLimit)
	if err != nil {
		return "", fmt.Errorf("the message cannot be read: %w", err)
	}
	return text, nil
}

// Normal gives a text one form, and so one digest, whichever way it came.
func Normal(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")) }

// Text is Read for an operation that has no use for the message's origin.
func Text(r *env.Reader, in record.MessageInput) (string, error) {
	m, err := Read(r, in, vocab.SourceGeneric, record.MessageMeta{})
	return m.Text, err
}

// Digest returns the SHA-256 of the text, which records keep in its place.
func (m Message) Digest() string { return codec.Digest(m.Text) }

// Length returns the number of characters in the text.
func (m Message) Length() int { return utf8.RuneCountInString(m.Text) }

// ThreadKey names the conversation that a message starts, and is always a valid Key. Without an
// event id it ends in runID, and without that in the start of the digest.
func (m Message) ThreadKey(runID string) string {
	meta := m.Metadata
	last := cmp.Or(meta.SourceEventID, runID)
	if last == "" {
		last = m.Digest()[:12]
	}
	channel := cmp.Or(meta.ChannelRef, "channel")
	if meta.ChannelRef == "" && meta.UserRef != "" { // two people's direct messages may have the same text and id
		channel = "user-" + codec.Digest(meta.UserRef)[:12]
	}
	parts := []string{string(m.Source), channel, last}
	// Two agents in one channel see the same event and must not share its session.
	if scope := []string{meta.TargetRef, meta.AgentRef, meta.RuntimeRef}; cmp.Or(scope...) != "" {
		parts = slices.Insert(parts, 2, "target-"+codec.Digest(strings.Join(scope, "\n"))[:12])
	}
	key := strings.Join(parts, ":")
	if !fitsKey(key) {
		return parts[0] + ":" + codec.Handle(key)
	}
	return key
}

func fitsKey(s string) bool { return record.Key.Accepts(s) && !codec.HasSecret(s) }
