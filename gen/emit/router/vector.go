package router

import (
	"slices"

	"omh/runtime/kit/match"
)

// A space numbers the features of a training set and knows how rare each is.
type space struct {
	keys         []uint64
	rarity       []float32
	unseenRarity float32
}

// A vector is an example as the learner sees it.
type vector struct {
	label   int
	entries []entry
}

type entry struct {
	column int32
	value  float32
}

func vectorize(samples []sample) (space, []vector) {
	var s space
	var counts []int
	columns := map[uint64]int32{}
	vectors := make([]vector, len(samples))
	for i, sample := range samples {
		vectors[i] = vector{label: sample.label, entries: make([]entry, len(sample.features))}
		for j, feature := range sample.features {
			column, seen := columns[feature.Key]
			if !seen {
				column = int32(len(s.keys))
				columns[feature.Key] = column
				s.keys, counts = append(s.keys, feature.Key), append(counts, 0)
			}
			counts[column]++
			vectors[i].entries[j].column = column
		}
	}
	for _, count := range counts {
		s.rarity = append(s.rarity, rarity(count, len(samples)))
	}
	s.unseenRarity = rarity(1, len(samples))
	for i, sample := range samples {
		entries, features := vectors[i].entries, slices.Clone(sample.features)
		match.Scale(features, func(j int) float32 { return s.rarity[entries[j].column] })
		for j, feature := range features {
			entries[j].value = feature.Value
		}
	}
	return s, vectors
}

// rarity is the inverse document frequency of a feature that occurs in count of total examples.
func rarity(count, total int) float32 {
	return float32(1 + log(float64(total+1)/float64(count+1)))
}
