package index

import (
	"cmp"
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"sort"
)

// MaxDocuments is the most that one Index holds.
const MaxDocuments = math.MaxUint16

// An Index lists, for each term, the documents that have it. It is read where it lies, and trusted: a caller that
// stores one must detect damage. The zero value holds no document.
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
	documents int
	postings  []uint64 // term, document and weight, so that sorting groups them by term
}

// Add adds the next document. One with no vector matches nothing.
func (b *Builder) Add(vector Vector) {
	for t, weight := range vector {
		steps := min(math.Round(math.Sqrt(weight)*weightSteps), math.MaxUint8)
		b.postings = append(b.postings, uint64(t)<<32|uint64(b.documents)<<8|uint64(steps))
	}
	b.documents++
}

// Index returns the index of the documents that were added.
func (b *Builder) Index() Index {
	postings := b.postings
	slices.Sort(postings)
	var terms, lists []byte
	for i, posting := range postings {
		lists = binary.LittleEndian.AppendUint16(lists, uint16(posting>>8))
		lists = append(lists, byte(posting))
		if i+1 == len(postings) || postings[i+1]>>32 != posting>>32 {
			terms = binary.LittleEndian.AppendUint32(terms, uint32(posting>>32))
			terms = binary.LittleEndian.AppendUint32(terms, uint32(len(lists)))
		}
	}
	header := binary.LittleEndian.AppendUint32(nil, uint32(b.documents))
	header = binary.LittleEndian.AppendUint32(header, uint32(len(terms)/termBytes))
	return slices.Concat(header, terms, lists)
}

func (x Index) numberAt(offset int) int { return int(binary.LittleEndian.Uint32(x[offset:])) }

// Len returns the number of documents.
func (x Index) Len() int {
	if len(x) == 0 {
		return 0
	}
	return x.numberAt(0)
}

// postingsOf returns the encoded postings of a term.
func (x Index) postingsOf(t term) []byte {
	if len(x) == 0 {
		return nil
	}
	count := x.numberAt(4)
	i, found := sort.Find(count, func(i int) int { return cmp.Compare(t, term(x.numberAt(headerBytes+i*termBytes))) })
	if !found {
		return nil
	}
	endOf := func(i int) int { return x.numberAt(headerBytes + i*termBytes + 4) }
	lists := x[headerBytes+count*termBytes:]
	if i == 0 {
		return lists[:endOf(0)]
	}
	return lists[endOf(i-1):endOf(i)]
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
			for posting := range slices.Chunk(list, postingBytes) {
				root := float64(posting[2]) / weightSteps
				scores[first+int(binary.LittleEndian.Uint16(posting))] += weight * root * root
			}
			first += indexes[i].Len()
		}
	}
	var matches []Match
	length := wanted.length()
	for document, score := range scores {
		if score > 0 {
			matches = append(matches, Match{Document: document, Score: score, Share: score / length})
		}
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(b.Score, a.Score) })
	return matches
}

// distinctness is 1 for a term that one document has, and falls as more have it. A few documents say little about a
// term, so they are counted as if others stood beside them.
func distinctness(holders, total int) float64 {
	const imagined, power = 20, 0.7
	all := float64(total + imagined)
	return math.Pow(math.Log(all/float64(max(holders, 1)))/math.Log(all), power)
}
