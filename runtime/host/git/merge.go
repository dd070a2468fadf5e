package git

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// ConflictError is a merge that needs a person.
type ConflictError struct {
	// Commit is the revision that could not be merged into those before it.
	Commit string
	Paths  []string
}

func (e *ConflictError) Error() string {
	return fmt.Sprintf("merging %s conflicts in %s", e.Commit, strings.Join(e.Paths, ", "))
}

// Merge merges commits into base, one after another, points a scratch branch at
// the result and returns its id. It needs no checkout, but git 2.38 or later.
// After a [*ConflictError] the branch is as it was.
func (r Repo) Merge(ctx context.Context, branch, base string, commits ...string) (string, error) {
	tip, err := r.commitID(ctx, base)
	if err != nil {
		return "", err
	}
	for _, commit := range commits {
		if tip, err = r.mergeOne(ctx, tip, commit); err != nil {
			return "", err
		}
	}
	return tip, r.SetBranch(ctx, branch, tip)
}

func (r Repo) mergeOne(ctx context.Context, ours, revision string) (string, error) {
	theirs, err := r.commitID(ctx, revision)
	if err != nil {
		return "", err
	}
	switch common, err := r.git("merge-base", ours, theirs).optionalLine(ctx); {
	case err != nil:
		return "", err
	case common == theirs:
		return ours, nil
	case common == ours:
		return theirs, nil
	}

	// The output is the merged tree, then the paths in conflict.
	out, err := r.git("merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", ours, theirs).output(ctx)
	result := fields(out)
	switch {
	case exitedWith(err, 1) && len(result) > 0:
		return "", &ConflictError{Commit: revision, Paths: result[1:]}
	case exitedWith(err, 129): // A usage error.
		return "", errors.New("merging without a checkout needs git 2.38 or later; upgrade git")
	case err != nil:
		return "", err
	}
	return r.commitTree(ctx, result[0], "Merge "+revision, ours, theirs)
}

// Descends reports whether a commit is known to have another in its history.
func (r Repo) Descends(ctx context.Context, commit, ancestor string) bool {
	return r.git("merge-base", "--is-ancestor", ancestor, commit).run(ctx) == nil
}
