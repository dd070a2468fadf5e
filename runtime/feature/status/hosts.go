package status

import (
	"cmp"
	"errors"
	"slices"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/hosts"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// OwnSighting starts the record of an event that omh took part in itself.
func OwnSighting(w *env.Writer, host string, basis vocab.Basis) record.HostSighting {
	return record.HostSighting{
		Host: host, SessionID: w.Session, Status: vocab.SightingStatusObserved, Observed: true, Basis: basis, Source: "omh", RecordedAt: w.Stamp(),
	}
}

func reportedSighting(w *env.Writer, report record.HostReport, isToolCall bool) (record.HostSighting, error) {
	observed := report.Status == vocab.SightingStatusObserved
	switch {
	case observed && len(report.EvidenceRefs) == 0:
		return record.HostSighting{}, errors.New("an observed event needs evidence; add --evidence-ref, or use --status not_observed")
	case observed && isToolCall && report.Tool == "":
		return record.HostSighting{}, errors.New("an observed tool call needs the tool's name; add --tool")
	}
	return record.HostSighting{
		Host: report.Host, SessionID: report.Session, Status: report.Status, Observed: observed, Basis: vocab.BasisReported,
		Source: report.Source, Tool: report.Tool, EvidenceRefs: report.EvidenceRefs, Message: report.Message, RecordedAt: w.Stamp(),
	}, nil
}

// ObservePlugin records an event of the plugin in the caller's Hermes home.
func ObservePlugin(w *env.Writer, o *record.PluginObservation) error {
	o.NativeIntegrationActive = o.Observed && o.Event != vocab.PluginEventSessionEnd && o.Event != vocab.PluginEventPluginUnload
	return registry.PluginObservations.Append(w.Store, hosts.HomeID(w.HermesHome), o)
}

// ObserveMCPCall records that the MCP server answered a host's call.
func ObserveMCPCall(w *env.Writer, host, tool string) error {
	session := &record.MCPSession{Event: vocab.MCPEventToolCall, HostSighting: OwnSighting(w, host, vocab.BasisMeasured)}
	session.Tool = tool
	return observeMCP(w, session)
}

func observeMCP(w *env.Writer, session *record.MCPSession) error {
	return registry.MCPSessions.Append(w.Store, string(session.Basis), session)
}

// lastPluginEvent returns the plugin's latest observed event in the caller's Hermes home, or nil.
func lastPluginEvent(r *env.Reader) *record.PluginObservation {
	events, _ := registry.PluginObservations.Tail(r.Home, hosts.HomeID(r.HermesHome), policy.HostEventsSearched)
	return last(events, func(o *record.PluginObservation) bool { return o.Observed })
}

// lastMCPEvent returns the latest observed event that is known on some basis, or nil.
func lastMCPEvent(r *env.Reader, basis vocab.Basis) *record.MCPSession {
	events, _ := registry.MCPSessions.Tail(r.Home, string(basis), policy.HostEventsSearched)
	return last(events, func(s *record.MCPSession) bool { return s.Observed })
}

func last[T any](values []*T, wanted func(*T) bool) *T {
	for _, value := range slices.Backward(values) {
		if wanted(value) {
			return value
		}
	}
	return nil
}

func newestFirst[T any](values []*T) (reversed []T) {
	for _, value := range slices.Backward(values) {
		reversed = append(reversed, *value)
	}
	return reversed
}

// PluginObserveHost implements op.StatusHandler.
func (Area) PluginObserveHost(w *env.Writer, args *op.PluginObserveHostArgs) (*record.PluginObserved, error) {
	sighting, err := reportedSighting(w, args.HostReport, args.Event == vocab.PluginEventToolCall)
	if err != nil {
		return nil, err
	}
	result := &record.PluginObserved{Observation: record.PluginObservation{Event: args.Event, HostSighting: sighting, Hook: args.Hook}}
	return result, ObservePlugin(w, &result.Observation)
}

// MCPObserveHost implements op.StatusHandler.
func (Area) MCPObserveHost(w *env.Writer, args *op.MCPObserveHostArgs) (*record.MCPObserved, error) {
	sighting, err := reportedSighting(w, args.HostReport, args.Event == vocab.MCPEventToolCall)
	if err != nil {
		return nil, err
	}
	result := &record.MCPObserved{Observation: record.MCPSession{Event: args.Event, HostSighting: sighting}}
	return result, observeMCP(w, &result.Observation)
}

// PluginObservations implements op.StatusHandler.
func (Area) PluginObservations(r *env.Reader, args *op.PluginObservationsArgs) (*record.PluginObservations, error) {
	events, faults := registry.PluginObservations.Tail(r.Home, hosts.HomeID(r.HermesHome), args.Limit)
	return &record.PluginObservations{Observations: newestFirst(events), Errors: store.Messages(faults)}, env.Verdict(len(faults) == 0)
}

// MCPSessions implements op.StatusHandler.
func (Area) MCPSessions(r *env.Reader, args *op.MCPSessionsArgs) (*record.MCPSessions, error) {
	events, faults := registry.MCPSessions.Tail(r.Home, string(vocab.BasisMeasured), args.Limit)
	reported, more := registry.MCPSessions.Tail(r.Home, string(vocab.BasisReported), args.Limit)
	events, faults = append(events, reported...), append(faults, more...)
	slices.SortStableFunc(events, func(a, b *record.MCPSession) int { return cmp.Compare(a.RecordedAt, b.RecordedAt) })
	events = events[max(0, len(events)-args.Limit):]
	return &record.MCPSessions{Sessions: newestFirst(events), Errors: store.Messages(faults)}, env.Verdict(len(faults) == 0)
}
