package match

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// None is the label of a message that needs no workflow.
const None = "none"

// The labels of the kinds of turn. They answer another question than the other labels, and have their own softmax.
const (
	TurnTask  = turnPrefix + "task"  // work that is large enough for a skill to help
	TurnSmall = turnPrefix + "small" // a direct order or question
	TurnReply = turnPrefix + "reply" // a follow-up, an answer or a remark

	turnPrefix = "turn:"
)

// A Model ranks labels for a message. It is a view of the string that it was opened from, and safe for concurrent use.
type Model struct {
	labels       string
	step         float32
	unseenRarity byte
	lexicon      Lexicon
	weights      table
}

// Open reads the header of an encoded model, and neither copies nor visits the rest. It detects a blob that is cut
// short or of another format, but trusts the content: a model is embedded at build time and is never user input.
func Open(blob string) (Model, error) {
	sections, ok := splitSections(blob)
	if !ok || len(sections[1]) != scaleBytes {
		return Model{}, errDamaged
	}
	return Model{
		labels:       sections[0],
		step:         math.Float32frombits(uint32(uint32At(sections[1], 0))),
		unseenRarity: sections[1][4],
		lexicon:      Lexicon{terms: table(sections[2])},
		weights:      table(sections[3]),
	}, nil
}

var errDamaged = errors.New("the routing model is damaged or of another format; run go generate and build again")

func splitSections(blob string) (sections [4]string, ok bool) {
	rest, ok := strings.CutPrefix(blob, magic)
	if !ok {
		return sections, false
	}
	for i := range sections {
		if len(rest) < sectionSize || uint32At(rest, 0) > len(rest)-sectionSize {
			return sections, false
		}
		end := sectionSize + uint32At(rest, 0)
		sections[i] = rest[sectionSize:end]
		rest = rest[end:]
	}
	return sections, rest == ""
}

// Lexicon returns the concepts that the model was trained with.
func (m Model) Lexicon() Lexicon { return m.lexicon }

// Rarity says how seldom requests use a term, which is one of those that Terms returns. It runs from near 0 for a word
// such as "the" to 1 for a word that no example has.
func (m Model) Rarity(term string) float64 {
	k := featureKey(kindWord, term)
	if first, size := utf8.DecodeRuneInString(term); isCJK(first) && size == len(term) {
		k = featureKey(kindCharacter, term)
	} else if isCJK(first) {
		k = featureKey(kindCharacterPair, term[:size], term[size:])
	}
	row, known := m.weights.lookup(k)
	if !known {
		return 1
	}
	return float64(row[0]) / float64(m.unseenRarity)
}

// A Ranking is the model's reading of one message. None and the candidates' probabilities sum to 1.
type Ranking struct {
	Candidates []Candidate // every skill, the likeliest first
	None       float64     // the probability that the message needs no workflow
	Task       float64     // the probability that it is a TurnTask
	Reply      float64     // the probability that it is a TurnReply
	Words      int         // about how many were read, leaving out refused ones

	features []Feature
	rows     []string // the (label, weight) pairs of each feature
}

// A Candidate is a label and its calibrated probability.
type Candidate struct {
	Label       string
	Probability float64

	index int
}

// Rank scores a message. Its cost does not grow with the size of the message.
func (m Model) Rank(text string) Ranking {
	extracted := m.lexicon.extract(text)
	r := Ranking{
		Words:    countWords(extracted.clauses) + extracted.dataTokens,
		features: extracted.features,
		rows:     make([]string, len(extracted.features)),
	}
	Scale(r.features, func(i int) float32 {
		row, known := m.weights.lookup(key(r.features[i].Key))
		if !known {
			return float32(m.unseenRarity) * rarityStep
		}
		r.rows[i] = row[1:]
		return float32(row[0]) * rarityStep
	})
	scores := make([]float64, strings.Count(m.labels, "\n"))
	for i, row := range r.rows {
		value := float64(r.features[i].Value * m.step)
		for label, steps := range weightsOf(row) {
			scores[label] += float64(value * float64(steps))
		}
	}
	r.setProbabilities(strings.Fields(m.labels), scores)
	return r
}

// setProbabilities turns the labels' logits into the ranking. The kinds of turn are the last labels.
func (r *Ranking) setProbabilities(labels []string, scores []float64) {
	turns := slices.IndexFunc(labels, func(label string) bool { return strings.HasPrefix(label, turnPrefix) })
	if turns < 0 {
		turns = len(labels)
	}
	softmax(scores[:turns])
	softmax(scores[turns:])
	r.Candidates = make([]Candidate, 0, turns)
	for index, label := range labels {
		switch label {
		case None:
			r.None = scores[index]
		case TurnTask:
			r.Task = scores[index]
		case TurnReply:
			r.Reply = scores[index]
		case TurnSmall:
		default:
			r.Candidates = append(r.Candidates, Candidate{Label: label, Probability: scores[index], index: index})
		}
	}
	slices.SortStableFunc(r.Candidates, func(a, b Candidate) int { return cmp.Compare(b.Probability, a.Probability) })
}

// softmax turns logits into probabilities, in place.
func softmax(scores []float64) {
	highest, total := math.Inf(-1), 0.0
	for _, score := range scores {
		highest = max(highest, score)
	}
	for i, score := range scores {
		scores[i] = math.Exp(score - highest)
		total += scores[i]
	}
	for i := range scores {
		scores[i] /= total
	}
}
