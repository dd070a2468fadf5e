package match

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Only this much of each end of a message is read, so the work is bounded whatever its size.
const (
	headBytes = 3000
	tailBytes = 1000
)

// A role says how a passage bears on what the user wants.
type role uint8

const (
	asked   role = iota // the user's own request
	negated             // what the user asks not to have done
	data                // quoted, fenced or pasted material
)

// A passage is a stretch of normalised text with one role.
type passage struct {
	text  string
	role  role
	aside bool // on a line that neither opens the message nor closes it after pasted material
}

// window returns the normalised ends of a message, and whether its middle was left out.
func window(text string) (visible string, clipped bool) {
	if text = strings.TrimSpace(text); len(text) <= headBytes+tailBytes {
		return strings.TrimSpace(Normalize(text)), false
	}
	start := head(text, headBytes)
	return strings.TrimSpace(Normalize(start + "\n" + tail(text[len(start):], tailBytes))), true
}

// passages separates the request from the material around it. Of a clipped message only the first and the last line
// can be the request.
func passages(text string, clipped bool) []passage {
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
	var found []passage
	fenced, opened, afterData := false, false, false
	for i, line := range lines {
		last := i == len(lines)-1
		material := len(lines) > 1 && isPasted(line) || clipped && i > 0 && !last || strings.HasPrefix(line, "> ")
		for j, part := range strings.Split(line, "```") {
			fenced = fenced != (j > 0)
			switch {
			case strings.TrimSpace(part) == "":
			case fenced || material:
				found = append(found, passage{text: part, role: data})
				afterData = true
			default:
				found = appendProse(found, part, opened && (!last || !afterData || clipped && !isSentence(part)))
				opened = true
			}
		}
	}
	return found
}

var pastedStarts = [...]string{
	"traceback (", "file \"", "caused by:", "npm err", "info ", "info:", "warn ", "warning:", "[info", "[warn", "[debug", "[error",
	"+", "---", "@@", "diff --git", "$ ", "<", "{", "}", "- [x]", "* [x]", "![",
}

// isPasted reports whether a line of a longer message looks like a log, a trace, a diff or code.
func isPasted(line string) bool {
	trimmed := strings.TrimSpace(line)
	for _, start := range pastedStarts {
		if strings.HasPrefix(trimmed, start) {
			return true
		}
	}
	indented := strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t")
	if indented || strings.HasSuffix(trimmed, ";") || strings.HasSuffix(trimmed, "{") || startsWithTimestamp(trimmed) {
		return true
	}
	return symbolShare(trimmed) > 0.3
}

// isSentence tells a closing request from the last line of a log.
func isSentence(line string) bool {
	return symbolShare(line) < 0.08
}

func startsWithTimestamp(line string) bool {
	digits, separators := 0, 0
	for _, r := range head(line, 16) {
		switch {
		case unicode.IsDigit(r):
			digits++
		case strings.ContainsRune("-:/", r):
			separators++
		}
	}
	first, _ := utf8.DecodeRuneInString(strings.TrimPrefix(line, "["))
	return unicode.IsDigit(first) && digits >= 6 && separators >= 2
}

// symbolShare is the fraction of a line's bytes that are digits or ASCII punctuation.
func symbolShare(line string) float64 {
	symbols := 0
	for _, r := range line {
		if r < utf8.RuneSelf && r != ' ' && !unicode.IsLetter(r) {
			symbols++
		}
	}
	return float64(symbols) / float64(len(line)+1)
}

// appendProse splits a line of prose into quotations and clauses.
func appendProse(found []passage, line string, aside bool) []passage {
	for line != "" {
		before, quoted, after := cutQuotation(line)
		for _, clause := range clauses(before) {
			refused, rest := cutNegation(clause)
			if refused != "" {
				found = append(found, passage{text: refused, role: negated})
			}
			found = append(found, passage{text: rest, role: asked, aside: aside})
		}
		if quoted != "" {
			found = append(found, passage{text: quoted, role: data})
		}
		line = after
	}
	return found
}

// cutQuotation splits line around its first quotation or link. A quotation mark that is never closed is punctuation.
func cutQuotation(line string) (before, quoted, after string) {
	previous := ' '
	for at, r := range line {
		rest := line[at+utf8.RuneLen(r):]
		end, closer := -1, closingMark(r)
		switch {
		case r == 'h' && (strings.HasPrefix(rest, "ttp://") || strings.HasPrefix(rest, "ttps://")):
			if end = strings.IndexFunc(rest, func(r rune) bool { return r <= ' ' || r >= utf8.RuneSelf }); end < 0 {
				end = len(rest)
			}
			return line[:at], line[at : at+1+end], rest[end:]
		case r == '\'' && !isWordRune(previous):
			end = closingApostrophe(rest)
		case r != '\'' && closer != "":
			end = strings.Index(rest, closer)
		}
		if end >= 0 {
			return line[:at], rest[:end], rest[end+len(closer):]
		}
		previous = r
	}
	return line, "", ""
}

func closingMark(opener rune) string {
	switch opener {
	case '"', '`', '\'':
		return string(opener)
	case '“':
		return "”"
	case '„':
		return "“"
	case '«':
		return "»"
	case '「':
		return "」"
	case '『':
		return "』"
	}
	return ""
}

// closingApostrophe finds the first apostrophe that is not inside a word, or returns -1.
func closingApostrophe(text string) int {
	for at := range len(text) {
		if text[at] != '\'' {
			continue
		}
		if next, _ := utf8.DecodeRuneInString(text[at+1:]); !isWordRune(next) {
			return at
		}
	}
	return -1
}

// clauses splits prose at punctuation, but not inside a name such as main.go.
func clauses(text string) []string {
	var found []string
	start := 0
	for at, r := range text {
		end := at + utf8.RuneLen(r)
		spaced := end == len(text) || text[end] == ' '
		if strings.ContainsRune(",;!?。、—", r) || spaced && (r == '.' || r == ':' || r == '-') {
			found = append(found, text[start:at])
			start = end
		}
	}
	return append(found, text[start:])
}
