package index

import (
	"cmp"
	"encoding/binary"
	"iter"
	"maps"
	"math"
	"slices"
	"sort"
)

// MaxDocuments is the most that one Index holds.
const MaxDocuments = math.MaxUint16

// An Index lists, for each term, the documents that have it. It is read where it lies. No bytes make a reader fail,
// but a caller that stores one must detect damage, or get wrong matches. The zero value holds no document.
//
//	uint32 documents | uint32 terms
//	for each term, in order: uint32 term | uint32 end of its postings
//	for each posting: uint16 document | uint8 weight
type Index []byte

const (
	headerBytes  = 8
	termBytes    = 8
	postingBytes = 3
	weightSteps  = 200 // a posting holds the square root of its weight in these steps, to keep small weights apart
)

// A Builder gathers at most MaxDocuments documents, and numbers them from 0. The zero value is ready.
type Builder struct {
	// Earlier is the index from which Keep takes documents.
	Earlier Index

	documents int
	postings  []uint64 // term, document and weight, so that sorting groups them by term
	kept      []int    // for each document of Earlier, 1 more than its new number, or 0
}

// Add adds the next document. One with no vector matches nothing.
func (b *Builder) Add(vector Vector) {
	for t, weight := range vector {
		steps := min(math.Round(math.Sqrt(weight)*weightSteps), math.MaxUint8)
		b.postings = append(b.postings, uint64(t)<<32|uint64(b.documents)<<8|uint64(steps))
	}
	b.documents++
}

// Keep adds a document of the earlier index as the next one. That costs a hundredth of weighing it again.
func (b *Builder) Keep(document int) {
	if b.kept == nil {
		b.kept = make([]int, b.Earlier.Len())
	}
	b.documents++
	b.kept[document] = b.documents
}

// Index returns the index of the documents that were added and kept.
func (b *Builder) Index() Index {
	added := b.postings
	slices.Sort(added)
	terms := make([]byte, headerBytes, headerBytes+b.Earlier.terms()*termBytes+len(added))
	lists := make([]byte, 0, len(b.Earlier)+len(added)*postingBytes)
	for next := 0; next < b.Earlier.terms() || len(added) > 0; {
		t, start := term(math.MaxUint32), len(lists)
		if len(added) > 0 {
			t = term(added[0] >> 32)
		}
		if next < b.Earlier.terms() && b.Earlier.termAt(next) <= t {
			t = b.Earlier.termAt(next)
			lists = b.appendKept(lists, b.Earlier.postingsAt(next))
			next++
		}
		for ; len(added) > 0 && term(added[0]>>32) == t; added = added[1:] {
			lists = appendPosting(lists, uint16(added[0]>>8), byte(added[0]))
		}
		if len(lists) > start {
			terms = binary.LittleEndian.AppendUint32(terms, uint32(t))
			terms = binary.LittleEndian.AppendUint32(terms, uint32(len(lists)))
		}
	}
	binary.LittleEndian.PutUint32(terms, uint32(b.documents))
	binary.LittleEndian.PutUint32(terms[4:], uint32((len(terms)-headerBytes)/termBytes))
	return append(terms, lists...)
}

func (b *Builder) appendKept(lists, earlier []byte) []byte {
	for document, weight := range eachPosting(earlier, len(b.kept)) {
		if number := b.kept[document]; number > 0 {
			lists = appendPosting(lists, uint16(number-1), weight)
		}
	}
	return lists
}

func appendPosting(list []byte, document uint16, weight byte) []byte {
	return append(binary.LittleEndian.AppendUint16(list, document), weight)
}

// eachPosting yields the document and the weight of each posting, for the documents below some number.
func eachPosting(list []byte, documents int) iter.Seq2[int, byte] {
	return func(yield func(int, byte) bool) {
		for ; len(list) >= postingBytes; list = list[postingBytes:] {
			if document := int(binary.LittleEndian.Uint16(list)); document < documents && !yield(document, list[2]) {
				return
			}
		}
	}
}

// numberAt returns 0 past the end.
func (x Index) numberAt(offset int) int {
	if offset+4 > len(x) {
		return 0
	}
	return int(binary.LittleEndian.Uint32(x[offset:]))
}

// Len returns the number of documents.
func (x Index) Len() int { return min(x.numberAt(0), MaxDocuments) }

func (x Index) terms() int { return min(x.numberAt(4), max(0, len(x)-headerBytes)/termBytes) }

func (x Index) termAt(i int) term { return term(x.numberAt(headerBytes + i*termBytes)) }

// postingsAt returns the encoded postings of the term at some place.
func (x Index) postingsAt(i int) []byte {
	lists := x[headerBytes+x.terms()*termBytes:]
	endOf := func(i int) int { return min(x.numberAt(headerBytes+i*termBytes+4), len(lists)) }
	if i == 0 {
		return lists[:endOf(0)]
	}
	return lists[min(endOf(i-1), endOf(i)):endOf(i)]
}

func (x Index) postingsOf(t term) []byte {
	i, found := sort.Find(x.terms(), func(i int) int { return cmp.Compare(t, x.termAt(i)) })
	if !found {
		return nil
	}
	return x.postingsAt(i)
}

// A Match is a document that shares terms with a request.
type Match struct {
	Document int     // its number; those of a later index follow those of the one before
	Score    float64 // how much they share
	Share    float64 // the score over the length of the request
}

// Search returns the documents of some indexes that share terms with a request, the best first.
func (l Language) Search(request string, indexes ...Index) []Match {
	total := 0
	for _, x := range indexes {
		total += x.Len()
	}
	if total == 0 {
		return nil
	}
	wanted := l.requestVector(request)
	scores := make([]float64, total)
	lists := make([][]byte, len(indexes))
	for _, t := range slices.Sorted(maps.Keys(wanted)) { // a fixed order gives the same sums every time
		holders := 0
		for i, x := range indexes {
			lists[i] = x.postingsOf(t)
			holders += len(lists[i]) / postingBytes
		}
		weight := wanted[t] * distinctness(holders, total)
		first := 0
		for i, list := range lists {
			for document, steps := range eachPosting(list, indexes[i].Len()) {
				root := float64(steps) / weightSteps
				scores[first+document] += weight * root * root
			}
			first += indexes[i].Len()
		}
	}
	matches := make([]Match, 0, total)
	length := wanted.length()
	for document, score := range scores {
		if score > 0 {
			matches = append(matches, Match{Document: document, Score: score, Share: score / length})
		}
	}
	slices.SortFunc(matches, func(a, b Match) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), a.Document-b.Document)
	})
	return matches
}

// distinctness is 1 for a term that one document has, and falls as more have it. A few documents say little about a
// term, so they are counted as if others stood beside them.
func distinctness(holders, total int) float64 {
	const imagined, power = 20, 0.7
	all := float64(total + imagined)
	return math.Pow(math.Log(all/float64(max(holders, 1)))/math.Log(all), power)
}
