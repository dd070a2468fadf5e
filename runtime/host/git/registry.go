package git

import (
	"errors"
	"os"
	"path/filepath"

	"omh/runtime/kit/disk"
)

// Git keeps a folder for each linked worktree in worktrees/ of the repository, as gitrepository-layout(5) describes.

// worktreesBelow returns the worktrees that a repository lists at or below dir. Their folders may be gone.
func worktreesBelow(commonDir, dir string) (listed []Worktree) {
	entries, _ := os.ReadDir(filepath.Join(commonDir, "worktrees")) // There is none before the first worktree.
	for _, entry := range entries {
		gitDir := filepath.Join(commonDir, "worktrees", entry.Name())
		if path := folderOf(gitDir); path != "" && disk.Within(path, dir) {
			listed = append(listed, Worktree{Path: path, GitDir: gitDir})
		}
	}
	return listed
}

// folderOf returns the worktree that a git directory belongs to, or "" if it names none.
func folderOf(gitDir string) string {
	pointer, _ := readLine(filepath.Join(gitDir, "gitdir"))
	if pointer == "" {
		return ""
	}
	if !filepath.IsAbs(pointer) {
		pointer = filepath.Join(gitDir, pointer)
	}
	return filepath.Dir(pointer)
}

// ForgetWorktrees is `git worktree prune` for the worktrees at or below dir alone. The user's own may only be on a
// disk that is not mounted.
func (r Repo) ForgetWorktrees(dir string) error { return forgetWorktrees(r.CommonDir, dir) }

func forgetWorktrees(commonDir, dir string) (err error) {
	worktreeList.Lock()
	defer worktreeList.Unlock()
	for _, w := range worktreesBelow(commonDir, dir) {
		if !disk.Taken(w.Path) {
			// Git passes over an entry without this file, so it never meets one that is half deleted.
			err = errors.Join(err, os.Remove(filepath.Join(w.GitDir, "gitdir")), os.RemoveAll(w.GitDir))
		}
	}
	return err
}

// Recover clears what a killed git leaves of its work on the worktrees below dir, and on the scratch branches in a
// folder such as omh/x/: lock files, and worktrees that it had only begun to add. The caller must know that no git is
// at work on these. What cannot be removed is left for git to name.
func (r Repo) Recover(dir, folder string) {
	leftovers, _ := filepath.Glob(filepath.Join(r.CommonDir, branchPrefix, folder, "*.lock"))
	for _, w := range worktreesBelow(r.CommonDir, dir) {
		leftovers = append(leftovers, filepath.Join(w.GitDir, "index.lock"), filepath.Join(w.GitDir, "HEAD.lock"))
		if disk.Taken(filepath.Join(w.GitDir, "locked")) && !disk.Taken(filepath.Join(w.GitDir, "index")) {
			leftovers = append(leftovers, filepath.Join(w.Path, ".git"), w.Path)
		}
	}
	for _, file := range leftovers {
		_ = os.Remove(file)
	}
	_ = r.ForgetWorktrees(dir)
}
