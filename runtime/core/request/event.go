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

// ParseEvent returns the message and the ids in a platform's JSON event. A numeric id keeps its
// digits, which a float would round. An id that is unfit to store becomes a stable handle.
func ParseEvent(event string) (text string, meta record.SourceMetadata, err error) {
	found, err := scalars(event)
	if err != nil {
		err = cmp.Or(codec.Syntax([]byte(event)), err) // it gives the line, and names the usual slips
		return "", meta, fmt.Errorf("the event is not one JSON object (%s); pass the payload as the platform sent it", codec.Clip(codec.Redact(err.Error()), 200))
	}
	for _, field := range policy.EventFields {
		at := slices.IndexFunc(field.Paths, func(path string) bool { return strings.TrimSpace(found[path]) != "" })
		if at < 0 {
			continue
		}
		value := found[field.Paths[at]]
		if field.Key == "text" {
			text = value
			continue
		}
		if !fitsKey(value) {
			value = codec.Handle(value)
		}
		codec.Lookup(reflect.ValueOf(&meta), field.Key).SetString(value)
	}
	if text == "" {
		return "", meta, errors.New("the event holds no message text; put it under text, content, message.text or event.text")
	}
	return text, meta, nil
}

// scalars returns the strings and numbers at the paths that policy.EventFields names, in one pass.
func scalars(event string) (map[string]string, error) {
	// Platforms cut text at a length, which can leave half of a surrogate pair.
	decoder := jsontext.NewDecoder(strings.NewReader(event), jsontext.AllowInvalidUTF8(true))
	if decoder.PeekKind() != '{' {
		return nil, errors.New("it does not start with {")
	}
	found := map[string]string{}
	if err := readObject(decoder, "", wantedPaths(), found); err != nil {
		return nil, err
	}
	if _, err := decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, errors.New("more follows the object")
	}
	return found, nil
}

// wantedPaths returns every path of the table, and every object on the way to one.
func wantedPaths() map[string]bool {
	wanted := map[string]bool{}
	for _, field := range policy.EventFields {
		for _, path := range field.Paths {
			for end := len(path); end > 0; end = strings.LastIndexByte(path[:end], '.') {
				wanted[path[:end]] = true
			}
		}
	}
	return wanted
}

func readObject(decoder *jsontext.Decoder, prefix string, wanted map[string]bool, found map[string]string) error {
	if _, err := decoder.ReadToken(); err != nil {
		return err
	}
	for {
		token, err := decoder.ReadToken()
		if err != nil || token.Kind() == '}' {
			return err
		}
		path := prefix + token.String()
		switch kind := decoder.PeekKind(); {
		case wanted[path] && kind == '{':
			err = readObject(decoder, path+".", wanted, found)
		case wanted[path] && (kind == '"' || kind == '0'):
			if token, err = decoder.ReadToken(); err == nil {
				found[path] = token.String()
			}
		default:
			err = decoder.SkipValue()
		}
		if err != nil {
			return err
		}
	}
}
