package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"omh/runtime/kit/disk"
)

// CommitFiles returns the files of a commit in a form that compares with the working tree, now. So it has
// submodules as they are now, and lacks what a sparse checkout leaves out. An empty commit id has no files.
func (r Repo) CommitFiles(ctx context.Context, commit string, now Snapshot) (Snapshot, error) {
	if commit == "" {
		return Snapshot{}, nil
	}
	out, err := r.git("ls-tree", "-r", "-z", "--full-tree", commit).output(ctx)
	var files []File
	for _, record := range fields(out) { // mode type id\tpath
		entry, path, _ := strings.Cut(record, "\t")
		mode, _, _ := strings.Cut(entry, " ")
		files = append(files, File{Path: path, Mode: mode, ID: entry[strings.LastIndexByte(entry, ' ')+1:]})
	}
	return now.comparable(files), err
}

// StagedFiles returns the files that a commit would hold, in the same form. In a git hook it reads the index of
// the commit that is being made, which for `git commit -a` is a temporary one.
func (r Repo) StagedFiles(ctx context.Context, now Snapshot) (Snapshot, error) {
	list := r.git("ls-files", "-z", "--stage")
	if index := os.Getenv("GIT_INDEX_FILE"); filepath.IsAbs(index) && disk.Same(filepath.Dir(index), r.GitDir) {
		list = list.environ("GIT_INDEX_FILE=" + index)
	}
	out, err := list.output(ctx)
	var files []File
	for _, record := range fields(out) {
		f, _ := parseStaged(record)
		if present, _ := now.Find(f.Path); present.ID == f.ID {
			f = present
			f.Tracked = true
		}
		files = append(files, f)
	}
	sameName := func(a, b File) bool { return a.Path == b.Path } // the sides of a conflict
	return now.comparable(slices.CompactFunc(files, sameName)), err
}

func (s Snapshot) comparable(listed []File) Snapshot {
	files := make([]File, 0, len(listed))
	for _, f := range listed {
		if _, absent := slices.BinarySearch(s.sparse, f.Path); absent {
			continue
		}
		if f.IsSubmodule() && s.Holds(f.Path) {
			from, to := s.under(f.Path)
			files = append(files, s.files[from:to]...)
		} else {
			files = append(files, f)
		}
	}
	slices.SortFunc(files, byPath)
	return Snapshot{files: files}
}

// Objects returns the content of objects by id. One that the repository lacks is left out.
func (r Repo) Objects(ctx context.Context, ids []string) (map[string][]byte, error) {
	objects := map[string][]byte{}
	if len(ids) == 0 {
		return objects, nil
	}
	out, err := r.git("cat-file", "--batch=%(objectsize)").input(strings.Join(ids, "\n") + "\n").output(ctx)
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		var header string
		header, out, _ = strings.Cut(out, "\n")
		if size, err := strconv.Atoi(header); err == nil && size < len(out) { // otherwise "<id> missing"
			objects[id] = []byte(out[:size])
			out = out[size+1:]
		}
	}
	return objects, nil
}

// Export writes files of the object store below a folder, with the line ends and filters of a checkout.
func (r Repo) Export(ctx context.Context, files []File, dir string) error {
	if len(files) == 0 {
		return nil
	}
	scratch, remove, err := r.scratchIndex(ctx, files)
	if err != nil {
		return err
	}
	defer remove()
	return scratch("checkout-index", "--all", "--force", "--prefix="+filepath.ToSlash(dir)+"/").run(ctx)
}

// Imitate makes dir a repository of its own that has r's history, tags, HEAD and index, for tests that ask git
// about their project. It borrows r's objects, and nothing that is done to it changes r.
func (r Repo) Imitate(ctx context.Context, dir string) error {
	head, err := r.Head(ctx)
	if err != nil {
		return err
	}
	refs, err := r.git("for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/tags").output(ctx)
	if err != nil {
		return err
	}
	files := map[string]string{"HEAD": head.Commit + "\n", "packed-refs": refs}
	if head.Branch != "" {
		files["HEAD"] = "ref: " + branchPrefix + head.Branch + "\n"
	}
	if len(head.Commit) == 64 {
		files["config"] = "[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n"
	}
	if shallow, err := os.ReadFile(filepath.Join(r.CommonDir, "shallow")); err == nil {
		files["shallow"] = string(shallow)
	}
	gitDir := filepath.Join(dir, ".git")
	err = errors.Join(
		os.MkdirAll(filepath.Join(gitDir, "refs"), 0o700),
		r.borrowObjects(filepath.Join(gitDir, "objects")),
		r.copyIndex(filepath.Join(gitDir, "index")),
	)
	for name, content := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(gitDir, name), []byte(content), 0o600))
	}
	if err != nil {
		return fmt.Errorf("giving the copy a git directory: %w", err)
	}
	return nil
}
