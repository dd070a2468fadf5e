package index

import (
	"math"
	"slices"

	"omh/runtime/kit/match"
)

// Rivals say how a trained model reads the request that the documents compete for.
type Rivals struct {
	// Specific is the probability of the model's labels that do one particular job. A label for a broad job, such as
	// "look something up", is left out: a document that matches is the better answer.
	Specific float64
	// Fault is the probability of its labels for reports of faults, which name many things and ask for none of them.
	Fault float64
	// Reply is the probability that the message only continues a conversation.
	Reply float64
	// Lean is added to the log odds of the documents. It is 0 for a turn of any chat.
	Lean float64
}

// RivalsOf sums a ranking's probabilities, given the labels that are broad and those for faults.
func RivalsOf(ranking match.Ranking, broad, faults []string) Rivals {
	rivals := Rivals{Reply: ranking.Reply}
	for _, candidate := range ranking.Candidates {
		if !slices.Contains(broad, candidate.Label) {
			rivals.Specific += candidate.Probability
		}
		if slices.Contains(faults, candidate.Label) {
			rivals.Fault += candidate.Probability
		}
	}
	return rivals
}

// Chances returns, for each match, the probability that the request is meant for its document. What is left of 1
// belongs to the model's labels. The matches are those of Search, less any that the caller cannot offer.
func Chances(matches []Match, rivals Rivals) []float64 {
	if len(matches) == 0 {
		return nil
	}
	best := matches[0]
	// A logistic regression, fitted on requests that were meant for a document and on chats that were not.
	logit := 3 + 5*math.Log(best.Score) - math.Log(best.Share) - 2.9*rivals.Specific - 1.9*rivals.Fault
	// The model takes some short orders in unknown words for replies, so a strong match can outweigh it.
	logit += 2*math.Log1p(-min(rivals.Reply, 1)) + rivals.Lean
	forAny := 1 / (1 + math.Exp(-logit))

	// A document with nine tenths of the best score is about half as likely to be the one.
	const steepness = 6
	chances := make([]float64, len(matches))
	var total float64
	for i, m := range matches {
		chances[i] = math.Pow(m.Score/best.Score, steepness)
		total += chances[i]
	}
	for i := range chances {
		chances[i] *= forAny / total
	}
	return chances
}
