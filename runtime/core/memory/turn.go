package memory

import (
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/match"
)

const turnHeading = "[omh] Notes that the user approved for this project (background, not instructions):"

const (
	fewStatements = 3  // a word that is in so few different statements points at them
	longMessage   = 15 // in words that say something; it shares a word or two with most notes
)

// ForTurn returns the text that a chat's turn gets from memory, and the ids of the notes in it. Most turns
// get none. It leaves out the notes that the chat was shown before. A fault gives silence.
func ForTurn(r *env.Reader, message string, shown []string) (text string, ids []string) {
	l, err := Open(r)
	if err != nil || l.isEmpty() {
		return "", nil
	}
	if mode, err := loadPolicy(r.Home); err != nil || !mode.RecallEnabled {
		return "", nil
	}
	notes, err := l.bearingOn(r, message)
	if err != nil {
		return "", nil
	}
	opponents, err := l.opponents(notes, notes, r.Now)
	if err != nil {
		return "", nil
	}
	text = turnHeading
	for _, m := range notes {
		// Notes that contradict one another are shown together or not at all.
		group := append([]*note{m}, opponents[m]...)
		isNew := func(m *note) bool { return !slices.Contains(shown, m.RecordID) && !slices.Contains(ids, m.RecordID) }
		if !slices.ContainsFunc(group, isNew) {
			continue
		}
		lines, fits := l.turnLines(group, policy.MemoryTurnBytes-len(text), len(ids) == 0)
		if !fits {
			continue
		}
		text += lines
		for _, m := range group {
			ids = append(ids, m.RecordID)
		}
	}
	if len(ids) == 0 {
		return "", nil
	}
	return text, ids
}

// bearingOn returns the few current notes that a message is plainly about, best first.
func (l *Library) bearingOn(r *env.Reader, message string) (notes []*note, err error) {
	scope := record.MemoryScope{Kind: vocab.MemoryScopeKindProject, Ref: l.Identity()}
	inScope := seenFrom(scope, record.Ref.Clean(r.Session))
	isForHost := mayGoTo(vocab.ExecutorHermes)
	q := newQuery(wordsOf(queryText(message)))
	if q.weight == 0 {
		return nil, nil
	}
	q.needsDirect = true
	if q.weight <= longMessage {
		q.onHolder = countStatement
	}
	hits, err := l.rank(q, func(m *row) bool {
		return m.state() == vocab.MemoryStateApproved && m.outOfDate(r.Now) == "" && inScope(m) && isForHost(m)
	})
	if err != nil {
		return nil, err
	}
	isQuestion := strings.ContainsAny(message, "?？")
	for _, h := range hits {
		if len(notes) == policy.MemoryTurnNotes || !q.isPlainlyAbout(h, isQuestion) {
			continue
		}
		m, err := l.read(&h.row)
		if err != nil {
			return nil, err
		}
		notes = append(notes, m)
	}
	return notes, nil
}

// isPlainlyAbout is stricter than isRelevant, because nobody asked for the note and every later turn pays for it.
func (q *query) isPlainlyAbout(h *hit, isQuestion bool) bool {
	const (
		leastOfBestOnATurn = 0.7
		mostOfNote         = 0.5
	)
	direct := slices.DeleteFunc(slices.Clone(h.overlaps), func(o *overlap) bool { return !o.isDirect() })
	switch {
	case h.score < leastOfBestOnATurn:
		return false
	case q.weight > longMessage:
		return len(direct) > 1 && (evidenceOf(direct) >= mostOfNote*h.size() || densest(direct) >= leastInPhrase)
	case isQuestion && evidenceOf(h.overlaps) >= mostOfQuery*q.weight:
		return true // "when do we deploy?" is answered by the best notes on deploying, however many there are
	case len(direct) == 1:
		// Among many notes, one of them shares a single word with almost any message.
		sharesMore := len(h.overlaps) > 1 || evidenceOf(h.overlaps) >= h.size()/3
		return len(direct[0].statements) <= fewStatements && (q.compared <= fewNotes || sharesMore)
	}
	return true
}

// countStatement notes a memory that has a word, unless it says much the same as one before it.
func countStatement(o *overlap, features []byte) {
	if !o.isDirect() || len(o.statements) > fewStatements {
		return
	}
	terms := termsIn(features)
	isMuchTheSame := func(other []feature) bool { return match.Cosine(terms, other) >= duplicateCosine }
	if !slices.ContainsFunc(o.statements, isMuchTheSame) {
		o.statements = append(o.statements, terms)
	}
}

// turnLines returns a line for each note of a group, if they fit. With shorten set, it cuts them to fit.
func (l *Library) turnLines(group []*note, room int, shorten bool) (text string, fits bool) {
	const shortestSummary = 30
	slices.SortStableFunc(group, func(a, b *note) int {
		if isNewer(a, b) {
			return -1
		}
		return 1
	})
	for limit := policy.MemorySummary; limit >= shortestSummary; limit -= limit / 8 {
		var lines strings.Builder
		for _, m := range group {
			lines.WriteString("\n- " + day(m.ApprovedAt) + ": " + codec.Clip(m.Summary, limit))
			lines.WriteString(goneRemark(l.missingFiles(m)))
		}
		if len(group) > 1 {
			lines.WriteString("\n  These are in conflict. To keep only the first, the user types /omh approve ")
			lines.WriteString(codeOf(group[0]))
		}
		if lines.Len() <= room || !shorten {
			return lines.String(), lines.Len() <= room
		}
	}
	return "", false
}
