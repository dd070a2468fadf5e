package memory

import (
	"fmt"
	"strings"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// decide applies a decision to a memory. Approval and rejection start its clocks.
func decide(m *record.MemoryCandidate, event vocab.MemoryEvent, verdict record.MemoryVerdict) error {
	next, err := policy.MemoryReview.Next(m.Status, event)
	if err != nil {
		return err
	}
	m.Status, m.Review = next, &verdict
	m.Revision++
	after := func(days *int) codec.Time {
		if days == nil {
			return ""
		}
		return codec.At(verdict.At.Time().AddDate(0, 0, *days))
	}
	if event != vocab.MemoryEventRetire {
		m.TTL.ExpiresAt, m.Staleness.StaleAfter = after(m.TTL.TTLDays), after(m.Staleness.StaleAfterDays)
	}
	if event == vocab.MemoryEventApprove {
		m.RecordID, m.ApprovedAt = strings.Replace(m.CandidateID, "cand_", "mem_", 1), verdict.At
	}
	return nil
}

// recordOf returns nil for a memory that is not approved.
func recordOf(m *record.MemoryCandidate) *record.MemoryRecord {
	if m.Status != vocab.MemoryStateApproved {
		return nil
	}
	return &record.MemoryRecord{
		RecordID: m.RecordID, CandidateID: m.CandidateID, Revision: m.Revision, MemoryText: m.MemoryText, Scope: m.Scope,
		Source: m.Source, SourceClass: m.SourceClass, ApprovedAt: m.ApprovedAt, TTL: m.TTL, Staleness: m.Staleness,
	}
}

// reviewRevision changes with anything about a memory, an edit to its file included.
func reviewRevision(m *record.MemoryCandidate) string {
	data, _ := codec.Encode(m) // it was decoded a moment ago
	return "rev_" + codec.Digest(data)[:32]
}

// MemoryReview implements op.MemoryHandler.
func (Area) MemoryReview(r *env.Reader, args *op.MemoryReviewArgs) (*record.MemoryQueue, error) {
	s, err := openShelf(r)
	if err != nil {
		return nil, err
	}
	queue := &record.MemoryQueue{}
	shown, err := s.choose(func(r *row) bool {
		if r.state() != vocab.MemoryStatePendingReview {
			return false
		}
		queue.PendingCount++
		return args.Candidate == "" && queue.PendingCount <= args.Limit
	})
	if err == nil && args.Candidate != "" {
		shown = make([]*record.MemoryCandidate, 1)
		shown[0], err = s.find(args.Candidate)
	}
	if err != nil {
		return nil, err
	}
	for _, candidate := range shown {
		card, err := s.card(candidate)
		if err != nil {
			return nil, err
		}
		queue.Cards, queue.Notes = append(queue.Cards, card), append(queue.Notes, notes(card)...)
		queue.NextAction = "omh memory approve <candidate-id>, or omh memory reject <candidate-id>"
	}
	queue.CardCount = len(queue.Cards)
	return queue, nil
}

func (s *shelf) card(m *record.MemoryCandidate) (record.MemoryCard, error) {
	card := record.MemoryCard{
		CandidateID: m.CandidateID, ReviewRevision: reviewRevision(m), Status: m.Status, MemoryText: m.MemoryText, Scope: m.Scope, Safety: m.Safety,
	}
	alike, err := s.similar(m)
	for _, h := range alike {
		other, err := s.read(&h.row)
		if err != nil {
			return card, err
		}
		card.NearDuplicates = append(card.NearDuplicates, record.SimilarMemory{ID: shownID(other), Status: other.Status, Summary: other.Summary})
	}
	return card, err
}

// notes spells out what a card's row has no room for, so that nothing is approved unseen.
func notes(card record.MemoryCard) (lines []string) {
	note := func(format string, args ...any) {
		lines = append(lines, card.CandidateID+": "+fmt.Sprintf(format, args...))
	}
	if card.Content != "" {
		note("Content: %s", card.Content)
	}
	if len(card.Tags) > 0 {
		note("Tags: %q", card.Tags)
	}
	for _, concern := range card.Safety.ReviewReasons {
		if concern != vocab.MemoryConcernNearDuplicate {
			note("%s", concern.Meaning())
		}
	}
	for _, other := range card.NearDuplicates {
		note("Much like %s (%s): %s", other.ID, other.Status, other.Summary)
	}
	return lines
}

// MemoryApprove implements op.MemoryHandler.
func (Area) MemoryApprove(w *env.Writer, args *op.MemoryApproveArgs) (*record.MemoryDecision, error) {
	return decision(w, "approved_manual", args.MemoryTarget, vocab.MemoryEventApprove, record.MemoryVerdict{By: args.ApprovedBy, At: w.Stamp()})
}

// MemoryReject implements op.MemoryHandler.
func (Area) MemoryReject(w *env.Writer, args *op.MemoryRejectArgs) (*record.MemoryDecision, error) {
	return decision(w, "rejected", args.MemoryTarget, vocab.MemoryEventReject, record.MemoryVerdict{By: args.RejectedBy, At: w.Stamp(), Reason: args.Reason})
}

func decision(w *env.Writer, name string, target record.MemoryTarget, event vocab.MemoryEvent, verdict record.MemoryVerdict) (*record.MemoryDecision, error) {
	s, err := openShelf(&w.Reader)
	if err != nil {
		return nil, err
	}
	m, err := s.review(w, target, event, verdict)
	if err != nil {
		return nil, err
	}
	return &record.MemoryDecision{Decision: name, Candidate: *m, Record: recordOf(m), Review: *m.Review}, nil
}

// review stores a decision about one memory.
func (s *shelf) review(w *env.Writer, target record.MemoryTarget, event vocab.MemoryEvent, verdict record.MemoryVerdict) (*record.MemoryCandidate, error) {
	m, err := s.find(target.CandidateID)
	if err != nil {
		return nil, err
	}
	err = s.index(isGlobal(m)).amend(w.Store, func() (_ []*record.MemoryCandidate, err error) {
		if m, err = s.find(target.CandidateID); err != nil { // as it is under the lock
			return nil, err
		}
		if target.CandidateRevision != "" && target.CandidateRevision != reviewRevision(m) {
			return nil, fmt.Errorf("%s is no longer at the revision that you reviewed; look again with `omh memory review --candidate %[1]s`", m.CandidateID)
		}
		return []*record.MemoryCandidate{m}, decide(m, event, verdict)
	})
	return m, err
}
