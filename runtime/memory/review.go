package memory

import (
	"fmt"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/check"
	"omh/runtime/env"
)

// decide applies a decision to a memory. Approval and rejection start its clocks.
func decide(m *record.MemoryCandidate, event vocab.MemoryEvent, verdict record.MemoryVerdict) error {
	next, err := policy.MemoryReview.Next(m.Status, event)
	if err != nil {
		return err
	}
	m.Status, m.Review = next, &verdict
	m.Revision++
	after := func(days *int) check.Time {
		if days == nil {
			return ""
		}
		return check.At(verdict.At.Time().AddDate(0, 0, *days))
	}
	if event != vocab.MemoryEventRetire {
		m.TTL.ExpiresAt, m.Staleness.StaleAfter = after(m.TTL.TTLDays), after(m.Staleness.StaleAfterDays)
	}
	if event == vocab.MemoryEventApprove {
		m.RecordID, m.ApprovedAt = recordID(m.CandidateID), verdict.At
	}
	return nil
}

func handle(m *record.MemoryCandidate) *record.MemoryRecord {
	if m.Status != vocab.MemoryStateApproved {
		return nil
	}
	return &record.MemoryRecord{RecordID: m.RecordID, CandidateID: m.CandidateID, Revision: m.Revision, Summary: m.Summary, ApprovedAt: m.ApprovedAt}
}

// reviewRevision changes with anything about a memory, an edit to its file included.
func reviewRevision(m *record.MemoryCandidate) string {
	data, _ := check.Encode(m) // it was decoded a moment ago
	return "rev_" + check.Digest(data)[:32]
}

// MemoryReview implements op.MemoryHandler.
func (Area) MemoryReview(r *env.Reader, args *op.MemoryReviewArgs) (*record.MemoryQueue, error) {
	s, err := openShelf(r)
	if err != nil {
		return nil, err
	}
	shown := choose(s.rows, func(r *row) bool { return r.state == vocab.MemoryStatePendingReview })
	queue := &record.MemoryQueue{PendingCount: len(shown)}
	if args.Candidate != "" {
		one, err := s.find(args.Candidate)
		if err != nil {
			return nil, err
		}
		shown = []*row{one}
	}
	for _, candidate := range shown[:min(args.Limit, len(shown))] {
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

func (s *shelf) card(r *row) (record.MemoryCard, error) {
	m, err := r.read(s.home)
	if err != nil {
		return record.MemoryCard{}, err
	}
	card := record.MemoryCard{
		CandidateID: m.CandidateID, ReviewRevision: reviewRevision(m), Status: m.Status, MemoryText: m.MemoryText, Scope: m.Scope, Safety: m.Safety,
	}
	for _, h := range similar(m, s.rows) {
		other, err := h.read(s.home)
		if err != nil {
			return card, err
		}
		card.NearDuplicates = append(card.NearDuplicates, record.SimilarMemory{ID: h.shownID(), Status: h.state, Summary: other.Summary})
	}
	return card, nil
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
	m, err := review(w, args.MemoryTarget, vocab.MemoryEventApprove, record.MemoryVerdict{By: args.ApprovedBy})
	if err != nil {
		return nil, err
	}
	return &record.MemoryDecision{Decision: "approved_manual", Candidate: *m, Record: handle(m)}, nil
}

// MemoryReject implements op.MemoryHandler.
func (Area) MemoryReject(w *env.Writer, args *op.MemoryRejectArgs) (*record.MemoryDecision, error) {
	m, err := review(w, args.MemoryTarget, vocab.MemoryEventReject, record.MemoryVerdict{By: args.RejectedBy, Reason: args.Reason})
	if err != nil {
		return nil, err
	}
	return &record.MemoryDecision{Decision: "rejected", Candidate: *m}, nil
}

func review(w *env.Writer, target record.MemoryTarget, event vocab.MemoryEvent, verdict record.MemoryVerdict) (m *record.MemoryCandidate, err error) {
	s, err := openShelf(&w.Reader)
	if err != nil {
		return nil, err
	}
	found, err := s.find(target.CandidateID)
	if err != nil {
		return nil, err
	}
	verdict.At = w.Stamp()
	err = s.indexes[found.ledger].amend(w.Store, func(rows []row) ([]*record.MemoryCandidate, error) {
		s.rows = rows // as they are under the lock
		if found, err = s.find(target.CandidateID); err == nil {
			m, err = found.read(w.Home)
		}
		if err != nil {
			return nil, err
		}
		if target.CandidateRevision != "" && target.CandidateRevision != reviewRevision(m) {
			return nil, changedSinceReview(m)
		}
		return []*record.MemoryCandidate{m}, decide(m, event, verdict)
	})
	return m, err
}

func changedSinceReview(m *record.MemoryCandidate) error {
	return fmt.Errorf("%s is no longer at the revision that you reviewed; look again with `omh memory review --candidate %[1]s`", m.CandidateID)
}
