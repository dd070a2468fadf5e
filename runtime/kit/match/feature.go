package match

import (
	"math"
	"math/bits"
	"slices"
	"strings"
)

// A kind is a family of features. Kinds never share a key.
type kind uint8

const (
	kindWord kind = iota
	kindWordPair
	kindLetters
	kindCharacter
	kindCharacterPair
	kindConcept
	kindConceptPair
	kindOpening
	kindShape
	kindLength
	kindNegated
	kindData
	kindForm
	kindStyle
	kindOpeningConcept
	kindClosing
	kindHeading
)

// kindWeights say how loudly each kind speaks. They were chosen by cross-validation.
var kindWeights = [...]float32{
	kindWord:           0.85,
	kindWordPair:       0.4,
	kindLetters:        0.45,
	kindCharacter:      0.65,
	kindCharacterPair:  0.55,
	kindConcept:        1.3,
	kindConceptPair:    0.5,
	kindOpening:        0.6,
	kindShape:          1.2,
	kindLength:         1,
	kindNegated:        0.4,
	kindData:           0.4,
	kindForm:           0.6,
	kindStyle:          1.5,
	kindOpeningConcept: 0.8,
	kindClosing:        0.5,
	kindHeading:        2,
}

// A sentence that asks for something has full weight wherever it stands. Other sentences fade with their position,
// and the last are not read. A word is two units of position and a CJK character one.
const (
	fullWeightUnits = 60
	maxRequestUnits = 800
	maxDataTokens   = 24
	leastFade       = 0.5
	asideWeight     = 0.7
	lettersPerGram  = 4
	conceptReach    = 4 // a concept is paired with this many before it
)

// A Feature is one piece of evidence in a message.
type Feature struct {
	Key   uint64
	Value float32

	source []token // the words to show as a cue, if it has any
}

// Features extracts the distinct features of a message, in a fixed order. It reads a bounded part of any input.
func (l Lexicon) Features(text string) []Feature {
	return l.extract(text).features
}

// Scale multiplies each feature by its rarity and brings the whole to unit length, so that a long message speaks no
// louder than a short one.
func Scale(features []Feature, rarity func(i int) float32) {
	var squares float32
	for i := range features {
		features[i].Value *= rarity(i)
		squares += float32(features[i].Value * features[i].Value)
	}
	length := float32(math.Sqrt(float64(squares)))
	for i := range features {
		features[i].Value /= length
	}
}

// An extraction gathers the features of one message.
type extraction struct {
	lexicon    Lexicon
	features   []Feature
	index      map[key]int
	concepts   []string  // those of the request, in order of first mention
	clauses    [][]token // of the request
	units      int       // of the request, read so far
	dataTokens int
}

func (l Lexicon) extract(text string) *extraction {
	visible, clipped := window(text)
	expected := min(len(visible)*3/2, 1024)
	e := &extraction{lexicon: l, features: make([]Feature, 0, expected), index: make(map[key]int, expected)}
	for _, p := range requestPassages(visible, clipped) {
		switch {
		case p.role == asked && e.units < maxRequestUnits:
			e.addRequest(tokenize(p.text), p.aside)
		case p.role == negated:
			e.addApart(kindNegated, tokenize(p.text))
		case p.role == data && e.dataTokens < maxDataTokens:
			tokens := tokenize(p.text)
			tokens = tokens[:min(len(tokens), maxDataTokens-e.dataTokens)]
			e.dataTokens += len(tokens)
			e.addApart(kindData, tokens)
		}
	}
	for _, name := range shapesOf(visible) {
		e.add(kindShape, 1, []token{{text: name}}, name)
	}
	typed := Head(text, headBytes)
	if len(e.clauses) > 0 {
		main := mainClause(e.clauses)
		e.addOpening(main)
		e.addForm(main)
		e.addMood(e.clauses, typed)
	}
	if hasCamelCase(typed) {
		e.add(kindStyle, 1, nil, "camel case")
	}
	e.add(kindLength, 1, nil, string(rune(bits.Len(uint(e.units)))))
	return e
}

// requestPassages is passages, except that a bare log or trace is the request, since it is all that the user said.
// A bare quotation stays data.
func requestPassages(visible string, clipped bool) []passage {
	all := passages(visible, clipped)
	_, quoted := cutAnyPrefix(visible, quoteStarts)
	oneLine := !strings.Contains(visible, "\n")
	if quoted || oneLine || strings.HasPrefix(visible, "```") || slices.ContainsFunc(all, isRequest) {
		return all
	}
	for i := range all {
		if all[i].role == data {
			all[i].role = asked
		}
	}
	return all
}

