package router

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/skills"
	"omh/runtime/kit/match"
)

const (
	// cancelSkill is the one workflow that a single word can ask for.
	cancelSkill = "cancel"
	// partScore is what a part of a sentence must score: cut from its context, it misleads more than a whole message.
	partScore = 35
)

// rankOurs returns the model's ranking of omh's skills, shifted toward those that the operating model favours.
func (r *Router) rankOurs(request string) match.Ranking {
	ranking := r.model.Rank(request)
	shift := policy.RouteShiftsRow(r.settings.OperatingModelID)
	if shift == nil {
		return ranking
	}
	// Only the skills' shares change. The chance that a message needs no workflow stays.
	var before, after float64
	for i := range ranking.Candidates {
		candidate := &ranking.Candidates[i]
		before += candidate.Probability
		if slices.Contains(shift.Favoured, candidate.Label) {
			candidate.Probability *= policy.RouteShiftFactor
		}
		after += candidate.Probability
	}
	for i := range ranking.Candidates {
		ranking.Candidates[i].Probability *= before / after
	}
	slices.SortStableFunc(ranking.Candidates, func(a, b match.Candidate) int {
		return cmp.Compare(b.Probability, a.Probability)
	})
	return ranking
}

func totalOf(others []skills.Candidate) (probability float64) {
	for _, other := range others {
		probability += other.Probability
	}
	return probability
}

// A choice is a skill with its probability among all skills.
type choice struct {
	skill       *record.Skill
	probability float64
	ours        *match.Candidate // nil for another author's skill
}

// withoutBareObject reduces "fix it" to "fix". The model takes it for a follow-up, but a message that is routed alone
// has nothing to follow, and the verb is all that it says.
func withoutBareObject(request string) string {
	verb, object, _ := strings.Cut(request, " ")
	object = strings.TrimRight(match.Head(object, openingBytes), ".! ")
	if slices.Contains(policy.BareObjects, strings.ToLower(object)) {
		return verb
	}
	return request
}

// recommend returns the likeliest of the skills that are allowed.
func (r *Router) recommend(called call, limit int, allowed func(*record.Skill) bool) []record.Recommendation {
	ranking := r.rankOurs(withoutBareObject(called.request))
	others := r.library.Rank(called.request, ranking, limit, true)
	leftForOurs := 1 - totalOf(others)
	var all []choice
	for _, other := range others {
		all = append(all, choice{skill: other.Skill, probability: other.Probability})
	}
	for i, candidate := range ranking.Candidates {
		if skill := skills.Lookup(candidate.Label); skill != nil && skill != called.subject {
			all = append(all, choice{skill, leftForOurs * candidate.Probability, &ranking.Candidates[i]})
		}
	}
	slices.SortStableFunc(all, func(a, b choice) int { return cmp.Compare(b.probability, a.probability) })

	var found []record.Recommendation
	for i, c := range all {
		if len(found) == limit {
			break
		}
		if !allowed(c.skill) {
			continue
		}
		// Only the likeliest skill can start, even when it is off: a request for that is not one for the next best.
		mayStart := i == 0 && (ranking.Words > 1 || c.skill.Name == cancelSkill)
		var cues []string
		if c.ours != nil {
			// Without a cue the model knows none of the words, and has only their number and form to go by.
			cues = ranking.Cues(*c.ours)
			mayStart = mayStart && len(cues) > 0
		}
		level := confidence(c.probability, leftForOurs*ranking.None, mayStart)
		found = append(found, recommendation(c.skill, c.probability, level, cues))
	}
	return found
}

func confidence(skill, none float64, mayStart bool) vocab.Confidence {
	high := match.Rule{MinSkill: policy.RouteHighScore / 100.0, MinOdds: policy.RouteHighOdds}
	switch {
	case mayStart && high.Holds(skill, none):
		return vocab.ConfidenceHigh
	case none < 0.5 && skill >= policy.RouteMediumScore/100.0:
		return vocab.ConfidenceMedium
	}
	return vocab.ConfidenceLow
}

func recommendation(s *record.Skill, probability float64, level vocab.Confidence, cues []string) record.Recommendation {
	return record.Recommendation{
		Skill: s.Name, Display: s.Display, Score: int(math.Round(100 * probability)), Confidence: level, Matched: cues,
		NextAction: s.NextAction, Category: string(s.Category), HermesRole: s.Role, Description: s.Description,
	}
}

// SkillForPart returns the skill, on or off, that one part of a longer request asks for, or nil.
func (r *Router) SkillForPart(part string) *record.Skill {
	called := r.readCall(part)
	if called.skill != nil {
		return called.skill
	}
	if ruled := r.applyRules(part, called); ruled != nil {
		if ruled.skill.Name == HomeSkill {
			return nil
		}
		return ruled.skill
	}
	best := r.recommend(called, 1, func(*record.Skill) bool { return true })[0]
	if best.Confidence != vocab.ConfidenceHigh || best.Score < partScore {
		return nil
	}
	return r.Skill(best.Skill)
}
