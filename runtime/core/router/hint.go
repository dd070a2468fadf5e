package router

import (
	"fmt"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
)

// Hinted returns the workflows worth naming: none for a fallback, and more than one only when the choice is open.
func Hinted(route *record.Route, most int) []record.Recommendation {
	var found []record.Recommendation
	for i, candidate := range route.Recommendations {
		open := route.Action == vocab.RouteActionClarify || route.Ambiguous
		if route.Action == vocab.RouteActionFallback || i >= most || i > 0 && !open {
			break
		}
		found = append(found, candidate)
	}
	return found
}

// HintText returns the text to add to a model's context for a routed message, or "" when there is nothing
// to say. It names at most the given number of workflows, fits policy.RouteHintBytes, and is made of
// the catalog's words alone, so a message cannot speak through it.
func HintText(route *record.Route, most int) string {
	candidates := Hinted(route, most)
	switch {
	case len(candidates) == 0 && route.Clarification != "":
		return "[omh] " + route.RoutingInstruction
	case len(candidates) == 0:
		return ""
	case route.Explicit:
		return fmt.Sprintf("[omh] The user called the skill %s. Load it with skill_view unless it is loaded already.", candidates[0].Display)
	}
	text, closing := "[omh] This request may fit the skill", ". If it does, load it with skill_view first; if not, ignore this."
	if route.Action == vocab.RouteActionClarify {
		closing = ". If the conversation does not show what is meant, ask."
	}
	for i, candidate := range candidates {
		named := fmt.Sprintf(" %s (%s)", candidate.Display, candidate.Description)
		if i > 0 {
			named = " or" + named
		}
		if len(text)+len(named)+len(closing) > policy.RouteHintBytes {
			break
		}
		text += named
	}
	return text + closing
}
