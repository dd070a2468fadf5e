package git

import (
	"context"
	"os"

	"omh/runtime/kit/disk"
)

// Checkout puts a commit at path, on no branch, in place of whatever is there. It is for
// what can be thrown away, with [Repo.DiscardCheckout].
func (r Repo) Checkout(ctx context.Context, path, commit string) error {
	if err := os.RemoveAll(path); err != nil {
		return err
	}
	// Forced twice, it takes the place of one that a crash left registered or locked.
	if err := r.changeWorktrees(ctx, "worktree", "add", "--quiet", "--no-checkout", "--detach", "--force", "--force", "--", path, commit); err != nil {
		return err
	}
	added, err := open(path)
	if err != nil {
		return err
	}
	return Worktree{Path: path, GitDir: added.GitDir}.populate(ctx)
}

// DiscardCheckout removes what [Repo.Checkout] made, with all that has been written there since.
func (r Repo) DiscardCheckout(ctx context.Context, path string) error {
	if !disk.Taken(path) {
		return nil
	}
	// Git would refuse one whose .git file was changed.
	if err := os.RemoveAll(path); err != nil {
		return err
	}
	err := r.changeWorktrees(ctx, "worktree", "remove", "--force", "--force", "--", path)
	if exitedWith(err, 128) { // It was never registered.
		return nil
	}
	return err
}
