package router

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"omh/generated/policy"
	"omh/generated/vocab"
	"omh/runtime/kit/match"
)

// LanguageOf returns the language of a message's first line, which is English when nothing says otherwise.
func LanguageOf(text string) vocab.Language {
	line := norm.NFC.String(Opening(text)) // macOS may give a letter and its accent apart
	votes := map[vocab.Language]int{}
	for _, r := range line {
		switch {
		case unicode.Is(unicode.Hangul, r):
			votes[vocab.LanguageKo]++
		case unicode.In(r, unicode.Hiragana, unicode.Katakana):
			votes[vocab.LanguageJa]++
		case unicode.Is(unicode.Han, r):
			votes[vocab.LanguageZh]++
		case strings.ContainsRune("¿¡ñáíóú", r):
			votes[vocab.LanguageEs]++
		case strings.ContainsRune("çèêàùœ", r):
			votes[vocab.LanguageFr]++
		case strings.ContainsRune("äöüß", r):
			votes[vocab.LanguageDe]++
		}
	}
	// Japanese is written in Han characters too, and Chinese never in kana.
	if votes[vocab.LanguageJa] > 0 {
		votes[vocab.LanguageJa] += votes[vocab.LanguageZh]
	}
	// A function word says as much as a few characters do.
	const wordVotes = 3
	for word := range strings.FieldsFuncSeq(match.Normalize(line), func(r rune) bool { return !unicode.IsLetter(r) }) {
		for _, l := range policy.LanguageWords {
			if slices.Contains(l.Markers, word) {
				votes[l.Language] += wordVotes
			}
		}
	}
	best := vocab.LanguageEn
	for _, language := range vocab.LanguageValues {
		if votes[language] > votes[best] {
			best = language
		}
	}
	return best
}
