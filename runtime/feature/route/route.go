// Package route handles the commands that route a message, and those that show the catalogs built on the skills.
package route

import (
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/request"
	"omh/runtime/core/router"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// Area handles the routing and catalog commands.
type Area struct{}

// openFor returns the router of every skill that Hermes can load where a message came from.
func openFor(r *env.Reader, source vocab.Source) (*router.Router, error) {
	return router.OpenAll(r, string(source)) // Hermes knows discord, slack and telegram by the same words
}

// excerpt returns the start of a message, without secrets.
func excerpt(text string) string {
	return codec.Clip(codec.OneLine(codec.Redact(router.Opening(text))), policy.RouteExcerptChars)
}

// trimForReading spares a person the candidates that are only guesses, unless they are asked to choose among them.
func trimForReading(r *env.Reader, route *record.Route) {
	if r.Surface != env.CLI || r.JSON || route.Action == vocab.RouteActionClarify {
		return
	}
	route.Recommendations = slices.DeleteFunc(route.Recommendations, func(c record.Recommendation) bool {
		return c.Score == 0 || route.Action == vocab.RouteActionFallback && c.Confidence == vocab.ConfidenceLow
	})
}

// Recommend implements op.RouteHandler.
func (Area) Recommend(r *env.Reader, args *op.RecommendArgs) (*record.Recommendations, error) {
	text, err := request.Text(r, record.MessageInput{Message: args.Message})
	if err != nil {
		return nil, err
	}
	routes, err := router.OpenAll(r, "")
	if err != nil {
		return nil, err
	}
	route := routes.Decide(text, router.Options{Limit: args.Limit})
	trimForReading(r, route)
	result := &record.Recommendations{
		Query: excerpt(text), Action: route.Action, Reason: route.Reason, Next: route.RoutingInstruction,
		Recommendations: route.Recommendations, WorkflowRoutePlan: routePlan(routes, route, text),
	}
	if r.Surface == env.CLI && !r.JSON && route.Action == vocab.RouteActionDispatch {
		result.Next = "in Hermes, ask in these words, or start with /" + route.Recommendations[0].Display
	} else if r.Surface == env.CLI && !r.JSON {
		result.Next = route.Clarification // the instruction is for a model
	}
	// A tool's result stays in the model's context, so the weakest candidates give way.
	for r.Surface != env.CLI && len(result.Recommendations) > 1 {
		if encoded, err := codec.Encode(result); err != nil || len(encoded) < policy.RouteToolBytes {
			return result, err
		}
		result.Recommendations = result.Recommendations[:len(result.Recommendations)-1]
	}
	return result, nil
}

// ChatRoute implements op.RouteHandler.
func (Area) ChatRoute(w *env.Writer, args *op.ChatRouteArgs) (*record.RoutedMessage, error) {
	message, err := request.Read(&w.Reader, args.MessageInput, args.Source, args.MessageMeta)
	if err != nil {
		return nil, err
	}
	routes, err := openFor(&w.Reader, args.Source)
	if err != nil {
		return nil, err
	}
	options := router.Options{Limit: args.Limit, MinConfidence: args.MinConfidence, Source: args.Source}
	route := routes.Decide(message.Text, options)
	route.WorkflowRoutePlan = routePlan(routes, route, message.Text)
	trimForReading(&w.Reader, route)
	result := &record.RoutedMessage{Route: *route, SourceMetadata: message.Metadata}
	if args.IncludeMessage {
		result.RoutingPrompt = strings.TrimSuffix(route.RoutingPromptTemplate, request.Placeholder) + message.Text
	}
	if args.Record {
		result.Runtime, err = recordRoute(w, route, message)
		if err != nil {
			return nil, err
		}
	}
	return result, nil
}

// ChatRouteHint implements op.RouteHandler.
func (Area) ChatRouteHint(r *env.Reader, args *op.ChatRouteHintArgs) (*record.HintedMessage, error) {
	message, err := request.Read(r, args.MessageInput, args.Source, args.MessageMeta)
	if err != nil {
		return nil, err
	}
	routes, err := openFor(r, args.Source)
	if err != nil {
		return nil, err
	}
	route := routes.Decide(message.Text, router.Options{Limit: args.MaxHints, Source: args.Source})
	result := &record.HintedMessage{
		Source: message.Source, SourceMetadata: message.Metadata, MessageLength: message.Length(),
		RouteHint: routeHint(route),
	}
	if args.PromptContext {
		result.PromptContext = promptContext(routes, route, router.Turn{Message: message.Text, Later: args.LaterTurn})
	}
	return result, nil
}

// routeHint lists the workflows that a wrapper may offer: none for a fallback, and several only if the choice is open.
func routeHint(route *record.Route) record.RouteHint {
	hint := record.RouteHint{Action: route.Action}
	if route.Action == vocab.RouteActionFallback {
		return hint
	}
	offered := route.Recommendations
	if route.Action == vocab.RouteActionDispatch && !route.Ambiguous {
		offered = offered[:1]
	}
	hint.PrimaryWorkflow = offered[0].Display
	for _, c := range offered {
		hint.Hints = append(hint.Hints,
			record.WorkflowHint{Workflow: c.Display, NextAction: c.NextAction, Confidence: c.Confidence})
	}
	return hint
}

// promptContext is the hint that Hermes' plugin would add. A wrapper does not load a called skill as Hermes does, so
// it also gets a line for a call by name.
func promptContext(routes *router.Router, route *record.Route, turn router.Turn) string {
	switch {
	case route.Explicit && route.Action == vocab.RouteActionDispatch:
		return router.CalledText(routes.Skill(route.SelectedSkill))
	case route.Explicit:
		return "[omh] " + route.RoutingInstruction
	}
	return routes.Hint(turn).Text
}
