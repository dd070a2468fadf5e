// Package router trains the routing model from example requests, and measures it by cross-validation.
//
// Training is a pure function of its input and gives the same bytes on every processor. It uses only operations that
// IEEE 754 defines exactly, and wraps each product that feeds a sum in a conversion, so that Go cannot fuse the two.
package router

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"omh/runtime/kit/match"
)

// maxModelBytes bounds what the model adds to the binary.
const maxModelBytes = 3_000_000

// Input is all that a model is made from. The order of its skills and examples does not matter.
type Input struct {
	Skills   []Skill
	Examples []Example
	Chats    []Turn
	Asides   Asides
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
	labels   []string // match.None, then the skills
	lexicon  match.Lexicon
	asides   Asides
	examples []sample
	fixed    []sample // the descriptions and the chats, which cross-validation never holds out
}

// unknown is the kind of turn of a sample that teaches none.
const unknown = -1

type sample struct {
	Example
	label    int // among corpus.labels
	turn     int // among turnLabels, or unknown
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
	c := &corpus{lexicon: lexicon, asides: in.Asides, labels: []string{match.None}}
	if err := c.addSkills(in.Skills); err != nil {
		return nil, err
	}
	if err := c.addExamples(in.Examples); err != nil {
		return nil, err
	}
	return c, c.addChats(in.Chats)
}

// sampleOf extracts an example's features. The kind of turn may be "".
func (c *corpus) sampleOf(example Example, typed, kind string) (sample, error) {
	label := slices.Index(c.labels, example.Label)
	if label < 0 {
		return sample{}, fmt.Errorf("an example is labelled %q, which is neither a skill nor %q; correct the label",
			example.Label, match.None)
	}
	return sample{example, label, slices.Index(turnLabels, kind), c.lexicon.Features(typed)}, nil
}

func (c *corpus) addSkills(skills []Skill) error {
	byName := func(a, b Skill) int { return cmp.Compare(a.Name, b.Name) }
	for _, skill := range slices.SortedFunc(slices.Values(skills), byName) {
		if slices.Contains(c.labels, skill.Name) {
			return fmt.Errorf("the skill name %q is taken; rename the skill", skill.Name)
		}
		text := strings.ReplaceAll(skill.Name, "-", " ") + ": " + skill.Description
		c.fixed = append(c.fixed, sample{label: len(c.labels), turn: unknown, features: c.lexicon.Features(text)})
		c.labels = append(c.labels, skill.Name)
	}
	return nil
}

func (c *corpus) addExamples(examples []Example) error {
	for i, example := range slices.SortedFunc(slices.Values(examples), compareExamples) {
		var kind string
		switch {
		case example.Label == match.None && i%smallOneIn == 0:
			kind = match.TurnSmall
		case example.Label != match.None && i%taskOneIn == 0:
			kind = match.TurnTask
		}
		s, err := c.sampleOf(example, retyped(example.Text, i), kind)
		if err != nil {
			return err
		}
		c.examples = append(c.examples, s)
	}
	return nil
}

func (c *corpus) addChats(turns []Turn) error {
	var replies []string
	for _, turn := range turns {
		if turn.Kind == match.TurnReply {
			replies = append(replies, turn.Text)
		}
	}
	turns = slices.Clone(turns)
	for _, fact := range c.asides.Facts {
		turns = append(turns, Turn{Kind: match.TurnReply, Skills: []string{match.None}, Text: fact})
	}
	dice := rand.New(rand.NewPCG(2, 2))
	for _, turn := range turns {
		for i, text := range variantsOf(turn, c.asides, replies, dice) {
			// Every third copy goes to the next skill that fits, so that the model gives each its share.
			label := turn.Skills[0]
			if i%3 == 2 {
				label = turn.Skills[len(turn.Skills)-1]
			}
			s, err := c.sampleOf(Example{Label: label, Text: text}, retyped(text, dice.IntN(7)), turn.Kind)
			if err != nil {
				return err
			}
			c.fixed = append(c.fixed, s)
		}
	}
	return nil
}

// surrounded returns some of the English examples again, each buried in a longer message.
func (c *corpus) surrounded(examples []sample) []sample {
	if len(c.asides.Before) == 0 {
		return nil
	}
	dice := rand.New(rand.NewPCG(3, 3))
	var copies []sample
	for _, s := range examples {
		if s.Lang == "en" && dice.IntN(surroundOneIn) == 0 {
			s.features = c.lexicon.Features(c.asides.surround(s.Text, 3, 2, dice))
			copies = append(copies, s)
		}
	}
	return copies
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

// train fits and encodes a model of the given examples and all that is fixed.
func (c *corpus) train(examples []sample) ([]byte, error) {
	samples := slices.Concat(examples, c.surrounded(examples), c.fixed)
	space, vectors := vectorize(samples)
	var turns []vector
	for i, s := range samples {
		if s.turn != unknown {
			turns = append(turns, vector{label: s.turn, entries: vectors[i].entries})
		}
	}
	bySkill := fit(vectors, len(space.keys), len(c.labels), skillTraining)
	byTurn := fit(turns, len(space.keys), len(turnLabels), turnTraining)

	// A catalog that outgrows the size limit loses its weakest weights.
	labels := slices.Concat(c.labels, turnLabels)
	for floor := float32(minWeight); ; floor *= 1.1 {
		weights := match.Weights{Labels: labels, Lexicon: c.lexicon, UnseenRarity: space.unseenRarity}
		for column, key := range space.keys {
			skillRow, turnRow := bySkill.row(int32(column)), byTurn.row(int32(column))
			if left := prune(skillRow, floor) + prune(turnRow, floor*turnFloorShare); left > 0 {
				row := match.Row{Key: key, Rarity: space.rarity[column], ByLabel: slices.Concat(skillRow, turnRow)}
				weights.Rows = append(weights.Rows, row)
			}
		}
		blob, err := weights.Encode()
		if err != nil || len(blob) <= maxModelBytes || len(weights.Rows) == 0 {
			return blob, err
		}
	}
}
