package records_test

import (
	"encoding/json"
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"omh/gen/emit/schema"
	"omh/gen/ir"
	"omh/generated/record"
	"omh/runtime/kit/codec"
)

var addFixtures = flag.Bool("add-fixtures", false, "write a fixture for each stored format that has none")

// TestStoredFormatsOpen holds the storage promise. A fixture is never edited: when a
// format changes, it gets a new version, a migration and one more fixture.
func TestStoredFormatsOpen(t *testing.T) {
	expected := map[string]bool{}
	for _, store := range spec(t).Stores {
		r := store.Record
		current := store.Fixture(r.Format())
		if _, err := os.Stat(current); err != nil && *addFixtures {
			addFixture(t, r, current)
		}
		expected[current] = true
		if kept, opened := open(t, r, current); !includes(opened, kept) {
			t.Errorf("%s does not open whole:\n%v", current, opened)
		}
		for _, migration := range r.Migrations {
			expected[store.Fixture(migration.Format())] = true
			open(t, r, store.Fixture(migration.Format()))
		}
	}
	kept, _ := filepath.Glob("testdata/*.json")
	for _, name := range kept {
		if !expected[filepath.ToSlash(name)] {
			t.Errorf("nothing opens %s any more; declare a migration from it", name)
		}
	}
}

func addFixture(t *testing.T, r *ir.Record, name string) {
	for seed := range uint64(100) {
		data := schema.Marshal(maker{rand.New(rand.NewPCG(seed, 0)), true}.document(r), "  ")
		if codec.Decode(data, record.New(r.Name)) == nil {
			if err := os.WriteFile(name, data, 0o644); err != nil {
				t.Fatal(err)
			}
			return
		}
	}
}

// open returns a fixture as it is kept, and as omh would write it back.
func open(t *testing.T, r *ir.Record, name string) (kept, opened any) {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatalf("%v; run `go test ./tests/records -add-fixtures`", err)
	}
	value := record.New(r.Name)
	if err := codec.Decode(data, value); err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	written, err := codec.Encode(value)
	if err != nil || json.Unmarshal(data, &kept) != nil || json.Unmarshal(written, &opened) != nil {
		t.Fatalf("%s cannot be written back: %v", name, err)
	}
	return kept, opened
}

// includes reports whether whole has every value of part. A key added since may have a default.
func includes(whole, part any) bool {
	switch p := part.(type) {
	case map[string]any:
		w, _ := whole.(map[string]any)
		for key, value := range p {
			if !includes(w[key], value) {
				return false
			}
		}
		return true
	case []any:
		w, _ := whole.([]any)
		for i := range p {
			if len(w) != len(p) || !includes(w[i], p[i]) {
				return false
			}
		}
		return true
	}
	return reflect.DeepEqual(whole, part)
}
