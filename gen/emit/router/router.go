// Package router trains the routing model from example requests, and measures it by cross-validation.
//
// Training is a pure function of its input and gives the same bytes on every processor. It uses only operations that
// IEEE 754 defines exactly, and wraps each product that feeds a sum in a conversion, so that Go cannot fuse the two.
package router

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"omh/runtime/kit/match"
)

// maxModelBytes bounds what the model adds to the binary.
const maxModelBytes = 3_000_000

// Input is all that a model is made from. The order of its lists does not matter.
type Input struct {
	Skills   []Skill
	Examples []Example
	Lexicon  string // in the format of match.ParseLexicon
}

// A Skill is a label that the router may choose.
type Skill struct {
	Name        string
	Description string   // learned as one more example
	Related     []string // skills that do a similar job; a report marks confusions between them
}

// Train returns a model for match.Open.
func Train(in Input) ([]byte, error) {
	c, err := newCorpus(in)
	if err != nil {
		return nil, err
	}
	return c.train(c.examples)
}

// A corpus is a checked Input in a canonical order, with its features extracted.
type corpus struct {
	labels       []string
	lexicon      match.Lexicon
	examples     []sample
	descriptions []sample
}

type sample struct {
	Example
	label    int
	features []match.Feature
}

func newCorpus(in Input) (*corpus, error) {
	if len(in.Skills) == 0 {
		return nil, errors.New("the router has no skills to learn; add one to the catalog")
	}
	lexicon, err := match.ParseLexicon(in.Lexicon)
	if err != nil {
		return nil, fmt.Errorf("lexicon: %w", err)
	}
	c := &corpus{lexicon: lexicon, labels: []string{match.None}}
	index := map[string]int{match.None: 0}
	for _, skill := range slices.SortedFunc(slices.Values(in.Skills), func(a, b Skill) int { return cmp.Compare(a.Name, b.Name) }) {
		if _, taken := index[skill.Name]; taken {
			return nil, fmt.Errorf("the skill name %q is taken; rename the skill", skill.Name)
		}
		index[skill.Name] = len(c.labels)
		c.labels = append(c.labels, skill.Name)
		described := Example{Label: skill.Name, Lang: "en", Text: strings.ReplaceAll(skill.Name, "-", " ") + ": " + skill.Description}
		c.descriptions = append(c.descriptions, sample{described, index[skill.Name], lexicon.Features(described.Text)})
	}
	for i, example := range slices.SortedFunc(slices.Values(in.Examples), compareExamples) {
		label, known := index[example.Label]
		if !known {
			return nil, fmt.Errorf("an example is labelled %q, which is neither a skill nor %q; correct the label", example.Label, match.None)
		}
		c.examples = append(c.examples, sample{example, label, lexicon.Features(retyped(example.Text, i))})
	}
	return c, nil
}

// retyped gives some examples a capital first letter, as a phone does, and takes it from others. A capital then hints
// at an issue's title without deciding the route.
func retyped(text string, index int) string {
	first, size := utf8.DecodeRuneInString(text)
	switch index % 7 {
	case 0, 3:
		first = unicode.ToUpper(first)
	case 5:
		first = unicode.ToLower(first)
	}
	return string(first) + text[size:]
}

func compareExamples(a, b Example) int {
	return cmp.Or(cmp.Compare(a.Label, b.Label), cmp.Compare(a.Lang, b.Lang), cmp.Compare(a.Text, b.Text))
}

// train fits and encodes a model of the given examples and all descriptions.
func (c *corpus) train(examples []sample) ([]byte, error) {
	space, vectors := vectorize(slices.Concat(examples, c.descriptions))
	learned := fit(vectors, len(space.keys), len(c.labels))
	for i := range learned.weights {
		learned.weights[i] *= sharpness
	}
	// A catalog that outgrows the size limit loses its weakest weights.
	for floor := float32(minWeight * sharpness); ; floor *= 1.1 {
		weights := match.Weights{Labels: c.labels, Lexicon: c.lexicon, UnseenRarity: space.unseenRarity}
		for column, key := range space.keys {
			if row := learned.row(int32(column)); prune(row, floor) {
				weights.Rows = append(weights.Rows, match.Row{Key: key, Rarity: space.rarity[column], ByLabel: row})
			}
		}
		if blob, err := weights.Encode(); err != nil || len(blob) <= maxModelBytes || len(weights.Rows) == 0 {
			return blob, err
		}
	}
}
