package match

import (
	"math"
	"strings"
	"testing"
)

func FuzzAnyMessage(f *testing.F) {
	f.Add("don't review it, \"fix\" the ＡＰＩ — 修正してください\n```\n2027-01-02 at a.b(c)\n```\n> ‘x’")
	model := testModel(f)
	f.Fuzz(func(t *testing.T, text string) {
		ranking := model.Rank(text)
		total := ranking.None
		for _, candidate := range ranking.Candidates {
			total += candidate.Probability
		}
		if !(math.Abs(total-1) < 1e-6) {
			t.Errorf("the probabilities sum to %v", total)
		}
		for _, term := range append(Terms(text), RequestTerms(text)...) {
			if term == "" || strings.ContainsAny(term, "\t\n") { // the memory index keeps terms between these
				t.Errorf("%q is a term", term)
			}
		}
	})
}
