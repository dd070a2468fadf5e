package hosts

import (
	"slices"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/kit/env"
)

// OwnSighting starts the record of an event that omh took part in itself.
func OwnSighting(w *env.Writer, host string, basis vocab.Basis) record.HostSighting {
	return record.HostSighting{
		Host: host, SessionID: w.Session, Status: vocab.SightingStatusObserved, Observed: true,
		Basis: basis, Source: policy.Name, RecordedAt: w.Stamp(),
	}
}

// ObservePlugin records an event of the plugin in the caller's Hermes home.
func ObservePlugin(w *env.Writer, o *record.PluginObservation) error {
	ending := o.Event == vocab.PluginEventSessionEnd || o.Event == vocab.PluginEventPluginUnload
	o.NativeIntegrationActive = o.Observed && !ending
	return registry.PluginObservations.Append(w.Store, HomeID(w.HermesHome), o)
}

// ObserveMCP records an event of the MCP server.
func ObserveMCP(w *env.Writer, session *record.MCPSession) error {
	return registry.MCPSessions.Append(w.Store, string(session.Basis), session)
}

// ObserveMCPCall records that the MCP server answered a host's call.
func ObserveMCPCall(w *env.Writer, host, tool string) error {
	sighting := OwnSighting(w, host, vocab.BasisMeasured)
	sighting.Tool = tool
	return ObserveMCP(w, &record.MCPSession{Event: vocab.MCPEventToolCall, HostSighting: sighting})
}

// PluginEvents returns the plugin's latest observed events in the caller's Hermes home, newest first.
func PluginEvents(r *env.Reader) []*record.PluginObservation {
	events, _ := registry.PluginObservations.Tail(r.Home, HomeID(r.HermesHome), policy.HostEventsSearched)
	slices.Reverse(events)
	return slices.DeleteFunc(events, func(o *record.PluginObservation) bool { return !o.Observed })
}

// LastMCPEvent returns the MCP server's latest observed event that is known on one basis, or nil.
func LastMCPEvent(r *env.Reader, basis vocab.Basis) *record.MCPSession {
	events, _ := registry.MCPSessions.Tail(r.Home, string(basis), policy.HostEventsSearched)
	for _, event := range slices.Backward(events) {
		if event.Observed {
			return event
		}
	}
	return nil
}
