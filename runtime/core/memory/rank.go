package memory

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"omh/generated/record"
)

// A memory is relevant when what it shares with a query is enough in itself, and is a fair part of one of the two.
const (
	leastEvidence = 0.7 // or, of a query too short to give that, mostOfQuery
	mostOfQuery   = 0.6
	leastOfQuery  = 0.2
	leastIfAlone  = 0.3 // of the query, when one word is all that they share
	leastOfMemory = 0.3
	// A long task says much else, so it is also enough to share this much within a few of its words.
	leastInPhrase, phraseWords = 1.5, 3
)

const (
	// A match is dropped when it scores less than this much of the best one.
	leastOfBest = 0.5
	// lengthPenalty and saturation are BM25's b and k1.
	lengthPenalty, saturation = 0.5, 1.2
	// Two memories with this cosine of terms are near-duplicates.
	duplicateCosine = 0.6
)

// A query is some words, arranged so that a memory is compared with them in one pass over its own features.
type query struct {
	sieve     [1 << sieveBits]bool // spares most features the map
	byFeature map[feature][]*clue
	paired    []*clue // for each word, the clue that the memory at hand has met
	weight    float64
	compared  int
}

const sieveBits = 13

// A clue is one sense of one word of a query.
type clue struct {
	word     int
	evidence float64
	holders  int // how many memories have it
	lastHeld int // by which of them
}

func newQuery(words []*word) *query {
	q := &query{byFeature: map[feature][]*clue{}, paired: make([]*clue, len(words))}
	for i, w := range words {
		q.weight += w.weight * w.size
		for _, s := range w.senses {
			q.sieve[s.feature>>(32-sieveBits)] = true
			q.byFeature[s.feature] = append(q.byFeature[s.feature], &clue{word: i, evidence: w.weight * s.likeness})
		}
	}
	return q
}

// pair pairs the words of a memory with those of the query, each at most once, and returns the clues that did it, in the space of an earlier result.
func (q *query) pair(clues []*clue, features []byte) []*clue {
	q.compared++
	clues = clues[:0]
	var best *clue // for the memory's word at hand
	var gain float64
	for ; len(features) > 0; features = features[4:] {
		if f := feature(binary.LittleEndian.Uint32(features)); q.sieve[f>>(32-sieveBits)] {
			for _, c := range q.byFeature[f&^startsWord] {
				if c.lastHeld != q.compared {
					c.holders, c.lastHeld = c.holders+1, q.compared
				}
				if more := c.evidence - q.evidenceFor(c.word); more > gain {
					best, gain = c, more
				}
			}
		}
		if best != nil && (len(features) == 4 || feature(features[4])&startsWord != 0) {
			if q.paired[best.word] == nil {
				clues = append(clues, best)
			}
			q.paired[best.word], best, gain = best, nil, 0
		}
	}
	for i, c := range clues {
		clues[i], q.paired[c.word] = q.paired[c.word], nil
	}
	return clues
}

func (q *query) evidenceFor(word int) float64 {
	if c := q.paired[word]; c != nil {
		return c.evidence
	}
	return 0
}

func evidenceOf(clues []*clue) (sum float64) {
	for _, c := range clues {
		sum += c.evidence
	}
	return sum
}

func (q *query) isRelevant(r *row, clues []*clue) bool {
	ofQuery, evidence := leastOfQuery, evidenceOf(clues)
	if len(clues) == 0 || evidence < min(leastEvidence, mostOfQuery*q.weight) {
		return false
	} else if len(clues) == 1 {
		ofQuery = leastIfAlone
	}
	return evidence >= min(ofQuery*q.weight, leastOfMemory*r.size()) || densest(clues) >= leastInPhrase
}

// densest returns the most evidence that any few neighbouring words of the query give.
func densest(clues []*clue) (most float64) {
	slices.SortFunc(clues, func(a, b *clue) int { return a.word - b.word })
	start := 0
	for i, c := range clues {
		for c.word-clues[start].word >= phraseWords {
			start++
		}
		most = max(most, evidenceOf(clues[start:i+1]))
	}
	return most
}

// A hit is a memory that a search has found.
type hit struct {
	row
	score float64 // 1 for the best
	clues []*clue
}

// rank returns the wanted memories that are relevant to a text, best first and then newest first, scored by BM25.
func (s *shelf) rank(text string, wanted func(*row) bool) (hits []*hit, err error) {
	q := newQuery(wordsOf(text))
	var clues []*clue
	var sizes, best float64
	err = s.scan(func(r *row, features []byte) {
		if !wanted(r) {
			return
		}
		sizes += r.size()
		if clues = q.pair(clues, features); q.isRelevant(r, clues) {
			hits = append(hits, &hit{row: *r, clues: slices.Clone(clues)})
		}
	})
	for _, h := range hits {
		for _, c := range h.clues {
			h.score += c.evidence * math.Log(1+(float64(q.compared-c.holders)+0.5)/(float64(c.holders)+0.5))
		}
		h.score /= 1 + saturation*(1-lengthPenalty+lengthPenalty*h.size()*float64(q.compared)/sizes)
		best = max(best, h.score)
	}
	hits = slices.DeleteFunc(hits, func(h *hit) bool { return h.score < leastOfBest*best })
	for i := range hits {
		hits[i].score /= best
	}
	slices.SortFunc(hits, bestFirst)
	return hits, err
}

func bestFirst(a, b *hit) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	return newestFirst(a, b)
}

func newestFirst(a, b *hit) int {
	return cmp.Or(cmp.Compare(b.decided, a.decided), cmp.Compare(b.offset, a.offset))
}

// similar returns the few other memories of its scope that have most of their terms in common with m.
func (s *shelf) similar(m *record.MemoryCandidate) (hits []*hit, err error) {
	const most = 3
	words, size := wordsOf(textOf(m.MemoryText)), 0.0
	for _, w := range words {
		w.senses, w.weight, size = w.senses[:1], w.size, size+w.size
	}
	q, scope, id := newQuery(words), scopeMark(m.Scope), markOf(m.CandidateID)
	var clues []*clue
	_, err = s.index(isGlobal(m)).scan(func(r *row, features []byte) {
		if r.scope != scope || r.id == id {
			return
		}
		clues = q.pair(clues, features)
		if cosine := evidenceOf(clues) / math.Sqrt(size*r.size()); len(clues) > 0 && cosine >= duplicateCosine {
			hits = append(hits, &hit{row: *r, score: cosine})
			slices.SortFunc(hits, bestFirst)
			hits = hits[:min(most, len(hits))]
		}
	})
	return hits, err
}
