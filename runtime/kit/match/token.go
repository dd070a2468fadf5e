// Package match owns text normalisation, features and scoring: it turns a message into weighted features, ranks labels
// with a linear model that is read in place, and compares two texts by their terms.
//
// The trainer and the runtime share this one extraction, so its arithmetic must give the same bits on every
// processor: a product that feeds a sum is wrapped in a conversion, which stops Go from fusing the two.
package match

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxWordBytes cuts off hashes and encoded blobs, which would otherwise outweigh a whole request.
const maxWordBytes = 40

// A token is a word, or one character of a script that is matched by n-grams.
type token struct {
	text   string
	stem   string
	cjk    bool
	joined bool // no space or punctuation separates it from the token before
}

// Normalize removes what does not change meaning: width, case, the accents of Latin letters, the style of apostrophes
// and invisible formatting characters. Invalid UTF-8 becomes U+FFFD.
func Normalize(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for _, r := range norm.NFKC.String(text) {
		r = unicode.ToLower(r)
		switch {
		case r < utf8.RuneSelf:
			out.WriteByte(byte(r))
		case r == 'ß':
			out.WriteString("ss")
		case r == 'œ':
			out.WriteString("oe")
		case r == '’' || r == '‘' || r == '‚':
			out.WriteByte('\'')
		case unicode.Is(unicode.Cf, r):
		case unicode.Is(unicode.Latin, r):
			base, _ := utf8.DecodeRuneInString(norm.NFD.String(string(r)))
			out.WriteRune(base)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func isCJK(r rune) bool {
	return r >= 0x1100 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul))
}

func isWordRune(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)) && !isCJK(r)
}

// tokenize splits normalised text.
func tokenize(text string) []token {
	var tokens []token
	previousEnd := -1
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		joined := at == previousEnd
		switch {
		case isCJK(r):
			character := text[at : at+size]
			tokens = append(tokens, token{text: character, stem: character, cjk: true, joined: joined})
			previousEnd = at + size
		case isWordRune(r) && !unicode.IsMark(r):
			size = wordLength(text[at:])
			word := strings.ReplaceAll(Head(text[at:at+size], maxWordBytes), "'", "")
			tokens = append(tokens, token{text: word, stem: stem(word), joined: joined})
			previousEnd = at + size
		}
		at += size
	}
	return tokens
}

// wordLength measures the word that starts text. "don't", "c++" and "c#" are single words; "l'erreur" is two.
func wordLength(text string) int {
	end := strings.IndexFunc(text, func(r rune) bool { return !isWordRune(r) })
	if end < 0 {
		return len(text)
	}
	word, rest := text[:end], text[end:]
	switch {
	case strings.HasSuffix(word, "n") && strings.HasPrefix(rest, "'t"), word == "c" && strings.HasPrefix(rest, "++"):
		return end + 2
	case word == "c" && strings.HasPrefix(rest, "#"):
		return end + 1
	}
	return end
}

// countWords estimates the words of some clauses. A run of katakana is one, and so are two other CJK characters.
func countWords(clauses [][]token) int {
	isKatakana := func(t token) bool {
		r, _ := utf8.DecodeRuneInString(t.text)
		return r == 'ー' || unicode.Is(unicode.Katakana, r)
	}
	halves := 0
	for _, clause := range clauses {
		for i, t := range clause {
			switch {
			case t.text == "please", isKatakana(t) && t.joined && isKatakana(clause[i-1]):
			case t.cjk && !isKatakana(t):
				halves++
			default:
				halves += 2
			}
		}
	}
	return (halves + 1) / 2
}

// spell writes tokens back as readable text.
func spell(tokens []token) string {
	var out strings.Builder
	for i, t := range tokens {
		if i > 0 && !t.joined {
			out.WriteByte(' ')
		}
		out.WriteString(t.text)
	}
	return out.String()
}

// Head returns at most the first limit bytes of text, without splitting a character.
func Head(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit]
}

// Tail returns at most the last limit bytes of text, without splitting a character.
func Tail(text string, limit int) string {
	start := max(0, len(text)-limit)
	for start > 0 && start < len(text) && !utf8.RuneStart(text[start]) {
		start++
	}
	return text[start:]
}
