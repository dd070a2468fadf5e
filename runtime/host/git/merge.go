package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ConflictError is a merge that git cannot finish.
type ConflictError struct {
	Paths []string
}

func (e *ConflictError) Error() string {
	return "the changes conflict in " + strings.Join(e.Paths, ", ")
}

// Combine merges commits into base, one after another, and moves no branch. The files
// that are in conflict are committed with git's conflict markers in them, and listed.
func (r Repo) Combine(ctx context.Context, base string, commits ...string) (string, []string, error) {
	tip, err := r.commitID(ctx, base)
	if err != nil {
		return "", nil, err
	}
	var all []string
	for _, commit := range commits {
		var conflicts []string
		if tip, conflicts, err = r.mergeOne(ctx, tip, commit); err != nil {
			return "", nil, err
		}
		all = append(all, conflicts...)
	}
	slices.Sort(all)
	return tip, slices.Compact(all), nil
}

func (r Repo) mergeOne(ctx context.Context, ours, revision string) (commit string, conflicts []string, err error) {
	theirs, err := r.commitID(ctx, revision)
	if err != nil {
		return "", nil, err
	}
	switch common, err := r.git("merge-base", ours, theirs).optionalLine(ctx); {
	case err != nil:
		return "", nil, err
	case common == theirs:
		return ours, nil, nil
	case common == ours:
		return theirs, nil, nil
	}
	tree, conflicts, err := r.mergeTrees(ctx, ours, theirs)
	if err != nil {
		return "", nil, err
	}
	commit, err = r.commitTree(ctx, tree, "Merge "+revision, ours, theirs)
	return commit, conflicts, err
}

func (r Repo) mergeTrees(ctx context.Context, ours, theirs string) (tree string, conflicts []string, err error) {
	const conflicted, usageError = 1, 129
	// The output is the merged tree, then the paths in conflict.
	out, err := r.git("merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", ours, theirs).output(ctx)
	result := fields(out)
	switch {
	case exitedWith(err, usageError):
		return r.mergeInCheckout(ctx, ours, theirs)
	case len(result) > 0 && (err == nil || exitedWith(err, conflicted)):
		return result[0], result[1:], nil
	}
	return "", nil, err
}

// mergeInCheckout is mergeTrees for a git before 2.38, which can merge only in a working tree.
func (r Repo) mergeInCheckout(ctx context.Context, ours, theirs string) (tree string, conflicts []string, err error) {
	temp, err := os.MkdirTemp("", "omh-merge-")
	if err != nil {
		return "", nil, err
	}
	path := filepath.Join(temp, "merge")
	defer func() { err = errors.Join(err, os.RemoveAll(temp), r.ForgetWorktrees(temp)) }()
	if err := r.Checkout(ctx, path, ours); err != nil {
		return "", nil, err
	}
	w, err := worktreeAt(path)
	if err != nil {
		return "", nil, err
	}
	merge := w.git("merge", "--no-commit", "--no-ff", "--no-verify-signatures", "--no-rerere-autoupdate", theirs)
	failure := merge.config("rerere.enabled=false").environ(ownIdentity()...).run(ctx)
	unmerged, err := w.git("diff", "-z", "--name-only", "--diff-filter=U").output(ctx)
	if err != nil || failure != nil && unmerged == "" {
		return "", nil, errors.Join(failure, err)
	}
	if err := w.git("add", "--update").run(ctx); err != nil {
		return "", nil, err
	}
	tree, err = w.git("write-tree").line(ctx)
	return tree, fields(unmerged), err
}

// Descends reports whether a commit is known to have another in its history.
func (r Repo) Descends(ctx context.Context, commit, ancestor string) bool {
	return commit == ancestor && isObjectID(commit) ||
		r.git("merge-base", "--is-ancestor", ancestor, commit).run(ctx) == nil
}

// Rebase is Combine for work that began at some bases, which onto need not have in its history: the user may
// have rewritten them, or changed to another branch. Only what the commits changed since the bases is taken.
func (r Repo) Rebase(ctx context.Context, onto string, bases []string, commits ...string) (string, []string, error) {
	isLost := func(base string) bool { return base != onto && !r.Descends(ctx, onto, base) }
	if !slices.ContainsFunc(bases, isLost) {
		return r.Combine(ctx, onto, commits...)
	}
	// This commit has the files of onto, and the bases as its history.
	standIn, err := r.commitTree(ctx, onto+"^{tree}", "The files of "+onto, bases...)
	if err != nil {
		return "", nil, err
	}
	merged, conflicts, err := r.Combine(ctx, standIn, commits...)
	if err != nil {
		return "", nil, err
	}
	commit, err := r.commitTree(ctx, merged+"^{tree}", "Rebase onto "+onto, onto, merged)
	return commit, conflicts, err
}

// SameFiles reports whether two commits are known to hold the same files.
func (r Repo) SameFiles(ctx context.Context, a, b string) bool {
	out, err := r.git("rev-parse", a+"^{tree}", b+"^{tree}").line(ctx)
	first, second, _ := strings.Cut(out, "\n")
	return err == nil && first == second
}

// Holds reports whether a commit has taken in another, by a merge or as the same files.
func (r Repo) Holds(ctx context.Context, commit, other string) bool {
	return r.Descends(ctx, commit, other) || r.SameFiles(ctx, commit, other)
}
