package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Edits is what a working tree holds beyond its commit, as two patches for git apply. Either may be empty.
type Edits struct {
	// Staged leads from the commit to the index, and Unstaged from there to the files, untracked ones too.
	Staged, Unstaged string
}

// Edits reads the uncommitted work that git stash --include-untracked would take, and so none
// inside a submodule. It stages into a throw-away index and object store, never the repository's.
func (r Repo) Edits(ctx context.Context, commit string) (edits Edits, err error) {
	dir, err := os.MkdirTemp("", "omh-edits-")
	if err != nil {
		return edits, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	index, objects := filepath.Join(dir, "index"), filepath.Join(dir, "objects")
	if err := errors.Join(r.copyIndex(index), r.borrowObjects(objects)); err != nil {
		return edits, err
	}
	scratch := func(args ...string) command {
		return r.git(args...).config("core.splitIndex=false").environ("GIT_INDEX_FILE="+index, "GIT_OBJECT_DIRECTORY="+objects)
	}
	staged, err := scratch("write-tree").line(ctx)
	if err != nil {
		staged = commit // A conflict has no tree, and its sides are in the files.
	}
	// Git goes on past what it cannot add, such as a nested repository without a commit, and then exits 1.
	if err := scratch("add", "--all", "--ignore-errors").run(ctx); err != nil && !exitedWith(err, 1) {
		return edits, err
	}
	files, err := scratch("write-tree").line(ctx)
	if err != nil {
		return edits, err
	}
	patch := func(from, to string) (string, error) {
		return scratch("diff-tree", "--patch", "--binary", "--ignore-submodules", from, to).output(ctx)
	}
	if edits.Staged, err = patch(commit, staged); err == nil {
		edits.Unstaged, err = patch(staged, files)
	}
	return edits, err
}

// copyIndex keeps the index's time, by which git knows the entries that it must not trust.
func (r Repo) copyIndex(to string) error {
	from := filepath.Join(r.GitDir, "index")
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, data, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

// borrowObjects makes an empty object store that can read the repository's.
func (r Repo) borrowObjects(dir string) error {
	if err := os.MkdirAll(filepath.Join(dir, "info"), 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "info", "alternates"), []byte(filepath.Join(r.CommonDir, "objects")+"\n"), 0o600)
}
