package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"omh/runtime/kit/disk"
)

// Worktree is a linked working tree on a scratch branch. Store it when it is
// made: what works in the tree can rewrite its .git file, so later commands
// name GitDir and never ask the tree.
type Worktree struct {
	Path, GitDir, Branch string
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
		return Worktree{}, fmt.Errorf("%s already holds another checkout than the branch %s of %s; move it away",
			path, branch, r.Root)
	}
	w := Worktree{Path: added.Root, GitDir: added.GitDir, Branch: branch}
	if disk.Taken(filepath.Join(w.GitDir, "index")) {
		return w, nil
	}
	return w, r.populate(ctx, w)
}

// populate writes the files of a worktree's commit, and those of its submodules.
func (r Repo) populate(ctx context.Context, w Worktree) error {
	if err := r.shareKeys(w); err != nil {
		return err
	}
	read := w.git("read-tree", "--reset", "-u", "--no-recurse-submodules", "HEAD")
	if err := read.config("checkout.workers=0").run(ctx); err != nil { // 0 is one worker for each core.
		return err
	}
	return w.fillSubmodules(ctx, r.Root, "")
}

// shareKeys lets git-crypt work in a worktree. It looks for its keys in each worktree's own git directory.
func (r Repo) shareKeys(w Worktree) error {
	const folder = "git-crypt"
	link := filepath.Join(w.GitDir, folder)
	for _, dir := range []string{r.GitDir, r.CommonDir} {
		if keys := filepath.Join(dir, folder); disk.IsDir(keys) && !disk.Taken(link) {
			return os.Symlink(keys, link)
		}
	}
	return nil
}

// register makes the branch and an empty worktree. The slow part, the checkout,
// is left out so that several can run at once.
func (r Repo) register(ctx context.Context, path, branch, base string) error {
	commit, err := r.commitID(ctx, base)
	if err != nil {
		return err
	}
	tip, err := r.BranchTip(ctx, branch)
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
	return r.changeWorktrees(ctx, add...)
}

// CommitWorktree commits all but ignored files and caches in a worktree to its branch, and
// returns the branch's commit, which is the old one if nothing changed. The private files
// and folders stay out of it, whether or not git ignores them.
func (r Repo) CommitWorktree(ctx context.Context, w Worktree, message string, private ...string) (string, error) {
	if err := checkScratch(w.Branch); err != nil {
		return "", err
	}
	if err := w.stageAll(ctx, private); err != nil {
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

// stageAll stages every change, even to files that the index was told to overlook, and no new cache.
func (w Worktree) stageAll(ctx context.Context, private []string) error {
	overlooked, caches, err := w.survey(ctx, "--others", "--exclude-standard")
	if err != nil {
		return err
	}
	update := func(flag string, paths []string) error {
		if len(paths) == 0 {
			return nil
		}
		return w.git("update-index", flag, "-z", "--stdin").input(zeroEnded(paths)).run(ctx)
	}
	for _, flag := range []string{"--no-assume-unchanged", "--no-skip-worktree"} {
		if err := update(flag, overlooked); err != nil {
			return err
		}
	}
	if err := w.git("add", "--all").run(ctx); err != nil {
		return err
	}
	if len(private) > 0 {
		unstage := w.git("rm", "--cached", "-r", "--force", "--quiet", "--ignore-unmatch",
			"--pathspec-from-file=-", "--pathspec-file-nul")
		if err := unstage.input(zeroEnded(private)).run(ctx); err != nil {
			return err
		}
	}
	return update("--force-remove", caches)
}

// survey lists the files that git status does not look at, which are marked assume-unchanged or
// are on disk and marked skip-worktree, and the caches among the untracked files, if the flags ask for those.
func (w Worktree) survey(ctx context.Context, flags ...string) (overlooked, caches []string, err error) {
	out, err := w.git(append([]string{"ls-files", "-z", "-v", "--cached"}, flags...)...).output(ctx)
	for _, record := range fields(out) {
		switch tag, path, _ := strings.Cut(record, " "); {
		case tag == "h", strings.EqualFold(tag, "S") && disk.Taken(filepath.Join(w.Path, path)):
			overlooked = append(overlooked, path)
		case tag == "?" && isCacheFile(path):
			caches = append(caches, path)
		}
	}
	return overlooked, caches, err
}

// isCacheFile reports whether an untracked path is no work. Git lists another repository as a folder.
func isCacheFile(path string) bool { return InCache(path) && !strings.HasSuffix(path, "/") }
