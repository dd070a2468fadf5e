package load

import (
	"regexp"
	"slices"
	"strings"

	"cuelang.org/go/cue"

	"omh/gen/ir"
)

const sourceLanguage = "en"

var messageSlot = regexp.MustCompile(`\{\w+\}`)

// messages requires each language to have the English keys, each with the same placeholders.
func (l *loader) messages() {
	all, languages := field(l.root, "messages"), ir.Find(l.spec.Vocabs, "Language")
	english := field(all, sourceLanguage)
	if languages == nil || !english.Exists() {
		return
	}
	entries(english, func(key string, original cue.Value) {
		for _, language := range ir.Names(languages.Members) {
			translated := field(field(all, language), key)
			if text, _ := translated.String(); strings.TrimSpace(text) == "" {
				l.errs.Add(where(original), "the message %s is missing in %s; add it to spec/messages/%[2]s.cue",
					key, language)
			} else if want := placeholders(original); !slices.Equal(placeholders(translated), want) {
				l.errs.Add(where(translated),
					"the message %s has the placeholders %v in %s and %v in English; use the same",
					key, placeholders(translated), language, want)
			}
		}
	})
	entries(all, func(language string, texts cue.Value) {
		resolve(l, where(texts), "language", languages.Members, language)
		entries(texts, func(key string, text cue.Value) {
			if !field(english, key).Exists() {
				l.errs.Add(where(text),
					"the message %s has no English original; add it to spec/messages/%s.cue, or correct the key",
					key, sourceLanguage)
			}
		})
	})
}

func placeholders(message cue.Value) []string {
	text, _ := message.String()
	return slices.Compact(slices.Sorted(slices.Values(messageSlot.FindAllString(text, -1))))
}
