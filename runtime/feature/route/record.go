package route

import (
	"errors"
	"fmt"
	"os"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/request"
	"omh/runtime/core/runs"
	"omh/runtime/kit/env"
)

// recordRoute begins a run with the decision that routed a message. It keeps only a digest of the words.
func recordRoute(w *env.Writer, route *record.Route, message request.Message) (*record.RecordedRoute, error) {
	recorded := &record.RecordedRoute{
		Run: record.Run{
			Skill: route.SelectedSkill, Harness: route.SelectedHarness, Status: vocab.RunStatusStarted,
			Trigger: fmt.Sprintf("chat:%s:%s", route.Source, route.Action),
		},
		Routing: record.RunRouting{
			RouteDecision: route.RouteDecision, SelectedHarness: route.SelectedHarness,
			CandidateSkill: route.CandidateSkill, Threshold: route.Threshold, Score: route.Score,
			Explicit: route.Explicit, Ambiguous: route.Ambiguous, Reason: route.Reason,
			Source: route.Source, MessageMeta: message.Metadata.MessageMeta,
			MessageSHA256: message.Digest(), MessageLength: message.Length(), UpdatedAt: w.Stamp(),
		},
	}
	if err := runs.Create(w, &recorded.Run, nil); err != nil {
		return nil, err
	}
	if err := registry.RunRoutings.Create(w.Store, recorded.Run.RunID, &recorded.Routing); err != nil {
		return nil, errors.Join(err, os.RemoveAll(runs.Dir(w.Home, recorded.Run.RunID)))
	}
	return recorded, nil
}
