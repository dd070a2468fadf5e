package git

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// Git's file modes.
const (
	modeFile       = "100644"
	modeExecutable = "100755"
	modeSymlink    = "120000"
	modeSubmodule  = "160000"
)

// file is one path of a working tree, described as git would commit it.
type file struct {
	path string // from the root, with forward slashes
	mode string
	id   string
	// These are not content, so they are neither fingerprinted nor stored.
	tracked bool
	stamp   string // of a large file whose id can be remembered
}

func byPath(a, b file) int { return strings.Compare(a.path, b.path) }

// Snapshot is the content of a working tree at one moment: every tracked file
// and every untracked one that is not ignored, including those of submodules
// and nested repositories. It depends on paths, modes and content alone, so
// staging or committing leaves it the same and undoing an edit restores it.
type Snapshot struct {
	files []file // sorted by path
}

// Snapshot reads the working tree and writes nothing to the repository. Ids of
// unchanged files come from the index, so a small clean tree costs one git process
// and a changed one usually two. It only reads ids, which may be nil.
func (r Repo) Snapshot(ctx context.Context, ids KnownIDs) (Snapshot, error) {
	files, err := r.files(ctx, ids)
	if exitedWith(err, 128) {
		// A file that was listed may have gone before it was read.
		files, err = r.files(ctx, ids)
	}
	if err != nil {
		return Snapshot{}, fmt.Errorf("reading the working tree %s: %w", r.Root, err)
	}
	return Snapshot{files}, nil
}

// Untracked returns the snapshot of files that are in no repository, given a hexadecimal id for each path.
func Untracked(ids map[string]string) (s Snapshot) {
	for _, path := range slices.Sorted(maps.Keys(ids)) {
		s.files = append(s.files, file{path: path, mode: modeFile, id: ids[path]})
	}
	return s
}

func (r Repo) files(ctx context.Context, ids KnownIDs) ([]file, error) {
	known, unsure, err := r.list(ctx)
	if err != nil || len(unsure) == 0 {
		return known, err
	}
	read, err := r.read(ctx, unsure, ids)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(read, byPath)
	return withoutShadowed(merge(known, read), read), nil
}

// inner returns the files of the repository checked out in the directory dir,
// named from r's root. It reports false if there is none.
func (r Repo) inner(ctx context.Context, dir string, ids KnownIDs) ([]file, bool, error) {
	repo, err := open(filepath.Join(r.Root, dir))
	if err != nil {
		return nil, false, nil //nolint:nilerr // Git, too, takes a broken .git for no repository.
	}
	files, err := repo.files(ctx, ids)
	for i := range files {
		files[i].path = dir + "/" + files[i].path
	}
	return files, true, err
}

// merge joins two sorted lists. A path in both is taken from the second.
func merge(many, few []file) []file {
	all := make([]file, 0, len(many)+len(few))
	for _, f := range few {
		i, found := slices.BinarySearchFunc(many, f, byPath)
		all = append(append(all, many[:i]...), f)
		if found {
			i++
		}
		many = many[i:]
	}
	return append(all, many...)
}

// withoutShadowed drops the files of directories that a symbolic link has
// replaced. Git finds them through the link, but would not commit them.
func withoutShadowed(files, read []file) []file {
	for _, f := range read {
		if f.mode == modeSymlink {
			from, to := Snapshot{files}.under(f.path + "/")
			files = slices.Delete(files, from, to)
		}
	}
	return files
}

// under returns the range of files inside dir, which ends in a slash.
func (s Snapshot) under(dir string) (from, to int) {
	from, _ = slices.BinarySearchFunc(s.files, file{path: dir}, byPath)
	to, _ = slices.BinarySearchFunc(s.files, file{path: dir[:len(dir)-1] + string('/'+1)}, byPath)
	return from, to
}

// Holds reports whether any file lies below a directory.
func (s Snapshot) Holds(dir string) bool {
	from, to := s.under(dir + "/")
	return from < to
}

// Len returns the number of files.
func (s Snapshot) Len() int { return len(s.files) }

// Fingerprint returns 64 hexadecimal digits that are equal for equal snapshots.
func (s Snapshot) Fingerprint() string {
	sum := sha256.New()
	w := bufio.NewWriter(sum)
	for _, f := range s.files {
		for _, part := range [...]string{f.mode, f.id, f.path, "\x00"} {
			_, _ = w.WriteString(part) // A hash accepts every write.
		}
	}
	_ = w.Flush()
	return hex.EncodeToString(sum.Sum(nil))
}
