package route

import (
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/check"
	"omh/runtime/ingress"
	"omh/runtime/match"
	"omh/runtime/skills"
)

// Learn returns what the overlay keeps of a phrase in order to know it and its close variants.
func Learn(phrase string) (digest, terms string) {
	return check.Digest(ingress.Normal(phrase)), strings.Join(match.RequestTerms(withoutMentions(phrase)), " ")
}

// closest returns the approved route whose phrase is the message or most like it. The later of two equals wins.
func (r *Router) closest(text string, called call) (found *record.LearnedRoute) {
	if len(r.learned) == 0 {
		return nil
	}
	var digest string
	if len(text) <= policy.LearnedMessageBytes {
		digest = check.Digest(ingress.Normal(text))
	}
	terms, best := match.RequestTerms(called.request), float64(policy.LearnedLikeness)/100
	for i, learned := range r.learned {
		known := strings.Fields(learned.Terms)
		likeness := match.Cosine(known, terms)
		if slices.Contains(learned.Digests, digest) {
			likeness = 2
		} else if min(len(known), len(terms)) == 1 && len(known) != len(terms) {
			continue // one word in common says too little
		}
		if likeness >= best {
			found, best = &r.learned[i], likeness
		}
	}
	return found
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
	if skill == nil || !r.on(skill) && skill.Name != HomeSkill {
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
