package git

import (
	"iter"
	"slices"
	"strings"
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
	// Tracked says whether the later tree has the path in its index.
	Tracked bool
}

// Diff lists what differs between two snapshots, in path order. The earlier
// one may have been stored; the later one should be newly taken.
func Diff(earlier, later Snapshot) []Change {
	var changes []Change
	a, b := earlier.files, later.files
	for len(a) > 0 || len(b) > 0 {
		switch {
		case len(b) == 0 || len(a) > 0 && a[0].path < b[0].path:
			changes = append(changes, Change{Path: a[0].path, Kind: Deleted})
			a = a[1:]
		case len(a) == 0 || b[0].path < a[0].path:
			changes = append(changes, Change{b[0].path, Added, b[0].tracked})
			b = b[1:]
		default:
			if a[0].id != b[0].id || a[0].mode != b[0].mode {
				changes = append(changes, Change{b[0].path, Modified, b[0].tracked})
			}
			a, b = a[1:], b[1:]
		}
	}
	return changes
}

// Byproducts is the sorted list of what commands have created in a working
// tree, such as caches and coverage files. An entry that ends in a slash is a
// whole directory. Carried from run to run, it lets a command rewrite its cache
// without that counting as an edit.
type Byproducts []string

// Covers reports whether a change touches only a by-product. A tracked file is never one.
func (b Byproducts) Covers(c Change) bool {
	if c.Tracked {
		return false
	}
	for prefix := range prefixes(c.Path) {
		if _, found := slices.BinarySearch(b, prefix); found {
			return true
		}
	}
	return false
}

// Compare sorts out what happened while a command ran. It returns the files
// that were there before and were changed or deleted, by-products aside, and the
// known by-products together with those that the command created.
func Compare(before, after Snapshot, known Byproducts) (disturbed []Change, all Byproducts) {
	// Once the user tracks a by-product, it is part of the project.
	known = slices.DeleteFunc(slices.Clone(known), before.tracks)
	all = slices.Clone(known)
	for _, c := range Diff(before, after) {
		switch {
		case known.Covers(c):
		case c.Kind == Added:
			all = append(all, before.firstNew(c.Path))
		default:
			disturbed = append(disturbed, c)
		}
	}
	slices.Sort(all)
	return disturbed, slices.Compact(all)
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
		if prefix == path {
			break
		}
		if from, to := s.under(prefix); from == to {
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
