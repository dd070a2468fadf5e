package store_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"testing"

	"omh/runtime/kit/codec"
	"omh/runtime/kit/store"
)

type entry struct {
	SchemaVersion string `json:"schema_version"`
	N             int    `json:"n"`
}

func (e *entry) Check(c *codec.Context) {
	codec.Const(c, "schema_version", &e.SchemaVersion, "entry/v1")
	c.AtLeast("n", float64(e.N), 0)
}

var (
	docs   = store.Doc[entry]{Layout: store.Layout{Noun: "entry", Pattern: "docs/*/entry.json"}}
	ledger = store.Ledger[entry]{Layout: store.Layout{Noun: "ledger", Pattern: "log.jsonl"}}
)

func newHome(t *testing.T) store.Writer { return store.Writer{Reader: store.Reader{Root: t.TempDir()}} }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func numbers(entries []*entry) (ns []int) {
	for _, e := range entries {
		ns = append(ns, e.N)
	}
	return ns
}

func appendRaw(t *testing.T, w store.Writer, text string) {
	t.Helper()
	file, err := os.OpenFile(filepath.Join(w.Root, "log.jsonl"), os.O_APPEND|os.O_WRONLY|os.O_CREATE, 0o600)
	must(t, err)
	_, err = file.WriteString(text)
	must(t, errors.Join(err, file.Close()))
}

func TestCreateNeverOverwrites(t *testing.T) {
	w := newHome(t)
	must(t, docs.Create(w, "a", &entry{N: 1}))
	if err := docs.Create(w, "a", &entry{N: 2}); !errors.Is(err, store.ErrExists) {
		t.Errorf("got %v", err)
	}
	if kept, err := docs.Get(w.Reader, "a"); err != nil || kept.N != 1 {
		t.Errorf("got %+v, %v", kept, err)
	}
	info, _ := os.Stat(filepath.Join(w.Root, "docs/a/entry.json"))
	if runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the mode is %v", info.Mode())
	}
}

func TestAKeyCannotLeaveItsFolder(t *testing.T) {
	w := newHome(t)
	for _, key := range []string{"", ".", "..", "../x", "a/b", `a\b`, "/x", ".hidden", "c:x"} {
		if err := docs.Create(w, key, &entry{}); err == nil {
			t.Errorf("%q was accepted", key)
		}
	}
	if left, _ := os.ReadDir(w.Root); len(left) > 0 {
		t.Errorf("refusals left %v", left)
	}
}

func TestAnInvalidRecordIsNotWritten(t *testing.T) {
	w := newHome(t)
	must(t, docs.Create(w, "a", &entry{N: 1}))
	_, _, docErr := docs.Update(w, "a", store.Guard{}, func(e *entry) error { e.N = -1; return nil })
	ledgerErr := ledger.Append(w, "", &entry{N: 1}, &entry{N: -1})
	kept, _ := docs.Get(w.Reader, "a")
	if lines, _ := ledger.All(w.Reader, ""); docErr == nil || ledgerErr == nil || kept.N != 1 || len(lines) > 0 {
		t.Errorf("%v; %v; kept %+v and %v", docErr, ledgerErr, kept, lines)
	}
}

func TestATornLineCostsOnlyItself(t *testing.T) {
	w := newHome(t)
	must(t, ledger.Append(w, "", &entry{N: 1}))
	appendRaw(t, w, `{"schema_version":"entry/v1","n`)
	must(t, ledger.Append(w, "", &entry{N: 2}))
	all, faults := ledger.All(w.Reader, "")
	if !slices.Equal(numbers(all), []int{1, 2}) || len(faults) != 1 || faults[0].Line != 2 {
		t.Errorf("got %v and %v", numbers(all), faults)
	}
}

func TestTailIsTheEndOfAll(t *testing.T) {
	w := newHome(t)
	entries := make([]*entry, 3000)
	for i := range entries {
		entries[i] = &entry{N: i}
	}
	must(t, ledger.Append(w, "", entries...))
	appendRaw(t, w, "{\"torn\n\r\n\n\n{\"torn")
	for _, n := range []int{0, 1, 2, 700, 3000, 5000} {
		tail, _ := ledger.Tail(w.Reader, "", n)
		if !slices.Equal(numbers(tail), numbers(entries[max(0, len(entries)-n):])) {
			t.Errorf("the last %d are %v", n, numbers(tail))
		}
	}
}

func TestNothingIsAppendedOverANewerRecord(t *testing.T) {
	w := newHome(t)
	appendRaw(t, w, `{"schema_version":"entry/v2"}`+"\n")
	err := ledger.Extend(w, "", func([]*entry) ([]*entry, error) { return []*entry{{}}, nil })
	if !errors.Is(err, codec.ErrNewer) {
		t.Errorf("got %v", err)
	}
}

func TestEachKeepsTheOrderOfItsKeys(t *testing.T) {
	var keys, got []string
	for i := range 1000 {
		keys = append(keys, strconv.Itoa(i))
	}
	for key, result := range store.Each(keys, func(key string) string { return key + "!" }) {
		if result != key+"!" {
			t.Fatalf("%s gave %s", key, result)
		}
		got = append(got, key)
	}
	if !slices.Equal(got, keys) {
		t.Errorf("got %v", got)
	}
}
