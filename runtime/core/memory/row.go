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
	featureBytes              int64
	global                    bool // which ledger it is in; not stored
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

const rowBytes = 12 * 8

func (r *row) stored() [rowBytes / 8]*int64 {
	return [...]*int64{
		&r.id, &r.identity, &r.scope, &r.observer, &r.observed, &r.offset,
		&r.expires, &r.stale, &r.decided, &r.status, &r.halfWords, &r.featureBytes,
	}
}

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
	r.featureBytes = int64(len(features))
	return r.appendTo(data, features)
}

func (r *row) appendTo(data, features []byte) []byte {
	for _, number := range r.stored() {
		data = binary.LittleEndian.AppendUint64(data, uint64(*number))
	}
	return append(data, features...)
}

// decode reports whether data is a row.
func (r *row) decode(data *[rowBytes]byte) bool {
	for i, number := range r.stored() {
		*number = int64(binary.LittleEndian.Uint64(data[8*i:]))
	}
	hasStatus := r.status >= 1 && r.status <= int64(len(vocab.MemoryStateValues))
	return hasStatus && r.featureBytes >= 0 && r.featureBytes%4 == 0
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
