// Package index ranks documents that no model was trained on, such as the skills of other authors, for a request.
//
// A document and a request become vectors of words, runs of letters, synonyms and subjects. A term counts for more when
// people seldom use it in requests, which a match.Model knows, and when few documents have it.
package index

import (
	"hash/crc32"
	"math"
	"slices"
	"strings"
	"unicode"

	"omh/runtime/kit/match"
)

// How much of a document is read and kept.
const (
	maxSummaryBytes = 2 << 10
	maxBodyBytes    = 12 << 10
	introBytes      = 1500 // of the body, in which synonyms and subjects are looked for too
	maxExamples     = 200
	maxExampleBytes = 32 << 10 // of all together
	maxBodyTerms    = 400
	maxExampleTerms = 1500
	lettersPerRun   = 4
)

// What each kind of term and each part of a text counts for, beside a word of the description. The results change
// little when any one of these is a third larger or smaller.
const (
	lettersWeight  = 0.6
	synonymWeight  = 0.65
	subjectWeight  = 0.9
	fillerWeight   = 0.3
	nameWeight     = 1.5
	tagWeight      = 0.7
	introWeight    = 0.7
	examplesWeight = 1.3
	materialWeight = 0.3
)

// fillers are rare in the model's examples, and yet say nothing of what a request or a document is about.
const fillers = "provide information info assist assistance help helpful need want like looking please specific " +
	"specifically detail detailed various relevant related regarding based available ability able allow enable offer " +
	"user use using tool plugin skill app get give tell know let make find show any some all also just really way " +
	"thing something possible interested curious wondering currently comprehensive easy easily best good great more " +
	"such including different particular certain hi hello hey thanks not no but into up out am"

// A Language is what is known about words apart from any document.
type Language struct {
	model    match.Model
	subjects match.Lexicon
	fillers  []string // their terms, sorted
}

// NewLanguage takes the rarity of words and their synonyms from a model.
func NewLanguage(model match.Model, subjects match.Lexicon) Language {
	return Language{model: model, subjects: subjects, fillers: slices.Sorted(slices.Values(match.Terms(fillers)))}
}

// A Document is the text of one thing that a request may be meant for.
type Document struct {
	Name        string
	Description string
	Tags        []string
	Body        string
	Examples    []string // requests that are meant for it, in which \n stands for a line break
}

// ParseExamples returns the distinct requests of an examples.txt, without its comments and headings such as [en].
func ParseExamples(text string) (examples []string) {
	seen := map[string]bool{}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		isHeading := len(line) == len("[en]") && line[0] == '[' && line[3] == ']'
		isComment := line == "#" || strings.HasPrefix(line, "# ") // "#4410 needs a refund" is a request
		if key := strings.ToLower(line); line != "" && !isComment && !isHeading && !seen[key] {
			seen[key] = true
			examples = append(examples, line)
		}
	}
	return examples
}

// A term is the hash of a word or another feature, with its kind.
type term uint32

// The kinds of term.
const (
	kindWord = iota + 1
	kindLetters
	kindSynonym
	kindSubject
)

func termOf(kind uint32, text string) term {
	return term(crc32.Update(kind, crc32.IEEETable, []byte(text)))
}

// A Vector gives the weight of each term of a text.
type Vector map[term]float64

// raise gives a term at least a weight.
func (v Vector) raise(t term, weight float64) { v[t] = max(v[t], weight) }

func (v Vector) length() float64 {
	var squares float64
	for _, weight := range v {
		squares += weight * weight
	}
	return math.Sqrt(squares)
}

func (v Vector) add(other Vector, factor float64) {
	for t, weight := range other {
		v[t] += weight * factor
	}
}

// keepStrongest drops all but about the given number of terms. Terms of equal weight stay or go together.
func (v Vector) keepStrongest(count int) {
	if len(v) <= count {
		return
	}
	weights := make([]float64, 0, len(v))
	for _, weight := range v {
		weights = append(weights, weight)
	}
	slices.Sort(weights)
	least := weights[len(weights)-count]
	for t, weight := range v {
		if weight < least {
			delete(v, t)
		}
	}
}

// weightOf says how much a word tells, from 0 to 1.
func (l Language) weightOf(word string) float64 {
	if strings.Trim(word, "0123456789") == "" {
		return fillerWeight
	}
	weight := l.model.Rarity(word)
	if _, isFiller := slices.BinarySearch(l.fillers, word); isFiller {
		return weight * fillerWeight
	}
	return weight
}

