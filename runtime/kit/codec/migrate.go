package codec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
)

// A Migration turns one earlier format of a stored record into the next. Its keys are
// dotted paths, which pass through lists.
type Migration struct {
	From   string
	Rename map[string]string // to a new name in the same place
	Remove []string
	Add    map[string]any
}

// migrate returns a document in r's current format, if r declares a way from the format that it has.
func migrate(data []byte, r Record) (current []byte, ok bool) {
	declared, ok := r.(interface{ Migrations() []Migration })
	var document map[string]any
	if !ok || json.Unmarshal(data, &document) != nil {
		return nil, false
	}
	steps := declared.Migrations()
	first := slices.IndexFunc(steps, func(m Migration) bool { return m.From == fmt.Sprint(document[versionKey]) })
	if first < 0 {
		return nil, false
	}
	for _, step := range steps[first:] {
		step.apply(document)
	}
	document[versionKey] = currentVersion(r).Interface()
	current, err := json.Marshal(document)
	return current, err == nil
}

func (m Migration) apply(document map[string]any) {
	for path, name := range m.Rename {
		at(document, path, func(object map[string]any, key string) {
			if value, present := object[key]; present {
				delete(object, key)
				object[name] = value
			}
		})
	}
	for _, path := range m.Remove {
		at(document, path, func(object map[string]any, key string) { delete(object, key) })
	}
	for path, value := range m.Add {
		at(document, path, func(object map[string]any, key string) { object[key] = value })
	}
}

// at calls edit with each object that holds the last key of a path.
func at(value any, path string, edit func(object map[string]any, key string)) {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			at(item, path, edit)
		}
	case map[string]any:
		if key, rest, deeper := strings.Cut(path, "."); deeper {
			at(v[key], rest, edit)
		} else {
			edit(v, key)
		}
	}
}
