package match

import (
	"strings"
	"unicode"
)

// formWords is how many words of the first clause make its form.
const formWords = 12

// frameWords stay in a sentence's form beside the stop words, because they carry its grammar.
const frameWords wordSet = " not no never cannot can't cant doesnt dont isnt wont didnt after before while" +
	" instead but although even only why any some all up out into "

// personalWords show that somebody is speaking to somebody, which the title of a report does not.
const personalWords wordSet = " i im me my we us our you your please pls this these" +
	" mi mis nuestro nuestra je j moi mon ma mes notre nos tu ich mir mich mein meine meinen wir unser unsere "

// formOf reduces a word to its grammar, so that "Video freezes on seek" and "Import fails on Windows" look alike.
func formOf(t token) string {
	switch {
	case t.cjk:
		return ""
	case stopWords.has(t.text), frameWords.has(t.text):
		return t.text
	case strings.HasSuffix(t.text, "ing"):
		return "-ing"
	case strings.HasSuffix(t.text, "ed"):
		return "-ed"
	case singular(t.text) != t.text:
		return "-s"
	}
	return "-"
}

// addForm adds the grammar of the first clause, which tells a report from an order or a question whatever its topic.
func (e *extraction) addForm(tokens []token) {
	forms, personal := []string{"^"}, false
	for _, t := range tokens[:min(len(tokens), formWords)] {
		form := formOf(t)
		if form == "" {
			return
		}
		personal = personal || personalWords.has(t.text)
		if form != "-" || forms[len(forms)-1] != "-" {
			forms = append(forms, form)
		}
	}
	for i := 0; i+3 <= len(forms); i++ {
		e.add(kindForm, 1, nil, forms[i:i+3]...)
	}
	if !personal {
		e.add(kindStyle, 1, nil, "impersonal")
	}
}

// hasCamelCase reports whether text, which is not normalised, holds a name such as useEffect.
func hasCamelCase(text string) bool {
	var twoBack, previous rune
	for _, r := range text {
		if unicode.IsUpper(r) && unicode.IsLower(previous) && unicode.IsLetter(twoBack) {
			return true
		}
		twoBack, previous = previous, r
	}
	return false
}
