package git

import (
	"context"
	"fmt"
	"strings"
	"sync"
)

// ScratchPrefix starts the name of every branch that omh may create or move.
const ScratchPrefix = "omh/"

func checkScratch(branch string) error {
	if !strings.HasPrefix(branch, ScratchPrefix) {
		return fmt.Errorf("the branch %q is the user's: omh changes only branches under %s", branch, ScratchPrefix)
	}
	return nil
}

// SetBranch creates or moves a scratch branch. Git refuses one that is checked out.
func (r Repo) SetBranch(ctx context.Context, branch, commit string) error {
	if err := checkScratch(branch); err != nil {
		return err
	}
	return r.changeWorktrees(ctx, "branch", "--force", "--no-track", "--", branch, commit)
}

// worktreeList serialises the commands that read or change git's list of
// worktrees: git fails on an entry that another git has half written.
var worktreeList sync.Mutex

func (r Repo) changeWorktrees(ctx context.Context, args ...string) error {
	worktreeList.Lock()
	defer worktreeList.Unlock()
	return r.git(args...).run(ctx)
}
