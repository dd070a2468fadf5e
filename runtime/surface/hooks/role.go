package hooks

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"omh/generated/catalog"
	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// roleMarker opens a label such as [omh-role:reviewer] in a delegated task.
const roleMarker = "[omh-role:"

// Role implements op.HooksHandler.
func (Area) Role(_ *env.Reader, args *op.RoleArgs) (*record.RoleGuidance, error) {
	guidance := &record.RoleGuidance{}
	if args.Action == vocab.RoleActionList {
		for _, role := range catalog.Roles {
			guidance.Roles = append(guidance.Roles, record.RoleCard{ID: role.ID, Purpose: role.Purpose})
		}
		return guidance, nil
	}
	if args.Role == "" {
		return nil, errors.New("read needs a role; give one, or list them")
	}
	role, err := findRole(args.Role)
	guidance.Roles = []record.RoleCard{role}
	return guidance, err
}

func findRole(name string) (record.RoleCard, error) {
	name = strings.ToLower(strings.TrimSpace(name))
	var names []string
	for _, role := range catalog.Roles {
		if string(role.ID) == name || slices.Contains(role.Aliases, name) {
			return role, nil
		}
		names = append(names, string(role.ID))
	}
	known := strings.Join(names, ", ")
	return record.RoleCard{}, fmt.Errorf("there is no role %s; use one of %s", codec.Quote(name), known)
}

// checkRoleMarkers returns the error for the first marker that names no role.
func checkRoleMarkers(texts []string) error {
	for _, text := range texts {
		for _, marked := range strings.Split(text, roleMarker)[1:] {
			if name, _, closed := strings.Cut(marked, "]"); closed {
				if _, err := findRole(name); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
