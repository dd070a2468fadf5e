package git

import (
	"iter"
	"slices"
	"strings"

	"omh/generated/policy"
)

// ChangeKind says what happened to a path.
type ChangeKind string

// The kinds of change. A rename is a deletion and an addition.
const (
	Added    ChangeKind = "added"
	Modified ChangeKind = "modified"
	Deleted  ChangeKind = "deleted"
)

// Change is one path that differs between two trees.
type Change struct {
	// Path starts at the root and has forward slashes. It need not be UTF-8.
	Path string
	Kind ChangeKind
}

// Diff lists what differs between two snapshots, in path order.
func Diff(earlier, later Snapshot) []Change {
	var changes []Change
	a, b := earlier.files, later.files
	for len(a) > 0 || len(b) > 0 {
		switch {
		case len(b) == 0 || len(a) > 0 && a[0].path < b[0].path:
			changes = append(changes, Change{Path: a[0].path, Kind: Deleted})
			a = a[1:]
		case len(a) == 0 || b[0].path < a[0].path:
			changes = append(changes, Change{Path: b[0].path, Kind: Added})
			b = b[1:]
		default:
			if a[0].id != b[0].id || a[0].mode != b[0].mode {
				changes = append(changes, Change{Path: b[0].path, Kind: Modified})
			}
			a, b = a[1:], b[1:]
		}
	}
	return changes
}

// InCache reports whether a path is, or lies in, something that only test tools write.
func InCache(path string) bool {
	for part := range strings.SplitSeq(path, "/") {
		if slices.Contains(policy.CacheNames, part) {
			return true
		}
	}
	return false
}

// Byproducts is the sorted list of what commands have created in a working
// tree, such as caches and coverage files. An entry that ends in a slash is a
// whole directory. Carried from run to run, it lets a command rewrite its cache
// without that counting as an edit.
type Byproducts []string

// Covers reports whether a path is listed, or lies in a directory that is.
func (b Byproducts) Covers(path string) bool {
	for prefix := range prefixes(path) {
		if _, found := slices.BinarySearch(b, prefix); found {
			return true
		}
	}
	return false
}

// Extend returns b with what a command created between two snapshots, and
// without what the user has come to track: that is part of the project now.
func (b Byproducts) Extend(before, after Snapshot) Byproducts {
	known := slices.DeleteFunc(slices.Clone(b), after.tracks)
	all := slices.Clone(known)
	for _, c := range Diff(before, after) {
		if c.Kind == Added && !known.Covers(c.Path) {
			all = append(all, before.firstNew(c.Path))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// Without returns the snapshot less the files that drop picks.
func (s Snapshot) Without(drop func(path string, tracked bool) bool) Snapshot {
	dropped := func(f file) bool { return drop(f.path, f.tracked) }
	if !slices.ContainsFunc(s.files, dropped) {
		return s
	}
	return Snapshot{slices.DeleteFunc(slices.Clone(s.files), dropped)}
}

// Disturbed lists the files that were there before and have been changed or deleted.
func Disturbed(before, after Snapshot) []Change {
	return slices.DeleteFunc(Diff(before, after), func(c Change) bool { return c.Kind == Added })
}

// tracks reports whether a file, or any file of a directory, is in the index.
func (s Snapshot) tracks(entry string) bool {
	if strings.HasSuffix(entry, "/") {
		from, to := s.under(entry)
		return slices.ContainsFunc(s.files[from:to], func(f file) bool { return f.tracked })
	}
	i, found := slices.BinarySearchFunc(s.files, file{path: entry}, byPath)
	return found && s.files[i].tracked
}

// firstNew returns the outermost directory of a new path in which s has no
// file, or else the path.
func (s Snapshot) firstNew(path string) string {
	for prefix := range prefixes(path) {
		if !s.Holds(strings.TrimSuffix(prefix, "/")) {
			return prefix
		}
	}
	return path
}

// prefixes yields "a/", "a/b/" and "a/b/c" for "a/b/c".
func prefixes(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range len(path) {
			if path[i] == '/' && !yield(path[:i+1]) {
				return
			}
		}
		yield(path)
	}
}
