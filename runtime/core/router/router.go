// Package router decides which workflow a message asks for.
// Every surface uses the one Router: calls by name go by rule, and the rest to a model.
package router

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"omh/generated/catalog"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/router"
	"omh/generated/vocab"
	"omh/runtime/core/request"
	"omh/runtime/core/settings"
	"omh/runtime/core/skills"
	"omh/runtime/kit/match"
	"omh/runtime/kit/store"
)

const (
	// HomeSkill is selected when no workflow starts.
	HomeSkill = "oh-my-hermes"
	// cancelSkill is the one workflow that a single word can ask for.
	cancelSkill = "cancel"
	// choices is how many candidates a clarification offers.
	choices = 3
)

// A Router routes messages under one user's settings. It reads no file and no clock.
type Router struct {
	settings *record.Settings
	model    match.Model
	learned  []record.LearnedRoute
}

// Options adjust one decision. The zero value lists three candidates and dispatches at high confidence.
type Options struct {
	Limit         int
	MinConfidence vocab.Confidence
	Source        vocab.Source
}

// Open returns the router of an omh home.
func Open(home store.Reader) (*Router, error) {
	chosen, err := settings.Load(home)
	if err != nil {
		return nil, err
	}
	overlay, err := registry.RouteOverlay.GetOrDefault(home, "")
	if err != nil {
		return nil, fmt.Errorf("%w; mend or delete that file", err)
	}
	r, err := New(chosen)
	if err == nil {
		r.learned = overlay.Routes
	}
	return r, err
}

// New returns a router that keeps to the given settings.
func New(chosen *record.Settings) (*Router, error) {
	model, err := match.Open(router.Model)
	if err != nil {
		return nil, err
	}
	return &Router{settings: chosen, model: model}, nil
}

// Decide routes one message with the router of an omh home.
func Decide(home store.Reader, text string, options Options) (*record.Route, error) {
	r, err := Open(home)
	if err != nil {
		return nil, err
	}
	return r.Decide(text, options), nil
}

// Decide routes a message, in a time that does not grow with its size. The recommendations' cues
// are words of the message, so a record should keep RouteDecision and not the whole result.
func (r *Router) Decide(text string, options Options) *record.Route {
	called := readCall(text)
	limit := cmp.Or(options.Limit, choices)
	route := &record.Route{
		Threshold: cmp.Or(options.MinConfidence, vocab.ConfidenceHigh),
		Source:    cmp.Or(options.Source, vocab.SourceGeneric),
		Language:  LanguageOf(called.request),
		TaskCard:  taskCard(called.request),
	}
	switch {
	case called.skill != nil:
		r.answerCall(route, called)
	case called.refusal != "":
		route.Action, route.Explicit = vocab.RouteActionFallback, true
		route.Reason, route.Clarification = "The message calls a name that is not an omh skill.", called.refusal
	case called.foreign:
		route.Action, route.Reason = vocab.RouteActionFallback, "The user has loaded a skill that is not omh's."
	default:
		route.Recommendations = r.recommend(called, max(limit, choices), r.On)
		r.choose(route)
		r.followOverlay(route, text, called)
	}
	complete(route)
	route.Recommendations = route.Recommendations[:min(limit, len(route.Recommendations))]
	return route
}

// On reports whether the user's settings leave a skill on.
func (r *Router) On(skill *record.Skill) bool { return settings.Enabled(r.settings, skill) }

func (r *Router) answerCall(route *record.Route, called call) {
	route.Explicit = true
	if !r.On(called.skill) {
		route.Action, route.Reason = vocab.RouteActionFallback, "The message calls a skill that is off."
		route.Clarification = HowToSwitchOn(called.skill)
		return
	}
	route.Action, route.Reason = vocab.RouteActionDispatch, "The message calls "+called.skill.Name+" by name."
	route.Recommendations = []record.Recommendation{recommendation(called.skill, 100, vocab.ConfidenceHigh, []string{called.name})}
}

// HowToSwitchOn is the answer to a request for a skill that is off.
func HowToSwitchOn(skill *record.Skill) string {
	return fmt.Sprintf("%s is off; `omh skill enable %[1]s` switches it on", skill.Name)
}

