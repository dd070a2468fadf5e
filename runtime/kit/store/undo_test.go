package store_test

import (
	"os"
	"slices"
	"testing"

	"omh/runtime/kit/store"
)

func set(t *testing.T, w store.Writer, key string, n int) {
	t.Helper()
	_, _, err := docs.Upsert(w, key, store.Guard{}, func(e *entry, _ bool) error { e.N = n; return nil })
	must(t, err)
}

func stored(w store.Writer) (inDocs, inLedger []int) {
	values, _ := docs.List(w.Reader)
	lines, _ := ledger.All(w.Reader, "")
	return numbers(values), numbers(lines)
}

func TestATrailTakesBackItsOwnWrites(t *testing.T) {
	other := newHome(t)
	set(t, other, "old", 1)
	must(t, ledger.Append(other, "", &entry{N: 1}))

	w := store.Writer{Reader: other.Reader, Trail: new(store.Trail)}
	set(t, w, "old", 2)
	set(t, w, "old", 3)
	set(t, w, "new", 4)
	must(t, ledger.Append(w, "", &entry{N: 2}, &entry{N: 3}))
	set(t, w.Lasting(), "stays", 5)

	whole := w.TakeBack()
	inDocs, inLedger := stored(w)
	folders, _ := os.ReadDir(docs.Dir(w.Reader))
	if !whole || !slices.Equal(inDocs, []int{1, 5}) || !slices.Equal(inLedger, []int{1}) || len(folders) != 2 {
		t.Errorf("whole %v, documents %v, ledger %v, folders %v", whole, inDocs, inLedger, folders)
	}
}

func TestATrailKeepsWhatAnotherWriterBuiltOn(t *testing.T) {
	for name, build := range map[string]func(store.Writer){
		"document": func(other store.Writer) { set(t, other, "a", 9) },
		"ledger":   func(other store.Writer) { must(t, ledger.Append(other, "", &entry{N: 9})) },
	} {
		other := newHome(t)
		w := store.Writer{Reader: other.Reader, Trail: new(store.Trail)}
		set(t, w, "a", 1)
		must(t, ledger.Append(w, "", &entry{N: 1}))
		build(other)

		whole := w.TakeBack()
		if inDocs, inLedger := stored(w); whole || !slices.Contains(slices.Concat(inDocs, inLedger), 9) {
			t.Errorf("%s: whole %v, documents %v, ledger %v", name, whole, inDocs, inLedger)
		}
	}
}
