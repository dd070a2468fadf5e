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

// SetBranchAside renames a scratch branch to <branch>+1, or the next number that is free, and returns
// that name. It returns "" if there is no such branch.
func (r Repo) SetBranchAside(ctx context.Context, branch string) (string, error) {
	if err := checkScratch(branch); err != nil {
		return "", err
	}
	if tip, err := r.BranchTip(ctx, branch); err != nil || tip == "" {
		return "", err
	}
	for n := 1; ; n++ {
		name := fmt.Sprintf("%s+%d", branch, n)
		tip, err := r.BranchTip(ctx, name)
		if err != nil {
			return "", err
		}
		if tip == "" {
			return name, r.changeWorktrees(ctx, "branch", "--move", "--", branch, name)
		}
	}
}

// ScratchBranches returns the commit of each scratch branch whose name starts with a folder, such as omh/x/.
func (r Repo) ScratchBranches(ctx context.Context, folder string) (map[string]string, error) {
	out, err := r.git("for-each-ref", "--format=%(objectname) %(refname)", branchPrefix+folder).output(ctx)
	commits := map[string]string{}
	for line := range strings.Lines(out) {
		commit, ref, _ := strings.Cut(strings.TrimSpace(line), " ")
		commits[strings.TrimPrefix(ref, branchPrefix)] = commit
	}
	return commits, err
}

// DeleteBranches deletes scratch branches. Git refuses one that is checked out, and still deletes the others.
func (r Repo) DeleteBranches(ctx context.Context, branches ...string) error {
	for _, branch := range branches {
		if err := checkScratch(branch); err != nil {
			return err
		}
	}
	return r.changeWorktrees(ctx, append([]string{"branch", "--delete", "--force", "--"}, branches...)...)
}

// BranchNamedBy returns the local branch that a revision such as HEAD stands for, or "" if it is none.
func (r Repo) BranchNamedBy(ctx context.Context, revision string) string {
	ref, _ := r.git("rev-parse", "--quiet", "--verify", "--symbolic-full-name", "--end-of-options", revision).line(ctx)
	if branch, isBranch := strings.CutPrefix(ref, branchPrefix); isBranch {
		return branch
	}
	return ""
}
