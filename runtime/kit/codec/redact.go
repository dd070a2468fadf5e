package codec

import "strings"

// Redacted stands where a secret, link or path was.
const Redacted = "[redacted]"

// Redact replaces each credential in s: a token of a known shape, the value of anything that is named
// as a secret, and a password among a program's arguments. A file named token_store.py is not a secret.
func Redact(s string) string {
	s = privateKey.redact(s, s, 0)
	s = listedVariable.redact(s, s, 0)
	s = redactAssignments(s)
	if !strings.Contains(s, "\n") {
		return redactLine(s)
	}
	// Line by line, a long log is searched only where a marker is.
	var out strings.Builder
	out.Grow(len(s))
	for line := range strings.Lines(s) {
		out.WriteString(redactLine(line))
	}
	return out.String()
}

func redactLine(line string) string {
	lower := strings.ToLower(line)
	run := longestRun(lower)
	isOneToken := run == len(lower) // as an id is; only a shape with a run can be a token by itself
	for _, shape := range secretShapes {
		if shape.run > 0 || !isOneToken {
			line = shape.redact(line, lower, run)
		}
	}
	return line
}

// HasSecret reports whether Redact would change s.
func HasSecret(s string) bool { return Redact(s) != s }

// withoutLocations replaces the links and anchored file paths of a one-line text.
func withoutLocations(line string) string {
	words := strings.Split(line, " ")
	for i, word := range words {
		_, value, assigned := strings.Cut(word, "=")
		if strings.Contains(word, "://") || isLocation(word) || assigned && isLocation(value) {
			words[i] = Redacted
		}
	}
	return strings.Join(words, " ")
}

func isLocation(word string) bool {
	word = strings.TrimLeft(word, "(<[\"'`")
	for _, anchor := range [...]string{"/", "~/", "../", `\\`, "www."} {
		if len(word) > len(anchor) && strings.HasPrefix(word, anchor) {
			return true
		}
	}
	return len(word) > 3 && (word[1:3] == `:\` || word[1:3] == ":/")
}
