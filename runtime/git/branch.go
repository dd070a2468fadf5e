package git

import (
	"context"
	"fmt"
	"strings"
)

// ScratchPrefix starts the name of every branch that omh may create, move or delete.
const ScratchPrefix = "omh/"

func checkScratch(branch string) error {
	if !strings.HasPrefix(branch, ScratchPrefix) {
		return fmt.Errorf("the branch %q is the user's: omh changes only branches under %s", branch, ScratchPrefix)
	}
	return nil
}

// SetBranch creates or moves a scratch branch. Git refuses one that is checked out.
func (r Repo) SetBranch(ctx context.Context, branch, commit string) error {
	return r.changeBranch(ctx, branch, "branch", "--force", "--no-track", "--", branch, commit)
}

// DeleteBranch deletes a scratch branch, merged or not. Git refuses one that is checked out.
func (r Repo) DeleteBranch(ctx context.Context, branch string) error {
	return r.changeBranch(ctx, branch, "branch", "--delete", "--force", "--", branch)
}

func (r Repo) changeBranch(ctx context.Context, branch string, args ...string) error {
	if err := checkScratch(branch); err != nil {
		return err
	}
	worktreeList.Lock()
	defer worktreeList.Unlock()
	return r.git(args...).run(ctx)
}
