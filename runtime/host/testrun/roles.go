package testrun

import (
	"path"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/vocab"
	"omh/runtime/kit/match"
)

// A Role is the part that a file plays when a change is judged.
type Role = vocab.FileRole

// The roles. [WithTestsOf] tells the parts of a mixed file apart.
const (
	RoleCode     = vocab.FileRoleCode
	RoleTest     = vocab.FileRoleTest
	RoleSupport  = vocab.FileRoleSupport
	RoleSettings = vocab.FileRoleSettings
	RoleMixed    = vocab.FileRoleMixed
)

// RoleOf tells the role of a file from its path, which starts at the root of the working tree.
func RoleOf(file string) Role {
	dir, name := path.Split(file)
	folders := strings.Split(dir, "/")
	for i := range policy.FileKinds {
		kind := &policy.FileKinds[i]
		isKindsFolder := func(folder string) bool { return match.AnyWildcard(kind.Folders, folder) }
		inFolder := len(kind.Folders) == 0 || slices.ContainsFunc(folders, isKindsFolder)
		if inFolder && (len(kind.Names) == 0 || match.AnyWildcard(kind.Names, name)) {
			return kind.Role
		}
	}
	return RoleCode
}
