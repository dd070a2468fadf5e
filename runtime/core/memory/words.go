package memory

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/thesaurus"
	"omh/runtime/kit/match"
)

// How much a shared feature says that two words mean the same.
const (
	sameTerm    = 1.0
	sameSynonym = 0.85
	sameRoot    = 0.7 // the first rootLetters letters, which is all the morphology that most languages get
	sameTopic   = 0.55

	rootLetters  = 5
	commonWeight = 0.3 // of a word that says little about a subject
	pieceSize    = 0.5 // of a CJK term, since a word of those scripts gives several
)

// A feature is the hash of a term, a root, a synonym or a topic. Its lowest bit is left clear, for the index.
type feature uint32

func featureOf(kind, name string) feature { return feature(hashOf(kind, name)>>32) &^ 1 }

// A word is one distinct term of a text, with all that it may have in common with another.
type word struct {
	term   string
	senses []sense // the term itself comes first
	weight float64 // how much it says about the text's subject
	size   float64 // how much of a word it is
}

type sense struct {
	feature
	likeness float64
}

func (w *word) add(kind, name string, likeness float64) {
	if s := (sense{featureOf(kind, name), likeness}); !slices.Contains(w.senses, s) {
		w.senses = append(w.senses, s)
	}
}

// termWeights holds the terms that weigh less than 1.
var termWeights = sync.OnceValue(func() map[string]float64 {
	weights := map[string]float64{}
	for _, term := range match.Terms(strings.Join(policy.CommonWords, " ")) {
		weights[term] = commonWeight
	}
	for _, term := range match.Terms(strings.Join(policy.FillerWords, " ")) {
		weights[term] = 0
	}
	return weights
})

func textOf(m record.MemoryText) string {
	return strings.Join(append([]string{m.Summary, m.Content}, m.Tags...), "\n")
}

// wordsOf returns the words of a text, without filler.
func wordsOf(text string) (words []*word) {
	byTerm := map[string]*word{}
	for _, term := range match.Terms(text) {
		if weight, listed := termWeights()[term]; byTerm[term] == nil && (!listed || weight > 0) {
			byTerm[term] = newWord(term)
			words = append(words, byTerm[term])
		}
	}
	lookUp := func(kind, lexicon string, likeness float64) {
		for concept, phrase := range match.OpenLexicon(lexicon).Concepts(text) {
			for _, term := range match.Terms(phrase) {
				if w := byTerm[term]; w != nil {
					w.add(kind, concept, likeness)
				}
			}
		}
	}
	lookUp("synonym", thesaurus.Synonyms, sameSynonym)
	lookUp("topic", thesaurus.Topics, sameTopic)
	return words
}

func newWord(term string) *word {
	w := &word{term: term, weight: 1, size: 1}
	w.add("term", term, sameTerm)
	letters := []rune(term)
	if unicode.In(letters[0], unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul) {
		w.size = pieceSize
		isGrammar := func(r rune) bool { return unicode.Is(unicode.Hiragana, r) }
		if len(letters) == 1 || slices.ContainsFunc(letters, isGrammar) {
			w.weight = commonWeight
		}
	} else if len(letters) >= rootLetters && !strings.ContainsFunc(term, unicode.IsDigit) {
		w.add("root", string(letters[:rootLetters]), sameRoot)
	}
	if weight, listed := termWeights()[term]; listed {
		w.weight = weight
	}
	return w
}
