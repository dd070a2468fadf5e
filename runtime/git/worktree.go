package git

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"omh/runtime/disk"
)

// worktreeList serialises the commands that read or change git's list of
// worktrees: git fails on an entry that another git has half written.
var worktreeList sync.Mutex

// Worktree is a linked working tree on a scratch branch. Store it when it is
// made: what works in the tree can rewrite its .git file, so later commands
// name GitDir and never ask the tree.
type Worktree struct {
	Path   string `json:"path"`
	GitDir string `json:"git_dir"`
	Branch string `json:"branch"`
}

func (w Worktree) git(args ...string) command {
	return command{dir: w.Path, options: []string{"--git-dir", w.GitDir, "--work-tree", w.Path}, args: args}
}

// AddWorktree checks out base at path, on a new scratch branch. Repeating it
// after a crash finishes the job and discards nothing: a worktree already
// there on that branch is returned as it is. It is safe for concurrent use.
func (r Repo) AddWorktree(ctx context.Context, path, branch, base string) (Worktree, error) {
	if err := checkScratch(branch); err != nil {
		return Worktree{}, err
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return Worktree{}, err
	}
	if !disk.Taken(filepath.Join(path, ".git")) {
		if err := r.register(ctx, path, branch, base); err != nil {
			return Worktree{}, err
		}
	}
	added, err := Discover(path)
	if err != nil {
		return Worktree{}, err
	}
	head, err := added.Head(ctx)
	if err != nil {
		return Worktree{}, err
	}
	if added.CommonDir != r.CommonDir || head.Branch != branch {
		return Worktree{}, fmt.Errorf("%s already holds another checkout than the branch %s of %s; move it away", path, branch, r.Root)
	}
	w := Worktree{Path: added.Root, GitDir: added.GitDir, Branch: branch}
	if disk.Taken(filepath.Join(w.GitDir, "index")) {
		return w, nil
	}
	return w, w.git("read-tree", "--reset", "-u", "--no-recurse-submodules", "HEAD").run(ctx)
}

// register makes the branch and an empty worktree. The slow part, the checkout,
// is left out so that several can run at once.
func (r Repo) register(ctx context.Context, path, branch, base string) error {
	commit, err := r.commitID(ctx, base)
	if err != nil {
		return err
	}
	tip, err := r.lookUp(ctx, branchPrefix+branch)
	if err != nil {
		return err
	}
	add := []string{"worktree", "add", "--quiet", "--no-checkout"}
	switch tip {
	case "":
		add = append(add, "-b", branch, "--", path, commit)
	case commit:
		add = append(add, "--", path, branch)
	default:
		return fmt.Errorf("the branch %s already exists with other work on it; delete or rename it", branch)
	}
	return r.changeBranch(ctx, branch, add...)
}

// CommitWorktree commits all that is not ignored in a worktree to its branch, and
// returns the branch's commit, which is the old one if nothing changed.
func (r Repo) CommitWorktree(ctx context.Context, w Worktree, message string) (string, error) {
	if err := checkScratch(w.Branch); err != nil {
		return "", err
	}
	if err := w.stageAll(ctx); err != nil {
		return "", err
	}
	tree, err := w.git("write-tree").line(ctx)
	if err != nil {
		return "", err
	}
	ref := branchPrefix + w.Branch
	out, err := w.git("rev-parse", ref, ref+"^{tree}").output(ctx)
	if err != nil {
		return "", err
	}
	tip, tipTree, _ := strings.Cut(strings.TrimSpace(out), "\n")
	if tree == tipTree {
		return tip, nil
	}
	commit, err := r.commitTree(ctx, tree, message, tip)
	if err != nil {
		return "", err
	}
	return commit, w.git("update-ref", "--no-deref", ref, commit, tip).run(ctx)
}

// stageAll stages every change, even to files that the index was told to overlook.
func (w Worktree) stageAll(ctx context.Context) error {
	hidden, err := w.overlooked(ctx)
	if err != nil {
		return err
	}
	if len(hidden) > 0 {
		for _, flag := range []string{"--no-assume-unchanged", "--no-skip-worktree"} {
			if err := w.git("update-index", flag, "-z", "--stdin").input(strings.Join(hidden, "\x00")).run(ctx); err != nil {
				return err
			}
		}
	}
	return w.git("add", "--all").run(ctx)
}

// overlooked lists the files that git status does not look at: those marked
// assume-unchanged, and those marked skip-worktree that are on disk.
func (w Worktree) overlooked(ctx context.Context) ([]string, error) {
	out, err := w.git("ls-files", "-z", "-v").output(ctx)
	var paths []string
	for _, record := range fields(out) {
		tag, path, _ := strings.Cut(record, " ")
		if tag == "h" || strings.EqualFold(tag, "S") && disk.Taken(filepath.Join(w.Path, path)) {
			paths = append(paths, path)
		}
	}
	return paths, err
}

// Unsaved names what removing the worktree could lose: paths that differ from
// its last commit or that git was told to overlook, and "HEAD" when it is on
// commits that no branch has. Ignored files do not count.
func (w Worktree) Unsaved(ctx context.Context) ([]string, error) {
	if !disk.Taken(w.Path) {
		return nil, nil
	}
	unsaved, err := w.overlooked(ctx)
	if err != nil {
		return nil, err
	}
	out, err := w.git("status", "-z", "--porcelain", "--no-renames", "--untracked-files=all", "--ignore-submodules=none").output(ctx)
	if err != nil {
		return nil, err
	}
	for _, record := range fields(out) {
		unsaved = append(unsaved, record[len("XY "):])
	}
	stray, err := w.git("rev-list", "--max-count=1", "HEAD", "--not", "--branches", "--").line(ctx)
	if stray != "" {
		unsaved = append(unsaved, "HEAD")
	}
	slices.Sort(unsaved)
	return slices.Compact(unsaved), err
}

// UnsavedError is a worktree that was kept because it holds work.
type UnsavedError struct {
	Worktree string
	Paths    []string
}

func (e *UnsavedError) Error() string {
	return fmt.Sprintf("%s holds unsaved work (%d in all, first %q); commit or discard it first", e.Worktree, len(e.Paths), e.Paths[0])
}

// RemoveWorktree removes a worktree and keeps its branch. It refuses with an
// [*UnsavedError] rather than lose work. One that is already gone is no error.
func (r Repo) RemoveWorktree(ctx context.Context, w Worktree) error {
	if !disk.Taken(w.Path) && !disk.Taken(w.GitDir) {
		return nil
	}
	unsaved, err := w.Unsaved(ctx)
	if err != nil {
		return err
	}
	if len(unsaved) > 0 {
		return &UnsavedError{Worktree: w.Path, Paths: unsaved}
	}
	return r.changeBranch(ctx, w.Branch, "worktree", "remove", "--", w.Path)
}
