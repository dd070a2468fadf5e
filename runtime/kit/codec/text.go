package codec

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text returns a file's bytes as text. A byte order mark chooses the encoding, which is otherwise UTF-8.
func Text(data []byte) (string, error) {
	text, _, err := transform.Bytes(textunicode.BOMOverride(encoding.UTF8Validator), data)
	if err != nil {
		return "", fmt.Errorf("line %d is not UTF-8; save it as UTF-8", 1+bytes.Count(text, []byte("\n")))
	}
	return string(text), nil
}

// UnixLines ends each line with \n, whichever system the text comes from.
func UnixLines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// TextReader is Text for input of any length and origin, such as a log. What is not UTF-8 becomes U+FFFD.
func TextReader(r io.Reader) io.Reader {
	return transform.NewReader(r, textunicode.BOMOverride(textunicode.UTF8.NewDecoder()))
}

// ReadText reads text of at most limit bytes, and refuses more without reading on.
func ReadText(r io.Reader, limit int) (string, error) {
	data, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if err != nil {
		return "", err
	}
	if len(data) > limit {
		return "", fmt.Errorf("it is larger than the limit of %d bytes; give a smaller one", limit)
	}
	return Text(data)
}

// controlSequence matches a colour code or the like. All of it must go, or its digits would split a token and hide it.
var controlSequence = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-?]*[@-~]`) })

// Printable drops what a reader cannot see, and what could steer a terminal or reorder text. So what
// a person reads is all that a model gets. Line feeds and tabs stay.
func Printable(s string) string {
	if strings.Contains(s, "\x1b[") {
		s = controlSequence().ReplaceAllString(s, "")
	}
	var previous rune // the last character that was kept
	return strings.Map(func(r rune) rune {
		if isHidden(r) && !shapes(previous, r) {
			return -1
		}
		previous = r
		return r
	}, s)
}

func isHidden(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r) && r != '\n' && r != '\t'
	}
	isFormat := unicode.Is(unicode.Cf, r) && !unicode.Is(unicode.Prepended_Concatenation_Mark, r)
	return isFormat || unicode.In(r, unicode.Cc, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// shapes reports whether an invisible character changes how the one before it is drawn. Emoji, Persian
// and the scripts of India need these. One at a time, they cannot carry a text.
func shapes(previous, r rune) bool {
	const nonJoiner, joiner, asText, asEmoji = '\u200c', '\u200d', '\ufe0e', '\ufe0f'
	switch r {
	case joiner, nonJoiner:
		return previous >= utf8.RuneSelf && (!isHidden(previous) || previous == asEmoji)
	case asText, asEmoji:
		return previous >= utf8.RuneSelf && !isHidden(previous)
	}
	return false
}

// OneLine returns the printable words of s with one space between them.
func OneLine(s string) string { return strings.Join(strings.Fields(Printable(s)), " ") }

// Clip shortens s to at most limit characters, and marks the cut.
func Clip(s string, limit int) string {
	if len(s) <= limit || utf8.RuneCountInString(s) <= limit {
		return s
	}
	end := 0
	for range limit - 1 {
		_, size := utf8.DecodeRuneInString(s[end:])
		end += size
	}
	return s[:end] + "…"
}

// Quote returns a caller's value in a form that is short and safe to put in a message.
func Quote(s string) string { return strconv.Quote(Clip(Redact(Clip(s, 1000)), 80)) }

// Join lists names, such as the members of a vocabulary, for a message.
func Join[T ~string](names []T) string {
	texts := make([]string, len(names))
	for i, name := range names {
		texts[i] = string(name)
	}
	return strings.Join(texts, ", ")
}
