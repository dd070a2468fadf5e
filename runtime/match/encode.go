package match

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"
)

// A model is the magic and then four sections, each after its uint32 length:
//
//	labels   their names, each followed by a line break
//	scale    the float32 size of one weight step, then the rarity byte of a feature that was never seen
//	lexicon  a table from term to concepts
//	weights  a table from feature to its rarity byte and (label byte, signed weight byte) pairs
const (
	magic       = "omh-match-1\n"
	rarityStep  = 1.0 / 16
	scaleBytes  = 5
	maxSteps    = 127
	maxLabels   = (maxValueBytes - 1) / 2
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
		return nil, fmt.Errorf("a model holds at most %d labels and this one has %d; merge some", maxLabels, len(w.Labels))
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
		value := []byte{rarityByte(row.Rarity)}
		for label, weight := range row.ByLabel {
			if steps := int8(math.Round(float64(weight / step))); steps != 0 {
				value = append(value, byte(label), byte(steps))
			}
		}
		rows[key(row.Key)] = value
	}
	scale := append(binary.LittleEndian.AppendUint32(nil, math.Float32bits(step)), rarityByte(w.UnseenRarity))

	out := []byte(magic)
	for _, section := range []string{labels.String(), string(scale), string(w.Lexicon.terms), string(buildTable(rows))} {
		out = append(binary.LittleEndian.AppendUint32(out, uint32(len(section))), section...)
	}
	return out, nil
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
