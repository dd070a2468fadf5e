package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/view"
)

// WorktreesIn lists the linked worktrees below a folder. It does not look inside them.
func WorktreesIn(dir string) (paths []string) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != dir && disk.Taken(filepath.Join(path, ".git")) {
			paths = append(paths, path)
			return fs.SkipDir
		}
		return nil
	})
	return paths
}

// worktreeAt opens the linked worktree at path. Whatever worked in it could rewrite its .git file,
// so that file counts only if it names a git directory outside, which names the worktree in return.
func worktreeAt(path string) (Worktree, error) {
	root, err := realPath(path)
	if err != nil {
		return Worktree{}, err
	}
	repo, err := open(root)
	if err == nil && !disk.Within(repo.GitDir, root) && disk.Same(folderOf(repo.GitDir), root) {
		return Worktree{Path: root, GitDir: repo.GitDir}, nil
	}
	return Worktree{}, fmt.Errorf("no repository knows the worktree %s, so it may hold unsaved work; "+
		"look through it and delete it yourself", path)
}

// UnsavedWork names all that removing the linked worktree at path would lose: what
// [Worktree.Unsaved] names, edits inside submodules, and source files that git ignores.
// After an error, nothing is known and the worktree must be kept.
func UnsavedWork(ctx context.Context, path string) ([]string, error) {
	w, err := worktreeAt(path)
	if err != nil {
		return nil, err
	}
	return w.unsavedWork(ctx)
}

// RemoveWorktreeAt is [Worktree.Remove] for a caller that knows only the folder.
func RemoveWorktreeAt(ctx context.Context, path string) error {
	w, err := worktreeAt(path)
	if err != nil {
		return err
	}
	return w.Remove(ctx, os.RemoveAll)
}

// Remove removes a worktree and keeps its branch. It refuses one with [UnsavedWork], and names that work.
// One that is already gone is no error. discard deletes the folder, or moves it away.
func (w Worktree) Remove(ctx context.Context, discard func(path string) error) error {
	unsaved, err := w.unsavedWork(ctx)
	switch {
	case err != nil:
		return err
	case len(unsaved) > 0:
		return fmt.Errorf("it holds unsaved work (%s); save or delete that", view.Some(unsaved))
	case disk.Taken(w.Path) && disk.Taken(filepath.Join(w.GitDir, "locked")):
		return errors.New("it is locked; free it with `git worktree unlock`")
	}
	if err := discard(w.Path); err != nil {
		return err
	}
	return forgetWorktrees(w.commonDir(), w.Path)
}

// commonDir returns the repository's git directory, which keeps that of a worktree in worktrees/<name>.
func (w Worktree) commonDir() string { return filepath.Dir(filepath.Dir(w.GitDir)) }

func (w Worktree) unsavedWork(ctx context.Context) ([]string, error) {
	if !disk.Taken(w.Path) {
		return nil, nil
	}
	unsaved, err := w.Unsaved(ctx)
	if err != nil {
		return nil, err
	}
	inSubmodules, err := w.SubmoduleEdits(ctx)
	if err != nil {
		return nil, err
	}
	ignored, err := w.IgnoredSources(ctx)
	return slices.Concat(unsaved, inSubmodules, ignored), err
}

// Unsaved names the paths that differ from a working tree's last commit or that git was told to
// overlook, and "HEAD" when it is on commits that no branch has. Ignored files and caches do not count.
func (w Worktree) Unsaved(ctx context.Context) ([]string, error) {
	if !disk.Taken(w.Path) {
		return nil, nil
	}
	unsaved, _, err := w.survey(ctx)
	if err != nil {
		return nil, err
	}
	edited, err := w.Edited(ctx)
	if err != nil {
		return nil, err
	}
	unsaved = append(unsaved, edited...)
	stray, err := w.git("rev-list", "--max-count=1", "HEAD", "--not", "--branches", "--").line(ctx)
	if stray != "" {
		unsaved = append(unsaved, "HEAD")
	}
	slices.Sort(unsaved)
	return slices.Compact(unsaved), err
}

