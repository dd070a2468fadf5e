// Package hostevents records what a wrapper saw a host do with the plugin or the MCP server, and lists such events.
package hostevents

import (
	"cmp"
	"errors"
	"slices"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/hosts"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// Area handles the commands for hosts' events.
type Area struct{}

// PluginObserveHost implements op.HosteventsHandler.
func (Area) PluginObserveHost(w *env.Writer, args *op.PluginObserveHostArgs) (*record.PluginObserved, error) {
	sighting, err := reported(w, args.HostReport, args.Event == vocab.PluginEventToolCall)
	if err != nil {
		return nil, err
	}
	event := record.PluginObservation{Event: args.Event, HostSighting: sighting, Hook: args.Hook}
	err = hosts.ObservePlugin(w, &event)
	return &record.PluginObserved{Observation: event}, err
}

// MCPObserveHost implements op.HosteventsHandler.
func (Area) MCPObserveHost(w *env.Writer, args *op.MCPObserveHostArgs) (*record.MCPObserved, error) {
	sighting, err := reported(w, args.HostReport, args.Event == vocab.MCPEventToolCall)
	if err != nil {
		return nil, err
	}
	event := record.MCPSession{Event: args.Event, HostSighting: sighting}
	err = hosts.ObserveMCP(w, &event)
	return &record.MCPObserved{Observation: event}, err
}

func reported(w *env.Writer, report record.HostReport, isToolCall bool) (record.HostSighting, error) {
	observed := report.Status == vocab.SightingStatusObserved
	sighting := record.HostSighting{
		Host: report.Host, SessionID: report.Session, Status: report.Status, Observed: observed,
		Basis: vocab.BasisReported, Source: report.Source, Tool: report.Tool, EvidenceRefs: report.EvidenceRefs,
		Message: report.Message, RecordedAt: w.Stamp(),
	}
	switch {
	case observed && len(report.EvidenceRefs) == 0:
		return sighting, errors.New("an observed event needs evidence; " +
			"add --evidence-ref, or use --status not_observed")
	case observed && isToolCall && report.Tool == "":
		return sighting, errors.New("an observed tool call needs the tool's name; add --tool")
	}
	return sighting, nil
}

// PluginObservations implements op.HosteventsHandler.
func (Area) PluginObservations(r *env.Reader, args *op.PluginObservationsArgs) (*record.PluginObservations, error) {
	events, faults := registry.PluginObservations.Tail(r.Home, hosts.HomeID(r.HermesHome), args.Limit)
	list := &record.PluginObservations{Observations: newestFirst(events), Errors: store.Messages(faults)}
	return list, env.Verdict(len(faults) == 0)
}

// MCPSessions implements op.HosteventsHandler.
func (Area) MCPSessions(r *env.Reader, args *op.MCPSessionsArgs) (*record.MCPSessions, error) {
	list := &record.MCPSessions{}
	var events []*record.MCPSession
	for _, basis := range []vocab.Basis{vocab.BasisMeasured, vocab.BasisReported} {
		latest, faults := registry.MCPSessions.Tail(r.Home, string(basis), args.Limit)
		events = append(events, latest...)
		list.Errors = append(list.Errors, store.Messages(faults)...)
	}
	slices.SortStableFunc(events, func(a, b *record.MCPSession) int { return cmp.Compare(a.RecordedAt, b.RecordedAt) })
	list.Sessions = newestFirst(events[max(0, len(events)-args.Limit):])
	return list, env.Verdict(len(list.Errors) == 0)
}

func newestFirst[T any](values []*T) (reversed []T) {
	for _, value := range slices.Backward(values) {
		reversed = append(reversed, *value)
	}
	return reversed
}
