package gate

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/host/git"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// Anchor records where a workspace stands, and the commands that lead back there. Uncommitted
// edits are saved in the repository's git directory, since omh's own stores hold no content.
func Anchor(w *env.Writer, workspace string) (*record.RecoveryAnchor, error) {
	repo, err := git.Discover(workspace)
	if err != nil {
		return nil, unanchored(err)
	}
	head, err := repo.Head(w.Context)
	if err != nil {
		return nil, err
	}
	if head.Commit == "" {
		return nil, unanchored(fmt.Errorf("%s has none", workspace))
	}
	restore, err := saveEdits(w, repo, head)
	if err != nil {
		return nil, fmt.Errorf("risky work needs a way back, and the uncommitted edits cannot be saved: %w; commit or ignore them", err)
	}
	tree, err := repo.Snapshot(w.Context, nil)
	if err != nil {
		return nil, err
	}
	steps := []string{"git stash push --include-untracked", "git switch --no-overwrite-ignore --detach " + head.Commit}
	return &record.RecoveryAnchor{
		Workspace: workspace, BaseCommit: head.Commit, TreeFingerprint: tree.Fingerprint(),
		UncommittedChanges: len(restore) > 0, WayBack: strings.Join(append(steps, restore...), " && "),
	}, nil
}

func unanchored(cause error) error {
	return fmt.Errorf("risky work needs a commit to go back to, and %w; commit there, or name its repository with `omh worktree bind`", cause)
}

// saveEdits writes a tree's uncommitted work as patches, and returns the commands that apply them.
func saveEdits(w *env.Writer, repo git.Repo, head git.Head) (commands []string, err error) {
	unsaved, err := git.Worktree{Path: repo.Root, GitDir: repo.GitDir, Branch: head.Branch}.Unsaved(w.Context)
	if err != nil || len(unsaved) == 0 {
		return nil, err
	}
	if sizeOf(repo.Root, unsaved) > policy.SavedEditsBytes {
		return nil, fmt.Errorf("their files are larger than %d MiB", policy.SavedEditsBytes>>20)
	}
	edits, err := repo.Edits(w.Context, head.Commit)
	if err != nil {
		return nil, err
	}
	for _, part := range []struct{ patch, apply string }{{edits.Staged, "git apply --index"}, {edits.Unstaged, "git apply"}} {
		if part.patch == "" {
			continue
		}
		path := filepath.Join(repo.CommonDir, "omh-recovery", codec.Digest(part.patch)[:12]+".patch")
		if err := w.Store.WriteFile(path, []byte(part.patch), 0o600); err != nil {
			return nil, err
		}
		// In a subfolder git apply would pass over the other files in silence. A relative path fails there instead.
		if relative, err := filepath.Rel(repo.Root, path); err == nil {
			path = relative
		}
		// Without --whitespace, the user's apply.whitespace setting could change or refuse their own lines.
		quoted := strings.ReplaceAll(filepath.ToSlash(path), "'", `'\''`)
		commands = append(commands, part.apply+" --whitespace=nowarn '"+quoted+"'")
	}
	return commands, nil
}

func sizeOf(root string, paths []string) (total int64) {
	for _, path := range paths {
		if info, err := os.Lstat(filepath.Join(root, path)); err == nil {
			total += info.Size()
		}
	}
	return total
}
