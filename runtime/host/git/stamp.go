package git

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"time"
)

const (
	// largeFile is the size in bytes from which a file's id is worth remembering.
	largeFile = 8 << 20
	// settled is how long ago a file must have been written for the next write to change its time, on any file system.
	settled = 2 * time.Second
	// maxKnownIDs bounds what a caller has to store.
	maxKnownIDs = 1000
)

// KnownIDs holds the object ids of large files by their stamps, as the index does for staged ones.
// Without it, every snapshot would read an untracked data set again.
type KnownIDs map[string]string

// KnownIDs returns what a later snapshot need not read again.
func (s Snapshot) KnownIDs() KnownIDs {
	ids := KnownIDs{}
	for _, f := range s.files {
		if f.stamp != "" && len(ids) < maxKnownIDs {
			ids[f.stamp] = f.id
		}
	}
	return ids
}

// Stamp hashes what a write to a file changes, short of its content.
func Stamp(path string, info fs.FileInfo) string {
	sum := sha256.Sum256(fmt.Appendln(nil, path, info.Mode(), info.Size(), info.ModTime().UnixNano()))
	return hex.EncodeToString(sum[:])
}

// unreadable spots a file that git would fail on, such as one that a container left.
func unreadable(path string, info fs.FileInfo) bool {
	if info.Mode()&0o444 == 0o444 {
		return false
	}
	f, err := os.Open(path)
	_ = f.Close()
	return os.IsPermission(err)
}
