package match

import "strings"

// endings are tried in order, and the first that leaves a stem of at least `keep` letters is replaced.
var endings = [...]struct {
	suffix, replacement string
	keep                int
}{
	{"ization", "iz", 3}, {"isation", "iz", 3}, {"ification", "ify", 3}, {"ation", "at", 3},
	{"ction", "ct", 3}, {"ment", "", 5}, {"ness", "", 4}, {"ied", "y", 2}, {"eed", "eed", 1},
	{"ing", "", 2}, {"ed", "", 2}, {"ly", "", 5},
}

// stem strips English inflection lightly, so that deploy, deploying and deployments agree. The plural rule serves
// Spanish and French as well; the rest of their morphology is left to character n-grams and the lexicon.
func stem(word string) string {
	word = singular(word)
	for _, ending := range endings {
		base, found := strings.CutSuffix(word, ending.suffix)
		if !found || len(base) < ending.keep || !strings.ContainsAny(base, vowels) {
			continue
		}
		word = base + ending.replacement
		if isShortSyllable(word) && (ending.suffix == "ing" || ending.suffix == "ed") {
			word += "e"
		}
		break
	}
	last := len(word) - 1
	switch {
	case len(word) <= 3:
		return word
	case word[last] == 'e' && !isShortSyllable(word[:last]):
		return word[:last]
	case word[last] == word[last-1] && strings.IndexByte("bdglmnprt", word[last]) >= 0:
		return word[:last]
	}
	return word
}

const vowels = "aeiouy"

// isShortSyllable reports whether a final e would make another word of it: plan and plane, not and note.
func isShortSyllable(word string) bool {
	last := len(word) - 1
	return last >= 1 && strings.IndexAny(word, vowels) == last-1 && strings.IndexByte(vowels+"wx", word[last]) < 0
}

func singular(word string) string {
	switch {
	case len(word) < 4 || !strings.HasSuffix(word, "s"):
		return word
	case len(word) > 4 && strings.HasSuffix(word, "ies"):
		return word[:len(word)-3] + "y"
	case strings.HasSuffix(word, "xes"):
		return word[:len(word)-2]
	case strings.HasSuffix(word, "ss"), strings.HasSuffix(word, "us"), strings.HasSuffix(word, "sis"), word == "news":
		return word
	}
	return word[:len(word)-1]
}
