package testrun

import (
	"strings"
	"unicode/utf8"
)

// A language is one whose tests can be listed.
type language int

const (
	unknownLanguage language = iota
	golang
	python
	javascript
	rust
)

// A token is a word, a string, a comment that matters, or one other character of source code.
type token struct {
	// text is the token as it is compared. Strings of Python and JavaScript have double quotes whatever they had.
	text       string
	start, end int
	// column is where it stands if it starts a line, and otherwise -1.
	column int
	// span is how many tokens on an opening bracket is closed, and otherwise 0.
	span int
}

func (t token) isString() bool { return t.text[0] == '"' || t.text[0] == '`' }

func (t token) isWord() bool { return isWordByte(t.text[0]) }

func isWordByte(c byte) bool {
	lower := c | 0x20
	return 'a' <= lower && lower <= 'z' || '0' <= c && c <= '9' || c == '_' || c == '$' || c >= utf8.RuneSelf
}

// tokens are a piece of source code in which every bracket is closed.
type tokens []token

// at returns the text of a token, or "" beyond either end.
func (ts tokens) at(i int) string {
	if i < 0 || i >= len(ts) {
		return ""
	}
	return ts[i].text
}

// next returns the index after a token, or after all that its bracket holds.
func (ts tokens) next(i int) int { return i + ts[i].span + 1 }

// inside returns what the bracket at i holds.
func (ts tokens) inside(i int) tokens { return ts[i+1 : i+ts[i].span] }

// String gives the code without what formatters change: spaces, semicolons, and commas before a closing bracket.
func (ts tokens) String() string {
	var text strings.Builder
	for i, t := range ts {
		isLastComma := t.text == "," && strings.Trim(ts.at(i+1), ")]}") == ""
		if t.text != ";" && !isLastComma {
			text.WriteString(t.text)
			text.WriteByte(' ')
		}
	}
	return text.String()
}

// split cuts at each separator that no bracket holds.
func (ts tokens) split(separator string) []tokens {
	var parts []tokens
	start := 0
	for i := 0; i < len(ts); i = ts.next(i) {
		if ts[i].text == separator {
			parts = append(parts, ts[start:i])
			start = i + 1
		}
	}
	if start < len(ts) {
		parts = append(parts, ts[start:])
	}
	return parts
}

// lines cuts before each token that starts a line outside brackets.
func (ts tokens) lines() []tokens {
	var lines []tokens
	for start, i := 0, 0; i < len(ts); {
		i = ts.next(i)
		if i == len(ts) || ts[i].column >= 0 {
			lines = append(lines, ts[start:i])
			start = i
		}
	}
	return lines
}

// A scanner cuts source code into tokens. It knows just enough of each language to tell code from strings and comments.
type scanner struct {
	language language
	source   string
	tokens   tokens
	// strayQuotes counts the quotes that opened no string. Each costs a search to the end of its line.
	strayQuotes int
}

const maxStrayQuotes = 1000

