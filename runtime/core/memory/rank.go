package memory

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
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
	// Among this few memories one word seldom matches by chance, so it is enough.
	fewNotes = 20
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
	sieve     [1 << sieveBits]bool // false for most features that are not in byFeature, which saves a lookup
	byFeature map[feature][]*overlap
	paired    []*overlap // for each word, its overlap with the memory at hand
	weight    float64
	compared  int
	// needsDirect is set when a shared topic or root alone makes no memory relevant.
	needsDirect bool
	// onHolder, if set, is told of each memory that has an overlap.
	onHolder func(o *overlap, features []byte)
}

const sieveBits = 13

// An overlap is one way in which a memory can share a word of the query: the term itself, its root,
// a synonym or a topic.
type overlap struct {
	word     int
	evidence float64
	holders  int // how many memories have it
	lastHeld int // the number of the last memory that had it, so that each is counted once
	// statements holds the terms of the first few holders that are not near-duplicates. Only a turn fills it.
	statements [][]feature
}

// isDirect is false for a shared topic or root, and for a word that says little.
func (o *overlap) isDirect() bool { return o.evidence >= sameSynonym }

func newQuery(words []*word) *query {
	q := &query{byFeature: map[feature][]*overlap{}, paired: make([]*overlap, len(words))}
	for i, w := range words {
		q.weight += w.weight * w.size
		for _, s := range w.senses {
			q.sieve[s.feature>>(32-sieveBits)] = true
			possible := &overlap{word: i, evidence: w.weight * s.likeness}
			q.byFeature[s.feature] = append(q.byFeature[s.feature], possible)
		}
	}
	return q
}

// pair pairs the words of a memory with those of the query, each at most once, and returns the
// overlaps. It reuses the slice that it is given.
func (q *query) pair(overlaps []*overlap, all []byte) []*overlap {
	q.compared++
	overlaps = overlaps[:0]
	var best *overlap // for the memory's word at hand
	var gain float64
	for features := all; len(features) > 0; features = features[4:] {
		if f := feature(binary.LittleEndian.Uint32(features)); q.sieve[f>>(32-sieveBits)] {
			for _, c := range q.byFeature[f&^startsWord] {
				if c.lastHeld != q.compared {
					c.holders++
					c.lastHeld = q.compared
					if q.onHolder != nil {
						q.onHolder(c, all)
					}
				}
				if more := c.evidence - q.evidenceFor(c.word); more > gain {
					best, gain = c, more
				}
			}
		}
		if best != nil && (len(features) == 4 || feature(features[4])&startsWord != 0) {
			if q.paired[best.word] == nil {
				overlaps = append(overlaps, best)
			}
			q.paired[best.word] = best
			best, gain = nil, 0
		}
	}
	for i, c := range overlaps {
		overlaps[i] = q.paired[c.word]
		q.paired[c.word] = nil
	}
	return overlaps
}

func (q *query) evidenceFor(word int) float64 {
	if c := q.paired[word]; c != nil {
		return c.evidence
	}
	return 0
}

func evidenceOf(overlaps []*overlap) (sum float64) {
	for _, c := range overlaps {
		sum += c.evidence
	}
	return sum
}

func (q *query) isRelevant(r *row, overlaps []*overlap) bool {
	hasDirect := slices.ContainsFunc(overlaps, (*overlap).isDirect)
	if hasDirect && q.compared <= fewNotes {
		return true
	}
	if !hasDirect && q.needsDirect {
		return false
	}
	ofQuery := leastOfQuery
	evidence := evidenceOf(overlaps)
	if len(overlaps) == 0 || evidence < min(leastEvidence, mostOfQuery*q.weight) {
		return false
	} else if len(overlaps) == 1 {
		ofQuery = leastIfAlone
	}
	return evidence >= min(ofQuery*q.weight, leastOfMemory*r.size()) || densest(overlaps) >= leastInPhrase
}

// densest returns the most evidence that any few neighbouring words of the query give.
func densest(overlaps []*overlap) (most float64) {
	slices.SortFunc(overlaps, func(a, b *overlap) int { return a.word - b.word })
	start := 0
	for i, c := range overlaps {
		for c.word-overlaps[start].word >= phraseWords {
			start++
		}
		most = max(most, evidenceOf(overlaps[start:i+1]))
	}
	return most
}

// A hit is a memory that a search has found.
type hit struct {
	row
	score    float64 // 1 for the best
	overlaps []*overlap
}

// rank returns the wanted memories that are relevant to a query, best first and then newest first, scored by BM25.
func (l *Library) rank(q *query, wanted filter) (hits []*hit, err error) {
	var overlaps []*overlap
	var totalSize, best float64
	err = l.scan(func(r *row, features []byte) {
		if !wanted(r) {
			return
		}
		totalSize += r.size()
		overlaps = q.pair(overlaps, features)
		if q.isRelevant(r, overlaps) {
			hits = append(hits, &hit{row: *r, overlaps: slices.Clone(overlaps)})
		}
	})
	// The first memories were judged before their number was known.
	hits = slices.DeleteFunc(hits, func(h *hit) bool { return !q.isRelevant(&h.row, h.overlaps) })
	for _, h := range hits {
		for _, o := range h.overlaps {
			rarity := math.Log(1 + (float64(q.compared-o.holders)+0.5)/(float64(o.holders)+0.5))
			h.score += o.evidence * rarity
		}
		relativeSize := h.size() * float64(q.compared) / totalSize
		h.score /= 1 + saturation*(1-lengthPenalty+lengthPenalty*relativeSize)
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

// nearDuplicates returns the few other memories of its scope that have most of their terms in common with m.
func (l *Library) nearDuplicates(m *note) ([]*hit, error) {
	const most = 3
	return l.similar(m, duplicateCosine, most, func(*row) bool { return true })
}

// similar returns the wanted memories of its scope that are most like m, by the cosine of their terms.
func (l *Library) similar(m *note, leastCosine float64, most int, wanted filter) (hits []*hit, err error) {
	words := wordsOf(textOf(m.MemoryText))
	var size float64
	for _, w := range words {
		w.senses = w.senses[:1] // only the term itself
		w.weight = w.size
		size += w.size
	}
	q := newQuery(words)
	scope, id := scopeHash(m.Scope), hashOf(m.CandidateID)
	var overlaps []*overlap
	_, err = l.index(isGlobal(m)).scan(func(r *row, features []byte) {
		if r.scope != scope || r.id == id || !wanted(r) {
			return
		}
		overlaps = q.pair(overlaps, features)
		cosine := evidenceOf(overlaps) / math.Sqrt(size*r.size())
		if len(overlaps) > 0 && cosine >= leastCosine {
			hits = append(hits, &hit{row: *r, score: cosine})
			slices.SortFunc(hits, bestFirst)
			hits = hits[:min(most, len(hits))]
		}
	})
	return hits, err
}
