package memory

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/router"
	"omh/runtime/match"
)

const (
	// A concept of the lexicon is weaker evidence than a word, because it is a guess at what a word means.
	conceptWeight = 0.4
	// A memory is relevant when it has this much of the query, or the query this much of it.
	leastOfQuery, leastOfMemory = 0.15, 0.25
	// A match is dropped when it scores less than this much of the best one.
	leastOfBest = 0.35
	// lengthPenalty and saturation are BM25's b and k1.
	lengthPenalty, saturation = 0.5, 1.2
	// Two memories with this cosine of terms are near-duplicates.
	duplicateCosine = 0.6
)

func featuresOf(m record.MemoryText) []string {
	return features(strings.Join(append([]string{m.Summary, m.Content}, m.Tags...), "\n"))
}

// features returns the distinct terms and concepts of a text.
func features(text string) []string {
	found := slices.DeleteFunc(match.Terms(text), func(term string) bool { return slices.Contains(policy.FillerStems, term) })
	if model, err := match.Open(router.Model); err == nil {
		found = append(found, model.Concepts(text)...)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func isConcept(feature string) bool { return strings.HasPrefix(feature, match.ConceptMark) }

// A hit is a memory that has something in common with a query.
type hit struct {
	*row
	shared          []int // positions in the query
	terms, concepts int   // how many of each are shared
	length          int   // the memory's terms
	score           float64
}

// An overlap is how one query compares with some memories.
type overlap struct {
	hits       []hit
	holders    []int // for each feature of the query, how many memories have it
	length     int   // the query's terms
	meanLength float64
}

// compare reads each feature of each memory once, however long the query is.
func compare(query []string, rows []*row) overlap {
	o := overlap{holders: make([]int, len(query))}
	position := make(map[string]int, len(query))
	for i, feature := range query {
		if position[feature] = i; !isConcept(feature) {
			o.length++
		}
	}
	for _, r := range rows {
		h := hit{row: r}
		for feature := range strings.SplitSeq(r.features, " ") {
			i, shared := position[feature]
			if shared {
				h.shared = append(h.shared, i)
				o.holders[i]++
			}
			switch concept := isConcept(feature); {
			case concept && shared:
				h.concepts++
			case shared:
				h.terms++
				h.length++
			case !concept:
				h.length++
			}
		}
		o.meanLength += float64(h.length) / float64(len(rows))
		if h.shared != nil {
			o.hits = append(o.hits, h)
		}
	}
	return o
}

// rank returns the memories that are relevant to a query, best first and then newest first, scored by BM25.
func rank(query []string, rows []*row) []hit {
	o := compare(query, rows)
	weights := make([]float64, len(query))
	for i, n := range o.holders {
		if weights[i] = math.Log(1 + (float64(len(rows)-n)+0.5)/(float64(n)+0.5)); isConcept(query[i]) {
			weights[i] *= conceptWeight
		}
	}
	best := 0.0
	for i := range o.hits {
		h := &o.hits[i]
		// A shared word brings its concepts along, so only further ones count, and one alone is not enough.
		shared := float64(h.terms) + conceptWeight*float64(max(0, h.concepts-h.terms))
		if h.terms == 0 && h.concepts < 2 || shared < min(leastOfQuery*float64(o.length), leastOfMemory*float64(h.length)) {
			continue
		}
		for _, position := range h.shared {
			h.score += weights[position]
		}
		h.score /= 1 + saturation*(1-lengthPenalty+lengthPenalty*float64(h.length)/max(o.meanLength, 1))
		best = max(best, h.score)
	}
	hits := slices.DeleteFunc(o.hits, func(h hit) bool { return h.score == 0 || h.score < leastOfBest*best })
	for i := range hits {
		hits[i].score /= best
	}
	slices.SortFunc(hits, func(a, b hit) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return newestFirst(a, b)
	})
	return hits
}

func newestFirst(a, b hit) int {
	return cmp.Or(cmp.Compare(b.decided, a.decided), cmp.Compare(b.offset, a.offset))
}

// similar returns the few other memories of its scope that read most like m.
func similar(m *record.MemoryCandidate, rows []row) []hit {
	const most = 3
	o := compare(featuresOf(m.MemoryText), choose(rows, func(r *row) bool { return r.scope == m.Scope && r.id != m.CandidateID }))
	for i := range o.hits {
		o.hits[i].score = float64(o.hits[i].terms) / math.Sqrt(float64(max(1, o.length*o.hits[i].length)))
	}
	hits := slices.DeleteFunc(o.hits, func(h hit) bool { return h.score < duplicateCosine })
	slices.SortFunc(hits, func(a, b hit) int { return cmp.Or(cmp.Compare(b.score, a.score), newestFirst(a, b)) })
	return hits[:min(most, len(hits))]
}

func choose(rows []row, wanted func(*row) bool) (chosen []*row) {
	for i := range rows {
		if wanted(&rows[i]) {
			chosen = append(chosen, &rows[i])
		}
	}
	return chosen
}
