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

// begin returns the message that a command was given and the router of its home.
func begin(r *env.Reader, in record.MessageInput, source vocab.Source, meta record.MessageMeta) (*router.Router, request.Message, error) {
	message, err := request.Read(r, in, source, meta)
	if err != nil {
		return nil, message, err
	}
	routes, err := router.Open(r.Home)
	return routes, message, err
}

// excerpt returns the start of a message, without secrets.
func excerpt(text string) string {
	return codec.Clip(codec.OneLine(codec.Redact(router.Opening(text))), policy.RouteExcerptChars)
}

// trimForReading spares a person the candidates that are only guesses, unless they are asked to choose among them.
func trimForReading(r *env.Reader, route *record.Route) {
	if r.Surface == env.CLI && !r.JSON && route.Action != vocab.RouteActionClarify {
		route.Recommendations = slices.DeleteFunc(route.Recommendations, func(c record.Recommendation) bool {
			return c.Score == 0 || route.Action == vocab.RouteActionFallback && c.Confidence == vocab.ConfidenceLow
		})
	}
}

// Recommend implements op.RouteHandler.
func (Area) Recommend(r *env.Reader, args *op.RecommendArgs) (*record.Recommendations, error) {
	routes, message, err := begin(r, record.MessageInput{Message: args.Message}, "", record.MessageMeta{})
	if err != nil {
		return nil, err
	}
	route := routes.Decide(message.Text, router.Options{Limit: args.Limit})
	trimForReading(r, route)
	result := &record.Recommendations{
		Query: excerpt(message.Text), Action: route.Action, Reason: route.Reason, Next: route.RoutingInstruction,
		Recommendations: route.Recommendations, WorkflowRoutePlan: routePlan(routes, route, message.Text),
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
	routes, message, err := begin(&w.Reader, args.MessageInput, args.Source, args.MessageMeta)
	if err != nil {
		return nil, err
	}
	route := routes.Decide(message.Text, router.Options{Limit: args.Limit, MinConfidence: args.MinConfidence, Source: args.Source})
	route.WorkflowRoutePlan = routePlan(routes, route, message.Text)
	trimForReading(&w.Reader, route)
	result := &record.RoutedMessage{Route: *route, SourceMetadata: message.Metadata}
	if args.IncludeMessage {
		result.RoutingPrompt = strings.TrimSuffix(route.RoutingPromptTemplate, request.Placeholder) + message.Text
	}
	if args.Record {
		if result.Runtime, err = recordRoute(w, route, message); err != nil {
			return nil, err
		}
	}
	return result, nil
}

// ChatRouteHint implements op.RouteHandler.
func (Area) ChatRouteHint(r *env.Reader, args *op.ChatRouteHintArgs) (*record.HintedMessage, error) {
	routes, message, err := begin(r, args.MessageInput, args.Source, args.MessageMeta)
	if err != nil {
		return nil, err
	}
	route := routes.Decide(message.Text, router.Options{Limit: args.MaxHints, Source: args.Source})
	hint := record.RouteHint{Action: route.Action}
	for _, candidate := range router.Hinted(route, args.MaxHints) {
		hint.Hints = append(hint.Hints, record.WorkflowHint{Workflow: candidate.Display, NextAction: candidate.NextAction, Confidence: candidate.Confidence})
		hint.PrimaryWorkflow = hint.Hints[0].Workflow
	}
	result := &record.HintedMessage{Source: message.Source, SourceMetadata: message.Metadata, MessageLength: message.Length(), RouteHint: hint}
	if args.PromptContext {
		result.PromptContext = router.HintText(route, args.MaxHints)
	}
	return result, nil
}

// HermesCompose implements op.RouteHandler.
func (Area) HermesCompose(r *env.Reader, args *op.HermesComposeArgs) (*record.Composition, error) {
	routes, message, err := begin(r, args.MessageInput, "", record.MessageMeta{})
	if err != nil {
		return nil, err
	}
	return compose(routes, message.Text, args.Constraints, args.CodingOwner)
}
