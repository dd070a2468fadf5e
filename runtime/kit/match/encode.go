package match

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"
)

// A model is the magic and then four sections, each after its uint32 length:
//
//	labels   their names, each followed by a line break
//	scale    the float32 size of one weight step, then the rarity byte of a feature that was never seen
//	lexicon  a table from term to concepts
//	weights  a table from feature to its rarity byte and pairs of bytes: the distance from the previous label, and a
//	         signed weight
const (
	magic       = "omh-match-2\n"
	rarityStep  = 1.0 / 16
	scaleBytes  = 5
	maxSteps    = 127
	maxPairs    = (maxValueBytes - 1) / 2
	maxLabels   = 4096
	sectionSize = 4
)

// Weights is a trained linear model, ready to be encoded. A label's logit is the sum of its weights over the scaled
// features.
type Weights struct {
	Labels       []string
	Lexicon      Lexicon
	Rows         []Row
	UnseenRarity float32 // of a feature that has no row
}

// A Row holds what was learned about one feature.
type Row struct {
	Key     uint64
	Rarity  float32
	ByLabel []float32 // in the order of Weights.Labels; a zero takes no space
}

// Encode returns the bytes that Open reads. Weights are rounded to eight bits.
func (w Weights) Encode() ([]byte, error) {
	if len(w.Labels) > maxLabels {
		return nil, fmt.Errorf("a model holds at most %d labels and this one has %d; merge some",
			maxLabels, len(w.Labels))
	}
	var labels strings.Builder
	for _, label := range w.Labels {
		if label == "" || strings.ContainsAny(label, " \n") {
			return nil, fmt.Errorf("label %q must be one word; rename it", label)
		}
		labels.WriteString(label + "\n")
	}
	step := w.largest() / maxSteps
	rows := make(map[key][]byte, len(w.Rows))
	for _, row := range w.Rows {
		rows[key(row.Key)] = row.encode(step)
	}
	scale := append(binary.LittleEndian.AppendUint32(nil, math.Float32bits(step)), rarityByte(w.UnseenRarity))

	out := []byte(magic)
	sections := []string{labels.String(), string(scale), string(w.Lexicon.terms), string(buildTable(rows))}
	for _, section := range sections {
		out = append(binary.LittleEndian.AppendUint32(out, uint32(len(section))), section...)
	}
	return out, nil
}

// encode keeps as many of the strongest weights as a table's value can hold.
// A pair with no weight bridges a long distance.
func (r Row) encode(step float32) []byte {
	steps := func(label int) int8 { return int8(math.Round(float64(r.ByLabel[label] / step))) }
	var labels []int
	for label := range r.ByLabel {
		if steps(label) != 0 {
			labels = append(labels, label)
		}
	}
	if room := maxPairs - len(r.ByLabel)/math.MaxUint8; len(labels) > room {
		size := func(label int) int8 { return max(steps(label), -steps(label)) }
		slices.SortStableFunc(labels, func(a, b int) int { return cmp.Compare(size(b), size(a)) })
		labels = slices.Sorted(slices.Values(labels[:room]))
	}
	value, previous := []byte{rarityByte(r.Rarity)}, 0
	for _, label := range labels {
		for ; label-previous > math.MaxUint8; previous += math.MaxUint8 {
			value = append(value, math.MaxUint8, 0)
		}
		value = append(value, byte(label-previous), byte(steps(label)))
		previous = label
	}
	return value
}

// weightsOf yields each label of an encoded row with its weight in steps.
func weightsOf(row string) iter.Seq2[int, int8] {
	return func(yield func(int, int8) bool) {
		for label := 0; row != ""; row = row[2:] {
			label += int(row[0])
			if !yield(label, int8(row[1])) {
				return
			}
		}
	}
}

// largest returns the greatest size of a weight, and at least 1.
func (w Weights) largest() float32 {
	largest := float32(1)
	for _, row := range w.Rows {
		for _, weight := range row.ByLabel {
			largest = max(largest, weight, -weight)
		}
	}
	return largest
}

func rarityByte(rarity float32) byte {
	return byte(max(1, min(math.Round(float64(rarity/rarityStep)), math.MaxUint8)))
}
