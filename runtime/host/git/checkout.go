package git

import (
	"context"
	"os"
)

// Checkout puts a commit at path, on no branch, in place of whatever is there. It is for what can be
// thrown away: delete it, and call [Repo.ForgetWorktrees]. In an earlier checkout at that path only the files
// that differ are written, and the folders to keep, given from its root, stay as they are.
func (r Repo) Checkout(ctx context.Context, path, commit string, keep ...string) error {
	if w, err := worktreeAt(path); err == nil && w.commonDir() == r.CommonDir && r.reset(ctx, w, commit, keep) == nil {
		return nil
	}
	if err := os.RemoveAll(path); err != nil {
		return err
	}
	// Forced twice, it takes the place of one that a crash left registered or locked.
	err := r.changeWorktrees(ctx, "worktree", "add", "--quiet", "--no-checkout", "--detach", "--force", "--force",
		"--", path, commit)
	if err != nil {
		return err
	}
	w, err := worktreeAt(path)
	if err != nil {
		return err
	}
	return r.populate(ctx, w)
}

func (r Repo) reset(ctx context.Context, w Worktree, commit string, keep []string) error {
	if err := w.git("update-ref", "--no-deref", "HEAD", commit).run(ctx); err != nil {
		return err
	}
	if err := r.populate(ctx, w); err != nil {
		return err
	}
	clean := []string{"clean", "--quiet", "-ffdx"}
	for _, folder := range keep {
		clean = append(clean, "--exclude", "/"+folder)
	}
	return w.git(clean...).run(ctx)
}