// recommend returns the likeliest of the skills that are allowed.
func (r *Router) recommend(called call, limit int, allowed func(*record.Skill) bool) []record.Recommendation {
	ranking := r.model.Rank(called.request)
	var found []record.Recommendation
	// Only the likeliest skill can start, even when it is off: a request for that is not one for the next best.
	first := true
	for _, candidate := range ranking.Candidates {
		if len(found) == limit {
			break
		}
		skill := skills.Lookup(candidate.Label)
		if skill == nil || skill == called.subject {
			continue
		}
		if allowed(skill) {
			score := int(math.Round(100 * candidate.Probability))
			// Without a cue the model knows none of the words, and has only their number and form to go by.
			cues := ranking.Cues(candidate)
			mayStart := first && len(cues) > 0 && (ranking.Words > 1 || skill.Name == cancelSkill)
			found = append(found, recommendation(skill, score, confidence(candidate.Probability, ranking.None, mayStart), cues))
		}
		first = false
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

func atLeast(have, want vocab.Confidence) bool {
	return slices.Index(vocab.ConfidenceValues, have) >= slices.Index(vocab.ConfidenceValues, want)
}

func recommendation(skill *record.Skill, score int, confidence vocab.Confidence, cues []string) record.Recommendation {
	return record.Recommendation{
		Skill: skill.Name, Display: skill.Display, Score: score, Confidence: confidence, Matched: cues,
		NextAction: skill.NextAction, Category: string(skill.Category), HermesRole: skill.Role, Description: skill.Description,
	}
}

// choose sets the action from the model's recommendations.
func (r *Router) choose(route *record.Route) {
	var best record.Recommendation
	if len(route.Recommendations) > 0 {
		best = route.Recommendations[0]
	}
	switch {
	case r.settings.Routing == vocab.RoutingModeExplicit:
		route.Action, route.Reason = vocab.RouteActionFallback, "Routing is explicit, and the message calls no skill by name."
	case best.Score > 0 && atLeast(best.Confidence, route.Threshold):
		route.Action, route.Reason = vocab.RouteActionDispatch, "The request fits "+best.Skill+"."
	case atLeast(best.Confidence, vocab.ConfidenceMedium):
		route.Action, route.Reason = vocab.RouteActionClarify, "The request does not say enough to choose a workflow."
		route.Clarification = "Which do you mean: " + strings.Join(names(route.Recommendations), ", ") + ", or none of them?"
	case slices.ContainsFunc(catalog.Skills, func(skill record.Skill) bool { return !r.On(&skill) }):
		route.Action, route.Reason = vocab.RouteActionFallback, "No skill that is on fits the message; `omh skill list` shows those that are off."
	default:
		route.Action, route.Reason = vocab.RouteActionFallback, "The message needs no workflow."
	}
}

func names(recommendations []record.Recommendation) []string {
	var found []string
	for _, candidate := range recommendations[:min(choices, len(recommendations))] {
		found = append(found, candidate.Skill)
	}
	return found
}

// complete fills in what follows from the action and the recommendations.
func complete(route *record.Route) {
	selected := skills.Lookup(HomeSkill)
	candidate, margin := selected, 0
	route.Confidence = vocab.ConfidenceLow
	if found := route.Recommendations; len(found) > 0 {
		candidate = skills.Lookup(found[0].Skill)
		route.Score, route.Confidence, margin = found[0].Score, found[0].Confidence, found[0].Score
		if len(found) > 1 {
			margin -= found[1].Score
		}
	}
	switch route.Action {
	case vocab.RouteActionDispatch:
		selected = candidate
		route.RoutingInstruction = "Load the " + selected.Display + " skill and follow it."
	case vocab.RouteActionClarify:
		route.RoutingInstruction = "Ask the user: " + route.Clarification
	case vocab.RouteActionFallback:
		route.RoutingInstruction = "Answer directly."
		if route.Clarification != "" {
			route.RoutingInstruction = "Tell the user: " + route.Clarification
		}
	}
	route.SelectedSkill, route.SelectedHarness = selected.Name, selected.Harness
	route.CandidateSkill, route.CandidateHarness = candidate.Name, candidate.Harness
	route.Ambiguous = route.Action != vocab.RouteActionFallback && margin < policy.RouteAmbiguousMargin
	route.RoutingPromptTemplate = route.RoutingInstruction + "\n\nUser message:\n" + request.Placeholder
	route.RouteDecision = record.RouteDecision{
		Action: route.Action, SelectedSkill: selected.Name, Confidence: route.Confidence, Margin: margin, Candidates: names(route.Recommendations),
	}
}

// partScore is what a part of a sentence must score: cut from its context, it misleads more than a whole message.
const partScore = 35

// SkillForPart returns the skill, on or off, that one part of a longer request asks for, or nil.
func (r *Router) SkillForPart(part string) *record.Skill {
	called := readCall(part)
	if called.skill != nil {
		return called.skill
	}
	if learned := r.learnedSkill(part, called); learned != nil {
		if learned.Name == HomeSkill {
			return nil
		}
		return learned
	}
	best := r.recommend(called, 1, func(*record.Skill) bool { return true })[0]
	if best.Confidence != vocab.ConfidenceHigh || best.Score < partScore {
		return nil
	}
	return skills.Lookup(best.Skill)
}
