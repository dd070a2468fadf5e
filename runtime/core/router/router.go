// Package router decides which skill a message asks for. Every surface uses the one Router: a call by name goes by
// rule, and for the rest a trained model ranks omh's skills together with those that Hermes has from other authors.
package router

import (
	"cmp"
	"fmt"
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
	"omh/runtime/kit/env"
	"omh/runtime/kit/match"
	"omh/runtime/kit/store"
)

const (
	// HomeSkill is selected when no workflow starts.
	HomeSkill = skills.Home
	// choices is how many candidates a clarification offers.
	choices = 3
)

// A Router routes messages under one user's settings.
type Router struct {
	settings *record.Settings
	model    match.Model
	learned  []record.LearnedRoute
	library  *skills.Library
}

// Options adjust one decision. The zero value lists three candidates and dispatches at high confidence.
type Options struct {
	Limit         int
	MinConfidence vocab.Confidence
	Source        vocab.Source
}

// New returns a router of omh's own skills that keeps to the given settings.
func New(chosen *record.Settings) (*Router, error) {
	model, err := match.Open(router.Model)
	if err != nil {
		return nil, err
	}
	return &Router{settings: chosen, model: model, library: &skills.Library{}}, nil
}

// Open returns the router of an omh home, for work that only omh's own skills can carry, such as a plan or a handoff.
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
	if err != nil {
		return nil, err
	}
	r.learned = overlay.Routes
	return r, nil
}

// OpenAll returns the router of every skill that Hermes can load on a platform, which may be "".
func OpenAll(reader *env.Reader, platform string) (*Router, error) {
	return openAll(reader, platform, nil)
}

func openAll(reader *env.Reader, platform string, tools []string) (*Router, error) {
	r, err := Open(reader.Home)
	if err != nil {
		return nil, err
	}
	r.library = skills.OpenLibrary(reader, platform, tools)
	return r, nil
}

// Decide routes one message among omh's own skills.
func Decide(home store.Reader, text string, options Options) (*record.Route, error) {
	r, err := Open(home)
	if err != nil {
		return nil, err
	}
	return r.Decide(text, options), nil
}

// Skill returns a skill by the name that a route gives it, or nil.
func (r *Router) Skill(name string) *record.Skill { return r.library.Lookup(name) }

// On reports whether a skill is switched on, in omh's settings and in Hermes' config.
func (r *Router) On(skill *record.Skill) bool {
	return !r.library.Disables(skill) && (skills.IsOther(skill) || settings.Enabled(r.settings, skill))
}

// HowToSwitchOn is the answer to a request for a skill that is off.
func (r *Router) HowToSwitchOn(skill *record.Skill) string {
	if r.library.Disables(skill) {
		return skill.Display + " is disabled in Hermes; `hermes skills config` switches it on"
	}
	return fmt.Sprintf("%s is off; `omh skill enable %[1]s` switches it on", skill.Name)
}

// Decide routes a message, in a time that does not grow with its size. The recommendations' cues
// are words of the message, so a record should keep RouteDecision and not the whole result.
func (r *Router) Decide(text string, options Options) *record.Route {
	called := r.readCall(text)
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
		fallBack(route, "The message calls a name that is not an omh skill.")
		route.Explicit = true
		route.Clarification = called.refusal
	case called.unknownSkill:
		fallBack(route, "The user has chosen a skill that is not omh's.")
	default:
		route.Recommendations = r.recommend(called, max(limit, choices), r.On)
		r.choose(route)
		if ruled := r.applyRules(text, called); ruled != nil {
			r.follow(route, ruled)
		}
	}
	r.complete(route)
	route.Recommendations = route.Recommendations[:min(limit, len(route.Recommendations))]
	return route
}

func fallBack(route *record.Route, reason string) {
	route.Action, route.Reason = vocab.RouteActionFallback, reason
}

// dispatchTo starts a skill that a rule chose, and so has no rivals.
func dispatchTo(route *record.Route, skill *record.Skill, reason, cue string) {
	route.Action, route.Reason = vocab.RouteActionDispatch, reason
	route.Recommendations = []record.Recommendation{recommendation(skill, 1, vocab.ConfidenceHigh, []string{cue})}
}