// scan returns false when brackets do not pair up, so that the code cannot be trusted to have been understood.
func scan(lang language, source string) (tokens, bool) {
	s := scanner{language: lang, source: source}
	var open []int
	lineStart, startsLine := 0, true
	for i := 0; i < len(source); {
		c := source[i]
		if c == '\n' {
			isContinued := lang == python && s.tokens.at(len(s.tokens)-1) == `\`
			if isContinued {
				s.tokens = s.tokens[:len(s.tokens)-1]
			}
			lineStart, startsLine = i+1, !isContinued
		}
		if c <= ' ' {
			i++
			continue
		}
		end, text := s.read(i)
		t := token{text: text, start: i, end: end, column: -1}
		i = end
		if s.strayQuotes > maxStrayQuotes {
			return nil, false
		}
		if text == "" {
			continue
		}
		if startsLine {
			t.column, startsLine = t.start-lineStart, false
		}
		switch text {
		case "(", "[", "{":
			open = append(open, len(s.tokens))
		case ")", "]", "}":
			if len(open) == 0 {
				return nil, false
			}
			opening := open[len(open)-1]
			s.tokens[opening].span = len(s.tokens) - opening
			open = open[:len(open)-1]
		}
		s.tokens = append(s.tokens, t)
	}
	return s.tokens, len(open) == 0
}

// read returns the end and the text of the token that starts at i. A plain comment has no text.
func (s *scanner) read(i int) (end int, text string) {
	rest := s.source[i:]
	if length := s.commentLength(rest); length > 0 {
		if s.language == golang && strings.HasPrefix(rest, "//") {
			return i + length, s.goComment(strings.TrimSpace(rest[:length]))
		}
		return i + length, ""
	}
	if length := s.stringLength(rest); length > 0 {
		return i + length, s.normalString(rest[:length])
	}
	length := 1
	for isWordByte(rest[0]) && length < len(rest) && isWordByte(rest[length]) {
		length++
	}
	return i + length, rest[:length]
}

// goComment keeps the comments that Go acts on: build constraints, directives, and the output of an example.
func (s *scanner) goComment(comment string) string {
	previous := s.tokens.at(len(s.tokens) - 1)
	continuesOutput := strings.HasPrefix(previous, "//") && !strings.HasPrefix(previous, "//go:") &&
		!strings.HasPrefix(previous, "// +build")
	if continuesOutput || pattern(`^//(go:| \+build| *(?i:(unordered )?output:))`).MatchString(comment) {
		return comment
	}
	return ""
}

// lengthThrough returns the length of text up to the end of the first closer at or after from, or all of it.
func lengthThrough(text string, from int, closer string) int {
	if i := strings.Index(text[from:], closer); i >= 0 {
		return from + i + len(closer)
	}
	return len(text)
}

func (s *scanner) commentLength(rest string) int {
	isPython := s.language == python
	switch {
	case isPython && rest[0] == '#', !isPython && strings.HasPrefix(rest, "//"):
		line, _, _ := strings.Cut(rest, "\n")
		return len(line)
	case !isPython && strings.HasPrefix(rest, "/*"):
		return lengthThrough(rest, 2, "*/")
	default:
		return 0
	}
}

// stringLength returns the length of the string, character or regular expression that starts rest, or 0.
func (s *scanner) stringLength(rest string) int {
	switch c := rest[0]; {
	case s.language == python && (strings.HasPrefix(rest, `"""`) || strings.HasPrefix(rest, "'''")):
		return quotedLength(rest, rest[:3], true)
	case s.language == rust && c == '\'':
		return len(pattern(`^'(\\.[^'\n]{0,9}|[^\\'])'`).FindString(rest[:min(len(rest), 16)])) // else a lifetime
	case s.language == rust && (c == 'r' || strings.HasPrefix(rest, "br")):
		afterHashes := strings.TrimLeft(rest[strings.IndexByte(rest, 'r')+1:], "#")
		opener := rest[:len(rest)-len(afterHashes)]
		if !strings.HasPrefix(afterHashes, `"`) {
			return 0
		}
		return lengthThrough(rest, len(opener)+1, `"`+strings.TrimLeft(opener, "br"))
	case c == '"' || c == '\'':
		length := quotedLength(rest, rest[:1], s.language == rust)
		if length == 0 {
			s.strayQuotes++
		}
		return length
	case s.language == golang && c == '`':
		return lengthThrough(rest, 1, "`")
	case s.language == javascript && c == '`':
		return templateLength(rest)
	case s.language == javascript && c == '/' && s.expectsValue():
		line, _, _ := strings.Cut(rest[:min(len(rest), maxQuotedLine)], "\n")
		return len(pattern(`^/(\\.|\[(\\.|[^\]\\])*\]|[^/\\\[])+/`).FindString(line))
	default:
		return 0
	}
}

// maxQuotedLine bounds the search for the end of a regular expression.
const maxQuotedLine = 1024

// expectsValue tells a slash that starts a regular expression from one that divides.
func (s *scanner) expectsValue() bool {
	previous := s.tokens.at(len(s.tokens) - 1)
	isArrow := previous == ">" && s.tokens.at(len(s.tokens)-2) == "="
	return previous == "return" || isArrow || strings.Trim(previous, "(,=:[!&|?{;+") == ""
}

// quotedLength returns 0 for a quote that is not closed, such as an apostrophe in the text of JSX.
func quotedLength(rest, quote string, spansLines bool) int {
	for i := len(quote); i < len(rest) && (spansLines || rest[i] != '\n'); i++ {
		if rest[i] == '\\' {
			i++
			if strings.HasPrefix(rest[i:], "\r\n") {
				i++
			}
		} else if strings.HasPrefix(rest[i:], quote) {
			return i + len(quote)
		}
	}
	if spansLines {
		return len(rest)
	}
	return 0
}

// templateLength measures a JavaScript template, which may hold others inside ${...}.
func templateLength(rest string) int {
	open := []byte{'`'}
	for i := 1; i < len(rest); i++ {
		inText := open[len(open)-1] == '`'
		switch c := rest[i]; {
		case c == '\\':
			i++
		case inText && c == '`', !inText && c == '}':
			open = open[:len(open)-1]
		case inText && c == '$' && strings.HasPrefix(rest[i:], "${"):
			open = append(open, '{')
			i++
		case !inText && (c == '`' || c == '{'):
			open = append(open, c)
		}
		if len(open) == 0 {
			return i + 1
		}
	}
	return len(rest)
}

func (s *scanner) normalString(text string) string {
	text = strings.ReplaceAll(text, "\r", "")
	eitherQuote := s.language == python || s.language == javascript
	if eitherQuote && text[0] == '\'' && len(text) > 1 {
		return `"` + text[1:len(text)-1] + `"`
	}
	return text
}
