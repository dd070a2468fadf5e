package codec

import (
	"slices"
	"strings"
)

// An assignment is a name with the value that follows it: NAME=value, "name": "value" or --name value.
type assignment struct {
	name  string
	words []string // of the name
	kind  nameKind

	before     byte // what stands just before the name
	quotedName bool
	startsLine bool

	sign     string // "=", ":", ":=", "=>", or " " after a flag
	spaced   bool   // there is space on either side of the sign
	nextLine bool   // the value is on a later line

	quoted     bool // the value is
	start, end int  // of the value
}

// redactAssignments replaces the value of everything that is named as a secret, whatever its characters.
func redactAssignments(text string) string {
	var out strings.Builder
	copied := 0
	for at := 0; at < len(text); {
		if !isNameChar(text[at]) {
			at++
			continue
		}
		start := at
		for at < len(text) && isNameChar(text[at]) {
			at++
		}
		a, found := readAssignment(text, start, at)
		if !found || !a.holdsSecret(text) {
			continue
		}
		out.WriteString(text[copied:a.start])
		out.WriteString(Redacted)
		copied = a.secretEnd(text)
		at = copied
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}

// readAssignment reads what follows the name at text[start:end], if that may be a secret's name.
func readAssignment(text string, start, end int) (a assignment, found bool) {
	const longestName = 100
	a.name = text[start:end]
	afterSign, hasSign := a.readSign(text, end)
	if !hasSign || len(a.name) > longestName || !mayNameSecret(strings.ToLower(a.name)) {
		return a, false
	}
	a.words = nameWords(a.name)
	a.kind = classifyName(a.words)
	if a.kind == ordinaryName || a.name == "pass" && a.sign == ":" && awaitsVerb(text[:start]) {
		return a, false
	}
	if start > 0 {
		a.before = text[start-1]
	}
	lead := strings.TrimRight(text[:start], " \t->")
	a.startsLine = lead == "" || strings.HasSuffix(lead, "\n")
	a.readValue(text, afterSign)
	return a, a.start < a.end
}

// awaitsVerb reports whether a verb must follow a text, as "pass" does in "the tests did not pass: TestCart".
func awaitsVerb(text string) bool {
	for ending := range strings.SplitSeq(" not ,n't , must , should , tests , checks ", ",") {
		if strings.HasSuffix(text, ending) {
			return true
		}
	}
	return false
}

// readSign reads from the end of the name to the end of the sign.
func (a *assignment) readSign(text string, nameEnd int) (end int, found bool) {
	// Quotes, a closing bracket and Markdown's stars may close the name.
	rest := strings.TrimLeft(text[nameEnd:], "\\\"'`]*")
	closing := text[nameEnd : len(text)-len(rest)]
	a.quotedName = strings.ContainsAny(closing, "\"'`")
	trimmed := strings.TrimLeft(rest, " \t\r\n")
	a.spaced = len(trimmed) < len(rest)
	if strings.HasPrefix(trimmed, "==") || strings.HasPrefix(trimmed, "::") || strings.HasPrefix(trimmed, "://") {
		return 0, false
	}
	for _, sign := range [...]string{":=", "=>", "=", ":"} {
		if strings.HasPrefix(trimmed, sign) {
			a.sign = sign
			return len(text) - len(trimmed) + len(sign), true
		}
	}
	isFlag := strings.HasPrefix(a.name, "-") && !strings.HasPrefix(a.name, "--no-")
	a.sign = " "
	return nameEnd, isFlag && closing == "" && strings.HasPrefix(rest, " ")
}

// readValue finds where the value starts and ends.
func (a *assignment) readValue(text string, afterSign int) {
	rest := text[afterSign:]
	// Markdown's bold may end after the sign, and a YAML block may start there.
	for _, lead := range [...]string{"** ", " |\n", " |-\n", " >\n", " >-\n", " |\r\n", " |-\r\n"} {
		if strings.HasPrefix(rest, lead) {
			rest = rest[len(lead)-1:]
		}
	}
	value := strings.TrimLeft(rest, " \t\r\n")
	gap := rest[:len(rest)-len(value)]
	a.start = len(text) - len(value)
	a.end = a.start
	if value == "" || gap != "" && a.sign == "=" && !a.spaced && a.isVariable() {
		return // a shell reads `TOKEN= make` as an empty value
	}
	a.spaced = a.spaced || gap != ""
	a.nextLine = strings.Contains(gap, "\n")

	for _, quote := range [...]string{`"`, `'`, "`", `\"`} {
		if inside, opens := strings.CutPrefix(value, quote); opens && !a.isInQuotes(quote) {
			a.start += len(quote)
			if length := quotedLength(inside, quote); length >= 0 {
				a.quoted = true
				a.end = a.start + length
				return
			}
		}
	}
	a.end = a.start + a.bareLength(text[a.start:])
}

// isInQuotes reports whether the whole assignment stands inside a quote, as in 'NAME=two words'.
func (a *assignment) isInQuotes(quote string) bool { return !a.quotedName && string(a.before) == quote }

// isVariable reports whether the name is written as an environment variable's.
func (a *assignment) isVariable() bool { return a.name == strings.ToUpper(a.name) }

// longestValue bounds the search for a value's end, so that time grows only with the length of the text.
const longestValue = 8 << 10

// quotedLength returns how much of a line comes before its closing quote, or -1 if it has none.
func quotedLength(text, quote string) int {
	for i := 0; i < min(len(text), longestValue) && text[i] != '\n'; i++ {
		if strings.HasPrefix(text[i:], quote) {
			return i
		}
		if text[i] == '\\' {
			i++
		}
	}
	return -1
}

// bareLength returns the length of a value that has no quotes of its own.
func (a *assignment) bareLength(text string) int {
	text = text[:min(len(text), longestValue)]
	if isQuote(a.before) && !a.quotedName && a.sign != " " {
		if length := quotedLength(text, string(a.before)); length >= 0 {
			return length
		}
	}
	stops := " \t\r\n"
	switch {
	case a.before == '?' || a.before == '&':
		stops += "&" // the next parameter of a link
	case a.quotedName:
		stops += ",}" // the next member of a JSON object
	}
	if stop := strings.IndexAny(text, stops); stop >= 0 {
		text = text[:stop]
	}
	if rest, done := strings.CutPrefix(text, Redacted); done && strings.Trim(rest, closers+".") == "" {
		return len(Redacted)
	}
	if isCode(strings.TrimRight(text, ",;")) {
		return len(strings.TrimRight(text, ",;"))
	}
	return len(strings.TrimRight(text, closers))
}

// closers end the sentence or the call around a value.
const closers = ",;)]\"'`"

// holdsSecret decides from the name, the sign and the value whether the value is a secret.
func (a *assignment) holdsSecret(text string) bool {
	value := text[a.start:a.end]
	counts := slices.ContainsFunc(a.words, func(word string) bool { return inList(countWords, word) })
	switch {
	case isPlaceholder(value), counts && isNumber(value), isSwitch(a.words, value):
		return false
	case a.kind == relatedName:
		return a.isRandomEnough(value)
	case a.kind == proseName && a.hasEverydayMeaning(value):
		return false
	case a.quoted:
		return true
	case a.sign == "=" && !a.spaced && (a.isVariable() || strings.HasPrefix(a.name, "-")):
		return true
	case isCode(value), a.passesVariable(value):
		return false
	case a.sign == "=" && !a.spaced:
		return true
	}
	return a.isSecretInProse(value, text[a.end:])
}

// isSwitch spots a count or a switch under a name with an everyday word, as in pass=12 or SKIP_AUTH=1.
func isSwitch(words []string, value string) bool {
	const shortestPIN = 4
	return isNumber(value) && len(value) < shortestPIN && inList(everydayWords, words[len(words)-1])
}

// isRandomEnough judges the value of a name that only mentions a secret.
func (a *assignment) isRandomEnough(value string) bool {
	const shortestRandom = 16
	if a.words[len(a.words)-1] == "key" { // cache_key and sort_key are common in code
		return a.isVariable() && len(value) >= shortestRandom && !isLocation(value)
	}
	return looksRandom(value, shortestRandom) && !isCode(value)
}

// hasEverydayMeaning spots the uses of a short name that have nothing to do with secrets.
func (a *assignment) hasEverydayMeaning(value string) bool {
	switch {
	case a.name == "PASS" && a.sign == ":": // --- PASS: TestCart
		return true
	case a.words[0] == "pwd":
		return isLocation(value)
	case a.words[0] == "auth" || a.words[0] == "pat" || a.words[0] == "salt": // auth: fix the login
		return !looksRandom(value, 8)
	}
	return false
}

// passesVariable spots code that hands a secret on, as token=api_token does.
func (a *assignment) passesVariable(value string) bool {
	isIdentifier := strings.Trim(strings.ToLower(value), "abcdefghijklmnopqrstuvwxyz_") == ""
	return isIdentifier && a.sign != ":" && a.sign != " " && classifyName(nameWords(value)) >= proseName
}

// isSecretInProse judges a value with no quotes after a colon or a space, where a sentence could stand as well.
func (a *assignment) isSecretInProse(value, after string) bool {
	const longestWord, longestShortWord = 13, 7
	switch {
	case len(value) == 1, a.sign == " " && value[0] == '-':
		return false // a list or an object starts, or the next flag
	case strings.ContainsAny(value[:1], "[{") && len(value) < longestShortWord:
		return false // an empty or short list or object
	case a.nextLine && (strings.HasSuffix(value, ":") || isPlainWord(value)):
		return false // the first key of a nested YAML map, or a new sentence
	case isProse(value):
		return false
	case !isPlainWord(value), len(value) > longestWord:
		return true
	case a.kind == proseName && a.sign != " ":
		return a.startsLine && endsLine(after)
	}
	return len(a.words) > 1 || len(value) > longestShortWord || a.startsLine || endsLine(after)
}

func endsLine(after string) bool {
	after = strings.TrimLeft(after, " \t\r")
	return after == "" || after[0] == '\n'
}

// secretEnd returns where the secret ends. A header or a YAML value runs to the end of its line.
func (a *assignment) secretEnd(text string) int {
	isCookie := a.words[len(a.words)-1] == "cookie"
	if a.quoted || a.sign != ":" || isQuote(a.before) || !a.startsLine && !isCookie {
		return a.end
	}
	if length := strings.IndexAny(text[a.end:], "\r\n"); length >= 0 {
		return a.end + length
	}
	return len(text)
}
