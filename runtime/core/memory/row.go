package memory

import (
	"encoding/binary"
	"hash/fnv"
	"math"
	"slices"
	"time"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
)

// A row is what filtering and ranking need to know about a memory. It holds only numbers, so
// that an index can be read without allocating.
type row struct {
	id, identity              hash
	scope, observer, observed hash
	offset                    int64 // in the ledger
	expires, stale, decided   int64 // in Unix time
	status                    int64 // its place in vocab.MemoryStateValues, counting from 1
	halfWords                 int64 // the size of its text
	global                    bool  // which ledger it is in; not stored
}

// A hash stands for some text, where only equality matters.
type hash = int64

func hashOf(parts ...string) hash {
	sum := fnv.New64a()
	for _, part := range parts {
		_, _ = sum.Write(append([]byte(part), 0)) // a hash takes any write
	}
	return hash(sum.Sum64())
}

func scopeHash(scope record.MemoryScope) hash { return hashOf(string(scope.Kind), scope.Ref) }

// A row is stored as its numbers, the size of its features, and then the features.
const rowBytes = 12 * 8

// startsWord is set on the first feature of each word.
const startsWord feature = 1

// appendRow encodes a memory's row, and then the features of its words.
func appendRow(data []byte, offset int64, m *note) []byte {
	r := row{
		id:       hashOf(m.CandidateID),
		identity: hashOf(identity(m)),
		scope:    scopeHash(m.Scope),
		observer: hashOf(m.Observer),
		observed: hashOf(m.Observed),
		offset:   offset,
		expires:  unix(m.TTL.ExpiresAt),
		stale:    unix(m.Staleness.StaleAfter),
		decided:  unix(m.CreatedAt),
		status:   int64(slices.Index(vocab.MemoryStateValues, m.Status) + 1),
	}
	if m.Review != nil {
		r.decided = unix(m.Review.At)
	}
	var features []byte
	for _, w := range wordsOf(textOf(m.MemoryText)) {
		r.halfWords += int64(2 * w.size)
		features = binary.LittleEndian.AppendUint32(features, uint32(w.senses[0].feature|startsWord))
		for _, s := range w.senses[1:] {
			features = binary.LittleEndian.AppendUint32(features, uint32(s.feature))
		}
	}
	return r.appendTo(data, features)
}

func (r *row) appendTo(data, features []byte) []byte {
	for _, number := range [rowBytes / 8]int64{
		r.id, r.identity, r.scope, r.observer, r.observed, r.offset,
		r.expires, r.stale, r.decided, r.status, r.halfWords, int64(len(features)),
	} {
		data = binary.LittleEndian.AppendUint64(data, uint64(number))
	}
	return append(data, features...)
}

// decode reads the row that data starts with.
func (r *row) decode(data []byte) (features []byte, isRow bool) {
	if len(data) < rowBytes {
		return nil, false
	}
	numbers := (*[rowBytes]byte)(data)
	at := func(i int) int64 { return int64(binary.LittleEndian.Uint64(numbers[8*i:])) }
	r.id, r.identity, r.scope, r.observer, r.observed, r.offset = at(0), at(1), at(2), at(3), at(4), at(5)
	r.expires, r.stale, r.decided, r.status, r.halfWords = at(6), at(7), at(8), at(9), at(10)
	size, rest := at(11), data[rowBytes:]
	hasStatus := r.status >= 1 && r.status <= int64(len(vocab.MemoryStateValues))
	if !hasStatus || size < 0 || size > int64(len(rest)) || size%4 != 0 {
		return nil, false
	}
	return rest[:size], true
}

// termsIn returns the term of each word among a row's features, sorted.
func termsIn(features []byte) (terms []feature) {
	for encoded := range slices.Chunk(features, 4) {
		if f := feature(binary.LittleEndian.Uint32(encoded)); f&startsWord != 0 {
			terms = append(terms, f)
		}
	}
	slices.Sort(terms)
	return terms
}

// unix returns the end of time for a time that is not set.
func unix(t codec.Time) int64 {
	if t == "" {
		return math.MaxInt64
	}
	return t.Time().Unix()
}

func (r *row) state() vocab.MemoryState { return vocab.MemoryStateValues[r.status-1] }

func (r *row) size() float64 { return float64(r.halfWords) / 2 }

// outOfDate says why a memory is no longer current, or nothing.
func (r *row) outOfDate(now time.Time) vocab.MemoryOmission {
	switch {
	case r.expires <= now.Unix():
		return vocab.MemoryOmissionExpired
	case r.stale <= now.Unix():
		return vocab.MemoryOmissionStale
	}
	return ""
}
