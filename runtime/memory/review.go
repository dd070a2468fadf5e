package memory

import (
	"cmp"
	"fmt"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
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

// MemoryRetire implements op.MemoryHandler.
func (Area) MemoryRetire(w *env.Writer, args *op.MemoryRetireArgs) (*record.MemoryRetirement, error) {
	s, err := openShelf(&w.Reader)
	if err != nil {
		return nil, err
	}
	expiresBy := func(r *row, at check.Time) bool {
		return r.state == vocab.MemoryStateApproved && r.lapse(at) == vocab.MemoryOmissionExpired
	}
	now, soon := w.Stamp(), check.At(w.Now.AddDate(0, 0, args.WindowDays))
	due := choose(s.rows, func(r *row) bool { return expiresBy(r, now) })
	if args.RecordID != "" {
		one, err := s.find(args.RecordID)
		if err == nil {
			_, err = policy.MemoryReview.Next(one.state, vocab.MemoryEventRetire)
		}
		if err != nil {
			return nil, err
		}
		due = []*row{one}
	}
	result := &record.MemoryRetirement{Applied: args.Apply}
	if args.RecordID == "" {
		result.ExpiringSoon, err = s.retiring(choose(s.rows, func(r *row) bool { return expiresBy(r, soon) && !expiresBy(r, now) }))
	}
	if err == nil {
		result.Records, err = s.retiring(due)
	}
	if err == nil && args.Apply {
		err = s.retire(w, due)
	}
	if err != nil {
		return nil, err
	}
	if len(due) > 0 && !args.Apply {
		result.NextAction = "nothing has changed yet; run it again with --apply"
	}
	return result, nil
}

func (s *shelf) retiring(rows []*row) (items []record.RetiringMemory, err error) {
	for _, r := range rows {
		m, err := r.read(s.home)
		if err != nil {
			return nil, err
		}
		items = append(items, record.RetiringMemory{RecordID: m.RecordID, ExpiresAt: r.expires, Summary: m.Summary})
	}
	return items, nil
}

// retire writes once to each ledger, and only if none of its due memories was decided meanwhile.
func (s *shelf) retire(w *env.Writer, due []*row) error {
	offsets := map[string]map[string]int64{} // by ledger and id
	for _, r := range due {
		if offsets[r.ledger] == nil {
			offsets[r.ledger] = map[string]int64{}
		}
		offsets[r.ledger][r.id] = r.offset
	}
	for ledger, seen := range offsets {
		err := s.indexes[ledger].amend(w.Store, func(rows []row) (retired []*record.MemoryCandidate, err error) {
			for _, r := range choose(rows, func(r *row) bool { _, isDue := seen[r.id]; return isDue }) {
				m, err := r.read(w.Home)
				if err == nil && r.offset != seen[r.id] {
					err = changedSinceReview(m)
				}
				if err == nil {
					err = decide(m, vocab.MemoryEventRetire, record.MemoryVerdict{By: "operator", At: w.Stamp()})
				}
				if err != nil {
					return nil, err
				}
				retired = append(retired, m)
			}
			return retired, nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// MemoryStatus implements op.MemoryHandler.
func (Area) MemoryStatus(r *env.Reader, _ *op.MemoryStatusArgs) (*record.MemoryStatus, error) {
	mode, modeErr := loadPolicy(r.Home)
	s, err := openShelf(r)
	if err = cmp.Or(modeErr, err); err != nil {
		return nil, err
	}
	counts, now := map[string]int{}, r.Stamp()
	for i := range s.rows {
		standing := string(s.rows[i].state)
		if s.rows[i].state == vocab.MemoryStateApproved {
			standing = cmp.Or(string(s.rows[i].lapse(now)), standing)
		}
		counts[standing]++
	}
	status := &record.MemoryStatus{
		Policy: mode, Project: s.root, Errors: s.faults,
		Pending: counts[string(vocab.MemoryStatePendingReview)], Active: counts[string(vocab.MemoryStateApproved)],
		Stale: counts[string(vocab.MemoryOmissionStale)], Expired: counts[string(vocab.MemoryOmissionExpired)],
		Rejected: counts[string(vocab.MemoryStateRejected)], Retired: counts[string(vocab.MemoryStateRetired)],
	}
	switch {
	case status.Pending > 0:
		status.NextAction = "omh memory review"
	case status.Stale > 0:
		status.NextAction = "see the stale ones with `omh memory recall --include-stale`, then approve or retire each"
	}
	status.Path, err = registry.Memories.Path(r.Home, s.key)
	return status, cmp.Or(err, env.Verdict(len(s.faults) == 0))
}
