// Package skills finds a skill by any name that calls it: one of omh's catalog, or one that Hermes has from another
// author. It keeps an index of the latter, which it refreshes when their files change.
package skills

import (
	"slices"
	"strings"

	"omh/generated/catalog"
	"omh/generated/record"
)

// Lookup returns the skill of omh with that name, installed name, alias or former name, in any letter case, or nil.
func Lookup(name string) *record.Skill {
	name = strings.ToLower(name)
	for _, candidate := range []string{name, strings.TrimPrefix(name, "omh-")} {
		for i := range catalog.Skills {
			s := &catalog.Skills[i]
			isOlderName := slices.Contains(s.Aliases, candidate) || slices.Contains(s.FormerNames, candidate)
			if s.Name == candidate || s.Display == candidate || isOlderName {
				return s
			}
		}
	}
	return nil
}

// Dropped returns one line saying what to use in place of a name that omh does not have, or "".
func Dropped(name string) string {
	name = strings.TrimPrefix(strings.ToLower(name), "omh-")
	for _, dropped := range catalog.DroppedNames {
		if slices.Contains(dropped.Names, name) {
			return "there is no " + name + " skill; " + dropped.Answer
		}
	}
	return ""
}

// Find is Lookup with an error that suggests a name.
func Find(name string) (*record.Skill, error) {
	if s := Lookup(name); s != nil {
		return s, nil
	}
	return nil, notFound(name, ourNames())
}

func ourNames() []string {
	names := make([]string, len(catalog.Skills))
	for i, s := range catalog.Skills {
		names[i] = s.Name
	}
	return names
}

// Where returns the skills that pass a test, in the order of the catalog.
func Where(keep func(*record.Skill) bool) (found []*record.Skill) {
	for i := range catalog.Skills {
		if keep(&catalog.Skills[i]) {
			found = append(found, &catalog.Skills[i])
		}
	}
	return found
}
