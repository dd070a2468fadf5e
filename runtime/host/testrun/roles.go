package testrun

import (
	"path"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/vocab"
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
		isKindsFolder := func(folder string) bool { return matchesAny(kind.Folders, folder) }
		inFolder := len(kind.Folders) == 0 || slices.ContainsFunc(folders, isKindsFolder)
		if inFolder && (len(kind.Names) == 0 || matchesAny(kind.Names, name)) {
			return kind.Role
		}
	}
	return RoleCode
}

// matchesAny reports whether a name matches one of the patterns, in which * stands for any text.
func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, name) })
}

// matches is several times faster than path.Match, which counts when every file of a large tree is asked about.
func matches(pattern, name string) bool {
	prefix, rest, hasStar := strings.Cut(pattern, "*")
	if !hasStar {
		return pattern == name
	}
	name, ok := strings.CutPrefix(name, prefix)
	for ok {
		middle, after, hasMore := strings.Cut(rest, "*")
		if !hasMore {
			return strings.HasSuffix(name, rest)
		}
		_, name, ok = strings.Cut(name, middle)
		rest = after
	}
	return false
}