func isRequest(p passage) bool {
	return p.role == asked && strings.IndexFunc(p.text, func(r rune) bool { return isWordRune(r) || isCJK(r) }) >= 0
}

func featureKey(kind kind, parts ...string) key {
	k := emptyKey.withByte(byte(kind))
	for _, part := range parts {
		k = k.with(part)
	}
	return k
}

// add records a feature once, at the greatest weight that it is given.
func (e *extraction) add(kind kind, weight float32, source []token, parts ...string) {
	k := featureKey(kind, parts...)
	value := weight * kindWeights[kind]
	if at, seen := e.index[k]; seen {
		e.features[at].Value = max(e.features[at].Value, value)
		return
	}
	e.index[k] = len(e.features)
	e.features = append(e.features, Feature{Key: uint64(k), Value: value, source: source})
}

// addRequest adds one clause of the request.
func (e *extraction) addRequest(tokens []token, aside bool) {
	if len(tokens) == 0 {
		return
	}
	e.clauses = append(e.clauses, tokens)
	isOrder := moodOf(tokens) == moodOrder
	var mentions []mention
	for i := 0; i < len(tokens) && e.units < maxRequestUnits; i++ {
		weight := float32(1)
		if !isOrder {
			weight = max(leastFade, fullWeightUnits/float32(max(e.units, fullWeightUnits)))
		}
		if aside {
			weight *= asideWeight
		}
		e.addToken(tokens, i, weight)
		mentions = e.lexicon.mentionsAt(mentions[:0], tokens[i:])
		for _, m := range mentions {
			e.addConcept(m, weight)
		}
	}
}

// addOpening adds the first words, which are the verb of an order and the pronoun of a question.
func (e *extraction) addOpening(tokens []token) {
	e.add(kindOpening, 1, nil, tokens[0].stem)
	if len(tokens) > 1 {
		e.add(kindOpening, 1, nil, tokens[0].stem, tokens[1].stem)
	}
	for _, m := range e.lexicon.mentionsAt(nil, tokens) {
		e.add(kindOpeningConcept, 1, nil, m.concept)
	}
}

func (e *extraction) addToken(tokens []token, i int, weight float32) {
	t := tokens[i]
	if t.cjk {
		e.units++
		e.add(kindCharacter, weight, nil, t.text)
	} else {
		e.units += 2
		e.addWord(tokens[i:i+1], weight)
	}
	if i == 0 {
		return
	}
	if before := tokens[i-1]; before.cjk && t.cjk {
		e.add(kindCharacterPair, weight, tokens[i-1:i+1], before.text, t.text)
	} else {
		e.add(kindWordPair, weight, tokens[i-1:i+1], before.stem, t.stem)
	}
}

// addWord adds a stem and its runs of letters, which survive typos and foreign inflection. The runs give no cue, so
// that a word the model has never seen, such as a password, is not shown for the letters that it holds.
func (e *extraction) addWord(source []token, weight float32) {
	word := source[0]
	if strings.Trim(word.text, "0123456789") == "" && !isHTTPError(word.text) {
		e.add(kindWord, weight, nil, "0")
		return
	}
	e.add(kindWord, weight, source, word.stem)
	padded := " " + word.text + " "
	for at := 0; at+lettersPerGram <= len(padded); at++ {
		e.add(kindLetters, weight, nil, padded[at:at+lettersPerGram])
	}
}

func isHTTPError(number string) bool {
	return len(number) == 3 && (number[0] == '4' || number[0] == '5')
}

func (e *extraction) addConcept(m mention, weight float32) {
	source := m.tokens
	if strings.ContainsAny(source[0].text, "0123456789") { // a prefix term may have matched the start of a secret
		source = nil
	}
	e.add(kindConcept, weight, source, m.concept)
	if slices.Contains(e.concepts, m.concept) {
		return
	}
	// Pairs have no order, because languages put the verb in different places.
	for _, earlier := range e.concepts[max(0, len(e.concepts)-conceptReach):] {
		e.add(kindConceptPair, weight, nil, min(earlier, m.concept), max(earlier, m.concept))
	}
	e.concepts = append(e.concepts, m.concept)
}

// addApart adds words that are not the request under keys of their own, so that they never vote as a request would.
func (e *extraction) addApart(kind kind, tokens []token) {
	e.add(kind, 1, nil)
	var mentions []mention
	for i, t := range tokens {
		if !t.cjk {
			e.add(kind, 1, nil, t.stem)
		}
		mentions = e.lexicon.mentionsAt(mentions[:0], tokens[i:])
		for _, m := range mentions {
			e.add(kind, 1, nil, "", m.concept)
		}
	}
}