func (r *Router) answerCall(route *record.Route, called call) {
	route.Explicit = true
	if r.On(called.skill) {
		dispatchTo(route, called.skill, "The message calls "+called.skill.Name+" by name.", called.name)
		return
	}
	fallBack(route, "The message calls a skill that is off.")
	route.Clarification = r.HowToSwitchOn(called.skill)
}

// follow puts what a rule chose in place of the model's route.
func (r *Router) follow(route *record.Route, ruled *ruling) {
	route.Clarification = ""
	if ruled.skill.Name == HomeSkill {
		fallBack(route, ruled.reason)
		route.Recommendations = nil
		return
	}
	dispatchTo(route, ruled.skill, ruled.reason, ruled.cue)
}

// choose sets the action from the model's recommendations.
func (r *Router) choose(route *record.Route) {
	var best record.Recommendation
	if len(route.Recommendations) > 0 {
		best = route.Recommendations[0]
	}
	isOff := func(skill record.Skill) bool { return !settings.Enabled(r.settings, &skill) }
	switch {
	case r.settings.Routing == vocab.RoutingModeExplicit:
		fallBack(route, "Routing is explicit, and the message calls no skill by name.")
	case best.Score > 0 && atLeast(best.Confidence, route.Threshold):
		route.Action, route.Reason = vocab.RouteActionDispatch, "The request fits "+best.Skill+"."
	case atLeast(best.Confidence, vocab.ConfidenceMedium):
		route.Action, route.Reason = vocab.RouteActionClarify, "The request does not say enough to choose a workflow."
		route.Clarification = "Which do you mean: " + strings.Join(names(route.Recommendations), ", ") +
			", or none of them?"
	case slices.ContainsFunc(catalog.Skills, isOff):
		fallBack(route, "No skill that is on fits the message; `omh skill list` shows those that are off.")
	default:
		fallBack(route, "The message needs no skill.")
	}
}

func atLeast(have, want vocab.Confidence) bool {
	return slices.Index(vocab.ConfidenceValues, have) >= slices.Index(vocab.ConfidenceValues, want)
}

func names(recommendations []record.Recommendation) []string {
	var found []string
	for _, candidate := range recommendations[:min(choices, len(recommendations))] {
		found = append(found, candidate.Skill)
	}
	return found
}

// complete fills in what follows from the action and the recommendations.
func (r *Router) complete(route *record.Route) {
	selected := skills.Lookup(HomeSkill)
	candidate, margin := selected, 0
	route.Confidence = vocab.ConfidenceLow
	if found := route.Recommendations; len(found) > 0 {
		candidate = r.Skill(found[0].Skill)
		route.Score, route.Confidence = found[0].Score, found[0].Confidence
		margin = found[0].Score
		if len(found) > 1 {
			margin -= found[1].Score
		}
	}
	switch {
	case route.Action == vocab.RouteActionDispatch:
		selected = candidate
		route.RoutingInstruction = "Load the " + selected.Display + " skill and follow it."
	case route.Action == vocab.RouteActionClarify:
		route.RoutingInstruction = "Ask the user: " + route.Clarification
	case route.Clarification != "":
		route.RoutingInstruction = "Tell the user: " + route.Clarification
	default:
		route.RoutingInstruction = "Answer directly."
	}
	route.SelectedSkill, route.SelectedHarness = selected.Name, selected.Harness
	route.CandidateSkill, route.CandidateHarness = candidate.Name, candidate.Harness
	route.Ambiguous = route.Action != vocab.RouteActionFallback && margin < policy.RouteAmbiguousMargin
	route.RoutingPromptTemplate = route.RoutingInstruction + "\n\nUser message:\n" + request.Placeholder
	route.RouteDecision = record.RouteDecision{
		Action: route.Action, SelectedSkill: selected.Name, Confidence: route.Confidence, Margin: margin,
		Candidates: names(route.Recommendations),
	}
}
