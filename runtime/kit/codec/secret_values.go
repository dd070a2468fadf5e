package codec

import (
	"regexp"
	"strings"
	"sync"
)

const (
	// throwAwayWords are the passwords of test databases and of examples. A check must keep them to run.
	throwAwayWords = " test testing dummy fake example postgres mysql root guest "
	// settingWords switch something on or off.
	settingWords = " true false yes no on off null nil none undefined "
	// proseWords follow a secret's name in a sentence, a log or a type declaration.
	proseWords = " string str int bool bytes text any number optional invalid unknown unset empty valid incorrect" +
		" wrong absent present include omit inherit basic bearer oauth read write error okay same this that what" +
		" when with must should cannot does will from never always "
	proseEndings = "ed ing tion sion able ible ly"
)

var (
	// A reference stands for a value that is kept elsewhere, as $TOKEN and <your token> do.
	referencePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:\$(?:[A-Z_][A-Z0-9_]*|[a-z_]+|\d)$|\$[({]|\$env:|%\w+%$|%[sv]$|\{\{|\{\w*\}$|` +
			`<[\w -]*>?$|[*xX.…]+$)`)
	})
	// Code reads a secret without holding it, as cfg.token and os.getenv("TOKEN") do.
	codePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[&*]?[A-Za-z_]+(?:(?:\.[A-Za-z_]+)+$|(?:(?:\.|::)[A-Za-z_]\w*)*` +
			`(?:[(\[](?:$|["']|[A-Za-z_.]+[,(\[]?$)|\(.*\)|\[.*\]$))`)
	})
)

// isPlaceholder reports whether a value in a secret's place is plainly not a secret.
func isPlaceholder(value string) bool {
	value = strings.Trim(value, `"'`)
	lower := strings.ToLower(value)
	if value == "" || value == Redacted || inList(throwAwayWords, lower) || inList(settingWords, lower) {
		return true
	}
	return strings.IndexAny(value, "$%{<*xX.…") == 0 && referencePattern().MatchString(value)
}

func isCode(value string) bool {
	return strings.ContainsAny(value, ".([") && codePattern().MatchString(value)
}

// isProse reports whether a word reads as part of a sentence, as in "password: required".
func isProse(word string) bool {
	const shortestPassword = 4
	if !isPlainWord(word) {
		return false
	}
	word = strings.ToLower(word)
	for ending := range strings.FieldsSeq(proseEndings) {
		if strings.HasSuffix(word, ending) {
			return true
		}
	}
	return len(word) < shortestPassword || inList(proseWords, word)
}

// isPlainWord reports whether s has no digit, no punctuation inside it, and no capital after its first letter.
func isPlainWord(s string) bool {
	s = strings.TrimRight(s, ".?:")
	for i := range len(s) {
		c := s[i]
		if !isLower(c) && c < 0x80 && (i > 0 || !isUpper(c)) {
			return false
		}
	}
	return true
}

// looksRandom reports whether a value is long and mixes letters with digits, and is neither a path nor a link.
func looksRandom(value string, shortest int) bool {
	isPlace := strings.Contains(value, "://") || isLocation(value)
	return len(value) >= shortest && !isPlace && strings.ContainsAny(value, digits) && !isNumber(value)
}

const digits = "0123456789"

func isNumber(s string) bool { return strings.Trim(s, digits+"_.,") == "" }
func isLower(c byte) bool    { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool    { return 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool    { return '0' <= c && c <= '9' }
func isQuote(c byte) bool    { return c == '"' || c == '\'' || c == '`' }

func isNameChar(c byte) bool {
	return isLower(c) || isUpper(c) || isDigit(c) || c == '_' || c == '-' || c == '.'
}
