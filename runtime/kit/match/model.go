package match

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"
)

// None is the label of a message that needs no workflow.
const None = "none"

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
	rest, ok := strings.CutPrefix(blob, magic)
	var sections [4]string
	for i := 0; ok && i < len(sections); i++ {
		if ok = len(rest) >= sectionSize && uint32At(rest, 0) <= len(rest)-sectionSize; ok {
			end := sectionSize + uint32At(rest, 0)
			sections[i], rest = rest[sectionSize:end], rest[end:]
		}
	}
	if !ok || rest != "" || len(sections[1]) != scaleBytes {
		return Model{}, errors.New("the routing model is damaged or of another format; run go generate and build again")
	}
	return Model{
		labels:       sections[0],
		step:         math.Float32frombits(uint32(uint32At(sections[1], 0))),
		unseenRarity: sections[1][4],
		lexicon:      Lexicon{terms: table(sections[2])},
		weights:      table(sections[3]),
	}, nil
}

// A Ranking is the model's reading of one message. None and the candidates' probabilities sum to 1.
type Ranking struct {
	Candidates []Candidate // every label but None, the likeliest first
	None       float64     // the probability that the message needs no workflow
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
	r := Ranking{Words: countWords(extracted.clauses) + extracted.dataTokens, features: extracted.features, rows: make([]string, len(extracted.features))}
	Scale(r.features, func(i int) float32 {
		rarity := m.unseenRarity
		if row, known := m.weights.lookup(key(r.features[i].Key)); known {
			rarity, r.rows[i] = row[0], row[1:]
		}
		return float32(rarity) * rarityStep
	})
	scores := make([]float64, strings.Count(m.labels, "\n"))
	for i, row := range r.rows {
		value := float64(r.features[i].Value * m.step)
		for label, steps := range weightsOf(row) {
			scores[label] += float64(value * float64(steps))
		}
	}
	r.Candidates, r.None = m.candidates(softmax(scores))
	return r
}

func (m Model) candidates(probabilities []float64) (candidates []Candidate, none float64) {
	candidates = make([]Candidate, 0, len(probabilities))
	for index, label := range strings.Fields(m.labels) {
		if label == None {
			none = probabilities[index]
		} else {
			candidates = append(candidates, Candidate{Label: label, Probability: probabilities[index], index: index})
		}
	}
	slices.SortStableFunc(candidates, func(a, b Candidate) int { return cmp.Compare(b.Probability, a.Probability) })
	return candidates, none
}

// softmax turns logits into probabilities, in place.
func softmax(scores []float64) []float64 {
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
	return scores
}
