package match

import (
	"encoding/binary"
	"maps"
	"slices"
)

// A key is the 64-bit FNV-1a hash of the parts that name a feature or a lexicon term.
type key uint64

const emptyKey key = 14695981039346656037

func (k key) withByte(b byte) key {
	return (k ^ key(b)) * 1099511628211
}

// with extends the key by one part. The closing byte, which UTF-8 never uses, keeps parts apart.
func (k key) with(part string) key {
	for i := range len(part) {
		k = k.withByte(part[i])
	}
	return k.withByte(0xff)
}

// place returns the key's bucket and the 24 bits that tell it from the others there.
func (k key) place(buckets int) (bucket int, fingerprint [3]byte) {
	mixed := uint64(k^k>>32) * 0x9e3779b97f4a7c15
	return int(mixed >> 32 * uint64(buckets) >> 32), [3]byte{byte(mixed >> 8), byte(mixed >> 16), byte(mixed >> 24)}
}

// A table is a hash table that is read where it lies, touching one offset and one bucket for a lookup:
//
//	uint32 buckets | uint32 offset × (buckets+1) | (3-byte fingerprint, 1-byte length, value)...
type table string

const (
	entriesPerBucket = 6
	maxValueBytes    = 255
)

func (t table) lookup(k key) (value string, found bool) {
	if t == "" {
		return "", false
	}
	bucket, fingerprint := k.place(uint32At(string(t), 0))
	entries := string(t[uint32At(string(t), 4+4*bucket):uint32At(string(t), 8+4*bucket)])
	for entries != "" {
		end := 4 + int(entries[3])
		if entries[:3] == string(fingerprint[:]) {
			return entries[4:end], true
		}
		entries = entries[end:]
	}
	return "", false
}

// buildTable lays out values of at most maxValueBytes each.
func buildTable(values map[key][]byte) table {
	buckets := make([][]byte, len(values)/entriesPerBucket+1)
	for _, k := range slices.Sorted(maps.Keys(values)) {
		at, fingerprint := k.place(len(buckets))
		buckets[at] = append(buckets[at], fingerprint[0], fingerprint[1], fingerprint[2], byte(len(values[k])))
		buckets[at] = append(buckets[at], values[k]...)
	}
	out := binary.LittleEndian.AppendUint32(nil, uint32(len(buckets)))
	offset := 8 + 4*len(buckets)
	for _, bucket := range buckets {
		out = binary.LittleEndian.AppendUint32(out, uint32(offset))
		offset += len(bucket)
	}
	out = binary.LittleEndian.AppendUint32(out, uint32(offset))
	return table(append(out, slices.Concat(buckets...)...))
}

func uint32At(s string, at int) int {
	return int(s[at]) | int(s[at+1])<<8 | int(s[at+2])<<16 | int(s[at+3])<<24
}
