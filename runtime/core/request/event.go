package request

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/kit/codec"
)

// maxCauseChars bounds how much of a JSON error is repeated.
const maxCauseChars = 200

// ParseEvent returns the message and the ids in a platform's JSON event. A numeric id keeps its
// digits, which a float would round. An id that is unfit to store becomes a stable handle.
func ParseEvent(payload string) (text string, meta record.SourceMetadata, err error) {
	values, err := readEvent(payload)
	if err != nil {
		err = cmp.Or(codec.Syntax([]byte(payload)), err) // it gives the line, and names the usual mistakes
		cause := codec.Clip(codec.Redact(err.Error()), maxCauseChars)
		return "", meta, fmt.Errorf(
			"the event is not one JSON object (%s); pass the payload as the platform sent it", cause)
	}
	if values.first(policy.ButtonPressPaths) != nil {
		return "", meta, errors.New("the event is the press of a button, and its text is the bot's own card; " +
			"run the command of the action that was pressed")
	}
	for _, field := range policy.EventFields {
		switch found := values.first(field.Paths); {
		case found == nil:
		case field.Key == "text":
			text = strings.Join(found, " ") // a slash command has a value for each option
		default:
			codec.Lookup(reflect.ValueOf(&meta), field.Key).SetString(storable(found[0]))
		}
	}
	if text == "" {
		return "", meta, errors.New(
			"the event holds no message text; put it under text, content, message.text or event.text")
	}
	return text, meta, nil
}

func storable(id string) string {
	if fitsKey(id) {
		return id
	}
	return codec.Handle(id)
}

// eventValues holds the strings and numbers of an event that are not blank, by dotted path.
type eventValues map[string][]string

// first returns the values at the first of the paths that has any, in the event or inside an envelope.
func (v eventValues) first(paths []string) []string {
	for _, path := range paths {
		if found := v[path]; found != nil {
			return found
		}
		for _, envelope := range policy.EventEnvelopes {
			if found := v[envelope+"."+path]; found != nil {
				return found
			}
		}
	}
	return nil
}

// An eventReader collects the values at the paths that the policy names, and skips all others.
type eventReader struct {
	decoder *jsontext.Decoder
	wanted  map[string]bool // each path, and each object on the way to one
	values  eventValues
}

func readEvent(payload string) (eventValues, error) {
	// Platforms cut text at a length, which can leave half of a surrogate pair.
	decoder := jsontext.NewDecoder(strings.NewReader(payload), jsontext.AllowInvalidUTF8(true))
	if decoder.PeekKind() != '{' {
		return nil, errors.New("it does not start with {")
	}
	reader := eventReader{decoder: decoder, wanted: map[string]bool{}, values: eventValues{}}
	reader.want(policy.ButtonPressPaths)
	for _, field := range policy.EventFields {
		reader.want(field.Paths)
	}
	if err := reader.readObject(""); err != nil {
		return nil, err
	}
	if _, err := decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, errors.New("more follows the object")
	}
	return reader.values, nil
}

func (r eventReader) want(paths []string) {
	for _, path := range paths {
		for end := len(path); end > 0; end = strings.LastIndexByte(path[:end], '.') {
			r.wanted[path[:end]] = true
		}
	}
}

func (r eventReader) wants(path string) bool {
	outer, inner, nested := strings.Cut(path, ".")
	if slices.Contains(policy.EventEnvelopes, outer) {
		return !nested || r.wanted[inner]
	}
	return r.wanted[path]
}

func (r eventReader) readValue(path string) error {
	if !r.wants(path) {
		return r.decoder.SkipValue()
	}
	switch r.decoder.PeekKind() {
	case '{':
		return r.readObject(path + ".")
	case '[':
		return r.readList(path)
	case '"', '0':
		token, err := r.decoder.ReadToken()
		if err == nil && strings.TrimSpace(token.String()) != "" {
			r.values[path] = append(r.values[path], token.String())
		}
		return err
	}
	return r.decoder.SkipValue()
}

func (r eventReader) readObject(prefix string) error {
	if _, err := r.decoder.ReadToken(); err != nil {
		return err
	}
	for {
		key, err := r.decoder.ReadToken()
		if err != nil || key.Kind() == '}' {
			return err
		}
		if err := r.readValue(prefix + key.String()); err != nil {
			return err
		}
	}
}

// readList reads each item as if it stood at the list's own path.
func (r eventReader) readList(path string) error {
	if _, err := r.decoder.ReadToken(); err != nil {
		return err
	}
	for r.decoder.PeekKind() != ']' {
		if err := r.readValue(path); err != nil {
			return err
		}
	}
	_, err := r.decoder.ReadToken()
	return err
}
