package match

import "encoding/hex"

// Concepts returns an opaque name for each concept of the model's lexicon that a text mentions, with repeats. Texts
// that use synonyms, or different languages, share names. No name is a term, and names hold only for this model.
func (m Model) Concepts(text string) []string {
	var mentions []mention
	tokens := tokenize(Normalize(text))
	for i := range tokens {
		mentions = m.lexicon.mentionsAt(mentions, tokens[i:])
	}
	names := make([]string, len(mentions))
	for i, found := range mentions {
		names[i] = ConceptMark + hex.EncodeToString([]byte(found.concept))
	}
	return names
}

// ConceptMark starts the name of every concept.
const ConceptMark = "~"
