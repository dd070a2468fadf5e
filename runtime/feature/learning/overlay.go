package learning

import (
	"errors"
	"fmt"
	"slices"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/router"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// teach puts an approved candidate's route in the overlay.
func teach(w *env.Writer, c *record.ImprovementCandidate) error {
	learned := &record.LearnedRoute{CandidateID: c.CandidateID, Workflow: c.Expected.Workflow, Phrase: c.FixtureMessage}
	if trace, err := registry.LearningTraces.Get(w.Home, c.TraceID); err == nil && trace.MessageSHA256 != "" {
		learned.Digests = []string{trace.MessageSHA256}
	}
	if c.FixtureMessage != "" {
		digest, terms := router.Learn(c.FixtureMessage)
		learned.Digests = slices.Compact(append(learned.Digests, digest))
		learned.Terms = terms
	}
	if learned.Digests == nil {
		return errors.New("this candidate has no message to learn from; " +
			"report it again with `omh learning missed-route --fixture-message`")
	}
	return editOverlay(w, c.CandidateID, learned)
}

// editOverlay replaces a candidate's route in the overlay. With no new route it only takes the old one out.
func editOverlay(w *env.Writer, candidateID string, learned *record.LearnedRoute) error {
	change := func(overlay *record.RouteOverlay, _ bool) error {
		if learned == nil && !inOverlay(overlay, candidateID) {
			return store.Unchanged
		}
		overlay.Routes = slices.DeleteFunc(overlay.Routes, isRouteOf(candidateID))
		if learned == nil {
			return nil
		}
		if len(overlay.Routes) >= policy.LearnedRoutes {
			return fmt.Errorf("the overlay holds its %d routes; take one out with `omh learning overlay remove`",
				policy.LearnedRoutes)
		}
		overlay.Routes = append(overlay.Routes, *learned)
		return nil
	}
	_, _, err := registry.RouteOverlay.Upsert(w.Store, "", store.Guard{}, change)
	return err
}

// supersede rejects the earlier approvals that sent the same phrase elsewhere, whose cases could never pass again.
func (a Area) supersede(w *env.Writer, c *record.ImprovementCandidate) error {
	overlay, err := a.LearningOverlayList(&w.Reader, nil)
	if err != nil || c.FixtureMessage == "" {
		return err
	}
	digest, _ := router.Learn(c.FixtureMessage)
	for _, learned := range overlay.Routes {
		if learned.CandidateID == c.CandidateID { // the rest were approved later
			break
		}
		if learned.Workflow != c.Expected.Workflow && slices.Contains(learned.Digests, digest) {
			_, failed := a.withdraw(w, learned.CandidateID, "Replaced by "+c.CandidateID+".")
			err = errors.Join(err, failed)
		}
	}
	return err
}

// LearningOverlayList implements op.LearningHandler.
func (Area) LearningOverlayList(r *env.Reader, _ *op.LearningOverlayListArgs) (*record.RouteOverlay, error) {
	return registry.RouteOverlay.GetOrDefault(r.Home, "")
}

// LearningOverlayRemove implements op.LearningHandler.
func (a Area) LearningOverlayRemove(
	w *env.Writer, args *op.LearningOverlayRemoveArgs,
) (*record.ImprovementOutcome, error) {
	overlay, err := a.LearningOverlayList(&w.Reader, nil)
	if err != nil {
		return nil, err
	}
	hasRoute := func(c *record.ImprovementCandidate) bool { return inOverlay(overlay, c.CandidateID) }
	if args.CandidateID, err = meant(w.Home, args.CandidateID, "in the overlay", hasRoute); err != nil {
		return nil, err
	}
	if !inOverlay(overlay, args.CandidateID) {
		return nil, fmt.Errorf("the overlay has no route %s; `omh learning overlay list` shows them",
			codec.Quote(args.CandidateID))
	}
	return a.withdraw(w, args.CandidateID, "")
}

// withdraw takes a route out of the overlay by rejecting its candidate.
func (a Area) withdraw(w *env.Writer, id, note string) (*record.ImprovementOutcome, error) {
	if !registry.ImprovementCandidates.Has(w.Home, id) {
		outcome := &record.ImprovementOutcome{Effect: "The route is removed; its candidate was gone already."}
		return outcome, editOverlay(w, id, nil)
	}
	return a.LearningReviewCandidate(w, &op.LearningReviewCandidateArgs{
		CandidateRef: record.CandidateRef{CandidateID: id}, Decision: vocab.ImprovementDecisionReject,
		ReviewerRef: "operator", ReviewNote: note,
	})
}

func inOverlay(overlay *record.RouteOverlay, candidateID string) bool {
	return slices.ContainsFunc(overlay.Routes, isRouteOf(candidateID))
}

func isRouteOf(candidateID string) func(record.LearnedRoute) bool {
	return func(learned record.LearnedRoute) bool { return learned.CandidateID == candidateID }
}
