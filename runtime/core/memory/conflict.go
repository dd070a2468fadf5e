package memory

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"omh/generated/policy"
	"omh/generated/vocab"
	"omh/runtime/kit/match"
)

// conflictsOf returns the approved memories that m seems to contradict, unless a person chose to keep them beside it.
func (l *Library) conflictsOf(m *note, now time.Time) (conflicts []*note, err error) {
	const leastCosine, mostCompared = 0.3, 20
	hits, err := l.similar(m, leastCosine, mostCompared, func(r *row) bool { return stillHolds(r, now) })
	if err != nil {
		return nil, err
	}
	for _, h := range hits {
		other, err := l.read(&h.row)
		if err != nil {
			return nil, err
		}
		if inConflict(m, other) && len(conflicts) < policy.MemoryConflicts {
			conflicts = append(conflicts, other)
		}
	}
	return conflicts, nil
}

// isNewer reports whether a was approved after b. Times are kept to the second, so a link between the two comes first.
func isNewer(a, b *note) bool {
	if slices.Contains(a.ContradictedBy, b.RecordID) {
		return false
	}
	return slices.Contains(a.Contradicts, b.RecordID) || a.ApprovedAt > b.ApprovedAt
}

// opponents returns, for each of some memories, those that it is in conflict with. It looks at
// the ones that were linked to it at approval, and at those in compared.
func (l *Library) opponents(memories, compared []*note, now time.Time) (map[*note][]*note, error) {
	known := map[string]*note{}
	for _, m := range memories {
		known[m.RecordID] = m
	}
	unread := map[hash]bool{}
	for _, m := range memories {
		for _, id := range slices.Concat(m.Contradicts, m.ContradictedBy) {
			if known[id] == nil {
				unread[idHash(id)] = true
			}
		}
	}
	if len(unread) > 0 {
		linked, err := l.choose(func(r *row) bool { return unread[r.id] && stillHolds(r, now) })
		if err != nil {
			return nil, err
		}
		for _, m := range linked {
			known[m.RecordID] = m
		}
	}
	found := map[*note][]*note{}
	for _, m := range memories {
		suspects := slices.Clone(compared)
		for _, id := range slices.Concat(m.Contradicts, m.ContradictedBy) {
			if other := known[id]; other != nil && !slices.Contains(suspects, other) {
				suspects = append(suspects, other)
			}
		}
		found[m] = slices.DeleteFunc(suspects, func(other *note) bool {
			bothApproved := m.Status == vocab.MemoryStateApproved && other.Status == vocab.MemoryStateApproved
			return !bothApproved || !inConflict(m, other)
		})
	}
	return found, nil
}

func stillHolds(r *row, now time.Time) bool {
	return r.state() == vocab.MemoryStateApproved && r.outOfDate(now) != vocab.MemoryOmissionExpired
}

// inConflict reports whether two memories seem to disagree, and no person has said that both hold.
func inConflict(a, b *note) bool {
	keptTogether := slices.Contains(a.KeptBeside, b.RecordID) || slices.Contains(b.KeptBeside, a.RecordID)
	sameSubject := a.Scope == b.Scope && a.Observed == b.Observed
	// Two things that happened cannot contradict each other.
	isEvent := a.RecordType == vocab.MemoryTypeEpisode || b.RecordType == vocab.MemoryTypeEpisode
	if a.CandidateID == b.CandidateID || keptTogether || !sameSubject || isEvent {
		return false
	}
	return contradicts(a.Summary, b.Summary)
}

// contradicts guesses from their wording whether two sentences disagree. A wrong guess
// costs only a question to the person, because nothing is replaced without their answer.
func contradicts(a, b string) bool {
	wordsA, wordsB := plainWords(a), plainWords(b)
	switch {
	case slices.Equal(wordsA, wordsB):
		return false
	case announcesChange(wordsA) && sharedPart(b, a) >= 0.5, announcesChange(wordsB) && sharedPart(a, b) >= 0.5:
		return true
	case isNegated(wordsA) != isNegated(wordsB):
		return min(sharedPart(a, b), sharedPart(b, a)) >= 0.75
	}
	return differInValue(wordsA, wordsB)
}

func plainWords(text string) []string {
	words := strings.Fields(match.Normalize(text))
	for i, word := range words {
		words[i] = strings.TrimFunc(word, unicode.IsPunct)
	}
	return words
}

func announcesChange(words []string) bool { return holdsPhrase(words, policy.ChangePhrases) }
func isNegated(words []string) bool       { return holdsPhrase(words, policy.NegatingWords) }

// holdsPhrase finds a phrase as whole words or, in a script that joins its words, anywhere.
func holdsPhrase(words, phrases []string) bool {
	text := " " + strings.Join(words, " ") + " "
	return slices.ContainsFunc(phrases, func(phrase string) bool {
		if phrase[0] <= unicode.MaxASCII {
			phrase = " " + phrase + " "
		}
		return strings.Contains(text, phrase)
	})
}

// sharedPart returns how much of what text says is also in other, from 0 to 1.
func sharedPart(text, other string) float64 {
	others := match.Terms(other)
	var shared, all float64
	for _, w := range wordsOf(text) {
		all += w.weight
		if slices.Contains(others, w.term) {
			shared += w.weight
		}
	}
	if all == 0 {
		return 0
	}
	return shared / all
}

// differInValue spots two sentences that say the same of one subject but for a word or two, as
// "We deploy on Mondays only" and "We deploy on Thursdays only" do.
func differInValue(a, b []string) bool {
	const longestValue = 2
	start := 0
	for start < min(len(a), len(b)) && a[start] == b[start] {
		start++
	}
	end := 0
	for start+end < min(len(a), len(b)) && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	valueA, valueB := a[start:len(a)-end], b[start:len(b)-end]
	if min(len(valueA), len(valueB)) == 0 || max(len(valueA), len(valueB)) > longestValue {
		return false
	}
	// A difference near the start is another subject: "the billing service" and "the search service".
	// One that opens with a small word is another topic: "deploy on Mondays" and "deploy with Helm".
	hasSubject := len(wordsOf(strings.Join(a[:start], " "))) > 0 && start >= 2 && start > end
	return hasSubject && saysSomething(valueA[0]) && saysSomething(valueB[0])
}

func saysSomething(word string) bool {
	return len(wordsOf(word)) > 0 || strings.ContainsFunc(word, unicode.IsDigit)
}