// Edited names the paths that git status lists, less the caches.
func (w Worktree) Edited(ctx context.Context) (paths []string, err error) {
	status := w.git("status", "-z", "--porcelain", "--no-renames", "--untracked-files=all", "--ignore-submodules=none")
	out, err := status.output(ctx)
	for _, entry := range fields(out) {
		if path := entry[len("XY "):]; entry[0] != '?' || !isCacheFile(path) {
			paths = append(paths, path)
		}
	}
	return paths, err
}

// IgnoredSources lists the ignored files of a linked worktree that someone may have written by hand. That is
// every text file but the output of tools, and the copies of files that another checkout of the repository has.
func (w Worktree) IgnoredSources(ctx context.Context) (sources []string, err error) {
	out, err := w.git("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory").output(ctx)
	if err != nil || out == "" {
		return nil, err
	}
	others, err := w.usersCheckouts(ctx)
	if err != nil {
		return nil, err
	}
	visit := func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		own := filepath.Join(w.Path, name)
		copied := func(root string) bool {
			if entry.IsDir() {
				return named(policy.PackageFolders, name) && disk.IsDir(filepath.Join(root, name))
			}
			return sameContent(own, filepath.Join(root, name))
		}
		switch skipped := isToolOutput(name) || slices.ContainsFunc(others, copied); {
		case skipped && entry.IsDir():
			return fs.SkipDir
		case !skipped && entry.Type().IsRegular() && IsText(own):
			sources = append(sources, name)
		}
		return nil
	}
	walked := ""
	for _, entry := range fields(out) {
		name := strings.TrimSuffix(entry, "/")
		if walked != "" && strings.HasPrefix(name, walked+"/") {
			continue // Git lists what is inside a folder that ignores itself.
		}
		walked = name
		if info, err := os.Lstat(filepath.Join(w.Path, name)); err != nil || info.Mode()&fs.ModeSymlink != 0 {
			continue
		}
		if err := fs.WalkDir(os.DirFS(w.Path), name, visit); err != nil {
			return nil, err
		}
	}
	slices.Sort(sources)
	return slices.Compact(sources), nil
}

// usersCheckouts lists the repository's main working tree, and the others that are on a branch of the user's.
func (w Worktree) usersCheckouts(ctx context.Context) (roots []string, err error) {
	worktreeList.Lock()
	defer worktreeList.Unlock()
	out, err := w.git("worktree", "list", "--porcelain").output(ctx)
	for i, entry := range strings.Split(out, "\n\n") {
		first, _, _ := strings.Cut(entry, "\n")
		root := strings.TrimPrefix(first, "worktree ")
		_, branch, onBranch := strings.Cut(entry, "\nbranch "+branchPrefix)
		if (i == 0 || onBranch && !strings.HasPrefix(branch, ScratchPrefix)) && !disk.Same(root, w.Path) {
			roots = append(roots, root)
		}
	}
	return roots, err
}

func isToolOutput(name string) bool {
	return InCache(name) || named(policy.UnwatchedFolders, name) || named(policy.ToolOutputNames, name)
}

// named reports whether the last part of a path matches one of the patterns.
func named(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, path.Base(name))
		return matched
	})
}

// IsText reports whether a file holds text, by git's own test: no zero byte near the start.
// A file that cannot be read may be text.
func IsText(file string) bool {
	const searched = 8000
	start, _ := disk.Head(file, searched)
	return !bytes.Contains(start, []byte{0})
}

func sameContent(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	if errA != nil || errB != nil || first.Size() != second.Size() {
		return false
	}
	if first.Size() > policy.LentFileBytes { // Too large to compare. A copy keeps the time of its original.
		return first.ModTime().Equal(second.ModTime())
	}
	dataA, errA := disk.Head(a, first.Size())
	dataB, errB := disk.Head(b, first.Size())
	return errA == nil && errB == nil && bytes.Equal(dataA, dataB)
}
