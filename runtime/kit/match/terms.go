package match

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// stopWords say nothing about a text's subject. Words that are also English terms (die, son, car) are left out.
const stopWords wordSet = " a an the and or of to in on at by for from with as is are was were be been it" +
	" its this that these those i me my we us our you your he she they them their do does did have has had" +
	" will would can could should what which who when where how s t d ll m re ve please about so if then there" +
	" el la los las un una de del en y que por para con se lo al es mi le les une des du et est pour dans sur" +
	" ce cette je tu nous vous l qu der das den dem ein eine einen und ist zu mit fur von im ich wir bitte "

// A wordSet holds normalised words, each between spaces. Unlike a map it costs nothing at start-up.
type wordSet string

func (s wordSet) has(word string) bool {
	return strings.Contains(string(s), " "+word+" ")
}

// Terms returns what a text is about, in order and with repeats: the stems of its words without stop words, and the
// character pairs of Korean, Japanese and Chinese. Each Han character is a term too, since many are whole words.
// Unlike Rank it reads the whole text, in linear time.
func Terms(text string) []string {
	var terms []string
	tokens := tokenize(Normalize(text))
	for i, t := range tokens {
		if !t.cjk {
			if !stopWords.has(t.text) {
				terms = append(terms, t.stem)
			}
			continue
		}
		continues := t.joined && tokens[i-1].cjk
		continued := i+1 < len(tokens) && tokens[i+1].joined && tokens[i+1].cjk
		if r, _ := utf8.DecodeRuneInString(t.text); unicode.Is(unicode.Han, r) || !continues && !continued {
			terms = append(terms, t.text)
		}
		if continued {
			terms = append(terms, t.text+tokens[i+1].text)
		}
	}
	return terms
}

// Cosine compares two sets of terms: 1 when they are the same, and 0 when they share none. The second must be sorted.
func Cosine[T cmp.Ordered](first, second []T) float64 {
	shared := 0
	for _, term := range first {
		if _, found := slices.BinarySearch(second, term); found {
			shared++
		}
	}
	if shared == 0 {
		return 0
	}
	return float64(shared) / math.Sqrt(float64(len(first))*float64(len(second)))
}

func distinctTerms(text string) []string {
	terms := Terms(text)
	slices.Sort(terms)
	return slices.Compact(terms)
}

// RequestTerms returns the distinct terms of what a message asks for, sorted, leaving out what it refuses or pastes.
// It reads a bounded part of any input.
func RequestTerms(text string) []string {
	var request []string
	for _, p := range passages(window(text)) {
		if p.role == asked {
			request = append(request, p.text)
		}
	}
	return distinctTerms(strings.Join(request, "\n"))
}

// A Message is the normalised text of a message, sorted by how it bears on what the user wants. What the user refuses
// is in no part.
type Message struct {
	Request  string // orders, wishes and questions; or all the user's own words, if there are none
	Context  string // the user's other words
	Material string // what is quoted or pasted
}

// SplitMessage finds the request in a message. It reads a bounded part of any input.
func SplitMessage(text string) Message {
	var request, context, material []string
	asking := false
	for _, p := range requestPassages(window(text)) {
		if p.role == data {
			material = append(material, p.text)
		}
		tokens := tokenize(p.text)
		if p.role != asked || len(tokens) == 0 {
			continue
		}
		// A bare phrase, or one that starts with "and" or "with", continues the clause before it.
		mood := moodOf(tokens)
		continues := mood == moodTitle || joiningWords.has(tokens[0].text)
		asking = mood >= moodUnknown || asking && continues
		if asking {
			request = append(request, p.text)
		} else {
			context = append(context, p.text)
		}
	}
	if request == nil {
		request, context = context, nil
	}
	join := func(parts []string) string { return strings.Join(parts, "\n") }
	return Message{Request: join(request), Context: join(context), Material: join(material)}
}

const joiningWords wordSet = " and or with for from in on to so "
