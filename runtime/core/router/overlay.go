package router

import (
	"math"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/request"
	"omh/runtime/core/skills"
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
	best, spellings := float64(policy.LearnedLikeness)/100, [][]string{match.RequestTerms(called.request)}
	if closed := strings.ReplaceAll(called.request, "-", ""); closed != called.request { // round-up, for roundup
		spellings = append(spellings, match.RequestTerms(closed))
	}
	for i, learned := range r.learned {
		if slices.Contains(learned.Digests, digest) {
			found, best = &r.learned[i], 2
		}
		for _, terms := range spellings {
			if likeness, added := compare(strings.Fields(learned.Terms), terms); likeness >= best && !r.asksForMore(learned.Workflow, added) {
				found, best = &r.learned[i], likeness
			}
		}
	}
	return found
}

// compare returns the cosine of a phrase's terms and a message's, and the terms that the message adds. A term with a typo counts.
func compare(known, terms []string) (likeness float64, added []string) {
	const leastLetters = 5 // of a word that one slip leaves recognisable
	if match.Cosine(known, terms) < 0.4 || min(len(known), len(terms)) == 1 && len(known) != len(terms) {
		return 0, nil // one word in common says too little
	}
	added = slices.DeleteFunc(slices.Clone(terms), func(term string) bool {
		return slices.ContainsFunc(known, func(word string) bool {
			return word == term || len(word) >= leastLetters && !slices.Contains(terms, word) && codec.EditDistance(word, term) == 1
		})
	})
	return float64(len(terms)-len(added)) / math.Sqrt(float64(len(known)*len(terms))), added
}

// asksForMore reports whether what a message adds to a phrase makes it another request: "fix the crash in" the Friday roundup.
// One word is not enough, since a rewording often swaps one.
func (r *Router) asksForMore(workflow string, added []string) bool {
	if len(added) < 2 {
		return false
	}
	alone := r.model.Rank(strings.Join(added, " ")).Candidates[0]
	return alone.Probability > 0.8 && alone.Label != workflow
}

// learnedSkill returns the skill that a person approved for a text like this one, or nil.
func (r *Router) learnedSkill(text string, called call) *record.Skill {
	if learned := r.closest(text, called); learned != nil {
		return skills.Lookup(learned.Workflow)
	}
	return nil
}

// followOverlay puts a route that a person approved in place of the model's. It does not outrank their settings.
func (r *Router) followOverlay(route *record.Route, text string, called call) {
	learned := r.closest(text, called)
	if learned == nil || r.settings.Routing == vocab.RoutingModeExplicit {
		return
	}
	skill := skills.Lookup(learned.Workflow)
	if skill == nil || !r.On(skill) && skill.Name != HomeSkill {
		return
	}
	route.Reason, route.Clarification = "The message is like one whose route was approved as "+learned.CandidateID+".", ""
	if skill.Name == HomeSkill {
		route.Action, route.Recommendations = vocab.RouteActionFallback, nil
		return
	}
	route.Action = vocab.RouteActionDispatch
	route.Recommendations = []record.Recommendation{recommendation(skill, 100, vocab.ConfidenceHigh, []string{learned.CandidateID})}
}
