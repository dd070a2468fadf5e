package router

import (
	"math"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/core/request"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/match"
)

// Learn returns what the overlay keeps of a phrase in order to know it and its close variants.
func Learn(phrase string) (digest, terms string) {
	return codec.Digest(request.Normal(phrase)), strings.Join(match.RequestTerms(withoutMentions(phrase)), " ")
}

// closest returns the approved route whose phrase is the message or most like it. The later of two equals wins.
func (r *Router) closest(text string, called call) (found *record.LearnedRoute) {
	if len(r.learned) == 0 {
		return nil
	}
	var digest string
	if len(text) <= policy.LearnedMessageBytes {
		digest = codec.Digest(request.Normal(text))
	}
	spellings := [][]string{match.RequestTerms(called.request)}
	if closed := strings.ReplaceAll(called.request, "-", ""); closed != called.request { // round-up, for roundup
		spellings = append(spellings, match.RequestTerms(closed))
	}
	best := float64(policy.LearnedLikeness) / 100
	for i, learned := range r.learned {
		if slices.Contains(learned.Digests, digest) {
			found, best = &r.learned[i], math.Inf(1)
		}
		for _, terms := range spellings {
			likeness, added := compare(strings.Fields(learned.Terms), terms)
			if likeness >= best && !r.asksForMore(learned.Workflow, added) {
				found, best = &r.learned[i], likeness
			}
		}
	}
	return found
}

// compare returns the cosine of a phrase's terms and a message's, and the terms that the message adds.
// A term with a typo counts as the same.
func compare(known, terms []string) (likeness float64, added []string) {
	const leastLetters = 5 // of a word that one typo leaves recognisable
	if match.Cosine(known, terms) < 0.4 || min(len(known), len(terms)) == 1 && len(known) != len(terms) {
		return 0, nil // one word in common says too little
	}
	added = slices.DeleteFunc(slices.Clone(terms), func(term string) bool {
		return slices.ContainsFunc(known, func(word string) bool {
			mayBeTypo := len(word) >= leastLetters && !slices.Contains(terms, word)
			return word == term || mayBeTypo && codec.EditDistance(word, term) == 1
		})
	})
	return float64(len(terms)-len(added)) / math.Sqrt(float64(len(known)*len(terms))), added
}

// asksForMore reports whether what a message adds to a phrase makes it another request, as "fix the crash in" does
// to "the Friday roundup". One word is not enough, since a rewording often swaps one.
func (r *Router) asksForMore(workflow string, added []string) bool {
	if len(added) < 2 {
		return false
	}
	alone := r.model.Rank(strings.Join(added, " ")).Candidates[0]
	return alone.Probability > 0.8 && alone.Label != workflow
}
