package learning

import (
	"cmp"
	"fmt"
	"slices"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/router"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

func isApproved(c *record.ImprovementCandidate) bool {
	return c.Status == vocab.ImprovementStateApproved
}

// isUndecided reports whether a candidate waits for a person.
func isUndecided(c *record.ImprovementCandidate) bool {
	return !isApproved(c) && c.Status != vocab.ImprovementStateRejected
}

func undecided(candidates []*record.ImprovementCandidate) []*record.ImprovementCandidate {
	isDecided := func(c *record.ImprovementCandidate) bool { return !isUndecided(c) }
	return slices.DeleteFunc(slices.Clone(candidates), isDecided)
}

// meant returns the id that was given, or else that of the only candidate that is in some state.
func meant(home store.Reader, id, state string, isInState func(*record.ImprovementCandidate) bool) (string, error) {
	if id != "" {
		return id, nil
	}
	candidates, faults := listCandidates(home)
	candidates = slices.DeleteFunc(candidates, func(c *record.ImprovementCandidate) bool { return !isInState(c) })
	switch {
	case len(faults) > 0:
		return "", fmt.Errorf("%w; name the candidate", faults[0])
	case len(candidates) == 0:
		return "", fmt.Errorf("no candidate is %s; `omh learning review --all` lists those that there are", state)
	case len(candidates) > 1:
		return "", fmt.Errorf("%d candidates are %s; name one, such as the newest, %s (%s)",
			len(candidates), state, candidates[0].CandidateID, candidates[0].Title)
	}
	return candidates[0].CandidateID, nil
}

// LearningReview implements op.LearningHandler.
func (Area) LearningReview(r *env.Reader, args *op.LearningReviewArgs) (*record.ImprovementQueue, error) {
	candidates, faults := listCandidates(r.Home)
	pending := undecided(candidates)
	if !args.All {
		candidates = pending
	}
	queue := &record.ImprovementQueue{
		PendingCount: len(pending),
		Candidates:   first(candidates, limitOf(args.LearningPage)),
		Errors:       store.Messages(faults),
	}
	for _, c := range queue.Candidates {
		if c.FixtureMessage != "" {
			queue.Phrases = append(queue.Phrases, c.CandidateID+": "+c.FixtureMessage)
		}
	}
	if len(pending) == 1 {
		queue.NextAction = "omh learning review-candidate --decision approve, revise or reject"
	} else if len(pending) > 1 {
		queue.NextAction = "omh learning review-candidate <candidate-id> --decision approve, revise or reject"
	}
	return queue, env.Verdict(len(faults) == 0)
}

// LearningReviewCandidate implements op.LearningHandler.
func (a Area) LearningReviewCandidate(
	w *env.Writer, args *op.LearningReviewCandidateArgs,
) (*record.ImprovementOutcome, error) {
	id, err := meant(w.Home, args.CandidateID, "undecided", isUndecided)
	if err != nil {
		return nil, err
	}
	change := func(c *record.ImprovementCandidate) error { return decide(w, c, args) }
	c, _, err := registry.ImprovementCandidates.Update(w.Store, id, store.Guard{}, change)
	if err != nil {
		return nil, err
	}
	if teachesRouter(c) && isApproved(c) {
		if err := a.supersede(w, c); err != nil {
			return nil, err
		}
	}
	return &record.ImprovementOutcome{Candidate: c, Effect: effect(&w.Reader, c)}, nil
}

// decide applies a person's decision to a candidate, and to the overlay.
func decide(w *env.Writer, c *record.ImprovementCandidate, args *op.LearningReviewCandidateArgs) error {
	status, err := policy.ImprovementReview.Next(c.Status, args.Decision)
	if err != nil {
		return err
	}
	c.Status = status
	c.ReviewerRef = args.ReviewerRef
	c.ReviewNote = cmp.Or(args.ReviewNote, c.ReviewNote)
	c.ReviewedAt = w.Stamp()
	switch {
	case !teachesRouter(c):
		return nil
	case isApproved(c):
		return teach(w, c)
	}
	return editOverlay(w, c.CandidateID, nil)
}

// effect says what a decision did to routing. It routes the fixture again rather than assume.
func effect(r *env.Reader, c *record.ImprovementCandidate) string {
	switch {
	case !isApproved(c):
		return "It has no effect on routing."
	case !teachesRouter(c):
		return "Routing is as it was; `omh learning proposal " + c.CandidateID + "` drafts a skill from it."
	case c.FixtureMessage == "":
		return "With no fixture, only the very same message is sent to " + c.Expected.Workflow + "."
	}
	routes, err := router.OpenAll(r, "")
	if err != nil {
		return "The router cannot be opened: " + err.Error()
	}
	if chosen := routes.Decide(c.FixtureMessage, router.Options{}).SelectedSkill; chosen != c.Expected.Workflow {
		return "The phrase still goes to " + chosen +
			": a call by name, explicit routing and a skill that is off all outrank the overlay."
	}
	return "The phrase and its close variants now go to " + c.Expected.Workflow + "."
}
