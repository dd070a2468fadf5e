package ir

import (
	"slices"
	"strings"
	"unicode"
)

var initialisms = []string{
	"api", "ci", "cli", "html", "hud", "id", "json", "jsonl", "llm", "mcp", "ok", "omh", "pid", "pr", "qa", "sha256",
	"ttl", "url", "usd",
}

// GoName returns the exported Go name for a key, a member or a command path.
func GoName(name string) string {
	var out strings.Builder
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for _, word := range strings.FieldsFunc(name, isSeparator) {
		switch {
		case slices.Contains(initialisms, word):
			out.WriteString(strings.ToUpper(word))
		case word == "ids":
			out.WriteString("IDs")
		default:
			out.WriteString(strings.ToUpper(word[:1]) + word[1:])
		}
	}
	return out.String()
}
