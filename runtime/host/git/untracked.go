package git

import (
	"context"
	"path/filepath"
)

// UntrackedMatching lists the untracked files that a file of patterns names. The patterns are
// written as in .gitignore. The folders to skip are not searched.
func (r Repo) UntrackedMatching(ctx context.Context, patternFile string, skip []string) ([]string, error) {
	args := []string{"ls-files", "-z", "--others", "--ignored", "--exclude-from",
		filepath.Join(r.Root, patternFile), "--"}
	for _, folder := range skip {
		args = append(args, ":(exclude,literal)"+folder)
	}
	out, err := r.git(args...).environ("GIT_LITERAL_PATHSPECS=0").output(ctx)
	return fields(out), err
}

// TrackedNamed lists the tracked files, in any folder, that have one of some names.
func (r Repo) TrackedNamed(ctx context.Context, names ...string) ([]string, error) {
	args := []string{"ls-files", "-z", "--"}
	for _, name := range names {
		args = append(args, ":(glob)**/"+name)
	}
	out, err := r.git(args...).environ("GIT_LITERAL_PATHSPECS=0").output(ctx)
	return fields(out), err
}
