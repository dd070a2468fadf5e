package git

import (
	"context"
	"path/filepath"
	"strings"
)

const branchPrefix = "refs/heads/"

// Head is what a working tree has checked out.
type Head struct {
	// Branch is empty when HEAD is detached.
	Branch string
	// Commit is empty before the first commit.
	Commit string
}

// Head reads HEAD. It starts git only when the branch is not a plain file.
func (r Repo) Head(ctx context.Context) (Head, error) {
	line, err := readLine(filepath.Join(r.GitDir, "HEAD"))
	if err != nil {
		return Head{}, err
	}
	if isObjectID(line) {
		return Head{Commit: line}, nil
	}
	// A repository that keeps its refs in a reftable has a placeholder here.
	if branch, ok := strings.CutPrefix(line, "ref: "+branchPrefix); ok && branch != ".invalid" {
		commit, err := r.BranchTip(ctx, branch)
		return Head{Branch: branch, Commit: commit}, err
	}
	ref, err := r.git("symbolic-ref", "--quiet", "HEAD").optionalLine(ctx)
	if err != nil {
		return Head{}, err
	}
	commit, err := r.lookUp(ctx, "HEAD")
	return Head{Branch: strings.TrimPrefix(ref, branchPrefix), Commit: commit}, err
}

// isObjectID accepts a whole SHA-1 or SHA-256 id.
func isObjectID(s string) bool {
	return (len(s) == 40 || len(s) == 64) && strings.Trim(s, "0123456789abcdef") == ""
}

// BranchTip returns the commit of a branch, or "" if there is no such branch. It
// starts git only when the branch is not a plain file.
func (r Repo) BranchTip(ctx context.Context, branch string) (string, error) {
	if commit, _ := readLine(filepath.Join(r.CommonDir, branchPrefix, branch)); isObjectID(commit) {
		return commit, nil
	}
	return r.lookUp(ctx, branchPrefix+branch)
}
