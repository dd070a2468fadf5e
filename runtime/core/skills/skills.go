// Package skills finds a skill of the catalog by any name that calls it.
package skills

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"omh/generated/catalog"
	"omh/generated/record"
	"omh/runtime/kit/codec"
)

// Lookup returns the skill with that canonical name, installed name or alias, in any letter case, or nil.
func Lookup(name string) *record.Skill {
	name = strings.ToLower(name)
	for _, candidate := range []string{name, strings.TrimPrefix(name, "omh-")} {
		for i := range catalog.Skills {
			if s := &catalog.Skills[i]; s.Name == candidate || s.Display == candidate || slices.Contains(s.Aliases, candidate) {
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
	if answer := Dropped(name); answer != "" {
		return nil, errors.New(answer)
	}
	names := make([]string, len(catalog.Skills))
	for i, s := range catalog.Skills {
		names[i] = s.Name
	}
	hint := cmp.Or(codec.DidYouMean(name, names), "; `omh skill list` names them all")
	return nil, fmt.Errorf("there is no skill %s%s", codec.Quote(name), hint)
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
