package memory

import (
	"fmt"
	"time"

	"omh/generated/record"
	"omh/generated/vocab"
)

// Queue returns the cards of the oldest candidates that wait for a person, or that of one memory in any state.
func (l *Library) Queue(id string, limit int, now time.Time) (*record.MemoryQueue, error) {
	queue := &record.MemoryQueue{}
	shown, err := l.choose(func(r *row) bool {
		if r.state() != vocab.MemoryStatePendingReview {
			return false
		}
		queue.PendingCount++
		return id == "" && queue.PendingCount <= limit
	})
	if err != nil {
		return nil, err
	}
	if id != "" {
		m, err := l.find(id)
		if err != nil {
			return nil, err
		}
		shown = []*note{m}
	}
	for _, m := range shown {
		card, err := l.card(m, now)
		if err != nil {
			return nil, err
		}
		queue.Cards = append(queue.Cards, card)
		queue.Notes = append(queue.Notes, remarks(card)...)
		queue.NextAction = "omh memory approve <candidate-id>, or omh memory reject <candidate-id>"
	}
	if id == "" && queue.PendingCount == 1 {
		queue.NextAction = "omh memory approve, or omh memory reject"
	}
	queue.CardCount = len(queue.Cards)
	return queue, nil
}

// Meant returns the id that was given, or else that of the only candidate that waits.
func (l *Library) Meant(id string) (string, error) {
	if id != "" {
		return id, nil
	}
	count := 0
	first, err := l.choose(func(r *row) bool {
		if r.state() != vocab.MemoryStatePendingReview {
			return false
		}
		count++
		return count == 1
	})
	switch {
	case err != nil:
		return "", err
	case count == 0:
		return "", fmt.Errorf("no candidate waits in the project at %s; `omh memory capture` proposes one", l.root)
	case count > 1:
		return "", fmt.Errorf("%d candidates wait; name one of those that `omh memory review` lists", count)
	}
	return first[0].CandidateID, nil
}

func (l *Library) card(m *note, now time.Time) (record.MemoryCard, error) {
	card := record.MemoryCard{
		CandidateID: m.CandidateID, ReviewRevision: reviewRevision(m), ApprovalCode: codeOf(m),
		Status: m.Status, MemoryText: m.MemoryText, Scope: m.Scope, Safety: m.Safety,
	}
	alike, err := l.nearDuplicates(m)
	if err != nil {
		return card, err
	}
	for _, h := range alike {
		other, err := l.read(&h.row)
		if err != nil {
			return card, err
		}
		card.NearDuplicates = append(card.NearDuplicates, briefly(other))
	}
	conflicts, err := l.conflictsOf(m, now)
	for _, other := range conflicts {
		card.Conflicts = append(card.Conflicts, briefly(other))
	}
	return card, err
}

// remarks spells out what a card's row has no room for, so that nothing is approved unseen.
func remarks(card record.MemoryCard) (lines []string) {
	remark := func(format string, args ...any) {
		lines = append(lines, card.CandidateID+": "+fmt.Sprintf(format, args...))
	}
	if card.Content != "" {
		remark("Content: %s", card.Content)
	}
	if len(card.Tags) > 0 {
		remark("Tags: %q", card.Tags)
	}
	for _, concern := range card.Safety.ReviewReasons {
		if concern != vocab.MemoryConcernNearDuplicate {
			remark("%s", concern.Meaning())
		}
	}
	for _, other := range card.NearDuplicates {
		remark("Much like %s (%s): %s", other.ID, other.Status, other.Summary)
	}
	for _, other := range card.Conflicts {
		remark("Seems to contradict %s: %s", other.ID, other.Summary)
	}
	return lines
}
