package lint

import (
	"encoding/json"
	"io/fs"

	"omh/gen/ir"
)

// storedFormats checks that what users have stored still opens. Each stored format has a fixture that is never
// edited, so a key that is required and is not in the fixture was added without a migration.
func (l *linter) storedFormats() {
	for _, store := range l.spec.Stores {
		name := "tests/records/" + store.Fixture(store.Record.Format())
		data, err := fs.ReadFile(l.repo, name)
		var document any
		if err != nil || json.Unmarshal(data, &document) != nil {
			l.errs.Add(store.Pos, "the stored format %s has no fixture; run `go test ./tests/records -add-fixtures`",
				store.Record.Format())
			continue
		}
		l.requiredKeys(store, &ir.Type{Kind: ir.Object, Record: store.Record}, document)
	}
}

func (l *linter) requiredKeys(store *ir.Store, t *ir.Type, value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			l.requiredKeys(store, t.Elem, item)
		}
	case map[string]any:
		if t == nil {
			return
		}
		if t.Kind == ir.Map {
			for _, item := range value {
				l.requiredKeys(store, t.Elem, item)
			}
		}
		if t.Record == nil {
			return
		}
		for _, f := range t.Record.Fields() {
			item, present := value[f.Name]
			if !present && f.Presence == ir.Required {
				l.errs.Add(f.Pos, "%s is required, and what users have stored does not have it; make it optional, "+
					"or give %s a new schema_version and a migration", f.Name, store.Record.Name)
			}
			l.requiredKeys(store, f.Type, item)
		}
	}
}