// addText adds every kind of term of a short text.
func (l Language) addText(v Vector, text string, factor float64) {
	for _, word := range match.Terms(text) {
		weight := factor * l.weightOf(word)
		v.raise(termOf(kindWord, word), weight)

		// Runs of letters join "photography" to "photo", and find a word inside a name such as "stockwatch".
		padded := " " + word + " "
		runs := len(padded) - lettersPerRun + 1
		for at := 0; at < runs && word[0] <= unicode.MaxASCII; at++ {
			v.raise(termOf(kindLetters, padded[at:at+lettersPerRun]), lettersWeight*weight/math.Sqrt(float64(runs)))
		}
	}
	l.addConcepts(v, text, factor)
}

// addConcepts adds the synonyms and subjects that a text mentions. Different words for one of them add up.
func (l Language) addConcepts(v Vector, text string, factor float64) {
	const conceptPower, mostPerConcept = 1.2, 2.5
	collect := func(lexicon match.Lexicon, kind uint32, kindWeight float64) {
		seen, squares := map[[2]string]bool{}, Vector{}
		for concept, words := range lexicon.Concepts(text) {
			if seen[[2]string{concept, words}] {
				continue
			}
			seen[[2]string{concept, words}] = true
			var weight float64
			for _, word := range match.Terms(words) {
				weight = max(weight, l.weightOf(word))
			}
			squares[termOf(kind, concept)] += math.Pow(weight, conceptPower)
		}
		for t, sum := range squares {
			v.raise(t, factor*kindWeight*math.Sqrt(min(sum, mostPerConcept)))
		}
	}
	collect(l.model.Lexicon(), kindSynonym, synonymWeight)
	collect(l.subjects, kindSubject, subjectWeight)
}

// VectorOf weighs a document. Its summary, body and examples are each scaled by their own length, so that a long body
// neither drowns the description nor wins by its size.
func (l Language) VectorOf(doc Document) Vector {
	summary := Vector{}
	l.addText(summary, splitCamelCase(doc.Name), nameWeight)
	l.addText(summary, match.Head(doc.Description, maxSummaryBytes), 1)
	l.addText(summary, match.Head(strings.Join(doc.Tags, "\n"), maxSummaryBytes), tagWeight)

	whole := Vector{}
	addPart := func(part Vector, weight float64) {
		// A part that is shorter than a usual one is not scaled up in full: three words are weak evidence.
		const usualLength, lengthPower = 4, 0.6
		length := max(part.length(), usualLength/2)
		whole.add(part, weight/(usualLength*math.Pow(length/usualLength, lengthPower)))
	}
	addPart(summary, 1)
	addPart(l.bodyVector(match.Head(doc.Body, maxBodyBytes)), 1)
	addPart(l.examplesVector(doc.Examples[:min(len(doc.Examples), maxExamples)]), examplesWeight)
	return whole
}

func (l Language) bodyVector(body string) Vector {
	counts := map[string]float64{}
	for _, word := range match.Terms(body) {
		counts[word]++
	}
	v := make(Vector, len(counts))
	for word, count := range counts {
		v.raise(termOf(kindWord, word), l.weightOf(word)*2*count/(count+2))
	}
	l.addConcepts(v, match.Head(body, introBytes), introWeight)
	v.keepStrongest(maxBodyTerms)
	return v
}

// examplesVector gives more weight to a term that more examples have.
func (l Language) examplesVector(examples []string) Vector {
	v := Vector{}
	room := maxExampleBytes
	for _, example := range examples {
		example = match.Head(strings.ReplaceAll(example, `\n`, "\n"), room)
		room -= len(example)
		for t, weight := range l.requestVector(example) {
			v[t] += weight * weight
		}
	}
	for t, squares := range v {
		v[t] = math.Sqrt(squares)
	}
	v.keepStrongest(maxExampleTerms)
	return v
}

// requestVector weighs a message. What it quotes or pastes counts for little, and what it refuses for nothing.
func (l Language) requestVector(text string) Vector {
	message := match.SplitMessage(text)
	v := Vector{}
	l.addText(v, message.Request, 1)
	// The longer the context is, the less each word of it says about the request.
	const shortContext, fadePower = 150, 0.6
	l.addText(v, message.Context, min(1, math.Pow(shortContext/float64(len(message.Context)+1), fadePower)))
	l.addText(v, match.Head(message.Material, introBytes), materialWeight)
	return v
}

func splitCamelCase(name string) string {
	var words strings.Builder
	var previous rune
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			words.WriteByte(' ')
		}
		words.WriteRune(r)
		previous = r
	}
	return words.String()
}
