package verdict

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"omh/runtime/core/workspace"
	"omh/runtime/host/git"
	"omh/runtime/kit/codec"
)

// A scope is the part of a working tree on which a check depends. Its patterns start at the root.
// The zero value is the whole tree.
type scope struct {
	paths, ignore []string
}

// newScope reads the patterns of a checks file as git reads those of a .gitignore in the folder project:
// one without a slash matches at any depth, and one that matches a folder matches all that it holds.
func newScope(project string, paths, ignore []string) scope {
	fromRoot := func(patterns []string) (rooted []string) {
		for _, pattern := range patterns {
			pattern = strings.TrimSuffix(pattern, "/")
			if !strings.Contains(pattern, "/") && pattern != "." {
				pattern = "**/" + pattern
			}
			rooted = append(rooted, path.Join(escapePattern(project), pattern, "**"))
		}
		return rooted
	}
	return scope{paths: fromRoot(paths), ignore: fromRoot(ignore)}
}

func escapePattern(name string) string {
	return strings.NewReplacer("*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`).Replace(name)
}

func validatePatterns(patterns []string) error {
	for _, pattern := range patterns {
		if pattern == "" || strings.HasPrefix(pattern, "!") || !doublestar.ValidatePattern(pattern) {
			return fmt.Errorf(`%s is not a pattern; write one such as "docs/**" or "*.md"`, codec.Quote(pattern))
		}
	}
	return nil
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return doublestar.MatchUnvalidated(pattern, name)
	})
}

func (s scope) isWholeTree() bool { return len(s.paths) == 0 && len(s.ignore) == 0 }

func (s scope) ignores(name string) bool { return matchesAny(s.ignore, name) }

func (s scope) holds(name string) bool {
	return (len(s.paths) == 0 || matchesAny(s.paths, name)) && !s.ignores(name)
}

// includes reports whether s surely holds all that another scope does.
func (s scope) includes(other scope) bool {
	isSubset := func(some, all []string) bool {
		return !slices.ContainsFunc(some, func(pattern string) bool { return !slices.Contains(all, pattern) })
	}
	hasPaths := len(s.paths) == 0 || len(other.paths) > 0 && isSubset(other.paths, s.paths)
	return hasPaths && isSubset(s.ignore, other.ignore)
}

// fingerprint hashes the scope's files. It is empty when the tree's own fingerprint must do: for the whole tree,
// and for a scope that holds no file, in which nothing would ever go stale.
func (s scope) fingerprint(v *workspace.Version) string {
	if s.isWholeTree() {
		return ""
	}
	files := v.Files.Without(func(f git.File) bool { return !s.holds(f.Path) })
	if files.Len() == 0 {
		return ""
	}
	return files.Fingerprint()
}

// within reports whether a path is a folder or lies in it. Both start at the root.
func within(name, folder string) bool {
	return folder == "." || strings.HasPrefix(name+"/", folder+"/")
}
