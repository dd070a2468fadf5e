package codec

import (
	"fmt"
	"strings"
	"testing"
)

func TestSlipsInJSONAreNamed(t *testing.T) {
	for text, cause := range map[string]string{
		"{\"a\": [\"x\"],\r\n}":  "line 1: a comma follows the last item",
		"{\"a\": [\n\"x\", ]}":   "line 2: a comma follows the last item",
		"{\n// why\n\"a\": []}":  "line 2: JSON has no comments",
		"```json\n{}\n```":       "Markdown code block",
		"{'a': []}":              "straight double quotes",
		"{“a”: []}":              "straight double quotes",
		`{"a": ["C:\Users\me"]}`: "a backslash starts an escape",
		"{\x00}\x00":             "UTF-16 without a byte order mark",
	} {
		var lists map[string][]string
		got := fmt.Sprint(Parse([]byte(text), &lists))
		if !strings.Contains(got, cause) || got != fmt.Sprint(Syntax([]byte(text))) {
			t.Errorf("%q: %s", text, got)
		}
	}
}

func TestColourCodesHideNoToken(t *testing.T) {
	class := Class{Max: 100, Treatment: Line}
	got := class.Clean("found \x1b[01;31m\x1b[Kghp_\x1b[m\x1b[K0123456789abcdefghijklmnopqrstuvwxyz")
	if got != "found "+Redacted {
		t.Errorf("it is %q", got)
	}
}
