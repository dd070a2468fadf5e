package codec

import (
	"bytes"
	"cmp"
	"errors"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

func syntaxError(data []byte, offset int64, err error) error {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset, err = syntax.ByteOffset, syntax.Err
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return errors.New("it is empty; expected JSON")
	}
	at := min(int(offset), len(data))
	line := 1 + bytes.Count(data[:at], []byte("\n"))
	return errors.New("not valid JSON at line " + strconv.Itoa(line) + ": " + cmp.Or(slip(data, at), err.Error()))
}

// slip names the usual ways in which people write something that only looks like JSON.
func slip(data []byte, at int) string {
	rest := bytes.TrimSpace(data[at:])
	afterComma, isComma := bytes.CutPrefix(rest, []byte(","))
	afterComma = bytes.TrimSpace(afterComma)
	switch {
	case bytes.IndexByte(data[:min(len(data), 2)], 0) >= 0:
		return "it seems to be UTF-16 without a byte order mark; save it as UTF-8"
	case isComma && len(afterComma) > 0 && (afterComma[0] == '}' || afterComma[0] == ']'):
		return "a comma follows the last item; remove it"
	case bytes.HasPrefix(rest, []byte("/")) || bytes.HasPrefix(rest, []byte("#")):
		return "JSON has no comments; remove this one"
	case bytes.HasPrefix(rest, []byte("```")):
		return "it is in a Markdown code block; remove the lines of backticks"
	case bytes.HasPrefix(rest, []byte("'")) || bytes.HasPrefix(rest, []byte("“")):
		return `a string needs straight double quotes; use "`
	case bytes.HasPrefix(rest, []byte(`\`)):
		return `a backslash starts an escape; write \\ for one that is meant, as in a Windows path or a pattern`
	}
	return ""
}

// Syntax reports where and why data is not one JSON value.
func Syntax(data []byte) error {
	in := jsontext.NewDecoder(bytes.NewBuffer(data))
	if err := in.SkipValue(); err != nil {
		return syntaxError(data, in.InputOffset(), err)
	}
	return nil
}
