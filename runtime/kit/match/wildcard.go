package match

import (
	"slices"
	"strings"
)

// Wildcard reports whether a name fits a pattern, in which * stands for any text and nothing else is special.
// It is several times faster than path.Match, which counts when every file of a large tree is asked about.
func Wildcard(pattern, name string) bool {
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

// AnyWildcard is [Wildcard] for a list of patterns, of which one must fit.
func AnyWildcard(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return Wildcard(pattern, name) })
}
