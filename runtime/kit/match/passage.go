package match

import (
	"slices"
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

// A passage is a piece of normalised text with one role.
type passage struct {
	text  string
	role  role
	aside bool // on a line that neither opens the message nor closes it after pasted material
}

// window returns the normalised ends of a message, and whether its middle was left out.
func window(text string) (visible string, clipped bool) {
	text = strings.TrimSpace(text)
	if len(text) <= headBytes+tailBytes {
		return strings.TrimSpace(Normalize(text)), false
	}
	start := Head(text, headBytes)
	return strings.TrimSpace(Normalize(start + "\n" + Tail(text[len(start):], tailBytes))), true
}

// openingLines is how many lines of a clipped message may be its request, if no pasted line comes among them.
const openingLines = 4

// passages separates the request from the material around it. Of a clipped message only the opening lines and the last
// can be the request, greetings aside. A line that ends in a colon ends the opening, since material follows it.
func passages(text string, clipped bool) []passage {
	if order, subject, found := cutTextToEdit(text); found {
		return append(appendProse(nil, order, false), passage{text: subject, role: data})
	}
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
	if clipped {
		lines = slices.DeleteFunc(lines, isPleasantry)
	}
	var found []passage
	var fenced, afterProse, afterData, announced bool
	for i, line := range lines {
		last := i == len(lines)-1
		opening := i == 0 || i < openingLines && !afterData && !announced && isSentence(line) && asksForSomething(line)
		_, quoted := cutAnyPrefix(line, quoteStarts)
		material := quoted || len(lines) > 1 && isPasted(line) || clipped && !opening && !last
		for j, part := range strings.Split(line, "```") {
			fenced = fenced != (j > 0)
			switch {
			case strings.TrimSpace(part) == "":
			case fenced || material:
				found = append(found, passage{text: part, role: data})
				afterData = afterData || fenced || quoted || isPasted(line)
			default:
				closing := last && (afterData || clipped) && (!clipped || isSentence(part))
				found = appendProse(found, part, afterProse && !closing)
				afterProse = true
			}
		}
		announced = announced || strings.HasSuffix(strings.TrimSpace(line), ":")
	}
	return found
}

// asksForSomething reports whether a line holds an order or a wish.
func asksForSomething(line string) bool {
	return slices.ContainsFunc(clauses(line), func(clause string) bool {
		tokens := tokenize(clause)
		return len(tokens) >= leastClauseWords && moodOf(tokens) == moodOrder
	})
}

// quoteStarts open a quoted line, in Markdown, in Discord and as Slack escapes it.
var quoteStarts = []string{"> ", ">>> ", "&gt; "}

var pleasantries = []string{
	"hi ", "hey ", "hello ", "good morning ", "thanks ", "thank you ",
	"thx ", "cheers ", "hola ", "gracias ", "bonjour ", "salut ",
	"merci ", "hallo ", "danke ", "안녕", "감사", "こんにちは", "お疲れ", "よろしく", "你好", "谢谢",
}

// isPleasantry recognises a line that only greets or thanks.
func isPleasantry(line string) bool {
	const mostWords = 4
	tokens := tokenize(line)
	_, found := cutAnyPrefix(spell(tokens)+" ", pleasantries)
	return found && countWords([][]token{tokens}) <= mostWords
}

var pastedStarts = []string{
	"traceback (", "file \"", "caused by:", "npm err", "info ", "info:",
	"warn ", "warning:", "[info", "[warn", "[debug", "[error",
	"+", "---", "@@", "diff --git", "$ ", "<", "{", "}", "- [x]", "* [x]", "![",
}

// isPasted reports whether a line of a longer message looks like a log, a trace, a diff or code.
func isPasted(line string) bool {
	trimmed := strings.TrimSpace(line)
	if _, found := cutAnyPrefix(trimmed, pastedStarts); found {
		return true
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
	for _, r := range Head(line, 16) {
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
