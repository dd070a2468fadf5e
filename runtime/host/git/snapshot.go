package git

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"iter"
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

// A File is one path of a working tree, described as git would commit it.
type File struct {
	// Path starts at the root and has forward slashes. It need not be UTF-8.
	Path string
	Mode string
	// ID is git's object id. For a file that omh does not read, it is a hash of the size and time.
	ID string
	// OnDisk tells apart files with the same ID from which a program would read different bytes, as after a
	// change of line ends. It is empty when the ID says all.
	OnDisk string

	// Tracked says that the index has the path, and Staged that it has this content too.
	// A fingerprint and a stored snapshot hold neither.
	Tracked, Staged bool
}

// IsLink reports whether the file is a symbolic link.
func (f File) IsLink() bool { return f.Mode == modeSymlink }

// IsSubmodule reports whether the entry stands for a submodule that is not checked out.
func (f File) IsSubmodule() bool { return f.Mode == modeSubmodule }

// IsExecutable reports whether the file has the executable bit.
func (f File) IsExecutable() bool { return f.Mode == modeExecutable }

func byPath(a, b File) int { return strings.Compare(a.Path, b.Path) }

// Snapshot is the content of a working tree at one moment: every tracked file
// and every untracked one that is not ignored, including those of submodules
// and nested repositories. It depends on paths, modes and content alone, so
// staging or committing leaves it the same and undoing an edit restores it.
type Snapshot struct {
	files []File // sorted by path
	// sparse lists, in order, the tracked paths that a sparse checkout leaves out.
	sparse []string
}

// Snapshot reads the working tree and writes nothing to the repository.
// The ids of unchanged files come from the index, so only changed files are read.
func (r Repo) Snapshot(ctx context.Context) (Snapshot, error) {
	s, err := r.snapshot(ctx)
	if exitedWith(err, 128) {
		// A file that was listed may have gone before it was read.
		s, err = r.snapshot(ctx)
	}
	if err != nil {
		return Snapshot{}, fmt.Errorf("reading the working tree %s: %w", r.Root, err)
	}
	return s, nil
}

func (r Repo) snapshot(ctx context.Context) (Snapshot, error) {
	listed, err := r.list(ctx)
	if err != nil {
		return Snapshot{}, err
	}
	return r.snapshotOf(ctx, listed)
}

// snapshotOf reads the files of a listing that it is unsure of. It also sets File.OnDisk in those that it knows.
func (r Repo) snapshotOf(ctx context.Context, listed listing) (Snapshot, error) {
	read, err := r.read(ctx, listed)
	if err == nil && listed.converts {
		err = r.markConversions(ctx, listed.settings, listed.known, read)
	}
	if err != nil {
		return Snapshot{}, err
	}
	s := Snapshot{files: listed.known}.With(read...)
	s.dropShadowed(read)
	for _, path := range listed.sparse {
		if _, present := s.Find(path); !present {
			s.sparse = append(s.sparse, path)
		}
	}
	return s, nil
}

// Untracked returns the snapshot of files that are in no repository, given a hexadecimal id for each path.
func Untracked(ids map[string]string) (s Snapshot) {
	for _, path := range slices.Sorted(maps.Keys(ids)) {
		s.files = append(s.files, File{Path: path, Mode: modeFile, ID: ids[path]})
	}
	return s
}

// nestedFiles returns the files of the repository checked out in the folder dir,
// named from r's root. It reports false if there is none.
func (r Repo) nestedFiles(ctx context.Context, dir string) ([]File, bool, error) {
	repo, err := open(filepath.Join(r.Root, dir))
	if err != nil {
		return nil, false, nil //nolint:nilerr // Git, too, takes a broken .git for no repository.
	}
	nested, err := repo.snapshot(ctx)
	for i := range nested.files {
		nested.files[i].Path = dir + "/" + nested.files[i].Path
		nested.files[i].Staged = false // r's object store does not have it
	}
	return nested.files, true, err
}

// dropShadowed removes the files of folders that one of these symbolic links has replaced.
// Git finds them through the link, but would not commit them.
func (s *Snapshot) dropShadowed(files []File) {
	for _, f := range files {
		if f.IsLink() {
			from, to := s.under(f.Path)
			s.files = slices.Delete(s.files, from, to)
		}
	}
}

// With returns the snapshot with these files added, each in place of any that has its path.
func (s Snapshot) With(files ...File) Snapshot {
	if len(files) == 0 {
		return s
	}
	rest := s.files
	s.files = make([]File, 0, len(rest)+len(files))
	for _, f := range slices.SortedFunc(slices.Values(files), byPath) {
		i, found := slices.BinarySearchFunc(rest, f, byPath)
		s.files = append(append(s.files, rest[:i]...), f)
		if found {
			i++
		}
		rest = rest[i:]
	}
	s.files = append(s.files, rest...)
	return s
}

// Without returns the snapshot less the files that drop picks.
func (s Snapshot) Without(drop func(File) bool) Snapshot {
	if slices.ContainsFunc(s.files, drop) {
		s.files = slices.DeleteFunc(slices.Clone(s.files), drop)
	}
	return s
}

// Taking returns the snapshot with these paths as another has them: replaced, added or removed.
func (s Snapshot) Taking(other Snapshot, paths []string) Snapshot {
	var taken []File
	gone := map[string]bool{}
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		if f, found := other.Find(path); found {
			taken = append(taken, f)
		} else {
			gone[path] = true
		}
	}
	return s.Without(func(f File) bool { return gone[f.Path] }).With(taken...)
}

// Find returns the file that has a path.
func (s Snapshot) Find(path string) (File, bool) {
	if i, found := slices.BinarySearchFunc(s.files, File{Path: path}, byPath); found {
		return s.files[i], true
	}
	return File{}, false
}

// All yields the files in the order of their paths.
func (s Snapshot) All() iter.Seq[File] { return slices.Values(s.files) }

// Any reports whether a file has a path that matches.
func (s Snapshot) Any(matches func(path string) bool) bool {
	return slices.ContainsFunc(s.files, func(f File) bool { return matches(f.Path) })
}

// under returns the range of the files below a folder.
func (s Snapshot) under(dir string) (from, to int) {
	from, _ = slices.BinarySearchFunc(s.files, File{Path: dir + "/"}, byPath)
	to, _ = slices.BinarySearchFunc(s.files, File{Path: dir + string('/'+1)}, byPath)
	return from, to
}

// Holds reports whether any file lies below a folder.
func (s Snapshot) Holds(dir string) bool {
	from, to := s.under(dir)
	return from < to
}

// Len returns the number of files.
func (s Snapshot) Len() int { return len(s.files) }

// Fingerprint returns 64 hexadecimal digits that are equal for equal snapshots.
func (s Snapshot) Fingerprint() string {
	sum := sha256.New()
	var text []byte
	for files := range slices.Chunk(s.files, 64) {
		text = text[:0]
		for _, f := range files {
			text = append(text, f.Mode...)
			text = append(text, f.ID...)
			text = append(text, f.OnDisk...)
			text = append(text, f.Path...)
			text = append(text, 0)
		}
		sum.Write(text)
	}
	return hex.EncodeToString(sum.Sum(nil))
}
