package git

import (
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/vocab"
)

// ChangeKind says what happened to a path.
type ChangeKind = vocab.FileChange

// The kinds of change. A rename is a deletion and an addition.
const (
	Added    = vocab.FileChangeAdded
	Modified = vocab.FileChangeModified
	Deleted  = vocab.FileChangeDeleted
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
		case len(b) == 0 || len(a) > 0 && a[0].Path < b[0].Path:
			changes = append(changes, Change{Path: a[0].Path, Kind: Deleted})
			a = a[1:]
		case len(a) == 0 || b[0].Path < a[0].Path:
			changes = append(changes, Change{Path: b[0].Path, Kind: Added})
			b = b[1:]
		default:
			if !sameFile(a[0], b[0]) {
				changes = append(changes, Change{Path: b[0].Path, Kind: Modified})
			}
			a, b = a[1:], b[1:]
		}
	}
	return changes
}

// sameFile compares the bytes on disk only when both sides know them, which the file of a commit does not.
func sameFile(a, b File) bool {
	sameOnDisk := a.OnDisk == b.OnDisk || a.OnDisk == "" || b.OnDisk == ""
	return a.ID == b.ID && a.Mode == b.Mode && sameOnDisk
}

// Paths returns the paths of some changes.
func Paths(changes []Change) []string {
	paths := make([]string, len(changes))
	for i, c := range changes {
		paths[i] = c.Path
	}
	return paths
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
