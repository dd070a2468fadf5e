package codec

import "strings"

// Redacted stands where a secret, link or path was.
const Redacted = "[redacted]"

// Redact replaces each credential in s. It knows the shapes of issued tokens and of
// assignments; a file named token_store.py is not a secret.
func Redact(s string) string {
	s = privateKey.redact(s, s, 0)
	if !strings.Contains(s, "\n") {
		return redactLine(s)
	}
	// Line by line, a long log is searched only where a marker is. A name, its sign and its value stay together.
	var out strings.Builder
	out.Grow(len(s))
	start, end, open := 0, 0, true
	for line := range strings.Lines(s) {
		if text := strings.TrimSpace(line); text != "" {
			if !open && !isSign(text[0]) {
				out.WriteString(redactLine(s[start:end]))
				start = end
			}
			open = isSign(text[len(text)-1])
		}
		end += len(line)
	}
	out.WriteString(redactLine(s[start:]))
	return out.String()
}

func isSign(c byte) bool { return c == ':' || c == '=' }

func redactLine(line string) string {
	lower := strings.ToLower(line)
	run := longestRun(lower)
	for _, shape := range secretShapes {
		line = shape.redact(line, lower, run)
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
