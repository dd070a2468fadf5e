// Package git owns what omh knows about git repositories: where one is, what
// its working tree holds, and the worktrees and scratch branches that omh makes
// for itself. Nothing here changes the user's index, checkout or branches, and
// no hook ever runs.
package git

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"omh/runtime/kit/disk"
)

// ErrNotRepository means that a directory is in no git working tree.
var ErrNotRepository = errors.New("not in a git working tree")

// Repo is one working tree. Its paths are absolute and free of symbolic links.
type Repo struct {
	// Root is the top of the working tree.
	Root string
	// GitDir holds this working tree's HEAD and index.
	GitDir string
	// CommonDir holds the objects and branches. All worktrees of a repository share it.
	CommonDir string
}

// Discover finds the working tree that holds dir, without starting a process.
// GIT_DIR and its relatives are ignored: inside a hook they name another tree.
func Discover(dir string) (Repo, error) {
	start, err := realPath(dir)
	if err != nil {
		return Repo{}, err
	}
	for root := start; ; root = filepath.Dir(root) {
		repo, err := open(root)
		if !errors.Is(err, ErrNotRepository) {
			return repo, err
		}
		if root == filepath.Dir(root) {
			return Repo{}, fmt.Errorf("%s is %w", dir, ErrNotRepository)
		}
	}
}

// open reads the repository whose working tree starts exactly at root. The
// layout is that of gitrepository-layout(5).
func open(root string) (Repo, error) {
	gitDir := filepath.Join(root, ".git")
	info, err := os.Stat(gitDir)
	switch {
	case err != nil, info.IsDir() && !disk.Taken(filepath.Join(gitDir, "HEAD")):
		return Repo{}, ErrNotRepository
	case info.IsDir():
		gitDir, err = realPath(gitDir)
	default:
		gitDir, err = follow(gitDir, "gitdir: ")
	}
	if err != nil {
		return Repo{}, err
	}
	repo := Repo{Root: root, GitDir: gitDir, CommonDir: gitDir}
	if pointer := filepath.Join(gitDir, "commondir"); disk.Taken(pointer) {
		repo.CommonDir, err = follow(pointer, "")
	}
	return repo, err
}

// follow returns the directory that a one-line pointer file names.
func follow(file, prefix string) (string, error) {
	line, err := readLine(file)
	if err != nil {
		return "", err
	}
	target, ok := strings.CutPrefix(line, prefix)
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(file), target)
	}
	if !ok || !disk.Taken(filepath.Join(target, "HEAD")) {
		return "", fmt.Errorf("%s does not point at a git directory; "+
			"if the repository was moved, run `git worktree repair` in it", file)
	}
	return realPath(target)
}

func readLine(file string) (string, error) {
	data, err := os.ReadFile(file)
	return strings.TrimRight(string(data), "\r\n"), err
}

// realPath makes a path absolute and free of links.
func realPath(path string) (string, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(abs)
}
