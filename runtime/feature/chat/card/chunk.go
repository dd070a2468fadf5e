package card

import (
	"iter"
	"strings"
	"unicode/utf16"

	"github.com/rivo/uniseg"

	"omh/generated/vocab"
)

const blockGap = "\n\n"

// length counts UTF-16 units, which is the strictest way that a platform counts characters.
func length(text string) (n int) {
	for _, r := range text {
		n += utf16.RuneLen(r)
	}
	return n
}

// chunk packs blocks into posts. A block is cut only if it could fit no post, and each piece of a code
// block is a code block itself.
func chunk(first string, blocks []block, source vocab.Source, limit int) []string {
	posts := []string{first}
	for _, b := range blocks {
		for _, piece := range cut(b.text, escaper(source, b.quoted), limit-length(b.wrap(""))) {
			piece = b.wrap(piece)
			if last := &posts[len(posts)-1]; length(*last)+len(blockGap)+length(piece) <= limit {
				*last += blockGap + piece
			} else {
				posts = append(posts, piece)
			}
		}
	}
	return posts
}

// cut returns the escaped text in pieces no longer than limit.
func cut(text string, escape func(string) string, limit int) (pieces []string) {
	var piece strings.Builder
	used := 0
	flush := func() {
		if done := strings.Trim(piece.String(), "\n"); strings.TrimSpace(done) != "" {
			pieces = append(pieces, done)
		}
		piece.Reset()
		used = 0
	}
	var add func(text string, finer []splitter)
	add = func(text string, finer []splitter) {
		escaped := escape(text)
		n := length(escaped)
		if n > limit {
			for part := range finer[0](text) {
				add(part, finer[1:])
			}
			return
		}
		if used+n > limit {
			flush()
		}
		piece.WriteString(escaped)
		used += n
	}
	add(text, []splitter{strings.Lines, words, characters, codePoints})
	flush()
	return pieces
}

// A splitter yields parts that add up to the text.
type splitter func(text string) iter.Seq[string]

// words keeps a space with the marks that combine with it.
func words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start, end := 0, 0
		for character := range characters(text) {
			end += len(character)
			if character == " " || end == len(text) {
				if !yield(text[start:end]) {
					return
				}
				start = end
			}
		}
	}
}

// characters yields what a reader sees as one: a letter with its accents, a flag, a joined emoji.
func characters(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for state := -1; text != ""; {
			var character string
			character, text, _, state = uniseg.FirstGraphemeClusterInString(text, state)
			if !yield(character) {
				return
			}
		}
	}
}

// codePoints is the last resort, for one character that is longer than a post.
func codePoints(text string) iter.Seq[string] { return strings.SplitSeq(text, "") }
