package match

import (
	"strings"
	"unicode/utf8"
)

// appendProse splits a line of prose into quotations and clauses.
func appendProse(found []passage, line string, aside bool) []passage {
	for line != "" {
		before, quoted, after := cutQuotation(line)
		all := append(clauses(before), "")
		for i, clause := range all[:len(all)-1] {
			refused, rest := cutNegation(clause, all[i+1])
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
			end = strings.IndexFunc(rest, func(r rune) bool { return r <= ' ' || r >= utf8.RuneSelf })
			if end < 0 {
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

// editingWords ask for work on the wording of a text, whatever it says.
var editingWords = []string{
	"proofread", "rewrite more", "translate", "rephrase", "reword", "paraphrase",
	"spell check", "spellcheck", "the grammar", "for grammar",
	"for typos", "this sentence", "following sentence", "this sound", "more formal", "more polite",
	"traduce", "esta frase", "ortografia", "traduis", "reformule", "la phrase", "cette phrase", "orthographe",
	"ubersetze", "den satz", "diesen satz", "rechtschreibung",
	"번역해", "교정해", "맞춤법", "이 문장", "訳して", "校正して", "添削して", "翻译成", "翻译一下", "润色", "校对", "这句话",
}

// maxOrderBytes is the longest order that cutTextToEdit looks for.
const maxOrderBytes = 100

// cutTextToEdit splits "proofread this: ..." at its colon, which quotes the rest of the message.
func cutTextToEdit(text string) (order, subject string, found bool) {
	order, subject, found = strings.Cut(text, ":")
	if !found || len(order) > maxOrderBytes || strings.HasPrefix(subject, "/") {
		return "", "", false
	}
	at, _ := indexAny(order, editingWords)
	return order, subject, at >= 0
}
