package memory

import (
	"testing"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/store"
)

// The rows are given as they are, since a checksum would keep nearly every input from their reader.
func FuzzAnyBytesAsAnIndex(f *testing.F) {
	m := &note{Status: vocab.MemoryStateApproved, MemoryText: record.MemoryText{Summary: "We deploy on Thursdays"}}
	rows := appendRow(appendRow(nil, 0, m), 100, m)
	f.Add(rows)
	f.Add(content{rows: rows}.encode())
	ix := index{home: store.Reader{Root: f.TempDir()}, key: globalKey}
	f.Fuzz(func(t *testing.T, data []byte) {
		if c, isWhole := decodeContent(data); isWhole && string(c.encode()) != string(data) {
			t.Error("a whole index is not written as it was read")
		}
		q := newQuery(wordsOf("when do we deploy"))
		q.onHolder = countStatement
		var again []byte
		err := ix.eachRow(data, func(r *row, features []byte) {
			q.isRelevant(r, q.pair(nil, features))
			again = r.appendTo(again, features)
		})
		if err == nil && string(again) != string(data) {
			t.Error("the rows are not written as they were read")
		}
	})
}
