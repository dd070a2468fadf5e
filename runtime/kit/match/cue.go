package match

import (
	"cmp"
	"slices"
	"strings"
)

const (
	maxCues      = 4
	minCueShare  = 0.2 // of the strongest cue; weaker ones are noise to a reader
	maxCueLength = 24
)

// Cues returns the normalised words of the request, and the shapes such as "traceback", that spoke most for one of
// this ranking's candidates, the strongest first. They are the user's text: redact them before storing or showing.
func (r Ranking) Cues(candidate Candidate) []string {
	type cue struct {
		text     string
		strength float32
	}
	var found []cue
	for i, feature := range r.features {
		strength := float32(feature.Value * weightFor(r.rows[i], candidate.index))
		if feature.source == nil || strength == 0 {
			continue
		}
		text := spell(feature.source)
		if at := slices.IndexFunc(found, func(c cue) bool { return c.text == text }); at >= 0 {
			found[at].strength += strength
		} else {
			found = append(found, cue{text, strength})
		}
	}
	slices.SortStableFunc(found, func(a, b cue) int { return cmp.Compare(b.strength, a.strength) })

	var cues []string
	for _, c := range found {
		if len(cues) == maxCues || c.strength <= 0 || c.strength < minCueShare*found[0].strength {
			break
		}
		repeats := func(shown string) bool { return strings.Contains(shown, c.text) || strings.Contains(c.text, shown) }
		if len(c.text) <= maxCueLength && !stopWords.has(c.text) && !slices.ContainsFunc(cues, repeats) {
			cues = append(cues, c.text)
		}
	}
	return cues
}

func weightFor(row string, label int) float32 {
	for found, steps := range weightsOf(row) {
		if found == label {
			return float32(steps)
		}
	}
	return 0
}
