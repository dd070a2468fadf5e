package match

import "iter"

// Encode returns the bytes that OpenLexicon reads.
func (l Lexicon) Encode() string { return string(l.terms) }

// OpenLexicon reads an encoded lexicon in place. Like Open, it trusts what was embedded at build time.
func OpenLexicon(blob string) Lexicon { return Lexicon{terms: table(blob)} }

// Concepts yields an opaque name for each concept that a text mentions, with the words that mention it. Texts that use
// synonyms, or different languages, share names.
func (l Lexicon) Concepts(text string) iter.Seq2[string, string] {
	return func(yield func(concept, words string) bool) {
		var mentions []mention
		tokens := tokenize(Normalize(text))
		for i := range tokens {
			mentions = l.mentionsAt(mentions[:0], tokens[i:])
			for _, found := range mentions {
				if !yield(found.concept, spell(found.tokens)) {
					return
				}
			}
		}
	}
}
