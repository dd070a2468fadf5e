package fanout

import (
	"errors"
	"path"
	"slices"
	"strings"

	"omh/runtime/kit/match"
)

// anyDepth is the segment of a scope that stands for any number of folders.
const anyDepth = "**"

// A scope is the segments of a path, and covers all that is below it. In a segment, * stands
// for any text. No other character is special, so app/[id] is a folder.
type scope []string

func cleanScope(text string) (string, error) {
	cleaned := path.Clean(strings.ReplaceAll(strings.TrimSpace(text), `\`, "/"))
	switch s := parseScope(cleaned); {
	case strings.TrimSpace(text) == "":
		return "", errors.New("is blank; write . for the whole repository")
	case isAnchored(cleaned) || slices.Contains(s, ".."):
		return "", errors.New("is not inside the repository; write it from the repository's root")
	case slices.ContainsFunc(s, func(segment string) bool { return strings.EqualFold(segment, ".git") }):
		return "", errors.New("is git's own; leave it out")
	case strings.Contains(cleaned, "{") && strings.Contains(cleaned, ","):
		return "", errors.New("has a choice in braces; write each as a scope of its own")
	case strings.Count(cleaned, anyDepth) > 1:
		return "", errors.New("has ** more than once; name a folder")
	}
	if strings.HasSuffix(text, "/") && cleaned != "." {
		cleaned += "/"
	}
	return cleaned, nil
}

// isAnchored reports whether a path starts at a root, a home or a drive.
func isAnchored(cleaned string) bool {
	return path.IsAbs(cleaned) || strings.HasPrefix(cleaned, "~/") || strings.Index(cleaned, ":/") == 1
}

func parseScope(cleaned string) scope {
	if cleaned == "." {
		return nil
	}
	return strings.Split(strings.TrimSuffix(cleaned, "/"), "/")
}

func (s scope) covers(file []string) bool {
	switch {
	case len(s) == 0:
		return true
	case len(file) == 0:
		return false
	case s[0] == anyDepth:
		return s[1:].covers(file) || s.covers(file[1:])
	}
	return match.Wildcard(s[0], file[0]) && s[1:].covers(file[1:])
}

// overlaps reports whether some path could be in both scopes.
func (s scope) overlaps(other scope) bool {
	for i := range min(len(s), len(other)) {
		if s[i] == anyDepth || other[i] == anyDepth {
			return true
		}
		if !meet(s[i], other[i]) {
			return false
		}
	}
	return true
}

// meet reports whether one name could match two segments.
func meet(a, b string) bool {
	firstA, firstB := strings.IndexByte(a, '*'), strings.IndexByte(b, '*')
	switch {
	case firstA < 0 && firstB < 0:
		return a == b
	case firstA < 0:
		return match.Wildcard(b, a)
	case firstB < 0:
		return match.Wildcard(a, b)
	}
	endA, endB := a[strings.LastIndexByte(a, '*')+1:], b[strings.LastIndexByte(b, '*')+1:]
	return (strings.HasPrefix(a[:firstA], b[:firstB]) || strings.HasPrefix(b[:firstB], a[:firstA])) &&
		(strings.HasSuffix(endA, endB) || strings.HasSuffix(endB, endA))
}

// OutOfScope returns the paths that none of a unit's scopes covers.
func OutOfScope(scopes, paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(file string) bool { return inScope(scopes, file) })
}

func inScope(scopes []string, file string) bool {
	return slices.ContainsFunc(scopes, func(s string) bool { return parseScope(s).covers(strings.Split(file, "/")) })
}
